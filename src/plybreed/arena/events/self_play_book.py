"""Games for a book that no file supplies: a player varies its opening, and then plays it out."""

import logging
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import islice
from random import Random

from plybreed.arena.events.event import Event
from plybreed.arena.play.batches import Matchup
from plybreed.arena.play.hosting import Conditions
from plybreed.games.dice import awaits_roll
from plybreed.games.position import Position
from plybreed.games.random_play import return_range
from plybreed.native import MAX_SEED, derive_seed
from plybreed.players.player import Player
from plybreed.records.openings import PackedLine
from plybreed.records.transcript import PlayedGame

CHOICE_WEIGHTS = (4, 2, 1)  # of a player's best moves
CHUNK = 50  # games, so that progress shows while openings are still being chosen
MOST_DRAWS = 2000  # of openings for a chunk

log = logging.getLogger(__name__)


def self_play(
    event: Event, player: Player, games: int, plies: int, margin: float
) -> Iterator[PlayedGame]:
    """Each of the first `plies` is one of the player's best few, within `margin` of its best.

    No game is given twice. An opening is dropped once it has led to as many repeats as new games.
    """
    random = Random(derive_seed(event.seed, "book"))
    if event.game.has_scores:  # whose points may have any size
        lowest, highest = return_range(event.game)
        margin *= highest - lowest

    @cache
    def good_moves(position: Position) -> list[str]:
        scores = player.analyse(position, all_moves=True, seed=event.seed).moves or {}
        near = (move for move, score in scores.items() if score >= max(scores.values()) - margin)
        return [move for move, _ in zip(near, CHOICE_WEIGHTS, strict=False)]

    def opening() -> Position:
        position = event.game.position()
        for _ in range(plies):
            after = position
            if awaits_roll(after):
                after = after.rolled(random.randint(0, MAX_SEED))
            if not after.outcome:
                moves = good_moves(after)
                after = after.play(random.choices(moves, CHOICE_WEIGHTS[: len(moves)])[0])
            if after.outcome:
                break
            position = after
        return position

    seen, credit, played = set[int](), Counter[int](), 0
    while len(seen) < games:
        drawn = (opening() for _ in range(MOST_DRAWS))
        fruitful = (it for it in drawn if credit.get(_line_hash(it), 1) > 0)
        if not (openings := list(islice(fruitful, min(CHUNK, games - len(seen))))):
            log.warning(
                f"Note: only {len(seen):,} distinct games were found, of the {games:,} asked for. "
                "A wider --margin or more --plies may give more."
            )
            return
        chunk = _play_out(event, player, openings, derive_seed(event.seed, "book", played))
        played += len(openings)
        for start, game in zip(openings, chunk, strict=True):
            is_new = (line := hash(game.course.moves.tobytes())) not in seen
            credit[_line_hash(start)] += 1 if is_new else -1
            if is_new:
                seen.add(line)
                yield game


def _play_out(
    event: Event, player: Player, openings: list[Position], seed: int
) -> Iterator[PlayedGame]:
    strategy = player.strategy
    matchups = [Matchup.self_play(event.game, strategy, seed, 0, it) for it in range(len(openings))]
    with event.arena(
        Conditions(list(map(PackedLine.leading_to, openings)), recorded=True)
    ) as arena:
        for _, reports in arena.stream(matchups):
            yield from (report.played(event.game) for report in reports.values())


def _line_hash(position: Position) -> int:
    return hash(tuple(it.last_move for it in position.past()))

"""Games for a book that no file supplies: a player varies its opening, and then plays it out."""

from collections.abc import Iterator
from functools import cache
from random import Random

from plybreed.arena.batches import Encounter
from plybreed.arena.events import Event
from plybreed.arena.hosting import Conditions
from plybreed.games.dice import awaits_roll
from plybreed.games.game import Position
from plybreed.native import MAX_SEED, derive_seed
from plybreed.players.player import Player
from plybreed.records.openings import Line
from plybreed.records.transcript import PlayedGame

CHOICE_WEIGHTS = (4, 2, 1)  # of a player's best moves
CHUNK = 50  # games, so that progress shows while openings are still being chosen


def self_play(
    event: Event, player: Player, games: int, plies: int, margin: float
) -> Iterator[PlayedGame]:
    """Each of the first `plies` is one of the player's best few, within `margin` of its best."""
    random = Random(derive_seed(event.seed, "book"))

    @cache
    def good_moves(position: Position) -> list[str]:
        scores = player.analyse(position, all_moves=True, seed=event.seed).moves or {}
        near = (move for move, score in scores.items() if score >= max(scores.values()) - margin)
        return [move for move, _ in zip(near, CHOICE_WEIGHTS, strict=False)]

    def opening() -> Line:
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
        return Line.leading_to(position)

    for first in range(0, games, CHUNK):
        count = min(CHUNK, games - first)
        openings = [opening() for _ in range(count)]
        seed = derive_seed(event.seed, "book", first)
        # A pair of games shares its opening, and here the second would only repeat the first.
        strategy = player.strategy
        encounters = [
            Encounter(strategy, strategy, 1, seed, 0, 2 * index) for index in range(count)
        ]
        with event.arena(Conditions(openings, recorded=True)) as arena:
            for _, reports in arena.stream(encounters):
                yield from (report.played(event.game) for report in reports.values())

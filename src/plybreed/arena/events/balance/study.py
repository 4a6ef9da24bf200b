"""The games that are played: at each strength, between strengths, and after each first move."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import count

from plybreed.arena.events.balance.estimates import (
    FirstMove,
    FirstMoveGroups,
    Skill,
    Strength,
    group_first_moves,
    rank_first_moves,
    skill_of,
    strength_of,
)
from plybreed.arena.events.balance.exact import proved_winner, solve_briefly
from plybreed.arena.events.event import MAX_GAMES, Event, plays_by_lot
from plybreed.arena.play.arena import Arena, open_arena
from plybreed.arena.play.batches import Matchup
from plybreed.arena.play.results import Results
from plybreed.arena.play.rotations import Seating, rotation_length
from plybreed.brains.uniform import UniformBrain
from plybreed.games.dice import awaits_roll
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.native import MAX_SEED, derive_seed, mix
from plybreed.players.loading import load_player
from plybreed.players.player import Player
from plybreed.search.solving.solution import Solution
from plybreed.support.errors import InputError, check_range

STEP = 4  # each usual strength searches so many times as much as the one before
USUAL_PLAYERS = ("random", *(f"mcts,nodes={10 * STEP**rung}" for rung in range(5)))
UNTIMED_STRENGTHS = 4  # of those, where the number of games is given
FIRST_MOVE_SHARE = 2  # and then the first moves share so many times that number

# Otherwise the clock decides how many games are played, and by which of the usual players.
SELF_PLAY_SECONDS, SKILL_SECONDS, FIRST_MOVE_SECONDS = 5.0, 2.0, 10.0
FEWEST_GAMES, MOST_GAMES = 20, 2000
GAMES_WORTH_A_STRENGTH, GAMES_WORTH_A_FIRST_MOVE = 40, 150

ENGINE = "classic,nodes=200000"  # where a game has tactics, it finds wins that `solve` cannot
SOLVING = "Trying to solve it first"

DEALS_COMPARED, ROUNDS_AT_ONCE = 64, 500

Progress = Callable[[str, int], None]
"""Hears what is being played, and how many of its games are done."""


@dataclass(frozen=True)
class Balance:
    strengths: list[Strength]
    branching: float
    """At the greatest strength."""
    first_moves: list[FirstMove]
    """Best first. There are none if there is no choice, or if chance decides what the choice is."""
    first_move_groups: FirstMoveGroups | None
    first_moves_player: str | None
    chance_picks_first_moves: bool
    forced_winner: int | None
    """The side of a duel that is shown to have a forced win from the start."""
    exact: Solution | None
    """If the game was solved. All the other figures are estimates."""
    games: int
    seconds: float
    is_whole: bool
    """If not, it was stopped, and has only the strengths that were done by then."""


def measure_balance(
    game: Game,
    players: Sequence[Player],
    start: Position | None,
    games: int | None,
    seed: int,
    workers: int | None,
    progress: Progress,
    cut_short: Callable[[Balance], None],
) -> Balance:
    """`players` go from weakest to strongest. With none, the usual ones play.

    If it is stopped or fails, `cut_short` is first given the rows that it had finished, if any.
    """
    check_range("The seed", seed, 0, MAX_SEED)
    if games is not None:
        check_range("The number of games", games, 1, MAX_GAMES)
    if start and (outcome := start.outcome):
        raise InputError(f"There is nothing to measure: the game is over ({outcome.reason}).")
    usual = USUAL_PLAYERS[: UNTIMED_STRENGTHS if games else None]
    usual = usual[:1] if game.cannot_guess else usual  # a search would need a guess
    ladder = players or [load_player(text, game) for text in usual]
    with open_arena(game, workers) as arena:
        arena.warm_up(*(player.strategy for player in ladder))
        study = _Study(arena, start, games, seed, progress)
        try:
            return study.measure(ladder, may_stop=not (players or games))
        except BaseException:
            if study.strengths:
                cut_short(study.so_far())
            raise


class _Study:
    def __init__(
        self, arena: Arena, start: Position | None, games: int | None, seed: int, progress: Progress
    ) -> None:
        self.arena, self.game, self.start = arena, arena.game, start
        self.games, self.seed, self.progress = games, seed, progress
        self.paces: list[tuple[Player, float]] = []  # each strength's games a second
        self.started, self.strengths = time.perf_counter(), list[Strength]()
        self.proved: Solution | None = None

    def measure(self, ladder: Sequence[Player], may_stop: bool) -> Balance:
        self.proved = solve_briefly(
            self.game, self.start, self.games, lambda _: self.progress(SOLVING, 0)
        )
        for weaker, player in zip(
            [load_player("random", self.game), *ladder], ladder, strict=False
        ):
            if may_stop and self._next_is_too_slow():
                break
            self.strengths.append(strength := self._self_play(player))
            if not isinstance(player.brain, UniformBrain):
                self.strengths[-1] = replace(strength, skill=self._skill(player, weaker))
        deals = [self._deal(number) for number in range(DEALS_COMPARED)]
        by_chance = len(set(map(_choice_in, deals))) > 1
        tester = None if by_chance or len(deals[0].legal_moves()) < 2 else self._tester(deals[0])
        moves, groups = self._first_moves(tester, deals[0]) if tester else ([], None)
        forced_winner = self._forced_winner()
        return replace(
            self.so_far(),
            first_moves=moves,
            first_move_groups=groups,
            first_moves_player=tester.name if tester else None,
            chance_picks_first_moves=by_chance,
            forced_winner=forced_winner,
            is_whole=True,
        )

    def so_far(self) -> Balance:
        proved = self.proved
        return Balance(
            strengths=self.strengths,
            branching=self.strengths[-1].branching,
            first_moves=[],
            first_move_groups=None,
            first_moves_player=None,
            chance_picks_first_moves=False,
            forced_winner=proved_winner(self.game, proved),
            exact=proved if proved and proved.solved and proved.is_unique else None,
            games=self.arena.games_played,
            seconds=time.perf_counter() - self.started,
            is_whole=False,
        )

    def _next_is_too_slow(self) -> bool:
        """The first search is always played, since random play says nothing of its pace."""
        games = self.paces[-1][1] / STEP * SELF_PLAY_SECONDS if self.paces[1:] else math.inf
        return games < GAMES_WORTH_A_STRENGTH

    def _self_play(self, player: Player) -> Strength:
        started, seed = time.perf_counter(), derive_seed(self.seed, "self-play", len(self.paces))
        results = self._play(
            f"{player.name} against itself",
            lambda number: [_lone_game(player, mix(seed, number), self.start)],
            self._rounds(games_each=1),
            SELF_PLAY_SECONDS,
        )
        self.paces.append((player, len(results) / (time.perf_counter() - started)))
        return strength_of(player, results)

    def _skill(self, player: Player, weaker: Player) -> Skill:
        """Random openings could hide a flaw, so only players that would repeat games get any."""
        seed, start = derive_seed(self.seed, "skill", len(self.paces)), _words(self.start)
        varies = plays_by_lot(player) or plays_by_lot(weaker)
        plies = 0 if varies else Event(self.game).opening_plies()
        seated = Seating.BY_TEAM if rotation_length(self.game.teams) > 1 else Seating.ONE_AT_A_TIME
        both = Matchup(player.strategy, weaker.strategy, 0, seed, plies, start=start, seated=seated)
        length = both.rotation(self.game).games
        results = self._play(
            f"{player.name} against {weaker.name}",
            lambda number: [both._replace(games=length, first_game=length * number)],
            self._rounds(games_each=length),
            SKILL_SECONDS,
        )
        return skill_of(player, weaker, results)

    def _tester(self, deal: Position) -> Player:
        """The strongest that has time to tell the first moves apart, or else the weakest."""
        needed = 0 if self.games else len(deal.legal_moves()) * GAMES_WORTH_A_FIRST_MOVE
        able = (player for player, pace in self.paces[::-1] if pace * FIRST_MOVE_SECONDS >= needed)
        return next(able, self.paces[0][0])

    def _first_moves(
        self, player: Player, usual: Position
    ) -> tuple[list[FirstMove], FirstMoveGroups | None]:
        """In each round every move has the same deal and the same dice."""
        names, seed = usual.legal_moves(), derive_seed(self.seed, "first moves")
        after_usual = [usual.play(name) for name in names]

        def round_of(number: int) -> list[Matchup]:
            deals = (self._deal(number, attempt) for attempt in count())
            deal = next(it for it in deals if _choice_in(it) == _choice_in(usual))
            starts = after_usual if deal == usual else map(deal.play, names)
            return [_lone_game(player, mix(seed, number), start) for start in starts]

        rounds = 1, MOST_GAMES
        if self.games:
            rounds = (math.ceil(FIRST_MOVE_SHARE * self.games / len(names)),) * 2
        results = self._play(f"First moves, by {player.name}", round_of, rounds, FIRST_MOVE_SECONDS)
        by_move = {name: results[index :: len(names)] for index, name in enumerate(names)}
        ranked = rank_first_moves(player, usual.mover, by_move)
        return ranked, group_first_moves(player, usual.mover, by_move)

    def _forced_winner(self) -> int | None:
        winner = proved_winner(self.game, self.proved)
        if winner is not None or (self.proved and self.proved.solved):
            return winner
        start = self.start or self.game.position()
        if (
            not self.game.is_plain_duel
            or self.game.hides_information
            or awaits_roll(start)
            or start.outcome
        ):
            return None
        finder = load_player(ENGINE, self.game) if self.game.facts.tactical else self.paces[-1][0]
        found = finder.analyse(start, seed=self.seed)
        win_rate = found.win_rates[found.best] if found.proven and found.win_rates else 0.5
        lead = found.mate or win_rate - 0.5
        return start.mover ^ (lead < 0) if lead else None

    def _deal(self, *address: int) -> Position:
        """Where a player first moves."""
        seed = derive_seed(self.seed, "deal", *address)
        return (self.start or self.game.position(seed=seed)).rolled(derive_seed(seed, "dice"))

    def _rounds(self, games_each: int) -> tuple[int, int]:
        fewest, most = self.games or FEWEST_GAMES, self.games or MOST_GAMES
        return math.ceil(fewest / games_each), math.ceil(most / games_each)

    def _play(
        self,
        title: str,
        round_of: Callable[[int], list[Matchup]],
        rounds: tuple[int, int],
        seconds: float,
    ) -> Results:
        """From the fewest to the most `rounds`, as many as fit in the time."""
        (due, most), started = rounds, time.perf_counter()
        parts, played, games = list[Results](), 0, 0
        while numbers := range(played, min(due, played + ROUNDS_AT_ONCE)):
            for results, reports in self.arena.stream([it for n in numbers for it in round_of(n)]):
                for report in reports.values():
                    raise InputError(
                        f"{title}: a game was forfeited, which would skew the figures. "
                        f"{report.reason}"
                    )
                parts.append(results)
                self.progress(title, games := games + len(results))
            played = numbers.stop
            fitting = int(played * seconds / (time.perf_counter() - started))
            due = max(rounds[0], min(fitting, 2 * played, most))
        return Results.joined(parts)


def _lone_game(player: Player, seed: int, start: Position | None) -> Matchup:
    """With no twin, which would share its deal and dice."""
    return Matchup(player.strategy, player.strategy, 1, seed, 0, start=_words(start))


def _words(start: Position | None) -> tuple[int, ...]:
    return tuple(start.state().tolist()) if start else ()


def _choice_in(position: Position) -> tuple[int, frozenset[str]]:
    return position.mover, frozenset(position.legal_moves())

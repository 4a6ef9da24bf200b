"""The play-off: matches in which the games go to whichever question is most in doubt.

The leader is the contender whose worst match is the least bad. It plays on against the others until
it has clearly beaten them all, or the time is up. A clear loser so costs only a few games.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from plybreed.arena.events.matches import MatchResult, summarise
from plybreed.arena.play.arena import Arena
from plybreed.arena.play.results import Results
from plybreed.brains.brain import Brain
from plybreed.native import derive_seed, working_time
from plybreed.training.deadlines import Deadline, fewest_games
from plybreed.training.effort import Effort
from plybreed.training.meetings import meeting, superiority, whole_deals
from plybreed.training.trainer import Meeting

DECIDED = 0.99  # the likelihood of superiority at which a match needs no more games
MOST_GAMES = 400  # in one match
UNTIMED_LOT = 8  # games between two looks at the standings, whatever the number of workers


@dataclass(frozen=True, eq=False)
class Contender:
    name: str
    brain: Brain
    generation: int = 0
    """Which is 0 for one that the run did not train."""

    @property
    def is_trained(self) -> bool:
        return self.generation > 0


class _Match(NamedTuple):
    results: Results
    result: MatchResult


class PlayOff:
    def __init__(self, arena: Arena, effort: Effort, seed: int) -> None:
        self._arena, self._effort, self._seed = arena, effort, seed
        self._matches: dict[tuple[Contender, Contender], _Match] = {}
        self._lot = (
            fewest_games(arena) if effort.move_seconds else whole_deals(arena.game, UNTIMED_LOT)
        )

    @property
    def meetings(self) -> list[Meeting]:
        return [Meeting(a.name, b.name, it.result) for (a, b), it in self._matches.items()]

    def winner(
        self, contenders: Sequence[Contender], deadline: Deadline, games: float
    ) -> Contender:
        """It has met all the others, even if that took more time or `games`."""
        last_game = self._arena.games_played + games
        while True:
            leader = max(contenders, key=lambda it: self._standing(it, contenders))
            rivals = [it for it in contenders if it != leader and self._doubt(leader, it)]
            if self._arena.games_played >= last_game or not deadline.allows(self._arena, self._lot):
                rivals = [it for it in rivals if not self._result(leader, it)]
            if not rivals:
                return leader
            self._play(leader, max(rivals, key=lambda it: self._doubt(leader, it)))

    def _standing(self, own: Contender, contenders: Sequence[Contender]) -> tuple[float, bool]:
        """Training that only draws level has won nothing. Other ties go to the first listed."""
        others = [it for it in contenders if it != own]
        has_played = any(self._result(own, it) for it in others)
        return min(self._superiority(own, it) for it in others), has_played and not own.is_trained

    def _doubt(self, leader: Contender, rival: Contender) -> float:
        """What a further game between them is worth, which is 0 once their match is over."""
        result, likelihood = self._result(leader, rival), self._superiority(leader, rival)
        if result is None:
            return 1
        is_over = likelihood > DECIDED or result.games >= MOST_GAMES
        return 0 if is_over else (1 - likelihood) / result.games

    def _superiority(self, a: Contender, b: Contender) -> float:
        if (result := self._result(a, b)) is None:
            return 0.5
        return superiority(result) if (a, b) in self._matches else 1 - superiority(result)

    def _result(self, a: Contender, b: Contender) -> MatchResult | None:
        match = self._matches.get((a, b)) or self._matches.get((b, a))
        return match.result if match else None

    def _play(self, a: Contender, b: Contender) -> None:
        a, b = (b, a) if (b, a) in self._matches else (a, b)
        arena, so_far, started = self._arena, self._matches.get((a, b)), working_time()
        players = self._effort.player(a.brain), self._effort.player(b.brain)
        first = so_far.result.games if so_far else 0
        games = max(self._lot, first // 8 // self._lot * self._lot)
        seed = derive_seed(self._seed, a.name, b.name)
        matchup = meeting(arena.game, *players, games, seed, arena.game.opening_plies, first)
        results = arena.play([matchup])
        seconds = working_time() - started + (so_far.result.seconds if so_far else 0)
        results = Results.joined([so_far.results, results]) if so_far else results
        self._matches[a, b] = _Match(results, summarise(a.name, b.name, results, seconds))

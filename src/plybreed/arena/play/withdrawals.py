"""Withdrawing a player that keeps hanging, so that nobody waits for it again."""

from bisect import bisect
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate

from plybreed.arena.play.batches import Matchup, Played
from plybreed.players.strategy import Absent, Strategy

MOST_HANGS = 3  # in a row


class Withdrawals:
    """It hears games in their order, so the number of workers cannot change whom it withdraws."""

    def __init__(self) -> None:
        self._hangs, self._stand_ins = Counter[Strategy](), dict[Strategy, Strategy]()

    def hear(self, players: Sequence[Strategy], forfeit: int, hang: str) -> bool:
        """Whether a game withdraws a player. One that only others forfeit shows nothing of it."""
        for index, player in enumerate(players):
            is_own = forfeit == 1 << index or (hang and forfeit >> index & 1)
            if player in self._stand_ins or (forfeit and not is_own):
                continue
            self._hangs[player] = self._hangs[player] + 1 if hang else 0
            if self._hangs[player] == MOST_HANGS:
                reason = f"It was withdrawn after {MOST_HANGS} hangs in a row. {hang}"
                self._stand_ins[player] = Absent(reason)
                return True
        self._hangs = +self._hangs
        return False

    def applied_to(self, matchup: Matchup) -> Matchup:
        if not self._stand_ins:
            return matchup
        return matchup.with_players(lambda it: self._stand_ins.get(it, it))

    def until_one(self, matchups: Sequence[Matchup], batches: Iterator[Played]) -> Iterator[Played]:
        """The batches of these matchups, up to the game that withdraws a player."""
        ends, done = list(accumulate(it.games for it in matchups)), 0
        for played in batches:
            has_hangs = self._hangs or any(it.hung for it in played.reports.values())
            for row in range(len(played.results)) if has_hangs else ():
                matchup, report = matchups[bisect(ends, done + row)], played.reports.get(row)
                hang = report.reason if report and report.hung else ""
                if self.hear(matchup.players, played.results.forfeits[row], hang):
                    yield played.first(row + 1)
                    return
            done += len(played.results)
            yield played

"""The archive: the strongest players that are unlike each other, and the race to enter it.

A niche is the space round a holder, and not a cell of a grid as in MAP-Elites. So the archive takes
any number of traits, and needs no bounds for them.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from plybreed.arena.play.results import FloatGrid
from plybreed.brains.brain import Brain
from plybreed.native import Floats
from plybreed.training.evolution.contest import PAYOFF, Contest, Standing
from plybreed.training.evolution.pairing import Racing
from plybreed.training.evolution.styles.gauge import Gauge
from plybreed.training.evolution.styles.tallies import Tallies

MEMORY = 0.85  # of a holder's games, from one generation to the next, since its rivals improve
LEADERS = 2  # they hold the archive's strength up, however ordinary their play
NOVELTY = 0.5  # the strength that a unit of distance from the archive's middle is worth
DOUBT = 1.0  # standard errors that are taken off a strength, so that luck wins no place


class Archive(NamedTuple):
    """What is known of the holders, who are the first members of their population."""

    strength: Tallies
    """One figure: the payoff less the holders' mean in the same games, over a game's deviation."""
    traits: Tallies
    """Likewise less the holders' means."""


class Race:
    """The holders play every round, and the children who do best against the holder that is most
    like them go on. So a holder's record grows, and a lucky one is soon found out.

    Strength alone would draw every niche toward the one best way to play. So a player's *merit*
    also counts how far from the middle it is.
    """

    def __init__(self, contest: Contest, gauge: Gauge, archive: Archive, places: int) -> None:
        self.contest, self.gauge, self.holders = contest, gauge, list(range(places))
        size = len(contest.brains)
        self.strength, self.traits = Tallies.blank(size, 1), Tallies.blank(size, len(gauge.traits))
        for tallies, past in zip((self.strength, self.traits), archive, strict=True):
            for array, earlier in zip(tallies, past, strict=True):
                array[: len(earlier)] = MEMORY * earlier
        self._deviation = 0.0

    def run(self, racing: Racing, hall: Sequence[Brain], margin: float) -> list[Standing]:
        """The next holders stand first."""
        brains, random = self.contest.brains, self.contest.random
        stages, children = np.zeros(len(brains), int), range(len(self.holders), len(brains))
        alive, meetings = random.sample(children, len(children)), racing.first_opponents
        while True:
            self._play(players := self.holders + alive, self._opponents(meetings, hall))
            stages[players] += 1
            penalties = self.contest.penalties(racing.size_penalty, racing.cost_penalty)
            scores = self.strength.means[:, 0] - np.divide(penalties, self._deviation)
            apart = self.traits.gaps(self.gauge.weights)
            merits = scores + NOVELTY * self.traits.oddities(self.gauge.weights, self.holders)
            if len(alive) <= racing.finalists:
                break
            leads = merits - merits[apart[:, self.holders].argmin(axis=1)]
            alive.sort(key=leads.__getitem__, reverse=True)
            del alive[max(len(alive) // 2, racing.finalists) :]
            meetings = racing.more_opponents
        doubts = DOUBT * self.strength.errors[:, 0]
        scores, merits = scores - doubts, merits - doubts
        stages[thinned(players, scores, merits, apart, len(self.holders), margin)] += 1
        return self.contest.standings(stages.tolist(), scores.tolist())

    def archive_of(self, holders: list[int]) -> Archive:
        return Archive(self.strength.of(holders), self.traits.of(holders))

    def _opponents(self, count: int, hall: Sequence[Brain]) -> list[Brain]:
        """Holders and past champions in turn."""
        pools = self.contest.brains[: len(self.holders)], hall or self.contest.brains
        return [self.contest.random.choice(pools[turn % 2]) for turn in range(count)]

    def _play(self, players: list[int], opponents: list[Brain]) -> None:
        games = self.contest.play_against(players, opponents, games=2)
        leads = self._beside_holders(games.totals[:, :, 0, PAYOFF].reshape(len(players), -1, 1))
        traits = self.gauge.measure(self.contest.arena, games).reshape(*leads.shape[:2], -1)
        self._deviation = self._deviation or float(leads.std()) or 1.0
        self.strength.add(players, leads / self._deviation)
        self.traits.add(players, self._beside_holders(traits))

    def _beside_holders(self, figures: FloatGrid) -> FloatGrid:
        """Less their mean in each game, which takes out the opponent, the opening and the deal."""
        theirs = figures[: len(self.holders)]
        return figures - np.nansum(theirs, axis=0) / np.maximum(np.isfinite(theirs).sum(axis=0), 1)


def thinned(
    players: Sequence[int],
    scores: Floats,
    merits: Floats,
    apart: FloatGrid,
    places: int,
    margin: float,
) -> list[int]:
    """So many of them. Those go whose scores are more than `margin` behind the leaders', and then
    the one with less merit of the two that are most alike, in turn. The leaders always stay."""
    kept = sorted(players, key=scores.__getitem__, reverse=True)
    within_margin = int((scores[kept] >= scores[kept[LEADERS - 1]] - margin).sum())
    del kept[max(places, within_margin) :]
    kept[LEADERS:] = sorted(kept[LEADERS:], key=merits.__getitem__, reverse=True)
    while len(kept) > places:
        pairs = apart[np.ix_(kept[LEADERS:][::-1], kept)]  # of equally close ones, the last goes
        from_last, other = divmod(int(pairs.argmin()), len(kept))
        del kept[max(len(kept) - 1 - from_last, other)]
    return kept

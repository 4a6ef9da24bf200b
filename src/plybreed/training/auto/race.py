"""Sharing a run's effort among methods, by how they did in the latest trial."""

from collections.abc import Collection, Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

from plybreed.training.auto.methods import GUIDE, NETWORK, TABLES

HEAD_START = 0.2  # added to alphazero's score to give its share, since it is the slower to learn
LEAST_SHARE = 0.05
GUIDE_SHARE = 0.12  # until the first trial, which it stays out of. It learns little after that


class Race(NamedTuple):
    scores: Mapping[str, float] = MappingProxyType({})
    """A trial is a knock-out, from the last method to the first. Each has its score here, against
    the best of those after it."""
    leads: Mapping[str, float] = MappingProxyType({})
    """How much more effort each has had than its share."""
    seconds: float = 0.0
    trial_generation: int = 0
    trial_seconds: float = 0.0
    plies: float = 0.0
    """Of the latest training games, on average."""
    is_settled: bool = False
    """Whether that trial was a timed run's last. Each score is then a likelihood of superiority.
    The winner gets nearly all the time, however narrowly it won, since one of two equals that has
    it all beats either with half."""

    @classmethod
    def read(cls, stored: Sequence[Any]) -> "Race":
        """The first runs had two methods, and stored alphazero's score and lead alone."""
        scores, leads, *rest = stored
        if not isinstance(scores, dict):
            scores, leads = {NETWORK: scores}, {NETWORK: leads, TABLES: -leads}
        return cls(scores, leads, *rest)

    def stored(self) -> list[Any]:
        return [dict(self.scores), dict(self.leads), *self[2:]]

    def shares(self, methods: Collection[str]) -> dict[str, float]:
        *challengers, holder = racers(methods)
        odds = {holder: 1.0}
        for name in reversed(challengers):
            score = self.scores.get(name, 0.5)
            share = score > 0.5 if self.is_settled else score + HEAD_START * (name == NETWORK)
            share = min(max(share, LEAST_SHARE), 1 - LEAST_SHARE)
            odds[name] = max(odds.values()) * share / (1 - share)
        if GUIDE in methods:
            share = LEAST_SHARE if self.scores else GUIDE_SHARE
            odds.setdefault(GUIDE, sum(odds.values()) * share / (1 - share))
        return {name: odds[name] / sum(odds.values()) for name in methods}

    def furthest_behind(self, methods: Collection[str]) -> str:
        return min(methods, key=lambda name: round(self.leads.get(name, 0), 9))

    def after_effort(self, method: str, effort: float, methods: Collection[str]) -> "Race":
        leads = {
            name: self.leads.get(name, 0) + effort * ((name == method) - share)
            for name, share in self.shares(methods).items()
        }
        return self._replace(leads=leads)


def racers(methods: Collection[str]) -> list[str]:
    """Those whose shares follow their trials."""
    return [it for it in methods if it != GUIDE] or [GUIDE]

"""The rules that a guide is bred from, and the scripts that they make."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from plybreed.brains.scripts.guide import SCALE
from plybreed.brains.scripts.syntax import (
    MAX_NUMBER,
    RESULTS,
    Assign,
    Call,
    Guard,
    Line,
    Script,
    Term,
)
from plybreed.games.sensors.survey import Reading


class Condition(NamedTuple):
    reading: int
    comparison: str
    number: int


class Rule(NamedTuple):
    """It adds to a move's log odds the product of its readings, where any condition holds.

    A reading is an index in the run's list of them. All of a rule's are for one side.
    """

    factors: tuple[int, ...]
    condition: Condition | None = None

    @property
    def readings(self) -> tuple[int, ...]:
        return (*self.factors, self.condition.reading) if self.condition else self.factors


Weights = Mapping[Rule, float]


def write_scripts(weights: Weights, readings: Sequence[Reading]) -> tuple[Script, ...]:
    attack, defence = (
        tuple(_write_side(weights, readings, is_rivals)) for is_rivals in (False, True)
    )
    return attack, defence, (Line((), Assign("A", "=", tuple(("+", Call(it)) for it in RESULTS))),)


def _write_side(weights: Weights, readings: Sequence[Reading], is_rivals: bool) -> Iterator[Line]:
    """A guard cannot read a sensor, so B holds it. Weights have two digits, for people to read."""
    own = [it for it in weights if readings[it.readings[0]].is_rivals == is_rivals]
    calls, held = [Call(it.key, it.arguments) for it in readings], None
    for rule in sorted(own, key=lambda it: it.condition.reading if it.condition else -1):
        if not (size := round(float(f"{abs(weights[rule]) * SCALE:.2g}"))):
            continue
        guards: tuple[Guard, ...] = ()
        if rule.condition:
            reading, comparison, number = rule.condition
            guards = (Guard("B", comparison, number),)
            if reading != held:
                yield Line((), Assign("B", "=", (("+", calls[held := reading]),)))
        factors: list[Term] = [*(calls[it] for it in rule.factors), min(size, MAX_NUMBER)]
        terms = tuple(("*" if at else "+", it) for at, it in enumerate(factors))
        yield Line(guards, Assign("A", "+=" if weights[rule] > 0 else "-=", terms))

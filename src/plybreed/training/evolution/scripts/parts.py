"""Random new parts of a script, drawn by one player's rates."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from plybreed.brains.scripts.brain import ScriptBrain
from plybreed.brains.scripts.syntax import (
    COMPARISONS,
    MAX_GUARDS,
    MAX_TERMS,
    RESULTS,
    Assign,
    Call,
    Guard,
    Line,
    Operand,
    Term,
)
from plybreed.games.game import Game
from plybreed.training.evolution.individuals import StrategyParameters

SMALL_NUMBERS = range(10)
LARGEST_NUMBER = 1000
SHARE_OF_SMALL_NUMBERS = 0.75


@dataclass
class Parts:
    game: Game
    rates: StrategyParameters
    role: str
    """The script that the parts are for."""
    mates: Sequence[ScriptBrain]
    """The parents that lines and scripts may be copied from."""
    random: Random

    def pick(self, group: str) -> str:
        return pick(self.rates[group], self.random)

    def line(self) -> Line:
        guards = min(count(self.rates["amounts"]["guards"], self.random), MAX_GUARDS)
        return Line(tuple(self.guard() for _ in range(guards)), self.assign())

    def assign(self) -> Assign:
        more = min(count(self.rates["amounts"]["terms"] - 1, self.random), MAX_TERMS - 1)
        terms = [(self.pick("operators"), self.term()) for _ in range(more)]
        return Assign(
            self.pick("variables"), self.pick("assignments"), (("+", self.term()), *terms)
        )

    def guard(self) -> Guard:
        right = self.random.choice(SMALL_NUMBERS) if self.wants_number() else self.pick("variables")
        return Guard(self.pick("variables"), self.random.choice(COMPARISONS), right)

    def term(self) -> Term:
        kind = self.pick("terms")
        if kind == "sensor":
            return self.call()
        return self.number() if kind == "number" else self.pick("variables")

    def call(self) -> Call:
        letter = self.pick(self.role)
        arity = 0 if letter in RESULTS else len(self.game.sensors[letter].parameters)
        return Call(letter, tuple(self.argument(letter) for _ in range(arity)))

    def argument(self, letter: str) -> Operand:
        if self.wants_number():
            return self.random.choice(self.game.sensors[letter].useful_numbers)
        return self.pick("variables")

    def number(self) -> int:
        """Mostly a digit; else spread evenly over the orders of magnitude."""
        if self.random.random() < SHARE_OF_SMALL_NUMBERS:
            return self.random.choice(SMALL_NUMBERS)
        return round(LARGEST_NUMBER ** self.random.random())

    def wants_number(self) -> bool:
        """Choose between a number and a variable, where a sensor cannot stand."""
        weights = self.rates["terms"]
        return self.random.random() * (weights["number"] + weights["variable"]) <= weights["number"]


def pick(weights: dict[str, float], random: Random) -> str:
    """A name, with a chance in proportion to its weight. It is thrice as fast as `choices`."""
    remaining = random.random() * sum(weights.values())
    for name, weight in weights.items():
        remaining -= weight
        if remaining < 0:
            return name
    return max(weights, key=weights.__getitem__)  # rounding left a sliver over


def count(mean: float, random: Random) -> int:
    """A geometrically distributed number from 0 up."""
    total = 0
    while random.random() * (mean + 1) < mean:
        total += 1
    return total

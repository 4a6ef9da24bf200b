"""Evolving a script rule by rule, as in evolutionary feature synthesis (Arnaldo and others, 2015).

The population is one script's rules. Their weights are fitted, so that a softmax of the moves'
scores foresees the search's support. A rule's fitness is the cross-entropy that it saves beside
the others, less a price for its length and for the time that it takes. The fittest of a brood of
mutants join, and rules that no longer pay die.
"""

import math
import operator
from collections.abc import Iterable, Sequence
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plybreed.games.sensors.survey import Reading
from plybreed.training.guide.lessons import Lessons
from plybreed.training.guide.rules import Condition, Rule, Weights

COMPARISONS = {"=": operator.eq, "<": operator.lt, ">": operator.gt}
RULE_PRICE, LUCK = 0.002, 5.0  # nats for each position, and for all of them together
RIDGE = 0.5  # nats in all, for a weight that moves the log odds by 1
BROOD, FINALISTS, BATCH = 300, 12, 24
NEWTON_STEPS, HALVINGS, SETTLED = 8, 8, 1e-5

Table = NDArray[np.float32]
"""By rule, and then by move and position together."""


class Prices(NamedTuple):
    """What a script may spend."""

    most_rules: int
    time: float
    """The nats that it must save to make the search e times as slow."""
    other_work: float
    """What the search does anyway, in terms for each move that the script scores."""
    costs: Sequence[float]
    """By reading, likewise."""


class Syllabus:
    """Lessons, laid out by reading, move and position."""

    def __init__(self, lessons: Lessons, readings: Iterable[Reading]) -> None:
        self.values = np.ascontiguousarray(lessons.readings.T)
        self.targets, self.counts = (np.ascontiguousarray(it.T) for it in lessons[2:])
        self.positions = len(lessons.targets)
        self.sides = [it.is_rivals for it in readings]
        shares, self.even_loss = self.foresee(np.zeros(self.targets.size, np.float32))
        errors = self.targets.ravel() - shares
        self.noise = float(errors @ errors / max(shares @ (1 - shares), 1))
        """How far the targets stray from even shares, where 1 is as far as a single choice."""

    def table(self, rules: Sequence[Rule]) -> Table:
        """What each gives a move beyond the first move, since only differences count."""
        table = np.ones((len(rules), *self.targets.shape), np.float32)
        for row, (factors, condition) in zip(table, rules, strict=True):
            for reading in factors:
                row *= self.values[reading]
            if condition:
                reading, comparison, number = condition
                row *= COMPARISONS[comparison](self.values[reading], number)
            row -= row[0].copy()
        return table.reshape(len(rules), self.targets.size)

    def foresee(self, logits: Table) -> tuple[Table, float]:
        """The moves' probabilities, and their mean cross-entropy."""
        logits = logits.reshape(self.targets.shape)
        logits = logits - logits.max(axis=0)
        odds = np.exp(logits) * self.counts
        totals = odds.sum(axis=0)
        loss = np.log(totals).sum(dtype=float) - (logits * self.targets).sum(dtype=float)
        return (odds / totals).ravel(), float(loss) / self.positions

    def centred(self, table: Table, shares: Table) -> Table:
        """Less each position's mean under those probabilities."""
        by_move = table.reshape(len(table), *self.targets.shape)
        means = np.einsum("rmp,mp->rp", by_move, shares.reshape(self.targets.shape))
        return (by_move - means[:, None]).reshape(table.shape)


class Fit:
    """Some rules with their best weights, which Newton's method finds from those given."""

    def __init__(self, syllabus: Syllabus, start: Weights) -> None:
        self.syllabus, self.rules = syllabus, list(start)
        table, targets = syllabus.table(self.rules), syllabus.targets.ravel()
        self._units = _units(table)
        table /= self._units[:, None]
        ridge = RIDGE / syllabus.positions

        def judged(weights: NDArray[np.float64]) -> tuple[Table, float]:
            shares, loss = syllabus.foresee(weights.astype(np.float32) @ table)
            return shares, loss + ridge * float(weights @ weights) / 2

        weights = np.array([*start.values()], float) * self._units
        self._shares, self.loss = judged(weights)
        for _ in range(NEWTON_STEPS):
            centred = syllabus.centred(table, self._shares)
            self._leverage = centred * self._shares
            curvature = (self._leverage @ centred.T).astype(float) / syllabus.positions
            self._inverse = np.linalg.inv(curvature + ridge * np.eye(len(table)))
            slope = table @ (targets - self._shares) / syllabus.positions - ridge * weights
            step = self._inverse @ slope
            if slope @ step < SETTLED:
                break
            for halvings in range(HALVINGS):
                shares, loss = judged(tried := weights + step / 2**halvings)
                if loss < self.loss:
                    weights, self._shares, self.loss = tried, shares, loss
                    break
        self._weights = weights

    @property
    def weights(self) -> dict[Rule, float]:
        return dict(zip(self.rules, (self._weights / self._units).tolist(), strict=True))

    def savings(self) -> list[float]:
        """What the loss would rise by without each of its rules, by Wald's estimate."""
        return (self._weights**2 / (2 * self._inverse.diagonal())).tolist()

    def promise(self, rules: Sequence[Rule]) -> list[float]:
        """What it would fall by with each of these others, by the score test's estimate."""
        syllabus, promise = self.syllabus, []
        errors, positions = syllabus.targets.ravel() - self._shares, syllabus.positions
        for first in range(0, len(rules), BATCH):
            table = syllabus.centred(syllabus.table(rules[first : first + BATCH]), self._shares)
            table /= _units(table)[:, None]
            shared = (table @ self._leverage.T).astype(float) / positions
            variances = (np.square(table) @ self._shares + RIDGE) / positions
            news = variances - ((shared @ self._inverse) * shared).sum(axis=1)
            slopes = table @ errors / positions
            promise += (slopes**2 / (2 * np.maximum(news, variances / 100))).tolist()
        return promise


def evolve(fit: Fit, prices: Prices, random: Random) -> Fit:
    """One brood. An estimate only says what to try: a change stays if the fit bears it out."""
    syllabus = fit.syllabus

    def price(rules: Iterable[Rule]) -> float:
        return _price(syllabus, list(rules), prices)

    def better(old: Fit, weights: Weights) -> Fit:
        new = Fit(syllabus, weights)
        if len(new.rules) > prices.most_rules:
            new = Fit(syllabus, _without_weakest(new, prices))
        return new if new.loss + price(new.rules) < old.loss + price(old.rules) else old

    brood = _brood(syllabus, fit.rules, random)
    for _ in range(FINALISTS // 2):
        paid = price(fit.rules)
        gains = {
            rule: promise + paid - price([*fit.rules, rule])
            for rule, promise in zip(brood, fit.promise(brood), strict=True)
        }
        brood = sorted((it for it in brood if gains[it] > 0), key=lambda it: -gains[it])
        if not brood:
            break
        fit, brood = better(fit, fit.weights | {brood[0]: 0.0}), brood[1 : 2 * FINALISTS]
    while fit.rules and (fitter := better(fit, _without_weakest(fit, prices))) is not fit:
        fit = fitter
    return fit


def _without_weakest(fit: Fit, prices: Prices) -> Weights:
    def worth(rule: Rule, saving: float) -> float:
        return saving + _price(fit.syllabus, [it for it in fit.rules if it != rule], prices)

    weakest, _ = min(zip(fit.rules, fit.savings(), strict=True), key=lambda it: worth(*it))
    return {rule: weight for rule, weight in fit.weights.items() if rule != weakest}


def _price(syllabus: Syllabus, rules: Sequence[Rule], prices: Prices) -> float:
    """A reading is paid for once, however many rules use it."""
    used = {reading for rule in rules for reading in rule.readings}
    terms = sum(len(rule.readings) for rule in rules)
    work = sum(prices.costs[it] for it in used) + terms
    length = syllabus.noise * (RULE_PRICE + LUCK / syllabus.positions) * (len(rules) + terms) / 2
    return length + prices.time * math.log1p(work / prices.other_work)


def _brood(syllabus: Syllabus, parents: Sequence[Rule], random: Random) -> list[Rule]:
    """New rules, which read one sensor, and mutants of those and of the parents."""
    count = len(syllabus.sides)
    used = [reading for rule in parents for reading in rule.readings]
    brood = [Rule((it,)) for it in random.sample(range(count), min(count, BROOD // 3))]
    for _ in range(BROOD - len(brood)):
        has_parent = parents and random.random() < 0.6
        factors, condition = random.choice(parents) if has_parent else Rule(())
        kept = [it for it in factors if random.random() < 0.7]
        reading = random.choice(used if used and random.random() < 0.4 else range(count))
        if random.random() < 0.5:
            condition = _condition(syllabus, reading, random)
        else:
            kept = [*kept[-1:], reading]
        child = Rule(tuple(sorted(kept)), condition)
        if len({syllabus.sides[it] for it in child.readings}) == 1:
            brood.append(child)
    return [it for it in dict.fromkeys(brood) if it not in parents]


def _condition(syllabus: Syllabus, reading: int, random: Random) -> Condition:
    """About a value that the reading is seen to take."""
    values = syllabus.values[reading]
    value = values[random.randrange(len(values)), random.randrange(syllabus.positions)]
    return Condition(reading, random.choice([*COMPARISONS]), int(value))


def _units(table: Table) -> Table:
    """Each row's usual size, where it is not 0."""
    squares = np.einsum("rm,rm->r", table, table)
    return np.sqrt((squares + 1) / (np.count_nonzero(table, axis=1) + 1)).astype(np.float32)

"""Scripts that are lists of weighted rules, and their variation.

Such a *rule* adds a sensor, or a product of two, times a whole number. So two parents can be
blended rule by rule, which averages away much of the luck by which each was chosen.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from random import Random
from statistics import median, median_low
from typing import Literal, cast

from pydantic import Field

from plybreed.brains.brain import Brain
from plybreed.brains.scripts.brain import ScriptBrain
from plybreed.brains.scripts.syntax import (
    RESULTS,
    VARIABLES,
    Assign,
    Call,
    Expression,
    Line,
    Script,
    Term,
)
from plybreed.games.caching import kept_for_each_game
from plybreed.games.game import Game
from plybreed.games.sensors.catalogue import PLAYS
from plybreed.games.sensors.survey import Finding, Reading, survey_sensors
from plybreed.support.errors import InputError, quote, suggest
from plybreed.training.evolution.scripts.parts import count, pick
from plybreed.training.evolution.variation import GenomeType, Genotype, ScriptVariation

USUAL_EFFECT = 100  # by which a first rule parts the scores of a position's moves
MAX_WEIGHT = 1_000_000
OWN_ODDS = 4  # how much likelier a game's own feature is to be tried than another sensor
FEW_RULES = 3  # a parent with fewer has children that add some
NEW_STEP, SCALING_STEP, SHAKING_STEP = 1.2, 0.7, 0.3  # deviations of the logarithms of factors
CHANGES = {"add": 4.0, "add_product": 1.5, "square": 0.7, "drop": 2.0, "scale": 3.0, "shake": 2.0}
SUM_OF_RESULTS = (Line((), Assign("A", "=", tuple(("+", Call(it)) for it in RESULTS))),)

Product = tuple[Reading, ...]
Weights = dict[Product, float]


@dataclass(frozen=True, eq=False)
class _Stock:
    """What rules are made from."""

    findings: Mapping[Reading, Finding]
    readings: Sequence[Reading]
    odds: Sequence[float]
    """Cumulative. The readings that tell moves apart come first."""
    telling: int


class RuleMutation(ScriptVariation):
    """Scripts as lists of rules, each of which weighs a sensor or the product of two."""

    kind: Literal["rule-mutation"] = "rule-mutation"
    sensors: list[str] = Field(default=[], max_length=1000)
    """The sensors that rules may read, by name or letter. Without any, all that come from the
    game's board, rules and features. One that never varies in random games is left out."""
    max_cost: float | None = Field(default=None, gt=0)
    """A sensor is left out if it costs more terms than this for each move. One that looks at the
    board or calls the rules once costs about 10."""
    max_rules: int = Field(default=24, ge=1, le=500)
    """The most rules in a player."""
    mutations: float = Field(default=1.8, ge=1, le=20)
    """The mean number of changes to each child."""
    blending: float = Field(default=0.6, ge=0, le=1)
    """The share of children that are first blended with another parent."""

    def initial(self, genome: GenomeType, random: Random) -> Genotype:
        if genome.brain != ScriptBrain.kind:
            raise InputError(f"This variation breeds script brains, not {genome.brain}.")
        self._keys(genome.game)
        return Genotype(ScriptBrain(((), (), SUM_OF_RESULTS)), {})

    def prepare(self, game: Game) -> _Stock:
        """Survey the game's sensors, unless that has been done."""
        return _stock(game, self._keys(game), self.max_cost or math.inf)

    def _keys(self, game: Game) -> tuple[str, ...]:
        return _keys_of(game, tuple(self.sensors)) if self.sensors else ()

    def child(
        self, parent: Genotype, mates: Sequence[Brain], game: Game, random: Random
    ) -> Genotype:
        """Lines that are no such rules, as in a script that a run starts from, stay as they are."""
        stock = self.prepare(game)
        own = cast(ScriptBrain, parent.brain)
        (rules, others), combine = _read_rules(own), own.scripts[-1]
        weights = dict(rules)
        if random.random() < self.blending:
            mate = cast(ScriptBrain, random.choice(mates))
            weights = _blend(weights, _read_rules(mate)[0], random)
        changes = ["add"] * (FEW_RULES - len(weights))
        changes += [pick(CHANGES, random) for _ in range(1 + count(self.mutations - 1, random))]
        for change in changes:
            _change(weights, change, stock, random)
        while len(weights) > self.max_rules:
            del weights[random.choice([*weights])]
        if not any(others) and combine == SUM_OF_RESULTS:
            weights = _kept_small(weights, stock)
        attack, defence = (
            (*kept, *_write_rules(weights, is_rivals, stock))
            for kept, is_rivals in zip(others, (False, True), strict=True)
        )
        return Genotype(ScriptBrain((attack, defence, combine)), {})


@kept_for_each_game
def _keys_of(game: Game, names: tuple[str, ...]) -> tuple[str, ...]:
    sensors = {key: it for key, it in game.sensors.items() if key not in VARIABLES}
    keys = {it.name: key for key, it in sensors.items()} | {key.lower(): key for key in sensors}
    for name in names:
        if name.lower() not in keys:
            advice = suggest(name, [it.name for it in sensors.values()]) * (len(name) > 1)
            raise InputError(
                f"It names the sensor {quote(name)}, which {game} lacks. {advice}".strip()
            )
    return tuple(dict.fromkeys(keys[name.lower()] for name in names))


@kept_for_each_game
def _stock(game: Game, chosen: tuple[str, ...], max_cost: float) -> _Stock:
    """A sensor's chance grows only slowly with the arguments that it may take."""
    findings = {key: it for key, it in survey_sensors(game, chosen).items() if it.cost <= max_cost}
    readings = sorted(findings, key=lambda it: not findings[it].spread)
    if not (telling := sum(bool(it.spread) for it in findings.values())):
        within = f" that costs {max_cost:g} or less" * (max_cost < math.inf)
        raise InputError(f"No sensor{within} tells the moves of {game} apart.")
    kinds = [PLAYS if it.key.startswith(f"[{PLAYS}") else it.key for it in readings]
    odds = ((OWN_ODDS if it.startswith("{") else 1) / math.sqrt(kinds.count(it)) for it in kinds)
    return _Stock(findings, readings, [*accumulate(odds)], telling)


@lru_cache(maxsize=256)
def _read_rules(brain: ScriptBrain) -> tuple[Mapping[Product, float], Sequence[Script]]:
    """The rules that `attack` and `defence` end with, and the lines of each before those."""
    weights, others = Weights(), []
    for is_rivals, script in enumerate(brain.scripts[:2]):
        end = len(script)
        while end and (rule := _as_rule(script[end - 1], bool(is_rivals))):
            weights[rule[0]], end = weights.get(rule[0], 0) + rule[1], end - 1
        others.append(script[:end])
    return weights, others


def _as_rule(line: Line, is_rivals: bool) -> tuple[Product, int] | None:
    match line:
        case Line((), Assign("A", "+=" | "-=" as sign, (*factors, ("*", int(weight))))):
            readings = (_as_reading(term, is_rivals) for _, term in factors)
            product = tuple(filter(None, readings))
            if 0 < len(product) == len(factors) and all(it == "*" for it, _ in factors[1:]):
                return product, weight if sign == "+=" else -weight
    return None


def _as_reading(term: Term, is_rivals: bool) -> Reading | None:
    if not isinstance(term, Call) or term.letter in RESULTS:
        return None
    numbers = tuple(it for it in term.arguments if isinstance(it, int))
    return Reading(term.letter, numbers, is_rivals) if numbers == term.arguments else None


def _write_rules(weights: Weights, is_rivals: bool, stock: _Stock) -> Iterator[Line]:
    """The weightiest come first. Weights have two digits, since people read them."""
    own = [it for it in weights.items() if it[0][0].is_rivals == is_rivals]
    own.sort(key=lambda it: -abs(it[1]) * _spread(it[0], stock))
    for product, weight in own:
        if rounded := round(float(f"{weight:.2g}")):
            yield _as_line(product, rounded)


@lru_cache(maxsize=8192)
def _as_line(product: Product, weight: int) -> Line:
    first, *rest = (Call(it.key, it.arguments) for it in product)
    factors: list[Term] = [*rest, min(abs(weight), MAX_WEIGHT)]
    terms: Expression = (("+", first), *(("*", it) for it in factors))
    return Line((), Assign("A", "+=" if weight > 0 else "-=", terms))


@lru_cache(maxsize=8192)
def _spread(product: Product, stock: _Stock) -> float:
    """Roughly how far it differs among a position's moves."""
    found = [it for it in map(stock.findings.get, product) if it]
    shares = (it.spread / it.size for it in found)
    return max(shares, default=0) * math.prod(it.size for it in found) or 1.0


def _usual_effect(weights: Weights, stock: _Stock) -> float:
    effects = [abs(weight) * _spread(it, stock) for it, weight in weights.items() if weight]
    return median_low(effects or [USUAL_EFFECT])


def _kept_small(weights: Weights, stock: _Stock) -> Weights:
    """Only their ratios matter, so they would drift. Powers of ten leave their digits alone."""
    tens = int(1.5 * math.log10(_usual_effect(weights, stock) / USUAL_EFFECT))
    factor = 10 ** max(min(tens, 1), -1)
    return {product: weight / factor for product, weight in weights.items()} if tens else weights


def _blend(own: Weights, theirs: Mapping[Product, float], random: Random) -> Weights:
    """A rule of both takes a weight between theirs, and one of either is as likely kept as not."""
    ratios = [abs(weight / theirs[it]) for it, weight in own.items() if weight and theirs.get(it)]
    scale, blend = median(ratios or [1]), Weights()
    mate = {product: scale * weight for product, weight in theirs.items()}
    for product, weight in (mate | own).items():
        if product in own and product in mate:
            blend[product] = (weight + mate[product]) / 2
        elif random.random() < 0.5:
            blend[product] = weight
    return blend


def _change(weights: Weights, change: str, stock: _Stock, random: Random) -> None:
    if change == "shake":
        for product in weights:
            weights[product] *= random.lognormvariate(0, SHAKING_STEP)
    elif change == "scale" and weights:
        weights[random.choice([*weights])] *= random.lognormvariate(0, SCALING_STEP)
    elif change == "drop" and weights:
        del weights[random.choice([*weights])]
    elif change == "square" and (singles := [it for it in weights if len(it) == 1]):
        single = random.choice(singles)
        effect = (
            weights.pop(single) * _spread(single, stock) * random.lognormvariate(0, SHAKING_STEP)
        )
        weights[single * 2] = weights.get(single * 2, 0) + effect / _spread(single * 2, stock)
    else:
        product = _new_product(weights, change == "add_product", stock, random)
        effect = _usual_effect(weights, stock) * random.lognormvariate(0, NEW_STEP)
        weight = max(effect / _spread(product, stock), 1) * random.choice((-1, 1))
        weights[product] = weights.get(product, 0) + weight


def _new_product(weights: Weights, has_two: bool, stock: _Stock, random: Random) -> Product:
    """Half of the products build on a sensor that is in use. Both factors are for one side."""
    telling = slice(stock.telling)
    [first] = random.choices(stock.readings[telling], cum_weights=stock.odds[telling])
    if not has_two:
        return (first,)
    used = [it for product in weights for it in product if it in stock.findings]
    if used and random.random() < 0.5:
        first = random.choice(used)
    [second] = random.choices(stock.readings, cum_weights=stock.odds)
    if used and random.random() < 0.3:
        second = random.choice(used)
    return tuple(sorted((first, second._replace(is_rivals=first.is_rivals))))

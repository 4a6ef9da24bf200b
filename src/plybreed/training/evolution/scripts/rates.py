"""The probabilities behind a script's mutations, which each player carries and passes on."""

import math
from collections.abc import Iterable
from random import Random

from plybreed.brains.scripts.syntax import ASSIGNMENTS, OPERATORS, RESULTS, ROLES, VARIABLES
from plybreed.games.game import Game
from plybreed.support.errors import InputError, check_known, quote
from plybreed.training.evolution.individuals import StrategyParameters

LOWEST, HIGHEST = 0.02, 20.0
MEAN_AMOUNTS = {"mutations": 1.5, "terms": 2.0, "guards": 0.2}


def starting_rates(
    game: Game, changes: Iterable[str], given: StrategyParameters
) -> StrategyParameters:
    """Every rate, by group. Outside `amounts` they are weights, of 1 unless `given`.

    In a game that has lettered sensors, a named one is used only where it is given a rate.
    """
    usual = game.lettered_sensors or game.sensors
    sensors = [*(key for key in usual if key not in VARIABLES), *RESULTS]
    options = {
        "changes": changes,
        "scripts": ROLES,
        "terms": ("sensor", "number", "variable"),
        "operators": OPERATORS,
        "variables": VARIABLES,
        "assignments": ASSIGNMENTS,
        **dict.fromkeys(ROLES, sensors),
    }
    rates = {"amounts": dict(MEAN_AMOUNTS)}
    rates |= {group: dict.fromkeys(names, 1.0) for group, names in options.items()}
    check_known(given, rates, "group of rates")
    for group, values in given.items():
        if group in ROLES:
            rates[group] |= {key: 0.0 for key in values if len(key) > 1 and key in game.sensors}
        for letter in sorted(values.keys() - rates[group]) if group in ROLES else ():
            raise InputError(
                f"Its rates for the {group} script name the sensor {quote(letter)}, which {game} "
                f"lacks. It has {', '.join(sensors)}."
            )
        check_known(values, rates[group], f"rate in '{group}'")
        rates[group] |= values
        if not any(rates[group].values()):
            raise InputError(f"At least one rate in '{group}' must be above 0.")
    return rates


def adapt(
    rates: StrategyParameters, step: float, min_mutations: float, random: Random
) -> StrategyParameters:
    """Move one amount and two weights, each by a log-normal factor. A rate of 0 stays 0."""
    adapted = dict(rates)
    for group in ("amounts", *random.choices([*rates][1:], k=2)):
        name = random.choice([*rates[group]])
        if rates[group][name]:
            moved = rates[group][name] * math.exp(random.gauss(0, step))
            lowest = min_mutations if name == "mutations" else LOWEST
            adapted[group] = adapted[group] | {name: round(min(max(moved, lowest), HIGHEST), 4)}
    return adapted

"""Simultaneous perturbation stochastic approximation (Spall, 1992), with games as the measure.

Each pair of games is between two copies of the player, whose options are all perturbed in opposite
directions at random. The options then move toward the copy that won.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from plybreed.arena.events.tuning.parameters import Parameters
from plybreed.native import derive_seed

STEP_DECAY, PERTURBATION_DECAY = 0.602, 0.101  # Spall's alpha and gamma
STABILITY = 0.1  # his A, over the run's length
LAST_PERTURBATION = 0.15  # of an option's range
TRAVEL = 0.12  # the last step for each point won, times the square root of the number of pairs
AVERAGED_SHARE = 0.25  # the answer is the mean over this much of the run's end
ROUNDS, LEAST_PAIRS, MOST_PAIRS = 200, 4, 128  # a round's pairs are played side by side

Copies = list[list[dict[str, float]]]
Play = Callable[[Copies, range], np.ndarray]
"""(each pair's two sets of options, the pairs' numbers): by how much the first copy did better, as
its wins less its losses."""


class TuningState(NamedTuple):
    """All that it takes to go on."""

    pairs: int
    setting: list[float]
    mean: list[float]
    averaged: int = 0
    """How many rounds are in the mean."""


def rounds(
    play: Play, seed: int, parameters: Parameters, progress: TuningState, pairs: int
) -> Iterator[TuningState]:
    """After each, up to so many pairs in all. The number of workers changes nothing."""
    size = min(max(pairs // ROUNDS, LEAST_PAIRS), MOST_PAIRS)
    while progress.pairs < pairs:
        numbers = range(progress.pairs, min(progress.pairs + size, pairs))
        done, setting = numbers.stop / pairs, np.array(progress.setting)
        random = np.random.default_rng(derive_seed(seed, "perturbations", numbers.start))
        signs = random.choice([-1, 1], (len(numbers), len(setting)))
        perturbations = signs * LAST_PERTURBATION / done**PERTURBATION_DECAY
        copies = [
            [parameters.values(setting + way * change, rounding) for way in (1, -1)]
            for change, rounding in zip(perturbations, random.random(signs.shape), strict=True)
        ]
        leads = play(copies, numbers)
        step = TRAVEL / pairs**0.5 * ((1 + STABILITY) / (done + STABILITY)) ** STEP_DECAY
        setting = (setting + step * done**PERTURBATION_DECAY * leads @ signs).clip(0, 1)
        averaged = progress.averaged + (done > 1 - AVERAGED_SHARE)
        mean = progress.mean + (setting - progress.mean) / max(averaged, 1)
        yield (progress := TuningState(numbers.stop, setting.tolist(), mean.tolist(), averaged))

"""Between an evaluation and a chance to win. The first is read as the log odds of the second.

A chance is an expected score, so a draw counts as a half.
"""

import math

from plybreed.brains.seats import UNIT
from plybreed.native import shared


@shared
def chance_of(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2


@shared
def score_of(chance: float, surest: float) -> int:
    """Its log odds, as a search's score. They must be finite, so no chance is beyond `surest`."""
    chance = min(max(chance, 1 - surest), surest)
    return round(UNIT * math.log(chance / (1 - chance)))


@shared
def calibrated(chance: float, sharpness: float, optimism: float) -> float:
    """Platt scaling: its log odds are multiplied by the one, and the other is taken off."""
    if not 0 < chance < 1 or (sharpness == 1 and optimism == 0):
        return chance
    return chance_of(sharpness * math.log(chance / (1 - chance)) - optimism)

"""Randomness that is addressed, not consumed.

A random number is a hash of a seed and of what it is for (generation 7, game 12, move 3), so it
does not depend on what was drawn before, by which thread, or in which process.
"""

import zlib

from plybreed.native.bits import shift_right, wrapping_product
from plybreed.native.kernels import shared

MAX_SEED = 2**63 - 1

# The constants of SplitMix64 (Steele, Lea and Flood, 2014), as signed words.
GOLDEN_RATIO = 0x9E3779B97F4A7C15 - 2**64
FIRST_MULTIPLIER = 0xBF58476D1CE4E5B9 - 2**64
SECOND_MULTIPLIER = 0x94D049BB133111EB - 2**64


@shared
def mix(seed: int, address: int) -> int:
    """A new seed, from 0 to MAX_SEED. Kernels and Python get the same one."""
    word = wrapping_product(seed, SECOND_MULTIPLIER) ^ wrapping_product(~address, GOLDEN_RATIO)
    word = wrapping_product(word ^ shift_right(word, 30), FIRST_MULTIPLIER)
    word = wrapping_product(word ^ shift_right(word, 27), SECOND_MULTIPLIER)
    return shift_right(word ^ shift_right(word, 31), 1)


@shared
def random_below(seed: int, count: int) -> int:
    """A number from 0 to `count` - 1, given a seed from `mix`. `count` is below 2**31."""
    return (seed >> 31) * count >> 32


def derive_seed(seed: int, *address: int | str) -> int:
    """The seed for one purpose, such as `derive_seed(run_seed, "breeding", generation)`."""
    for part in address:
        seed = mix(seed, zlib.crc32(part.encode()) if isinstance(part, str) else part)
    return seed

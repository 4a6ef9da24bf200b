"""Words that threads share. Whoever reads one sees all that its writer did before writing it."""

import threading
import time

from plybreed.native.arrays import Words
from plybreed.native.kernels import intrinsic

_swapping = threading.Lock()


@intrinsic
def read_shared(words: Words, index: int) -> int:
    return int(words[index])


@intrinsic
def compare_and_swap(words: Words, index: int, old: int, new: int) -> bool:
    """Write `new` only if `old` is still there, and tell whether it was."""
    with _swapping:
        if is_same := bool(words[index] == old):
            words[index] = new
    return is_same


@intrinsic
def give_way() -> None:
    """Let any thread that is waiting for this core have it."""
    time.sleep(0)

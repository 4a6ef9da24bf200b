"""Words that threads share. Whoever reads one sees all that its writer did before writing it."""

import threading
import time
from importlib import import_module
from typing import Any

from plybreed.native.arrays import Words
from plybreed.native.kernels import Function, Intrinsic, _marked

_swapping = threading.Lock()


class _Atomic(Intrinsic):
    @property
    def _numba_type_(self) -> Any:
        import_module("plybreed.native.crews.machine_code")
        return super()._numba_type_


def intrinsic(function: Function) -> Function:
    return _marked(_Atomic, function)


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

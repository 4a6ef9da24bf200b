"""What the guards in users' code call. Each works as plain Python, and in any compiled function.

A *tally* counts the turns of all the loops in one call of the rules. A function is lent its
caller's, or else keeps its own. Compiled, that is a word on the stack, which the compiler drops
where it can see that nothing will read it.
"""

import time
from dataclasses import dataclass
from typing import Any

import numpy as np

from plybreed.native.kernels import intrinsic
from plybreed.support.errors import RulesError

MAX_TURNS = 1_000_000  # of one open-ended loop, compiled
MAX_TALLY = 100_000_000
MAX_SECONDS = 10  # for either as plain Python, which is slower, and may be building a table


@dataclass(slots=True)
class Tally:
    deadline: float
    turns: int = 0

    @property
    def _numba_type_(self) -> Any:
        """So compiled code that plain Python calls keeps its own."""
        from numba import types

        return types.none


@intrinsic
def open_tally(lent: Tally | None) -> Tally:
    return lent or Tally(deadline())


@intrinsic
def lend(tally: Tally) -> Tally:
    return tally


@intrinsic
def add_turns(tally: Tally, turns: int) -> None:
    tally.turns += turns


@intrinsic
def is_spent(tally: Tally) -> bool:
    return tally.turns > MAX_TALLY or time.monotonic() > tally.deadline


@intrinsic
def is_long(tally: Tally, items: Any, most: int) -> bool:
    """Whether a loop over them may have more turns than that. If not, they are added at once."""
    if not isinstance(items, (range, tuple)) or items[most:]:
        return True
    tally.turns += len(items)
    return False


@intrinsic
def add_range(tally: Tally, numbers: range, fault: str) -> range:
    """For one that will be gone through to its end. Raises RulesError if that is too far."""
    add_turns(tally, len(numbers[: MAX_TALLY + 1]))
    if is_spent(tally):
        raise RulesError(fault)
    return numbers


@intrinsic
def deadline() -> float:
    return time.monotonic() + MAX_SECONDS


@intrinsic
def is_endless(turns: int, deadline: float) -> bool:
    return time.monotonic() > deadline


@intrinsic
def from_zero(index: Any, fault: str) -> Any:
    """Raises RulesError if the index, or one in a tuple, would count from the end."""
    if type(index) is int and index >= 0:  # as nearly all are
        return index
    for each in index if isinstance(index, tuple) else (index,):
        if isinstance(each, (int, np.integer)) and each < 0:
            raise RulesError(fault)
    return index


@intrinsic
def put_whole(words: Any, count: int, number: Any, fault: str) -> int:
    """Write it after the first `count` words, if there is room, and return the new count.

    Raises RulesError unless it is a whole number.
    """
    if not isinstance(number, int | np.signedinteger):
        raise RulesError(fault)
    words[count : count + 1] = number
    return count + 1


@intrinsic
def present(value: Any) -> Any:
    """For a variable that began as None, and is known to be something else by now."""
    return value

"""Calling a function that a user passed to the Python API, and checking what it gives back.

Its own exceptions pass through with their tracebacks. What it returns may be a list, an array or a
tensor, on any device.
"""

import inspect
import reprlib
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, TypeVar

import numpy as np

from plybreed.support.errors import InputError, printable

Numbers = np.ndarray[Any, np.dtype[np.float64]]
LARGEST = sys.float_info.max
Item = TypeVar("Item")


def shown(value: object) -> str:
    """For a message."""
    return printable(reprlib.repr(value))


def check_callable(function: Any, name: str, *parameters: str) -> None:
    wanted = f"{name} must be a function that takes ({', '.join(parameters)})"
    if not callable(function):
        raise InputError(f"{wanted}, not {shown(function)}.")
    try:
        with suppress(ValueError):  # a built-in function may have no signature
            inspect.signature(function).bind(*parameters)
    except TypeError:
        raise InputError(f"{wanted}, not {inspect.signature(function)}.") from None


def call(function: Callable[..., Any], *arguments: object, **named: object) -> Any:
    """A StopIteration would be taken for the end of the games, so it is passed on as a cause."""
    try:
        return function(*arguments, **named)
    except StopIteration as error:
        raise RuntimeError("Your function raised StopIteration.") from error


def in_settled_order(
    attempt: Callable[[list[int]], tuple[Numbers, list[int]]], count: int, name: str
) -> tuple[Numbers, list[int]]:
    """The answer of a function that may sort its argument, and the order that the answer is in.

    `attempt` calls it on the items in an order, and gives its answer and the order that it left. If
    they moved, the answer could be meant for either order. So it is asked again with the items as
    it left them, which a sort does not move.
    """
    order = list(range(count))
    for _ in range(2):
        answer, left = attempt(order)
        if left == order:
            return answer, order
        order = left
    raise InputError(
        f"{name} reorders its argument each time, so its answer cannot be matched to what it was "
        "given. Let it reorder a copy."
    )


def score_each(
    function: Callable[[list[Item]], object], items: Sequence[Item], name: str, item: str
) -> Numbers:
    """A finite number for each item, from a function that is given them all in a list."""
    expected = f"{name} must return a number for each {item}"

    def attempt(order: list[int]) -> tuple[Numbers, list[int]]:
        given = [items[index] for index in order]
        before: list[float] = list(map(id, given))
        scores = finite_numbers(call(function, given), len(items), expected)
        return scores, rearranged(order, before, list(map(id, given)))

    scores, order = in_settled_order(attempt, len(items), name)
    return scores[np.argsort(order)]


def rearranged(order: list[int], before: list[float], after: list[float]) -> list[int]:
    """`order`, rearranged as `before` was, unless `after` is no rearrangement of it."""
    if before == after or sorted(before) != sorted(after):
        return order
    moved = np.empty(len(order), int)
    moved[np.argsort(after, stable=True)] = np.array(order)[np.argsort(before, stable=True)]
    return moved.tolist()


def finite_numbers(given: object, count: int, expected: str) -> Numbers:
    """So many, in a row or a column. `expected` is the sentence that any error starts with."""
    try:
        array = np.asarray(given if isinstance(given, np.ndarray) else _plain(given))
    except ValueError:  # rows of several lengths
        array = np.asarray(None)
    if array.dtype.kind not in "biuf":
        raise InputError(f"{expected}, not {shown(given)}.")
    if array.shape not in ((count,), (count, 1)):
        raise InputError(f"{expected}. That is the shape ({count},), and not {array.shape}.")
    numbers = array.astype(np.float64).ravel()
    for index in np.flatnonzero(~np.isfinite(numbers)):
        raise InputError(f"{expected}, all finite. The one at {index} is {numbers[index]}.")
    return numbers


def finite_number(given: Any, expected: str) -> float:
    if type(given) in (int, float) and abs(given) <= LARGEST:
        return float(given)
    number = given.item() if np.prod(getattr(given, "shape", 0)) == 1 else given
    if isinstance(number, str | complex) or not hasattr(number, "__float__") or np.ndim(number):
        raise InputError(f"{expected}, not {shown(given)}.")
    if not abs(number) <= LARGEST:
        raise InputError(f"{expected} that is finite, not {shown(number)}.")
    return float(number)


def _plain(given: Any) -> object:
    if isinstance(given, list | tuple | Iterator):
        return [it if type(it) is float else _plain(it) for it in given]
    return given.tolist() if hasattr(given, "tolist") else given

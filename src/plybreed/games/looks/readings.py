"""Readings: sums over a position's numbers, kept as data so that they need no Python.

As JSON a reading is a constant, or `{operation: [arguments]}`. web/static/drawing/readings.js
works them out as `Reader` does here.
"""

import json
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from numbers import Integral
from typing import Any, NoReturn

from plybreed.support.errors import InputError

Json = Any
EXACT = 2**53  # JavaScript's numbers are exact below it
MOST_BITS = 64
FENCE = "\0"  # on each side of a reading that an f-string has taken in
COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
}
ARITHMETIC: dict[str, Callable[..., int | None]] = {
    "-": operator.sub,
    "*": operator.mul,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "//": lambda a, b: a // b if b else None,
    "%": lambda a, b: a % b if b else None,
    "**": lambda a, b: a**b if 0 <= b <= MOST_BITS else None,
    "<<": lambda a, b: a << b if 0 <= b <= MOST_BITS else None,
    ">>": lambda a, b: a >> b if b >= 0 else None,
    "bit": lambda a, b: a >> b & 1 if b >= 0 else None,
    "count": lambda a: (a % 2**MOST_BITS).bit_count(),
    "total": lambda *terms: sum(terms),
}


def _operator(operation: str, swapped: bool = False) -> Callable[["Reading", Any], "Reading"]:
    def apply(self: "Reading", other: Any) -> "Reading":
        return Reading(operation, other, self) if swapped else Reading(operation, self, other)

    return apply


class Reading:
    """A number or text that depends on the position. It takes Python's operators, and f-strings."""

    __array_ufunc__ = None  # so that NumPy's numbers leave their operators to it

    def __init__(self, operation: str, *arguments: object) -> None:
        self.data = {operation: list(map(as_data, arguments))}
        if operation in ARITHMETIC and any(isinstance(it, str) for it in arguments):
            raise InputError("A look cannot do sums on text. Write an f-string.")

    def __add__(self, other: object) -> "Reading":
        """A long sum stays flat, so that `sum` nests nothing."""
        added = total([self, other])
        added.data["total"][:1] = self.data.get("total", [self.data])
        return added

    __radd__ = __add__
    __sub__, __rsub__ = _operator("-"), _operator("-", True)
    __mul__, __rmul__ = _operator("*"), _operator("*", True)
    __floordiv__, __rfloordiv__ = _operator("//"), _operator("//", True)
    __mod__, __rmod__ = _operator("%"), _operator("%", True)
    __pow__, __rpow__ = _operator("**"), _operator("**", True)
    __lshift__, __rlshift__ = _operator("<<"), _operator("<<", True)
    __rshift__, __rrshift__ = _operator(">>"), _operator(">>", True)
    __and__ = __rand__ = _operator("&")
    __or__ = __ror__ = _operator("|")
    __xor__ = __rxor__ = _operator("^")
    __lt__, __gt__ = _operator("<"), _operator("<", True)
    __le__, __ge__ = _operator("<="), _operator("<=", True)

    def __eq__(self, other: object) -> "Reading":  # type: ignore[override]
        return Reading("==", self, other)

    def __ne__(self, other: object) -> "Reading":  # type: ignore[override]
        return Reading("!=", self, other)

    __hash__ = None  # type: ignore[assignment]

    def __neg__(self) -> "Reading":
        return Reading("-", 0, self)

    def bit(self, index: "int | Reading") -> "Reading":
        """1 if that bit is set, and otherwise 0."""
        return Reading("bit", self, index)

    def bit_count(self) -> "Reading":
        return Reading("count", self)

    def __bool__(self) -> NoReturn:
        raise InputError(
            "A look is made once, before there is any position for if, and, or, min or max to ask "
            "about. Use when(condition, a, b), and join conditions in brackets with & and |."
        )

    def __index__(self) -> NoReturn:
        raise InputError(
            "A look is made once, before there is any position to take this number from. "
            "In place of options[number], write pick(number, options)."
        )

    def __format__(self, form: str) -> str:
        if form:
            raise InputError(f"A look cannot format a position's number with ':{form}'.")
        return str(self)

    def __str__(self) -> str:
        return FENCE + json.dumps(self.data) + FENCE

    def __repr__(self) -> str:
        return f"<reading {json.dumps(self.data)}>"


def extra(index: int | Reading) -> Reading:
    """`state.extra[index]`, as far as the viewer may see it."""
    return Reading("extra", index)


def board(x: int | Reading, y: int | Reading) -> Reading:
    """`state.board[x, y]`, as far as the viewer may see it."""
    return Reading("cell", x, y)


def word(index: int | Reading) -> Reading:
    """Of the whole state, for a built-in game."""
    return Reading("word", index)


def when(condition: object, then: object, otherwise: object = "") -> Reading:
    """`then` if the condition is neither 0 nor hidden."""
    return Reading("when", condition, then, otherwise)


def pick(index: object, options: Iterable[object]) -> Reading:
    """`options[index]`, or no text if there is no such option."""
    return Reading("pick", index, *options)


def total(terms: Iterable[object]) -> Reading:
    return Reading("total", *terms)


def as_data(value: object) -> Json:
    if isinstance(value, Reading):
        return value.data
    if isinstance(value, str):
        parts = [json.loads(it) if at % 2 else it for at, it in enumerate(value.split(FENCE))]
        return {"text": [it for it in parts if it != ""]} if len(parts) > 1 else value
    if isinstance(value, Integral):
        return int(value) if abs(int(value)) < EXACT else {"large": [str(value)]}
    raise InputError(f"A look works with whole numbers and text, and {value!r} is neither.")


mover = Reading("mover")
"""The side to move, or CHANCE."""
rolled = Reading("rolled")
"""The number that chance has given since a side last moved, or else 0."""


def operations_in(data: Json) -> Iterator[tuple[str, list[Json]]]:
    if isinstance(data, dict):
        [(operation, arguments)] = data.items()
        yield operation, arguments
        data = arguments
    for each in data if isinstance(data, list) else ():
        yield from operations_in(each)


class Reader:
    """Works readings out for one position. What is hidden gives None."""

    def __init__(self, layout: Mapping[str, Any], words: Sequence[int], mover: int) -> None:
        self._layout, self._words, self._mover = layout, words, mover

    def __call__(self, data: Json) -> Any:
        if isinstance(data, list):
            return list(map(self, data))
        if not isinstance(data, dict):
            return data
        [(operation, arguments)] = data.items()
        if operation == "when":
            return self(arguments[1] if self(arguments[0]) else arguments[2])
        if operation == "pick":
            index, options = self(arguments[0]), arguments[1:]
            is_listed = isinstance(index, int) and 0 <= index < len(options)
            return None if index is None else self(options[index]) if is_listed else ""
        values = self(arguments)
        if operation == "text":
            is_blank = values == [None]
            return None if is_blank else "".join("?" if it is None else str(it) for it in values)
        if operation in COMPARISONS:
            is_alike = len(set(map(type, values))) == 1 and None not in values
            differ = operation == "!=" and None not in values
            return int(COMPARISONS[operation](*values) if is_alike else differ)
        if operation == "large":
            return int(values[0])
        if not all(isinstance(it, int) for it in values):
            return None
        if operation in ARITHMETIC:
            return ARITHMETIC[operation](*values)
        return self._look_up(operation, values)

    def _look_up(self, source: str, at: list[int]) -> int | None:
        layout = self._layout
        if source in ("mover", "rolled"):
            return self._mover if source == "mover" else 0
        if source == "extra":
            index = layout["extra"] + at[0] if 0 <= at[0] < layout["extras"] else -1
        elif source == "cell":
            is_on_board = 0 <= at[0] < layout["width"] and 0 <= at[1] < layout["height"]
            index = layout["cells"] + at[0] * layout["height"] + at[1] if is_on_board else -1
        else:
            index = at[0]
        found = self._words[index] if 0 <= index < len(self._words) else None
        return None if str(found) == layout["unseen"] else found

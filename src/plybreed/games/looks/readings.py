"""Readings: sums over a position's numbers, kept as data so that they need no Python.

As JSON a reading is a constant, or `{operation: [arguments]}`. web/static/drawing/readings.js
works them out as `Reader` does here.
"""

import json
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from numbers import Integral
from typing import Any, NoReturn

from plybreed.support.errors import InputError

Json = Any
EXACT = 2**53  # JavaScript's numbers are exact below it
MOST_BITS = 64
FENCE = "\0"  # on each side of a reading that an f-string has taken in
PLACES = "word", "extra", "cell"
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
        self.layout, self.mover = layout, mover
        unseen = int(layout["unseen"]) if layout["unseen"] else None
        self.words = [None if word == unseen else word for word in words]

    def __call__(self, data: Json) -> Any:
        return prepared(self.layout, data)(self)

    def word(self, index: int) -> int | None:
        return self.words[index] if 0 <= index < len(self.words) else None


def prepared(layout: Mapping[str, Any], data: Json) -> Callable[[Reader], Any]:
    """A reading as a function, which is quick to call for one position after another."""
    if isinstance(data, list):
        items = [prepared(layout, it) for it in data]
        return lambda reader: [it(reader) for it in items]
    if not isinstance(data, dict):
        return lambda reader: data
    [(operation, arguments)] = data.items()
    if operation in PLACES and all(isinstance(it, int) for it in arguments):
        return operator.methodcaller("word", _index_of(layout, operation, arguments))
    if operation == "total" and (counted := _counted(layout, arguments)):
        words, number = counted
        return lambda reader: [reader.words[it] for it in words].count(number)
    parts = [prepared(layout, it) for it in arguments]
    if operation == "when":
        return lambda reader: parts[1 if parts[0](reader) else 2](reader)
    if operation == "pick":
        return partial(_pick, parts[0], parts[1:])
    if operation in COMPARISONS:
        left, right = parts
        return lambda reader: _compare(operation, left(reader), right(reader))
    return lambda reader: _apply(reader, operation, [it(reader) for it in parts])


def _counted(layout: Mapping[str, Any], terms: list[Json]) -> tuple[list[int], int] | None:
    """If a total counts the cells that hold one number: their words, and that number."""
    words, numbers = [], set()
    for term in terms:
        match term:
            case {"==": [{"cell": [int(x), int(y)]}, int(number)]}:
                words.append(_index_of(layout, "cell", [x, y]))
                numbers.add(number)
            case _:
                return None
    return ([it for it in words if it >= 0], numbers.pop()) if len(numbers) == 1 else None


def _pick(
    choose: Callable[[Reader], Any], options: list[Callable[[Reader], Any]], reader: Reader
) -> Any:
    index = choose(reader)
    is_listed = isinstance(index, int) and 0 <= index < len(options)
    return None if index is None else options[index](reader) if is_listed else ""


def _compare(operation: str, left: Any, right: Any) -> int:
    if left is None or right is None:
        return 0
    is_alike = type(left) is type(right)
    return int(COMPARISONS[operation](left, right) if is_alike else operation == "!=")


def _apply(reader: Reader, operation: str, values: list[Any]) -> Any:
    if operation == "text":
        is_blank = values == [None]
        return None if is_blank else "".join("?" if it is None else str(it) for it in values)
    if operation == "large":
        return int(values[0])
    if not all(isinstance(it, int) for it in values):
        return None
    if operation in ARITHMETIC:
        return ARITHMETIC[operation](*values)
    if operation in PLACES:
        return reader.word(_index_of(reader.layout, operation, values))
    return reader.mover if operation == "mover" else 0


def _index_of(layout: Mapping[str, Any], place: str, at: list[int]) -> int:
    """Among a state's words, or -1."""
    if place == "extra":
        return int(layout["extra"] + at[0]) if 0 <= at[0] < layout["extras"] else -1
    if place == "cell":
        is_on_board = 0 <= at[0] < layout["width"] and 0 <= at[1] < layout["height"]
        return int(layout["cells"] + at[0] * layout["height"] + at[1]) if is_on_board else -1
    return at[0]

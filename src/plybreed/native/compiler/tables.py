"""Teaches Numba to read a `Table`, with no allocation.

All the collections at one depth of a table lay their items end to end, in a *column*. A type knows
its column, and a value of that type is a span of it. A column is read by a function of the place.
"""

import operator
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from itertools import accumulate, chain, count
from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils, imputils
from numba.extending import (
    intrinsic,
    lower_builtin,
    make_attribute_wrapper,
    models,
    overload,
    overload_method,
    register_jitable,
    register_model,
)
from numba.np.numpy_support import from_dtype

from plybreed.native.tables import SEQUENCES, SETS, Table, members

LONGEST_RECORD = 16  # a longer tuple is read an item at a time
MERGED = {"forceinline": True}

_numbers = count()
_merged = register_jitable(**MERGED)


class Column:
    def __init__(self, item: Any, read: Callable[[int], Any]) -> None:
        self.item, self.read = item, _merged(read)


class SpanType(types.IterableType):
    """What a loop gives of it are `items`. A set or a dict can `find` the place of one, or -1."""

    def __init__(self, items: Column, find: Any = None, values: Column | None = None) -> None:
        self.items, self.find, self.values = items, find, values
        kind = "dict" if values else "set" if find else "list"
        super().__init__(f"constant_{kind}_{next(_numbers)}")

    @property
    def iterator_type(self) -> Any:
        return SpanIterator(self)


class SpanIterator(types.SimpleIteratorType):
    def __init__(self, span: SpanType) -> None:
        self.span = span
        super().__init__(f"iter({span})", span.items.item)


@cache
def type_of_table(table: Table) -> SpanType:
    """Raises ValueError, as Numba expects, if its items are not of one type."""
    return _spans([table.value]).item


def _column(values: list[Any]) -> Column:
    if all(isinstance(it, int | float | np.bool_ | np.number) for it in values):
        return _number_column(values)
    if all(type(it) is str for it in values):
        return _text_column(values)
    if any(it is None for it in values):
        return _optional_column(values)
    if not all(type(it) in SEQUENCES for it in values) or len(set(map(len, values))) > 1:
        return _spans(values)
    width = len(values[0])
    if width > LONGEST_RECORD or not width:
        return _spans(values)
    if type(values[0]) is list or isinstance(values[0][0], (dict, *SEQUENCES, *SETS)):
        with suppress(ValueError):  # in one column, its fields can be chosen by a variable
            return _spans(values) if type(values[0]) is list else _even_tuples(values, width)
    return _tuples([_column(list(field)) for field in zip(*values, strict=True)])


def _number_column(values: list[Any]) -> Column:
    numbers = np.array(values or [0])
    if numbers.dtype.kind not in "bif" or (numbers.tolist() != values and values):
        raise ValueError("A number does not fit in 64 bits.")
    return Column(from_dtype(numbers.dtype), lambda place: numbers[place])


def _text_column(values: list[str]) -> Column:
    codes = {text: code for code, text in enumerate(dict.fromkeys(values))}
    texts, read = tuple(codes), _column([codes[it] for it in values]).read
    return Column(types.unicode_type, lambda place: texts[read(place)])


def _optional_column(values: list[Any]) -> Column:
    filler = next((it for it in values if it is not None), 0)
    present = _column([filler if it is None else it for it in values])
    read, is_none = present.read, _column([it is None for it in values]).read
    return Column(types.Optional(present.item), lambda at: None if is_none(at) else read(at))


def _even_tuples(values: list[Any], width: int) -> Column:
    whole = _column(list(chain(*values)))
    read = whole.read

    def field(offset: int) -> Column:
        return Column(whole.item, lambda place: read(place * width + offset))

    return _tuples(list(map(field, range(width))))


def _tuples(fields: list[Column]) -> Column:
    read_last, kind = fields[-1].read, types.BaseTuple.from_types([it.item for it in fields])
    if len(fields) == 1:
        return Column(kind, lambda place: (read_last(place),))
    read_rest = _tuples(fields[:-1]).read
    return Column(kind, lambda place: read_rest(place) + (read_last(place),))  # noqa: RUF005


def _spans(collections: list[Any]) -> Column:
    families = [it for it in (SEQUENCES, SETS, (dict,)) if {*map(type, collections)} <= {*it}]
    if not families:
        raise ValueError("The items are not of one kind.")
    rows = list(map(members, collections))
    items = _column(list(chain(*rows)))
    find = _finder(rows, items) if SEQUENCES not in families else None
    is_dict = (dict,) in families
    values = _column([it for each in collections for it in each.values()]) if is_dict else None
    kind, starts = SpanType(items, find, values), np.array([0, *accumulate(map(len, rows))])
    make = _maker(kind)
    return Column(kind, lambda place: make(starts[place], starts[place + 1]))


def _finder(rows: list[list[Any]], keys: Column) -> Any:
    flat, read = list(chain(*rows)), keys.read
    starts = [0, *accumulate(map(len, rows))]
    spans = map(range, starts, starts[1:])
    try:
        places = [place for span in spans for place in sorted(span, key=flat.__getitem__)]
    except TypeError as error:
        raise ValueError("The keys have no order.") from error
    order = np.array(places or [0])
    are_whole = isinstance(keys.item, types.Integer)

    @_merged
    def bisect(span: Any, key: Any) -> int:
        low, high = span.start, span.stop
        while low < high:
            middle = (low + high) // 2
            if read(order[middle]) < key:
                low = middle + 1
            else:
                high = middle
        return order[low] if low < span.stop and read(order[low]) == key else -1

    @_merged
    def guess_first(span: Any, key: Any) -> int:
        """Whole keys often run on from the first."""
        place = span.start + int(key - read(span.start)) if span.start < span.stop else -1
        is_right = span.start <= place < span.stop and read(place) == key
        return place if is_right else bisect(span, key)

    return guess_first if are_whole else bisect


def _maker(kind: SpanType) -> Any:
    def make(typing: Any, start: Any, stop: Any) -> Any:
        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return cgutils.make_anonymous_struct(builder, values)

        return kind(types.int64, types.int64), lower

    return intrinsic(make)


@register_model(SpanType)
class _SpanModel(models.StructModel):
    def __init__(self, manager: Any, kind: SpanType) -> None:
        super().__init__(manager, kind, [("start", types.int64), ("stop", types.int64)])


@register_model(SpanIterator)
class _IteratorModel(models.StructModel):
    def __init__(self, manager: Any, kind: SpanIterator) -> None:
        fields = [("place", types.EphemeralPointer(types.int64)), ("stop", types.int64)]
        super().__init__(manager, kind, fields)


make_attribute_wrapper(SpanType, "start", "start")
make_attribute_wrapper(SpanType, "stop", "stop")


@imputils.lower_constant(SpanType)
def _lower_table(context: Any, builder: Any, kind: SpanType, table: Table) -> Any:
    return context.get_value_type(kind)([0, len(table.value)])


@lower_builtin("getiter", SpanType)
def _lower_getiter(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    span = context.make_helper(builder, signature.args[0], values[0])
    iterator = context.make_helper(builder, signature.return_type)
    iterator.place, iterator.stop = cgutils.alloca_once_value(builder, span.start), span.stop
    return iterator._getvalue()


@lower_builtin("iternext", SpanIterator)
@imputils.iternext_impl(imputils.RefType.NEW)
def _lower_iternext(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    iterator = context.make_helper(builder, signature.args[0], values[0])
    place, items = builder.load(iterator.place), signature.args[0].span.items
    result.set_valid(is_left := builder.icmp_signed("<", place, iterator.stop))
    with builder.if_then(is_left):
        reader = context.typing_context.resolve_value_type(items.read)
        call = reader.get_call_type(context.typing_context, (types.int64,), {})
        item = context.get_function(reader, call)(builder, [place])
        result.yield_(context.cast(builder, item, call.return_type, items.item))
        builder.store(builder.add(place, place.type(1)), iterator.place)


def _operation(function: Any) -> Any:
    """Overloads a function, or a method of that name, where the first argument is a span."""
    if isinstance(function, str):
        return overload_method(SpanType, function, jit_options=MERGED, strict=False)
    return overload(function, jit_options=MERGED, strict=False)


@_operation(len)
def _length(span: Any) -> Any:
    return (lambda span: span.stop - span.start) if isinstance(span, SpanType) else None


@_operation(bool)
def _truth(span: Any) -> Any:
    return (lambda span: span.stop > span.start) if isinstance(span, SpanType) else None


@_operation(operator.not_)
def _emptiness(span: Any) -> Any:
    return (lambda span: span.stop == span.start) if isinstance(span, SpanType) else None


@_operation(sum)
def _sum(span: Any, start: Any = 0) -> Any:
    def add_up(span: Any, start: Any = 0) -> Any:
        total = start
        for item in span:
            total = total + item
        return total

    return add_up if isinstance(span, SpanType) else None


@_operation(operator.contains)
def _contains(span: Any, item: Any) -> Any:
    if not isinstance(span, SpanType):
        return None
    find = span.find or _scanner(span)
    return lambda span, item: find(span, item) >= 0


@cache
def _scanner(kind: SpanType) -> Any:
    read = kind.items.read

    def scan(span: Any, item: Any) -> int:
        for place in range(span.start, span.stop):
            if read(place) == item:
                return place
        return -1

    return _merged(scan)


@_operation(operator.getitem)
def _item(span: Any, key: Any) -> Any:
    if not isinstance(span, SpanType) or (span.find and not span.values):
        return None
    find, read, make = span.find, (span.values or span.items).read, _maker(span)

    def by_key(span: Any, key: Any) -> Any:
        place = find(span, key)
        if place < 0:
            raise IndexError("a dict lacks the key")
        return read(place)

    def by_index(span: Any, key: Any) -> Any:
        place = np.int64(key) + (span.stop if key < 0 else span.start)
        if not span.start <= place < span.stop:
            raise IndexError("list index out of range")
        return read(place)

    def by_slice(span: Any, key: Any) -> Any:
        start, stop, _ = key.indices(len(span))
        return make(span.start + start, span.start + max(start, stop))

    if span.values:
        return by_key
    if isinstance(key, types.Integer | types.Boolean):
        return by_index
    return by_slice if isinstance(key, types.SliceType) and not key.has_step else None


@_operation("index")
def _index(span: Any, item: Any) -> Any:
    scan = _scanner(span)

    def index(span: Any, item: Any) -> int:
        place = scan(span, item)
        if place < 0:
            raise IndexError("a list lacks the item")
        return place - span.start

    return None if span.find else index


@_operation("get")
def _get(span: Any, key: Any, default: Any = None) -> Any:
    find, read = span.find, span.values and span.values.read

    def get(span: Any, key: Any, default: Any = None) -> Any:
        place = find(span, key)
        return default if place < 0 else read(place)

    return get if span.values else None


def _teach_view(name: str, column_of: Callable[[Any], Column]) -> None:
    """A dict's view is the same span of another column."""

    @cache
    def view(span: Any) -> Any:
        make = span.values and _maker(SpanType(column_of(span)))
        return make and (lambda span: make(span.start, span.stop))

    _operation(name)(lambda span: view(span))


_teach_view("keys", lambda kind: kind.items)
_teach_view("values", lambda kind: kind.values)
_teach_view("items", lambda kind: _tuples([kind.items, kind.values]))

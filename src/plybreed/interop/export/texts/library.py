# mypy: ignore-errors
"""Python's built-ins, in the Python that `translator` knows. They run only on the machine.

`NAME_` stands for a function or class of that name, `method_NAME` for any object's method, and
`attribute_NAME` for an array's attribute. An iterator is a list that has been made whole.
"""

from typing import Any

from plybreed.interop.export.texts.machine import (
    ARRAY,
    BOOL,
    DICT,
    INT,
    LIST,
    NOTHING,
    SET,
    SLICE,
    STR,
    TUPLE,
)

# Each of these is one of the machine's instructions.


def kind_of(value: Any) -> int: ...
def size_of(value: Any) -> int: ...
def fields_of(value: Any) -> Any: ...
def cast(value: Any, kind: int, fields: Any = None) -> Any: ...
def push(sequence: Any, item: Any) -> Any: ...
def put(sequence: Any, index: int, item: Any) -> Any: ...
def shorten(sequence: Any, size: int) -> Any: ...
def fail(_: Any = None) -> Any: ...


# What the translator calls for Python's syntax


def items_of(value: Any) -> Any:
    kind = kind_of(value)
    if kind == STR:
        return [cast([point], STR) for point in cast(value, LIST)]
    if kind == DICT:
        return [pair[0] for pair in cast(value, LIST)]
    return cast(value, LIST)


def joined(first: Any, second: Any, kind: int) -> Any:
    return cast(method_extend(list(cast(first, LIST)), cast(second, LIST)), kind)


def unpacked(value: Any, count: int, star: int) -> Any:
    items = items_of(value)
    if star < 0:
        return items if size_of(items) == count else fail()
    end = size_of(items) - count + star + 1
    return [*items[:star], items[star:end], *items[end:]] if end >= star else fail()


def keyword(keywords: Any, name: str) -> Any:
    return keywords[name] if keywords else fail()


def field(value: Any, name: str) -> Any:
    return value[fields_of(value).index(name)]


def item(value: Any, index: Any) -> Any:
    kind = kind_of(value)
    if kind == DICT:
        return cast(value, LIST)[method_index(value, index)][1]
    if kind_of(index) == SLICE:
        return cast(_sliced(cast(value, LIST), cast(index, LIST)), kind)
    if kind == ARRAY and kind_of(index) == TUPLE:
        part = value[index[0]]
        if size_of(index) == 1:
            return part
        if kind_of(index[0]) == SLICE:
            return cast([row[index[1:]] for row in part], ARRAY)
        return part[index[1:]]
    return cast([cast(value, LIST)[index]], STR) if kind == STR else fail()


def _sliced(items: Any, bounds: Any) -> Any:
    step, size, part = bounds[2] or 1, size_of(items), []
    low, high = -(step < 0), size - (step < 0)
    at = _bound(bounds[0], size, low, high, low if step > 0 else high)
    end = _bound(bounds[1], size, low, high, high if step > 0 else low)
    while at < end if step > 0 else at > end:
        push(part, items[at])
        at += step
    return part


def _bound(index: Any, size: int, low: int, high: int, usual: int) -> int:
    if index is None:
        return usual
    index += size * (index < 0)
    return low if index < low else high if index > high else index


def set_item(new: Any, value: Any, index: Any) -> Any:
    if kind_of(value) == DICT:
        at = method_find(value, index)
        return push(value, (index, new)) if at < 0 else put(value, at, (index, new))
    if kind_of(index) == TUPLE:
        return set_item(new, value[index[0]], index[1] if size_of(index) == 2 else index[1:])
    return put(value, index, new) if kind_of(index) <= BOOL else fail()


def add(left: Any, right: Any) -> Any:
    kind = kind_of(left)
    return joined(left, right, kind) if kind == kind_of(right) <= TUPLE else fail()


def multiply(left: Any, right: Any) -> Any:
    if kind_of(left) <= BOOL:
        left, right = right, left
    if kind_of(left) > TUPLE:
        fail()
    return cast([it for _ in range(right) for it in cast(left, LIST)], kind_of(left))


def remainder(text: Any, values: Any) -> str:
    values = values if kind_of(values) == TUPLE else (values,)
    result, *parts = text.split("%") if kind_of(text) == STR else fail()
    for part, value in zip(parts, values, strict=True):
        end = size_of(part) - size_of(part.lstrip("+-0123456789"))
        spec = "<" + part[1:end] if part[:1] == "-" else ">" * (part[:1] != "0") + part[:end]
        shown = format(str(value), spec) if part[end] == "s" else format(value, spec + part[end])
        result += shown + part[end + 1 :]
    return result


def equal(left: Any, right: Any) -> Any:
    if kind_of(right) == ARRAY:
        left, right = right, left
    kind = kind_of(left)
    if kind == ARRAY:
        return cast([it == right for it in left], ARRAY) if kind_of(right) <= BOOL else fail()
    if kind != kind_of(right) or size_of(left) != size_of(right):
        return False
    if kind == NOTHING:
        return True
    if kind >= DICT:
        fail()
    left, right = cast(left, LIST), cast(right, LIST)
    at = 0
    while at < size_of(left) and left[at] == right[at]:
        at += 1
    return at == size_of(left)


def less(left: Any, right: Any) -> Any:
    if kind_of(left) == ARRAY:
        return cast([it < right for it in left], ARRAY)
    if kind_of(right) == ARRAY:
        return cast([left < it for it in right], ARRAY)
    if not kind_of(left) == kind_of(right) <= TUPLE:
        fail()
    for first, second in zip(cast(left, LIST), cast(right, LIST), strict=False):
        if first != second:
            return first < second
    return size_of(left) < size_of(right)


def negated(truth: Any) -> Any:
    return cast([negated(it) for it in truth], ARRAY) if kind_of(truth) == ARRAY else not truth


def contains(sought: Any, value: Any) -> bool:
    return method_find(value, sought) >= 0


def refuse(left: Any, right: Any) -> Any:
    fail()


# Functions and classes


def len_(value: Any) -> int:
    return size_of(value)


def bool_(value: Any = False) -> bool:
    return size_of(value) != 0


def int_(value: Any = 0) -> int:
    if kind_of(value) <= BOOL:
        return size_of(value)
    number = 0
    for digit in value.strip().lstrip("+-"):
        number = 10 * number + "0123456789".index(digit)
    return -number if "-" in value else number


def str_(value: Any = "") -> str:
    kind = kind_of(value)
    if kind == INT:
        return "-" * (value < 0) + _digits(value, 10)
    if kind <= NOTHING:
        return "None" if kind == NOTHING else "True" if value else "False"
    if kind == STR:
        return value
    inner = ", ".join(map(repr, value)) if kind <= TUPLE and not fields_of(value) else fail()
    return f"[{inner}]" if kind == LIST else f"({inner}{',' * (size_of(value) == 1)})"


def repr_(value: Any) -> str:
    return f"'{value}'" if kind_of(value) == STR else str(value)


def _digits(number: int, base: int) -> str:
    points, rest = [], -number if number > 0 else number  # the lowest word has no opposite
    while rest or not points:
        digit = -rest % base if rest > -base else (base - rest % base) % base
        push(points, digit + (48 if digit < 10 else 87))
        rest = (rest + digit) // base
    return cast([points[-1 - at] for at in range(size_of(points))], STR)


def format_(value: Any, spec: str = "") -> str:
    if not spec:
        return str(value)
    is_text, fill, align = kind_of(value) == STR, " ", ""
    if spec[1:2] and spec[1] in "<>^":
        fill, spec = spec[0], spec[1:]
    if spec[0] in "<>^":
        align, spec = spec[0], spec[1:]
    sign = spec[:1] if spec[:1] in ("+", " ") else ""
    form = spec[size_of(sign) :].lstrip("0123456789")
    width = spec[size_of(sign) : size_of(spec) - size_of(form)]
    text = value if is_text and form in ("", "s") else _number(int(value), sign, form)
    if width[:1] == "0" and not align:
        return text.zfill(int(width))
    gap = max(int(width) - size_of(text), 0)
    before = {"<": 0, ">": gap, "^": gap // 2, "": 0 if is_text else gap}[align]
    return fill * before + text + fill * (gap - before)


def _number(value: int, sign: str, form: str) -> str:
    text = _digits(value, {"": 10, "d": 10, "b": 2, "o": 8, "x": 16}[form.lstrip(",").lower()])
    if form[:1] == ",":
        text = ",".join(text[::-1][at : at + 3] for at in range(0, size_of(text), 3))[::-1]
    return ("-" if value < 0 else sign) + (text.upper() if form == "X" else text)


def chr_(point: int) -> str:
    return cast([point], STR)


def ord_(letter: str) -> int:
    return cast(letter, LIST)[0]


def abs_(number: int) -> int:
    return -number if number < 0 else number


def divmod_(number: int, divisor: int) -> Any:
    return number // divisor, number % divisor


def pow_(base: int, exponent: int) -> int:
    result = 1 if exponent >= 0 else fail()
    for _ in range(exponent):
        result *= base
    return result


def range_(start: int, stop: Any = None, step: int = 1) -> Any:
    numbers, at, end = [], 0 if stop is None else start, start if stop is None else stop
    while at < end if step > 0 else at > end:
        push(numbers, at)
        at += step
    return numbers


def list_(value: Any = ()) -> Any:
    return method_extend([], value)


def tuple_(value: Any = ()) -> Any:
    return cast(list(value), TUPLE)


def set_(value: Any = ()) -> Any:
    return cast(list(dict([(it, None) for it in value])), SET)  # noqa: C404


def dict_(pairs: Any = ()) -> Any:
    result = cast([], DICT)
    for key, value in pairs.items() if kind_of(pairs) == DICT else pairs:
        result[key] = value
    return result


def Counter_(value: Any) -> Any:  # noqa: N802
    items = list(value)
    return {it: items.count(it) for it in items}


def reversed_(value: Any) -> Any:
    return items_of(value)[::-1]


def enumerate_(value: Any, start: int = 0) -> Any:
    items = items_of(value)
    return [(start + at, items[at]) for at in range(size_of(items))]


def zip_(*values: Any, strict: bool = False) -> Any:
    lists = [items_of(it) for it in values]
    sizes = [size_of(it) for it in lists]
    if strict and min(sizes) != max(sizes):
        fail()
    return [cast([it[at] for it in lists], TUPLE) for at in range(min(sizes, default=0))]


def map_(function: Any, first: Any, *others: Any) -> Any:
    if others:
        return [function(*it) for it in zip(first, *others, strict=False)]
    return [function(it) for it in first]


def filter_(function: Any, value: Any) -> Any:
    return [it for it in value if (function(it) if function else it)]


def iter_(value: Any) -> Any:
    return list(value)


def next_(value: Any, *default: Any) -> Any:
    return value.pop(0) if value else default[0]


def sum_(value: Any, start: Any = 0) -> Any:
    for it in value:
        start = start + it
    return start


def any_(value: Any) -> bool:
    return bool([it for it in value if it])


def all_(value: Any) -> bool:
    return not [it for it in value if not it]


def _extreme(values: Any, key: Any, default: Any, is_most: bool) -> Any:
    items = items_of(values[0]) if size_of(values) == 1 else values
    best = items[0] if items else default
    for it in items:
        new, old = (key(it), key(best)) if key else (it, best)
        best = it if (old < new if is_most else new < old) else best
    return best


def min_(*values: Any, key: Any = None, default: Any = None) -> Any:
    return _extreme(values, key, default, False)


def max_(*values: Any, key: Any = None, default: Any = None) -> Any:
    return _extreme(values, key, default, True)


def sorted_(value: Any, key: Any = None, reverse: bool = False) -> Any:
    pairs = [(key(it) if key else it, it) for it in value]
    for end in range(1, size_of(pairs)):
        pair, at = pairs[end], end
        while at and (pairs[at - 1][0] < pair[0] if reverse else pair[0] < pairs[at - 1][0]):
            pairs[at], at = pairs[at - 1], at - 1
        pairs[at] = pair
    return [pair[1] for pair in pairs]


def bit_(index: int) -> int:
    return 1 << index


def lowest_bit_(word: int) -> int:
    return ((word & -word) - 1).bit_count()


def popcount_(word: int) -> int:
    return word.bit_count()


def shift_left_(word: int, count: int) -> int:
    return word << count


def shift_right_(word: int, count: int) -> int:
    return word >> count & ~(-1 << 64 - count)


def rotate_(word: int, count: int) -> int:
    return word << count % 64 | shift_right_(word, 64 - count % 64)


# Methods


def method_bit_count(word: int) -> int:
    return sum(word >> place & 1 for place in range(64))


def method_bit_length(number: int) -> int:
    return size_of(_digits(number, 2)) if number else 0


def method_append(items: Any, new: Any) -> None:
    push(items, new)


def method_extend(items: Any, more: Any) -> Any:
    for it in more:
        push(items, it)
    return items


def method_insert(items: Any, index: int, new: Any) -> None:
    _replace_all(items, [*items[:index], new, *items[index:]])


def method_reverse(items: Any) -> None:
    _replace_all(items, items[::-1])


def method_sort(items: Any, key: Any = None, reverse: bool = False) -> None:
    _replace_all(items, sorted(items, key=key, reverse=reverse))


def method_pop(items: Any, index: int = -1) -> Any:
    found, at = items[index], index % size_of(items)
    _replace_all(items, items[:at] + items[at + 1 :])
    return found


def _replace_all(items: Any, new: Any) -> None:
    method_extend(shorten(items, 0) if items else items, new)


def method_copy(value: Any) -> Any:
    kind = kind_of(value)
    if kind == ARRAY:
        return cast([it.copy() if kind_of(it) == ARRAY else it for it in value], ARRAY)
    return cast(list(cast(value, LIST)), kind)


def method_find(value: Any, sought: Any) -> int:
    kind, items, at = kind_of(value), cast(value, LIST), 0
    sought = cast(sought, LIST) if kind == STR else sought
    while at + (size_of(sought) if kind == STR else 1) <= size_of(items):
        if kind == STR:
            is_found = _stands_at(sought, items, at)
        else:
            is_found = (items[at][0] if kind == DICT else items[at]) == sought
        if is_found:
            return at
        at += 1
    return -1


def _stands_at(part: Any, whole: Any, start: int) -> bool:
    at = 0
    while at < size_of(part) and part[at] == whole[start + at]:
        at += 1
    return at == size_of(part)


def method_index(value: Any, sought: Any) -> int:
    at = method_find(value, sought)
    return at if at >= 0 else fail()


def method_count(value: Any, sought: Any) -> int:
    if kind_of(value) == STR:
        return size_of(value.split(sought)) - 1
    return sum(it == sought for it in value)


def method_get(table: Any, key: Any, default: Any = None) -> Any:
    at = method_find(table, key)
    return default if at < 0 else cast(table, LIST)[at][1]


def method_items(table: Any) -> Any:
    return cast(table, LIST)


def method_keys(table: Any) -> Any:
    return items_of(table)


def method_values(table: Any) -> Any:
    return [pair[1] for pair in cast(table, LIST)]


def method_join(between: str, parts: Any) -> str:
    points, gap = [], ()
    for part in parts:
        method_extend(method_extend(points, gap), cast(part, LIST))
        gap = cast(between, LIST)
    return cast(points, STR)


def method_split(text: str, between: Any = None) -> Any:
    if between is None:
        return [it for it in text.replace("\n", " ").split(" ") if it]
    parts, at = [], text.find(between) if between else fail()
    while at >= 0:
        push(parts, text[:at])
        text = text[at + size_of(between) :]
        at = text.find(between)
    return push(parts, text)


def method_replace(text: str, old: str, new: str) -> str:
    return new.join(text.split(old))


def method_format(text: str, *values: Any, **keywords: Any) -> str:
    result, *parts = text.split("{")
    for place, part in enumerate(parts):
        inner, after = part.split("}")
        name, spec = [*inner.split(":"), ""][:2]
        value = values[int(name or place)] if name < "A" else keywords[name]
        result += format(value, spec) + after
    return result


def method_lstrip(text: str, letters: str = " \t\r\n") -> str:
    at = 0
    while at < size_of(text) and text[at] in letters:
        at += 1
    return text[at:]


def method_rstrip(text: str, letters: str = " \t\r\n") -> str:
    end = size_of(text)
    while end and text[end - 1] in letters:
        end -= 1
    return text[:end]


def method_strip(text: str, letters: str = " \t\r\n") -> str:
    return text.lstrip(letters).rstrip(letters)


def method_startswith(text: str, start: str) -> bool:
    return text[: size_of(start)] == start


def method_endswith(text: str, end: str) -> bool:
    return not end or text[-size_of(end) :] == end


def method_upper(text: str) -> str:
    return _shifted(text, ord("a"), -32)


def method_lower(text: str) -> str:
    return _shifted(text, ord("A"), 32)


def _shifted(text: str, first: int, shift: int) -> str:
    """It fails on the alphabets beyond ASCII, whose cases it does not know."""
    points = [fail() if 0xC0 <= it < 0x2000 else it for it in cast(text, LIST)]
    return cast([it + shift * (first <= it < first + 26) for it in points], STR)


def method_capitalize(text: str) -> str:
    return text[:1].upper() + text[1:].lower()


def method_ljust(text: str, width: int, fill: str = " ") -> str:
    return text + fill * (width - size_of(text))


def method_rjust(text: str, width: int, fill: str = " ") -> str:
    return fill * (width - size_of(text)) + text


def method_center(text: str, width: int, fill: str = " ") -> str:
    gap = width - size_of(text)
    return (fill * (gap // 2 + (gap & width & 1)) + text).ljust(width, fill)


def method_zfill(text: str, width: int) -> str:
    digits = text.lstrip("+-")
    return text[: size_of(text) - size_of(digits)] + "0" * (width - size_of(text)) + digits


def method_tolist(array: Any) -> Any:
    return [it.tolist() for it in array] if kind_of(array) == ARRAY else array


def method_sum(array: Any) -> int:
    return sum(array.flat)


def method_any(array: Any) -> bool:
    return any(array.flat)


def method_all(array: Any) -> bool:
    return all(array.flat)


def method_min(array: Any) -> int:
    return min(array.flat)


def method_max(array: Any) -> int:
    return max(array.flat)


def attribute_flat(array: Any) -> Any:
    return [it for row in array for it in row.flat] if kind_of(array) == ARRAY else [array]


def attribute_shape(array: Any) -> Any:
    return (size_of(array), *array[0].shape) if kind_of(array) == ARRAY else ()


def attribute_T(array: Any) -> Any:  # noqa: N802
    return cast([cast(column, ARRAY) for column in zip(*array, strict=True)], ARRAY)


def array_(rows: Any) -> Any:
    return cast([array_(it) for it in rows], ARRAY) if kind_of(rows) > STR else rows


def count_nonzero_(array: Any) -> int:
    return sum(it != 0 for it in array.flat)

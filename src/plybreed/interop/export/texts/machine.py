"""A stack machine for the plain Python that writes a game's texts.

A *value* is a word: a small whole number doubled, or else an object's place in the heap, doubled
and plus one. No object is freed until the next run. Numbers have 64 bits, as NumPy's do.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from plybreed.native import (
    Words,
    copy_words,
    inline_kernel,
    kernel,
    shared,
    shift_left,
    wrapping_product,
)

Bytes = np.ndarray[tuple[int], np.dtype[np.uint8]]
Write = Callable[[Words, Words, int, Bytes], int]
"""`write`, once it is bound."""

INT, BOOL, NOTHING, FUNCTION, STR, LIST, TUPLE, ARRAY, DICT, SET, SLICE = range(11)  # the kinds
# An object's words. A number is its SIZE, and so is a function's address, whose ITEMS are the frame
# that it was made in. A string's items are code points, and a dict's are pairs.
OBJECT_WORDS = 5
KIND, SIZE, ITEMS, ROOM, FIELDS = range(OBJECT_WORDS)
NONE, FALSE, TRUE = (2 * OBJECT_WORDS * place + 1 for place in range(3))  # the first constants

# An instruction is one of these and an argument.
CONSTANT, LOAD, STORE, DROP, COPY, JUMP, JUMP_UNLESS, PACK, CLOSE, CALL, ENTER, RETURN = range(12)
HALT, KIND_OF, SIZE_OF, FIELDS_OF, CAST, PUSH, PUT, SHORTEN, FAIL = range(12, 21)
# These serve lists and numbers, and then skip the call that follows them for any other values.
ITEM, ADD, SUBTRACT, MULTIPLY, DIVIDE, REMAINDER = range(21, 27)
LEFT, RIGHT, AND, OR, XOR, LESS, EQUAL = range(27, 34)
CALL_WORDS = 8
# ENTER has its count of slots, which is negative if a closure may keep the frame.
DEPTH_SHIFT = 16  # a variable is its slot, and how many frames out that is

HEAP_WORDS, STACK_WORDS, MOST_STEPS = 1 << 21, 1 << 14, 100_000_000
FRAME_WORDS = 1 << 16  # at the heap's end, a stack of the frames that no closure keeps
SPARE_WORDS = 64  # more than an instruction needs, besides the items that it names
ARGUMENTS, FAILED = 3, -1


class Machine(NamedTuple):
    code: Words
    """It begins by calling the function with the arguments that it finds on the stack."""
    constants: Words
    """The start of the heap, which no instruction may change."""
    heap: Words
    stack: Words
    free: Words
    """One word: where the heap's next object goes, or 0 before the first run."""


def new_machine(code: list[int] | Words, constants: list[int] | Words) -> Machine:
    zeros = (np.zeros(size, np.int64) for size in (len(constants) + HEAP_WORDS, STACK_WORDS, 1))
    return Machine(np.array(code, np.int64), np.array(constants, np.int64), *zeros)


@shared
def is_small(number: int) -> bool:
    return -(1 << 62) <= number < 1 << 62


@kernel
def write(machine: Machine, first: Words, second: Words, number: int, text: Bytes) -> int:
    """Call its function with two lists and a number. Returns the length of its UTF-8, or FAILED."""
    if not machine.free[0]:
        copy_words(machine.heap, machine.constants)
    machine.free[0] = len(machine.constants)
    machine.stack[0], machine.stack[1] = _list_of(machine, first), _list_of(machine, second)
    machine.stack[2] = _value_of(machine, number)
    result = _run(machine)
    if _kind(machine, result) != STR or 4 * _size(machine, result) >= len(text):
        return FAILED
    length, items = 0, machine.heap[(result >> 1) + ITEMS]
    for value in machine.heap[items : items + _size(machine, result)]:
        point = value >> 1
        tail = int(point >= 0x80) + int(point >= 0x800) + int(point >= 0x10000)
        text[length] = (0xFF80 >> tail | point >> 6 * tail) & 0xFF if tail else point
        for place in range(1, tail + 1):
            text[length + place] = 0x80 | point >> 6 * (tail - place) & 0x3F
        length += 1 + tail
    text[length] = 0
    return length


@inline_kernel
def _run(machine: Machine) -> int:
    """The result, or NONE after any fault. `depth` counts the values on the stack."""
    code, heap, stack = machine.code, machine.heap, machine.stack
    at, frame, depth, top = 0, 0, ARGUMENTS, len(heap) - FRAME_WORDS
    for _ in range(MOST_STEPS):
        operation, argument, at = code[at], code[at + 1], at + 2
        if depth + SPARE_WORDS > len(stack) or not _has_room(machine, 0):
            break
        last = stack[max(depth - 1, 0)]
        if operation <= STORE:
            place = frame
            for _ in range(0 if operation == CONSTANT else argument >> DEPTH_SHIFT):
                place = heap[place]
            place += 1 + (argument & (1 << DEPTH_SHIFT) - 1)
            if operation == STORE:
                heap[place], depth = last, depth - 1
            else:
                stack[depth], depth = heap[place] if operation == LOAD else argument, depth + 1
        elif operation <= COPY:
            stack[depth], depth = last, depth + (1 if operation == COPY else -1)
        elif operation == JUMP:
            at = argument
        elif operation == JUMP_UNLESS:
            at, depth = at if _size(machine, last) else argument, depth - 1
        elif operation == PACK:
            if not _has_room(machine, argument):
                break
            items, depth = _take(machine, argument), depth - argument + 1
            copy_words(heap[items:], stack[depth - 1 : depth - 1 + argument])
            stack[depth - 1] = _new(machine, LIST, argument, items)
        elif operation == CLOSE:
            stack[depth], depth = _new(machine, FUNCTION, argument, frame), depth + 1
        elif operation == CALL:  # the stack ends with the arguments, the keywords and the function
            if _kind(machine, last) != FUNCTION:
                break
            stack[depth], stack[depth + 1] = stack[depth - 3], stack[depth - 2]
            stack[depth - 3], stack[depth - 2], depth = at, frame, depth + 2
            at = _size(machine, last)
        elif operation == ENTER:  # a frame is its outer one, the arguments, the keywords, and more
            words = 1 + abs(argument)
            if not _has_room(machine, words) or top + words > len(heap):
                break
            frame, depth = _take(machine, words) if argument < 0 else top, depth - 3
            top += words * (argument > 0)
            heap[frame : frame + words].fill(NONE)
            heap[frame] = heap[(stack[depth] >> 1) + ITEMS]
            heap[frame + 1], heap[frame + 2] = stack[depth + 1], stack[depth + 2]
        elif operation == RETURN:
            top = frame if frame >= len(heap) - FRAME_WORDS else top
            at, frame, depth = stack[depth - 3], stack[depth - 2], depth - 2
            stack[depth - 1] = last
        elif operation == HALT:
            return last
        elif operation < ITEM:
            depth -= argument - 1
            if not _primitive(machine, operation, stack[depth - 1 :]):
                break
        elif _operate(machine, operation, stack[depth - 2 :]):
            at, depth = at + CALL_WORDS, depth - 1
    return NONE


@inline_kernel
def _primitive(machine: Machine, operation: int, values: Words) -> bool:
    """It takes the first few values, and leaves its result as the first. False if it fails."""
    heap, value = machine.heap, values[0]
    place, size = value >> 1, _size(machine, value)
    if operation <= FIELDS_OF:
        number = _kind(machine, value) if operation == KIND_OF else size
        fields = heap[place + FIELDS] if value & 1 else NONE
        values[0] = fields if operation == FIELDS_OF else _value_of(machine, number)
        return True
    if operation == FAIL or _kind(machine, value) < STR:
        return False
    if operation == CAST:
        values[0] = _new(machine, values[1] >> 1, size, heap[place + ITEMS])
        heap[(values[0] >> 1) + FIELDS] = values[2]
        return True
    if operation == PUSH and place >= len(machine.constants):
        if size == heap[place + ROOM]:
            if not _has_room(machine, 2 * size):
                return False
            old, heap[place + ROOM] = heap[place + ITEMS], 2 * size + 4
            heap[place + ITEMS] = _take(machine, heap[place + ROOM])
            copy_words(heap[heap[place + ITEMS] :], heap[old : old + size])
        heap[heap[place + ITEMS] + size], heap[place + SIZE] = values[1], size + 1
        return True
    index = _size(machine, values[1])
    index += size if index < 0 else 0
    if heap[place + ITEMS] < len(machine.constants) or not 0 <= index < size:
        return False
    if operation == PUT:
        heap[heap[place + ITEMS] + index] = values[2]
    else:
        heap[place + SIZE] = index
    return True


@inline_kernel
def _operate(machine: Machine, operation: int, values: Words) -> bool:
    """On the first two values, with the result as the first. False if they do not suit it."""
    kind, left, right = (
        _kind(machine, values[0]),
        _size(machine, values[0]),
        _size(machine, values[1]),
    )
    if _kind(machine, values[1]) > BOOL:
        return False
    if operation == ITEM:
        if not (LIST <= kind <= ARRAY and -left <= right < left):
            return False
        values[0] = machine.heap[machine.heap[(values[0] >> 1) + ITEMS] + right % left]
    elif kind > BOOL or (DIVIDE <= operation <= REMAINDER and right == 0):
        return False
    elif operation >= LESS:
        values[0] = TRUE if (left < right if operation == LESS else left == right) else FALSE
    else:
        values[0] = _value_of(machine, _calculate(operation, left, right))
    return True


@inline_kernel
def _calculate(operation: int, left: int, right: int) -> int:
    if operation <= SUBTRACT:
        return left + right if operation == ADD else left - right
    if operation == MULTIPLY:
        return wrapping_product(left, right)
    if operation <= REMAINDER:
        return left // right if operation == DIVIDE else left % right
    if operation == LEFT:
        return shift_left(left, right) if 0 <= right < 64 else 0
    if operation == RIGHT:
        return left >> min(max(right, 0), 63)
    return left & right if operation == AND else left | right if operation == OR else left ^ right


@inline_kernel
def _kind(machine: Machine, value: int) -> int:
    return machine.heap[(value >> 1) + KIND] if value & 1 else INT


@inline_kernel
def _size(machine: Machine, value: int) -> int:
    """It is 0 just where the value is false."""
    return machine.heap[(value >> 1) + SIZE] if value & 1 else value >> 1


@inline_kernel
def _value_of(machine: Machine, number: int) -> int:
    return 2 * number if is_small(number) else _new(machine, INT, number, machine.free[0])


@inline_kernel
def _list_of(machine: Machine, numbers: Words) -> int:
    items = _take(machine, len(numbers))
    for index in range(len(numbers)):
        machine.heap[items + index] = _value_of(machine, numbers[index])
    return _new(machine, ARRAY, len(numbers), items)


@inline_kernel
def _new(machine: Machine, kind: int, size: int, items: int) -> int:
    heap, place = machine.heap, _take(machine, OBJECT_WORDS)
    heap[place + KIND], heap[place + ITEMS], heap[place + FIELDS] = kind, items, NONE
    heap[place + SIZE] = heap[place + ROOM] = size
    return 2 * place + 1


@inline_kernel
def _take(machine: Machine, words: int) -> int:
    machine.free[0] += words
    return machine.free[0] - words


@inline_kernel
def _has_room(machine: Machine, words: int) -> bool:
    return machine.free[0] + words + SPARE_WORDS <= len(machine.heap) - FRAME_WORDS

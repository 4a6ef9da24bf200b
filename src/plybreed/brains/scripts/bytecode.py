"""Scripts as instructions for the interpreter, and the names of their fields.

A *register* holds one number for each candidate move, called its *lane*. A program is a header,
then three scripts. A script is a header, then its lines. A line is a header, then the
instructions of its guards, then those of its action. Nothing refers to a position in the
program, so a line is encoded once and reused by every script that inherits it.
"""

from array import array
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from plybreed.brains.scripts.syntax import (
    MAX_VISITS,
    RESULTS,
    Assign,
    Call,
    Expression,
    Guard,
    Jump,
    Line,
    Script,
    Term,
    action_size,
    calls,
)
from plybreed.games.senses import LETTERS, sensor_code

# Registers
A, B, C, D, U, O = range(6)  # noqa: E741 - the language's own names
SUM, PRODUCT, FACTOR = range(6, 9)  # an expression in the making
ACTIVE = 9  # a mask, -1 in the lanes that are on this line and 0 elsewhere
PASSED = 10  # a mask of the active lanes whose guards hold
NEXT_LINE, VISITS = 11, 12  # in scripts that branch
ATTACK = 13  # keeps that result while `defence` runs
ARGUMENTS = 14  # and the three after it
REGISTER_COUNT = 18
REGISTER_OF = {"A": A, "B": B, "C": C, "D": D, "U": U, "O": O}

# An instruction is an operation, a target register and a source.
INSTRUCTION_SIZE = 3
LOAD, SCALE = 0, 1  # set or multiply the target by the source, a number
SENSE = 2  # the source is a sensor, whose arguments wait in ARGUMENTS
COPY, ADD, SUBTRACT, MULTIPLY, DIVIDE = range(3, 8)  # the source is a register, as below
REQUIRE_EQUAL, REQUIRE_LESS = 8, 9  # drop from PASSED the lanes where target is not = or < source
STORE, STORE_ADD, STORE_SUBTRACT = range(10, 13)  # only in the lanes of the line's mask
OPERATION_OF = {"+": ADD, "-": SUBTRACT, "*": MULTIPLY, "/": DIVIDE}
STORE_OF = {"=": STORE, "+=": STORE_ADD, "-=": STORE_SUBTRACT}

# Headers. Sizes count from the start of the header, and costs are in terms.
WANTED_SENSORS, PROGRAM_HEADER = 0, 1
SCRIPT_SIZE, LINE_COUNT, BRANCHES, READS_CELL, SCRIPT_HEADER = range(5)
LINE_SIZE, ACTION_START, GUARDS_COST, ACTION_COST, LINE_HEADER = range(5)

NAMED = 1 << LETTERS
RESULT_BITS = sum(1 << sensor_code(letter) for letter in RESULTS)

Instructions = Iterator[tuple[int, int, int]]


class Encoded(NamedTuple):
    code: bytes
    sensors: int
    """A bit for each letter that it calls, and NAMED for any other sensor."""
    reads_cell: bool
    """Whether it uses C or D, which start as the game's reading of the move."""
    jumps: bool
    size: int
    """In terms."""


class Program(NamedTuple):
    code: bytes
    size: int
    kinds: tuple[bool, bool]
    """Whether it needs the game's lettered sensors, and whether its named ones."""


def encode_program(scripts: Sequence[Script]) -> Program:
    attack, defence, combine = map(_encode_script, scripts)
    sensors = attack.sensors | defence.sensors | combine.sensors
    code = _pack([sensors]) + attack.code + defence.code + combine.code
    reads_cell = attack.reads_cell or defence.reads_cell or combine.reads_cell
    named = bool(sensors & NAMED)
    lettered = reads_cell or bool(sensors & ~NAMED & ~RESULT_BITS) or not named
    return Program(code, attack.size + defence.size + combine.size, (lettered, named))


@lru_cache(maxsize=2048)
def _encode_script(script: Script) -> Encoded:
    code, sensors, reads_cell, jumps, size = bytearray(), 0, False, False, 0
    for line in map(_encode_line, script):
        code += line.code
        sensors |= line.sensors
        reads_cell |= line.reads_cell
        jumps |= line.jumps
        size += line.size
    branches = jumps or len(script) > MAX_VISITS
    header = [SCRIPT_HEADER + len(code) // 4, len(script), branches, reads_cell]
    return Encoded(_pack(header) + code, sensors, reads_cell, jumps, size)


@lru_cache(maxsize=8192)
def _encode_line(line: Line) -> Encoded:
    guards = [instruction for guard in line.guards for instruction in _guard(guard)]
    instructions = [*guards, *_action(line.action)]
    header = [
        LINE_HEADER + INSTRUCTION_SIZE * len(instructions),
        LINE_HEADER + INSTRUCTION_SIZE * len(guards),
        2 * len(line.guards),
        action_size(line.action),
    ]
    return Encoded(
        _pack(header + [field for instruction in instructions for field in instruction]),
        sum({1 << min(sensor_code(call.letter), LETTERS) for call in calls((line,))}),
        any(
            target in (C, D) or (operation > SENSE and source in (C, D))
            for operation, target, source in instructions
        ),
        isinstance(line.action, Jump),
        header[GUARDS_COST] + header[ACTION_COST],
    )


def _pack(numbers: list[int]) -> bytes:
    return array("i", numbers).tobytes()


def _guard(guard: Guard) -> Instructions:
    left, comparison, right = guard
    if comparison == ">":
        left, right = right, left
    yield from _load(PRODUCT, left)
    yield from _apply(REQUIRE_EQUAL if comparison == "=" else REQUIRE_LESS, PRODUCT, right)


def _action(action: Assign | Jump) -> Instructions:
    if isinstance(action, Jump):
        yield LOAD, SUM, action.line
        yield STORE, NEXT_LINE, SUM
    else:
        yield from _sum(action.expression)
        yield STORE_OF[action.assignment], REGISTER_OF[action.target], SUM


def _sum(expression: Expression) -> Instructions:
    """Work the first product out in SUM, and each later one in PRODUCT before adding it."""
    register, sign = SUM, ""
    for index, (operator, term) in enumerate(expression):
        if operator in "*/":
            yield from _apply(OPERATION_OF[operator], register, term)
            continue
        if sign:
            yield OPERATION_OF[sign], SUM, PRODUCT
        if index:
            register, sign = PRODUCT, operator
        yield from _load(register, term)
    if sign:
        yield OPERATION_OF[sign], SUM, PRODUCT


def _apply(operation: int, target: int, term: Term) -> Instructions:
    if operation == MULTIPLY and isinstance(term, int):
        yield SCALE, target, term
    elif (register := _register_holding(term)) is not None:
        yield operation, target, register
    else:
        yield from _load(FACTOR, term)
        yield operation, target, FACTOR


def _load(target: int, term: Term) -> Instructions:
    if (register := _register_holding(term)) is not None:
        yield COPY, target, register
    elif isinstance(term, Call):
        for index, argument in enumerate(term.arguments):
            yield from _load(ARGUMENTS + index, argument)
        yield SENSE, target, sensor_code(term.letter)
    else:
        yield LOAD, target, int(term)


def _register_holding(term: Term) -> int | None:
    if isinstance(term, Call):
        return REGISTER_OF[term.letter] if term.letter in RESULTS else None
    return REGISTER_OF[term] if isinstance(term, str) else None

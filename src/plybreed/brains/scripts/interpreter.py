"""Running scripts for all candidate moves at once.

Each instruction runs over every lane, and guards are masks. In a script that jumps, each lane has
its own next line; the earliest such line runs next, for all the lanes that wait on it.
"""

from typing import NamedTuple

import numpy as np

from plybreed.brains.scripts import arithmetic
from plybreed.brains.scripts import bytecode as code
from plybreed.brains.scripts.syntax import MAX_NUMBER, MAX_VISITS, ROLES, VARIABLES
from plybreed.brains.seats import Seat
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.games.rules import MOVER
from plybreed.games.senses import Senses, sensor_code
from plybreed.native import (
    Floats,
    Grid,
    Ints,
    WordGrid,
    Words,
    bind_all,
    copy_words,
    inline_kernel,
    kernel,
    shared,
    unsigned,
    wrap32,
)

START_OF_C, START_OF_D = sensor_code("C"), sensor_code("D")
FINISHED = MAX_NUMBER  # a NEXT_LINE past the end of any script
VECTOR_LANES = 16
LANE, LOGGED = range(2)  # in `watch`
LOG_FIELDS = 3 + len(VARIABLES)  # the script's start, and then as in a `Step`


class Machine(NamedTuple):
    senses: Senses
    program: Ints
    registers: Grid
    scores: Floats
    work: Words
    watch: Words
    """Empty, or a lane to follow and how many of its steps are in the log."""
    log: WordGrid


class Step(NamedTuple):
    """One visit to a line, for one move."""

    role: int
    line: int
    passed: int
    """Whether its guards held."""
    variables: list[int]
    """Afterwards."""


def new_seat(game: Game, capacity: int, kinds: tuple[bool, bool] = (True, True)) -> Seat:
    """`kinds` is as a `Program` has it."""
    unwatched = np.zeros(0, np.int64), np.zeros((0, 0), np.int64)
    return _seat_with(game, game.new_senses(*kinds), capacity, *unwatched)


def follow_move(program: Ints, position: Position, index: int) -> list[Step]:
    """The steps by which one of the legal moves gets its score."""
    log, watch = np.zeros((len(ROLES) * MAX_VISITS, LOG_FIELDS), np.int64), np.array([index, 0])
    senses = position.game.new_senses(named=bool(program[code.WANTED_SENSORS] & code.NAMED))
    seat = _seat_with(position.game, senses, len(program), watch, log)
    seat.begin(program)
    seat.choose(position.state(), position.history(), position.move_codes(), 0)
    starts = [code.PROGRAM_HEADER]
    for _ in ROLES:
        starts.append(starts[-1] + program[starts[-1] + code.SCRIPT_SIZE])
    return [
        Step(starts.index(script), line, passed, variables)
        for script, line, passed, *variables in log[: watch[LOGGED]].tolist()
    ]


def _seat_with(game: Game, senses: Senses, capacity: int, watch: Words, log: WordGrid) -> Seat:
    registers = np.zeros((code.REGISTER_COUNT, _whole_vectors(game.max_moves)), np.int32)
    outputs = np.zeros(game.max_moves), np.zeros(1, np.int64)
    machine = Machine(senses, np.zeros(capacity, np.int32), registers, *outputs, watch, log)
    begin, choose = bind_all(machine, _begin, _choose)
    return Seat(begin, choose, *outputs)


@shared
def _whole_vectors(count: int) -> int:
    """The lanes to compute: one for each move, then inactive ones, so that no loop has a tail."""
    return (count + VECTOR_LANES - 1) & -VECTOR_LANES


@kernel
def _begin(machine: Machine, program: Ints) -> None:
    copy_words(machine.program, program)
    machine.senses.reset(program[code.WANTED_SENSORS])


@kernel
def _choose(machine: Machine, state: Words, history: Words, moves: Words, seed: int) -> int:
    """Run attack, defence and combine. The work is the terms executed, and the sensors' own."""
    machine.senses.observe(state, moves)
    registers, width, mover = machine.registers, _whole_vectors(len(moves)), state[MOVER]
    attack = code.PROGRAM_HEADER
    defence = attack + machine.program[attack + code.SCRIPT_SIZE]
    combine = defence + machine.program[defence + code.SCRIPT_SIZE]

    arithmetic.fill(registers[code.U], 0, width)
    arithmetic.fill(registers[code.O], 0, width)
    _run_script(machine, attack, mover, moves)
    arithmetic.copy(registers[code.ATTACK], registers[code.A], width)
    _run_script(machine, defence, 1 - mover, moves)
    arithmetic.copy(registers[code.U], registers[code.ATTACK], width)
    arithmetic.copy(registers[code.O], registers[code.A], width)
    _run_script(machine, combine, mover, moves)

    machine.work[0] += machine.senses.work[0]
    copy_words(machine.scores, registers[code.A][: len(moves)])
    return arithmetic.pick_highest(registers[code.A], len(moves), seed)


@kernel
def _run_script(machine: Machine, start: int, side: int, moves: Words) -> None:
    """Leave the script's result in A."""
    program, width = machine.program, _whole_vectors(len(moves))
    _reset_variables(machine, side, moves, program[start + code.READS_CELL] + len(machine.watch))
    branches, line_count = program[start + code.BRANCHES], program[start + code.LINE_COUNT]
    if branches:
        _reset_visits(machine.registers, width)
    active, line, at = len(moves), 0, start + code.SCRIPT_HEADER
    while line < line_count:
        if branches:
            active = _enter_line(machine.registers, line, width)
        _run_line(machine, at, side, moves, active)
        if len(machine.watch):
            _log_step(machine, start, line, machine.program[at + code.GUARDS_COST] != 0)
        goal = _earliest_line(machine.registers, width) if branches else line + 1
        if goal <= line:
            line, at = 0, start + code.SCRIPT_HEADER
        while line < min(goal, line_count):
            line, at = line + 1, at + program[at + code.LINE_SIZE]


@kernel
def _log_step(machine: Machine, script: int, line: int, guarded: bool) -> None:
    registers, lane = machine.registers, machine.watch[LANE]
    if registers[code.ACTIVE, lane]:
        row = machine.log[machine.watch[LOGGED]]
        row[0], row[1], row[2] = script, line, not guarded or registers[code.PASSED, lane] != 0
        for variable in range(len(VARIABLES)):
            row[3 + variable] = registers[code.A + variable, lane]
        machine.watch[LOGGED] += 1


@inline_kernel
def _reset_variables(machine: Machine, side: int, moves: Words, reads_cell: int) -> None:
    registers, width = machine.registers, _whole_vectors(len(moves))
    arithmetic.fill(registers[code.A], 0, width)
    arithmetic.fill(registers[code.B], 0, width)
    active = registers[code.ACTIVE]
    for lane in range(width):
        active[lane] = -1 if lane < len(moves) else 0
    if reads_cell:
        _sense(machine, START_OF_C, side, moves, registers[code.C])
        _sense(machine, START_OF_D, side, moves, registers[code.D])


@inline_kernel
def _reset_visits(registers: Grid, width: int) -> None:
    next_line, active = registers[code.NEXT_LINE], registers[code.ACTIVE]
    arithmetic.fill(registers[code.VISITS], 0, width)
    for lane in range(width):
        next_line[lane] = 0 if active[lane] else FINISHED


@inline_kernel
def _enter_line(registers: Grid, line: int, width: int) -> int:
    """Activate the lanes that wait on `line`, and return how many there are."""
    next_line, active = registers[code.NEXT_LINE], registers[code.ACTIVE]
    for lane in range(width):
        active[lane] = -1 if next_line[lane] == wrap32(line) else 0
    arithmetic.add(next_line, active, -1, width)
    arithmetic.add(registers[code.VISITS], active, -1, width)
    return arithmetic.count_equal(active, -1, width)


@inline_kernel
def _earliest_line(registers: Grid, width: int) -> int:
    """Finish the lanes that have used up their visits, and find where the others go next."""
    next_line, visits = registers[code.NEXT_LINE], registers[code.VISITS]
    earliest = wrap32(FINISHED)
    for lane in range(width):
        waiting_on = wrap32(next_line[lane] | (FINISHED if visits[lane] >= MAX_VISITS else 0))
        next_line[lane] = waiting_on
        earliest = min(earliest, waiting_on)
    return earliest


@inline_kernel
def _run_line(machine: Machine, start: int, side: int, moves: Words, active: int) -> None:
    program, registers, width = machine.program, machine.registers, _whole_vectors(len(moves))
    action, end = (
        start + program[start + code.ACTION_START],
        start + program[start + code.LINE_SIZE],
    )
    guards_cost, action_cost = program[start + code.GUARDS_COST], program[start + code.ACTION_COST]
    mask, passed = code.ACTIVE, active
    if guards_cost:
        mask = code.PASSED
        arithmetic.copy(registers[mask], registers[code.ACTIVE], width)
        _execute(machine, program[start + code.LINE_HEADER : action], side, moves, mask)
        passed = arithmetic.count_equal(registers[mask], -1, width)
    if passed:
        _execute(machine, program[action:end], side, moves, mask)
    machine.work[0] += active * int(guards_cost) + passed * int(action_cost)


@inline_kernel
def _execute(machine: Machine, instructions: Ints, side: int, moves: Words, mask: int) -> None:
    registers, width = machine.registers, _whole_vectors(len(moves))
    for at in range(0, len(instructions), code.INSTRUCTION_SIZE):
        operation, source = instructions[unsigned(at)], instructions[unsigned(at + 2)]
        target = registers[unsigned(instructions[unsigned(at + 1)])]
        if operation == code.LOAD:
            arithmetic.fill(target, source, width)
        elif operation == code.SCALE:
            arithmetic.scale(target, source, width)
        elif operation == code.SENSE:
            _sense(machine, source, side, moves, target)
        else:
            _combine(operation, target, registers[unsigned(source)], registers[mask], width)


@inline_kernel
def _sense(machine: Machine, sensor: int, side: int, moves: Words, target: Ints) -> None:
    machine.senses.sense(sensor, side, moves, machine.registers[code.ARGUMENTS :], target)


@inline_kernel
def _combine(operation: int, target: Ints, source: Ints, mask: Ints, width: int) -> None:
    if operation == code.COPY:
        arithmetic.copy(target, source, width)
    elif operation == code.ADD:
        arithmetic.add(target, source, 1, width)
    elif operation == code.SUBTRACT:
        arithmetic.add(target, source, -1, width)
    elif operation == code.MULTIPLY:
        arithmetic.multiply(target, source, width)
    elif operation == code.DIVIDE:
        arithmetic.divide(target, source, width)
    elif operation == code.REQUIRE_EQUAL:
        arithmetic.require_equal(mask, target, source, width)
    elif operation == code.REQUIRE_LESS:
        arithmetic.require_less(mask, target, source, width)
    elif operation == code.STORE:
        arithmetic.copy_where(mask, target, source, width)
    elif operation == code.STORE_ADD:
        arithmetic.add_where(mask, target, source, 1, width)
    else:
        arithmetic.add_where(mask, target, source, -1, width)

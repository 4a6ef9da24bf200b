"""Running scripts for all candidate moves at once.

Each instruction runs over every lane, and guards are masks. In a script that jumps, each lane has
its own next line; the earliest such line runs next, for all the lanes that wait on it.
"""

from typing import NamedTuple

from plybreed.brains.brain import LANE_GROUP, Mind
from plybreed.brains.scripts import bytecode as code
from plybreed.brains.scripts import lanes
from plybreed.brains.scripts.syntax import MAX_NUMBER, MAX_VISITS
from plybreed.games.rules import MOVER, Rules, sensor_code
from plybreed.native import Grid, Ints, Words, inline_kernel, kernel, unsigned, wrap32

START_OF_C, START_OF_D = sensor_code("C"), sensor_code("D")
FINISHED = MAX_NUMBER  # a NEXT_LINE past the end of any script


class Machine(NamedTuple):
    rules: Rules
    program: Ints
    registers: Grid
    sensor_memory: Grid
    moves: Words
    width: int
    """The lanes to compute: one for each move, then inactive ones up to a whole vector."""


@kernel
def choose(rules: Rules, state: Words, moves: Words, mind: Mind, seed: int) -> tuple[int, int]:
    """Run attack, defence and combine. The work is the number of terms executed."""
    registers, memory = mind.scratch[: code.REGISTER_COUNT], mind.scratch[code.REGISTER_COUNT :]
    width = -(-len(moves) // LANE_GROUP) * LANE_GROUP
    machine = Machine(rules, mind.parameters, registers, memory, moves, width)
    rules.observe(rules.tables, state, machine.program[code.WANTED_SENSORS], memory)
    mover = state[MOVER]
    attack = code.PROGRAM_HEADER
    defence = attack + machine.program[attack + code.SCRIPT_SIZE]
    combine = defence + machine.program[defence + code.SCRIPT_SIZE]

    lanes.fill(registers[code.U], 0, width)
    lanes.fill(registers[code.O], 0, width)
    terms = _run_script(machine, attack, mover)
    lanes.copy(registers[code.ATTACK], registers[code.A], width)
    terms += _run_script(machine, defence, 1 - mover)
    lanes.copy(registers[code.U], registers[code.ATTACK], width)
    lanes.copy(registers[code.O], registers[code.A], width)
    terms += _run_script(machine, combine, mover)

    results = registers[code.A]
    for lane in range(len(moves)):
        mind.scores[lane] = results[lane]
    return lanes.pick_highest(results, len(moves), seed), terms


@kernel
def _run_script(machine: Machine, start: int, side: int) -> int:
    """Leave the script's result in A, and return the terms executed in all lanes."""
    program = machine.program
    _reset_variables(machine, side, program[start + code.READS_CELL])
    branches, line_count = program[start + code.BRANCHES], program[start + code.LINE_COUNT]
    if branches:
        _reset_visits(machine)
    active, terms = len(machine.moves), 0
    line, at = 0, start + code.SCRIPT_HEADER
    while line < line_count:
        if branches:
            active = _enter_line(machine.registers, line, machine.width)
        terms += _run_line(machine, at, side, active)
        goal = _earliest_line(machine.registers, machine.width) if branches else line + 1
        if goal <= line:
            line, at = 0, start + code.SCRIPT_HEADER
        while line < min(goal, line_count):
            line, at = line + 1, at + program[at + code.LINE_SIZE]
    return terms


@inline_kernel
def _reset_variables(machine: Machine, side: int, reads_cell: int) -> None:
    registers = machine.registers
    lanes.fill(registers[code.A], 0, machine.width)
    lanes.fill(registers[code.B], 0, machine.width)
    active, count = registers[code.ACTIVE], len(machine.moves)
    for lane in range(machine.width):
        active[lane] = -1 if lane < count else 0
    if reads_cell:
        _sense(machine, START_OF_C, side, registers[code.C])
        _sense(machine, START_OF_D, side, registers[code.D])


@inline_kernel
def _reset_visits(machine: Machine) -> None:
    next_line, active = machine.registers[code.NEXT_LINE], machine.registers[code.ACTIVE]
    lanes.fill(machine.registers[code.VISITS], 0, machine.width)
    for lane in range(machine.width):
        next_line[lane] = 0 if active[lane] else FINISHED


@inline_kernel
def _enter_line(registers: Grid, line: int, width: int) -> int:
    """Activate the lanes that wait on `line`, and return how many there are."""
    next_line, active = registers[code.NEXT_LINE], registers[code.ACTIVE]
    for lane in range(width):
        active[lane] = -1 if next_line[lane] == wrap32(line) else 0
    lanes.add(next_line, active, -1, width)
    lanes.add(registers[code.VISITS], active, -1, width)
    return lanes.count_equal(active, -1, width)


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
def _run_line(machine: Machine, start: int, side: int, active: int) -> int:
    program, registers = machine.program, machine.registers
    action = start + program[start + code.ACTION_START]
    mask, passed = code.ACTIVE, active
    if program[start + code.GUARDS_COST]:
        mask = code.PASSED
        lanes.copy(registers[mask], registers[code.ACTIVE], machine.width)
        _execute(machine, start + code.LINE_HEADER, action, side, mask)
        passed = lanes.count_equal(registers[mask], -1, machine.width)
    if passed:
        _execute(machine, action, start + program[start + code.LINE_SIZE], side, mask)
    guards_cost, action_cost = program[start + code.GUARDS_COST], program[start + code.ACTION_COST]
    return active * int(guards_cost) + passed * int(action_cost)


@inline_kernel
def _execute(machine: Machine, start: int, end: int, side: int, mask: int) -> None:
    program, registers, width = machine.program, machine.registers, machine.width
    for at in range(start, end, code.INSTRUCTION_SIZE):
        operation, source = program[unsigned(at)], program[unsigned(at + 2)]
        target = registers[program[unsigned(at + 1)]]
        if operation == code.LOAD:
            lanes.fill(target, source, width)
        elif operation == code.SCALE:
            lanes.scale(target, source, width)
        elif operation == code.SENSE:
            _sense(machine, source, side, target)
        else:
            _combine(operation, target, registers[source], registers[mask], width)


@inline_kernel
def _sense(machine: Machine, sensor: int, side: int, target: Ints) -> None:
    rules, arguments = machine.rules, machine.registers[code.ARGUMENTS :]
    rules.sense(rules.tables, machine.sensor_memory, sensor, side, machine.moves, arguments, target)


@inline_kernel
def _combine(operation: int, target: Ints, source: Ints, mask: Ints, width: int) -> None:
    if operation == code.COPY:
        lanes.copy(target, source, width)
    elif operation == code.ADD:
        lanes.add(target, source, 1, width)
    elif operation == code.SUBTRACT:
        lanes.add(target, source, -1, width)
    elif operation == code.MULTIPLY:
        lanes.multiply(target, source, width)
    elif operation == code.DIVIDE:
        lanes.divide(target, source, width)
    elif operation == code.REQUIRE_EQUAL:
        lanes.require_equal(mask, target, source, width)
    elif operation == code.REQUIRE_LESS:
        lanes.require_less(mask, target, source, width)
    elif operation == code.STORE:
        lanes.copy_where(mask, target, source, width)
    elif operation == code.STORE_ADD:
        lanes.add_where(mask, target, source, 1, width)
    else:
        lanes.add_where(mask, target, source, -1, width)

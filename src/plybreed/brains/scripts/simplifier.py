"""Shorter scripts that give every move the same score, and so make the same choices.

The proof is by induction over rewrites, each of which keeps the result for any sensor readings.
Sensors are pure, so dropping or repeating a call changes nothing. The one thing that counts lines
is the limit on visits; a script is *bounded* if it cannot reach that limit, because it is short
enough and only jumps forward. Rewrites that add or remove lines apply to bounded scripts alone.
"""

from collections.abc import Iterator, Sequence

from plybreed.brains.scripts import algebra
from plybreed.brains.scripts.facts import Equalities, assigned_value, shortest_assignment
from plybreed.brains.scripts.syntax import (
    MAX_TERMS,
    MAX_VISITS,
    RESULTS,
    Assign,
    Jump,
    Line,
    Script,
    action_size,
    calls,
    script_size,
)

MAX_PASSES = 20
Constants = dict[str, int]


def simplify_player(attack: Script, defence: Script, combine: Script) -> tuple[Script, ...]:
    """Simplify all three. A result that is constant moves into `combine`; one it ignores goes."""
    inputs = {
        letter: simplify(script, dict.fromkeys(RESULTS, 0))
        for letter, script in zip(RESULTS, (attack, defence), strict=True)
    }
    results = {letter: _constant_result(script) for letter, script in inputs.items()}
    combine = simplify(combine, {letter: it for letter, it in results.items() if it is not None})
    used = {call.letter for call in calls(combine)}
    return (*(script if letter in used else () for letter, script in inputs.items()), combine)


def simplify(script: Script, constants: Constants) -> Script:
    """The shortest equivalent found. `constants` holds the sensors whose reading is known."""
    candidates = [_reduce(script, constants), script]
    if (unrolled := _unroll(script, constants)) is not None:
        candidates.insert(0, _reduce(unrolled, constants))
    return min(candidates, key=script_size)


def _reduce(script: Script, constants: Constants) -> Script:
    for _ in range(MAX_PASSES):
        before, script = script, _propagate(script, constants)
        if _is_bounded(script):
            script = _drop_dead_lines(_drop_unreachable_lines(script))
            script = _merge_neighbours(script)
        if script == before:
            break
    return script


def _unroll(script: Script, constants: Constants) -> Script | None:
    """The lines that run, in order, if every jump goes the same way for all moves.

    This follows the one path, visit for visit, so it stops where the script would.
    """
    facts, trace, index = Equalities(constants, at_start=True), [], 0
    for _ in range(MAX_VISITS):
        if index >= len(script):
            break
        line = facts.step(script[index])
        index += 1
        if line is None:
            continue
        if isinstance(line.action, Assign):
            trace.append(line)
        elif line.guards:
            return None
        else:
            index = line.action.line
    return tuple(trace)


def _propagate(script: Script, constants: Constants) -> Script:
    """Rewrite each line with the facts that hold on entering it.

    A line that is no jump's target is entered only from the line above, so facts carry over. At a
    target they are all forgotten.
    """
    targets, facts = _jump_targets(script), Equalities(constants, at_start=True)
    lines: list[Line | None] = []
    for index, line in enumerate(script):
        if index in targets:
            facts = Equalities(constants, at_start=False)
        lines.append(facts.step(line))
    if _is_bounded(script):
        return close_gaps(lines)
    return tuple(new or old for new, old in zip(lines, script, strict=True))


def _drop_unreachable_lines(script: Script) -> Script:
    """Jumps go forward, so one pass from the top finds every line that some path reaches."""
    reached = {0}
    for index, line in enumerate(script):
        if index in reached:
            reached.update(_successors(line, index))
    return close_gaps([line if index in reached else None for index, line in enumerate(script)])


def _drop_dead_lines(script: Script) -> Script:
    """Drop assignments that no path reads again, and jumps to where the script goes anyway."""
    live = _live_variables(script)
    return close_gaps(
        [line if _matters(line, index, live) else None for index, line in enumerate(script)]
    )


def _live_variables(script: Script) -> list[set[str]]:
    """For each line, and for the end, the variables whose value on entry may reach the result."""
    live = [{"A"} for _ in range(len(script) + 1)]
    for index, line in reversed(list(enumerate(script))):
        if not _matters(line, index, live):
            live[index] = live[index + 1]
            continue
        after = set().union(*(live[min(to, len(script))] for to in _successors(line, index)))
        if isinstance(line.action, Assign) and line.action.assignment == "=" and not line.guards:
            after.remove(line.action.target)
        live[index] = after | _variables_read(line)
    return live


def _matters(line: Line, index: int, live: list[set[str]]) -> bool:
    if isinstance(line.action, Jump):
        return min(line.action.line, len(live) - 1) != index + 1
    return line.action.target in live[index + 1]


def _merge_neighbours(script: Script) -> Script:
    """Fold an assignment into the line below it, where nothing else can read what it stored.

    Both lines are unguarded and no jump lands between them, so the second always runs on the
    first's result, and may compute that result itself from the same variables.
    """
    live, targets = _live_variables(script), _jump_targets(script)
    lines: list[Line | None] = list(script)
    for index in range(1, len(script)):
        first, second = lines[index - 1], script[index]
        if first and index not in targets and (merged := _merge(first, second, live[index + 1])):
            lines[index - 1 : index + 1] = None, merged
    return close_gaps(lines)


def _merge(first: Line, second: Line, live_after: set[str]) -> Line | None:
    early, late = first.action, second.action
    if first.guards or second.guards or isinstance(early, Jump) or isinstance(late, Jump):
        return None
    if early.target != late.target and early.target in live_after:
        return None
    value = algebra.substitute(
        assigned_value(late, late.target), early.target, assigned_value(early, early.target)
    )
    if value is None:
        return None
    merged = shortest_assignment(late.target, value)
    allowed = min(action_size(early) + action_size(late), MAX_TERMS)
    return Line((), merged) if action_size(merged) <= allowed else None


def close_gaps(lines: Sequence[Line | None]) -> Script:
    """Remove the missing lines. A jump to one of them goes to the next line that is left."""
    kept = [line for line in lines if line]
    new_index = [0]
    for line in lines:
        new_index.append(new_index[-1] + (line is not None))
    return tuple(
        line._replace(action=Jump(new_index[min(line.action.line, len(lines))]))
        if isinstance(line.action, Jump)
        else line
        for line in kept
    )


def _successors(line: Line, index: int) -> Iterator[int]:
    if isinstance(line.action, Jump):
        yield line.action.line
    if line.guards or isinstance(line.action, Assign):
        yield index + 1


def _variables_read(line: Line) -> set[str]:
    names = {side for left, _, right in line.guards for side in (left, right)}
    read = {name for name in names if isinstance(name, str)}
    return (
        read | algebra.variables_in(line.action.expression)
        if isinstance(line.action, Assign)
        else read
    )


def _jump_targets(script: Script) -> set[int]:
    return {line.action.line for line in script if isinstance(line.action, Jump)}


def _is_bounded(script: Script) -> bool:
    return len(script) <= MAX_VISITS and all(
        isinstance(line.action, Assign) or line.action.line > index
        for index, line in enumerate(script)
    )


def _constant_result(script: Script) -> int | None:
    match script:
        case ():
            return 0
        case (Line((), Assign("A", "=", (("+", int(number)),))),):
            return number
    return None

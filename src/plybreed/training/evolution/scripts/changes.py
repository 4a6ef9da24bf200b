"""The mutations of one script. Each returns a new script, or None if it has nothing to act on."""

import math
from collections.abc import Callable, Sequence
from typing import TypeVar, cast

from plybreed.brains.scripts.syntax import (
    MAX_GUARDS,
    MAX_NUMBER,
    MAX_TERMS,
    ROLES,
    Assign,
    Call,
    Expression,
    Guard,
    Jump,
    Line,
    Script,
    Term,
)
from plybreed.training.evolution.scripts.parts import Parts

Item = TypeVar("Item")
Change = Callable[[Script, Parts], Script | None]
SCALING_STEP = 0.6  # the standard deviation of the logarithm of a scaling factor


def add_line(script: Script, parts: Parts) -> Script | None:
    return _insert_line(script, parts.line(), parts)


def edit_line(script: Script, parts: Parts) -> Script | None:
    return _edit_assignment(script, parts, lambda action: parts.assign())


def delete_line(script: Script, parts: Parts) -> Script | None:
    return _remove_line(script, parts, Assign)


def add_jump(script: Script, parts: Parts) -> Script | None:
    jump = Jump(parts.random.randrange(len(script) + 2))
    return _insert_line(script, Line((parts.guard(),), jump), parts) if script else None


def edit_jump(script: Script, parts: Parts) -> Script | None:
    jump = Jump(parts.random.randrange(len(script) + 1))
    return _edit_one(script, parts, _is(Jump), lambda line: line._replace(action=jump))


def delete_jump(script: Script, parts: Parts) -> Script | None:
    return _remove_line(script, parts, Jump)


def add_guard(script: Script, parts: Parts) -> Script | None:
    return _edit_one(
        script,
        parts,
        lambda line: len(line.guards) < MAX_GUARDS,
        lambda line: line._replace(guards=(*line.guards, parts.guard())),
    )


def edit_guard(script: Script, parts: Parts) -> Script | None:
    """Draw one of a guard's three parts again."""

    def edit(line: Line) -> Line:
        index, field = parts.random.randrange(len(line.guards)), parts.random.randrange(3)
        guard = Guard._make(_replace(line.guards[index], field, parts.guard()[field]))
        return line._replace(guards=_replace(line.guards, index, guard))

    return _edit_one(script, parts, lambda line: bool(line.guards), edit)


def delete_guard(script: Script, parts: Parts) -> Script | None:
    def edit(line: Line) -> Line:
        return line._replace(guards=_replace(line.guards, parts.random.randrange(len(line.guards))))

    return _edit_one(script, parts, lambda line: bool(line.guards), edit)


def add_term(script: Script, parts: Parts) -> Script | None:
    def edit(terms: Expression) -> Expression:
        place = parts.random.randint(1, len(terms))
        return (*terms[:place], (parts.pick("operators"), parts.term()), *terms[place:])

    return _edit_expression(script, parts, edit)


def delete_term(script: Script, parts: Parts) -> Script | None:
    return _edit_expression(
        script, parts, lambda terms: _replace(terms, parts.random.randrange(len(terms)))
    )


def edit_term(script: Script, parts: Parts) -> Script | None:
    return _edit_term(script, parts, lambda term: True, lambda term: parts.term())


def edit_variable(script: Script, parts: Parts) -> Script | None:
    """Change a variable that is a term, or one of a sensor's arguments."""

    def edit(term: Term) -> Term:
        if not isinstance(term, Call):
            return parts.pick("variables")
        index = parts.random.randrange(len(term.arguments))
        return Call(term.letter, _replace(term.arguments, index, parts.argument(term.letter)))

    def fits(term: Term) -> bool:
        return bool(term.arguments) if isinstance(term, Call) else isinstance(term, str)

    return _edit_term(script, parts, fits, edit)


def edit_operator(script: Script, parts: Parts) -> Script | None:
    def edit(terms: Expression) -> Expression:
        index = parts.random.randrange(1, len(terms)) if len(terms) > 1 else 0
        return _replace(terms, index, (parts.pick("operators"), terms[index][1]))

    return _edit_expression(script, parts, edit)


def edit_target(script: Script, parts: Parts) -> Script | None:
    target, assignment = parts.pick("variables"), parts.pick("assignments")
    return _edit_assignment(script, parts, lambda old: Assign(target, assignment, old.expression))


def add_weighted_sensor(script: Script, parts: Parts) -> Script | None:
    """A line that adds a sensor times a number to the result."""
    action = Assign("A", "+=", (("+", parts.call()), ("*", parts.number())))
    return _insert_line(script, Line((), action), parts)


def scale_number(script: Script, parts: Parts) -> Script | None:
    """Move a number by a random factor, and by at least one."""

    def edit(term: Term) -> Term:
        factor = math.exp(parts.random.gauss(0, SCALING_STEP))
        scaled = round(cast(int, term) * factor)
        scaled += 0 if scaled != term else 1 if factor > 1 else -1
        return min(max(scaled, -MAX_NUMBER), MAX_NUMBER)

    return _edit_term(script, parts, lambda term: isinstance(term, int), edit)


def copy_line(script: Script, parts: Parts) -> Script | None:
    """Take in a line from any script of any parent."""
    donor = parts.random.choice(parts.random.choice(parts.mates).scripts)
    return _insert_line(script, parts.random.choice(donor), parts) if donor else None


def copy_script(script: Script, parts: Parts) -> Script | None:
    """Take this script whole from another parent."""
    return parts.random.choice(parts.mates).scripts[ROLES.index(parts.role)]


CHANGES: dict[str, Change] = {
    change.__name__: change
    for change in (
        *(add_line, edit_line, delete_line),
        *(add_jump, edit_jump, delete_jump),
        *(add_guard, edit_guard, delete_guard),
        *(add_term, edit_term, delete_term),
        *(edit_variable, edit_operator, edit_target),
        *(add_weighted_sensor, scale_number, copy_line, copy_script),
    )
}


def _replace(items: Sequence[Item], index: int, *new: Item) -> tuple[Item, ...]:
    return (*items[:index], *new, *items[index + 1 :])


def _is(kind: type[Assign | Jump]) -> Callable[[Line], bool]:
    return lambda line: isinstance(line.action, kind)


def _find(items: Sequence[Item], fits: Callable[[Item], bool], parts: Parts) -> int | None:
    """The index of a random item that fits."""
    indexes = [index for index, item in enumerate(items) if fits(item)]
    return parts.random.choice(indexes) if indexes else None


def _insert_line(script: Script, line: Line, parts: Parts) -> Script:
    place = parts.random.randint(0, len(script))
    script = _shift_jumps(script, place, 1)
    return (*script[:place], line, *script[place:])


def _remove_line(script: Script, parts: Parts, kind: type[Assign | Jump]) -> Script | None:
    index = _find(script, _is(kind), parts)
    return None if index is None else _replace(_shift_jumps(script, index, -1), index)


def _shift_jumps(script: Script, place: int, shift: int) -> Script:
    """Keep jumps on their lines when those after `place` move."""
    return tuple(
        line._replace(action=Jump(min(line.action.line + shift, MAX_NUMBER)))
        if isinstance(line.action, Jump) and line.action.line > place
        else line
        for line in script
    )


def _edit_one(
    script: Script, parts: Parts, fits: Callable[[Line], bool], edit: Callable[[Line], Line]
) -> Script | None:
    index = _find(script, fits, parts)
    return None if index is None else _replace(script, index, edit(script[index]))


def _edit_assignment(
    script: Script, parts: Parts, edit: Callable[[Assign], Assign]
) -> Script | None:
    return _edit_one(
        script, parts, _is(Assign), lambda line: Line(line.guards, edit(cast(Assign, line.action)))
    )


def _edit_expression(
    script: Script, parts: Parts, edit: Callable[[Expression], Expression]
) -> Script | None:
    """Edit one line's terms, unless that would leave it with none or too many."""

    def edit_action(action: Assign) -> Assign:
        terms = edit(action.expression)
        if not 0 < len(terms) <= MAX_TERMS:
            return action
        return action._replace(expression=(("+", terms[0][1]), *terms[1:]))

    return _edit_assignment(script, parts, edit_action)


def _edit_term(
    script: Script, parts: Parts, fits: Callable[[Term], bool], edit: Callable[[Term], Term]
) -> Script | None:
    places = [
        (row, line.action, column)
        for row, line in enumerate(script)
        if isinstance(line.action, Assign)
        for column, (_, term) in enumerate(line.action.expression)
        if fits(term)
    ]
    if not places:
        return None
    row, action, column = parts.random.choice(places)
    operator, term = action.expression[column]
    action = action._replace(expression=_replace(action.expression, column, (operator, edit(term))))
    return _replace(script, row, script[row]._replace(action=action))

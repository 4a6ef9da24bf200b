"""The syntax tree of a script, and its printed form. Trees are immutable and share their parts."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

ROLES = ("attack", "defence", "combine")
VARIABLES = ("A", "B", "C", "D")
RESULTS = {"U": "attack", "O": "defence"}  # the language's own sensors, 0 outside `combine`
OPERATORS = ("+", "-", "*", "/")
ASSIGNMENTS = ("=", "+=", "-=")
COMPARISONS = ("=", "<", ">")

MAX_VISITS = 256  # a script stops after visiting this many lines
MAX_LINES = 1000
MAX_TERMS = 200  # in one line
MAX_GUARDS = 50  # on one line
MIN_NUMBER, MAX_NUMBER = -(2**31), 2**31 - 1

Operand = int | str  # a number or a variable


class Call(NamedTuple):
    letter: str
    arguments: tuple[Operand, ...] = ()


Term = Operand | Call
Expression = tuple[tuple[str, Term], ...]  # each term follows its operator; the first has "+"


class Guard(NamedTuple):
    left: Operand
    comparison: str
    right: Operand


class Assign(NamedTuple):
    target: str
    assignment: str
    expression: Expression


class Jump(NamedTuple):
    line: int


class Line(NamedTuple):
    guards: tuple[Guard, ...]
    action: Assign | Jump


Script = tuple[Line, ...]


def calls(script: Script) -> Iterator[Call]:
    for line in script:
        if isinstance(line.action, Assign):
            yield from (term for _, term in line.action.expression if isinstance(term, Call))


def action_size(action: Assign | Jump) -> int:
    """Its terms, with a jump counting as one."""
    return len(action.expression) if isinstance(action, Assign) else 1


def script_size(script: Script) -> int:
    """Its terms, with each guard counting as two."""
    size = 0
    for guards, action in script:
        size += 2 * len(guards) + action_size(action)
    return size


def print_script(script: Script) -> str:
    """The one canonical text of a script, which parses back to the same tree."""
    return "".join(map(print_line, script))


def print_line(line: Line) -> str:
    guards = "".join(f"I{left}{comparison}{right})" for left, comparison, right in line.guards)
    if isinstance(line.action, Jump):
        return f"{guards}F{line.action.line};"
    target, assignment, expression = line.action
    terms = "".join(operator + _print_term(term) for operator, term in expression)
    return f"{guards}{target}{assignment}{terms[1:]};"


def _print_term(term: Term) -> str:
    if not isinstance(term, Call):
        return str(term)
    if not term.arguments:
        return term.letter
    return f"{term.letter}{','.join(map(str, term.arguments)).replace('-', '_')})"

"""What is certain about the variables at one point of a script, and what that lets a line drop."""

import operator

from plybreed.brains.scripts import algebra
from plybreed.brains.scripts.syntax import (
    MAX_TERMS,
    Assign,
    Call,
    Guard,
    Jump,
    Line,
    Operand,
    Term,
    action_size,
)

COMPARE = {"=": operator.eq, "<": operator.lt, ">": operator.gt}


class Equalities:
    """Variables that equal a number, or another variable, however the script got here."""

    def __init__(self, constants: dict[str, int], at_start: bool) -> None:
        self.constants = constants
        """Sensors that always read the same, as U and O do outside `combine`."""
        self.equals: dict[str, Operand] = {"A": 0, "B": 0} if at_start else {}

    def step(self, line: Line) -> Line | None:
        """Rewrite a line with what is known before it, and learn what is known after it.

        Returns None for a line that cannot change anything.
        """
        guards = self._open_guards(line.guards)
        if guards is None:
            return None
        if isinstance(line.action, Jump):
            return Line(guards, line.action)
        target = line.action.target
        value = self._value(line.action)
        if value == algebra.to_polynomial((("+", self._resolve(target)),)):
            return None
        self._learn(target, None if guards else value)
        action = shortest_assignment(target, value)
        return Line(guards, action if action_size(action) <= MAX_TERMS else line.action)

    def _open_guards(self, guards: tuple[Guard, ...]) -> tuple[Guard, ...] | None:
        """The guards that may go either way, or None if one of them never holds."""
        undecided = []
        for guard in guards:
            left, right = self._resolve(guard.left), self._resolve(guard.right)
            if left == right or (isinstance(left, int) and isinstance(right, int)):
                if not COMPARE[guard.comparison](left, right):
                    return None
            else:
                undecided.append(Guard(left, guard.comparison, right))
        return tuple(dict.fromkeys(undecided))

    def _value(self, action: Assign) -> algebra.Polynomial:
        expression = tuple((sign, self._resolve_term(term)) for sign, term in action.expression)
        return assigned_value(action._replace(expression=expression), self._resolve(action.target))

    def _resolve(self, operand: Operand) -> Operand:
        return self.equals.get(operand, operand) if isinstance(operand, str) else operand

    def _resolve_term(self, term: Term) -> Term:
        if not isinstance(term, Call):
            return self._resolve(term)
        if term.letter in self.constants:
            return self.constants[term.letter]
        return Call(term.letter, tuple(map(self._resolve, term.arguments)))

    def _learn(self, target: str, value: algebra.Polynomial | None) -> None:
        self.equals = {name: it for name, it in self.equals.items() if target not in (name, it)}
        if value is not None:
            (_, first), *rest = algebra.to_expression(value)
            if not rest and not isinstance(first, Call):
                self.equals[target] = first


def assigned_value(action: Assign, before: Operand) -> algebra.Polynomial:
    """What an assignment leaves in its target, which held `before`."""
    value = algebra.to_polynomial(action.expression)
    if action.assignment == "=":
        return value
    sign = 1 if action.assignment == "+=" else -1
    return algebra.add(algebra.to_polynomial((("+", before),)), value, sign)


def shortest_assignment(target: str, value: algebra.Polynomial) -> Assign:
    """Whichever of `=`, `+=` and `-=` gives `target` the value with the fewest terms and signs."""
    old = algebra.variable(target)
    forms = (
        Assign(target, "=", algebra.to_expression(value)),
        Assign(target, "+=", algebra.to_expression(algebra.add(value, old, -1))),
        Assign(target, "-=", algebra.to_expression(algebra.add(old, value, -1))),
    )
    return min(forms, key=lambda form: (action_size(form), _negative_numbers(form)))


def _negative_numbers(action: Assign) -> int:
    return sum(isinstance(term, int) and term < 0 for _, term in action.expression)

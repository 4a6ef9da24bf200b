"""A player's scripts as numbered rules, any of which can be taken out.

A *rule* is a jump, or one product of an assignment, with the guards of its line. A product that
only passes a result on, as in `A = attack + 2 * defence` or `B = longest_row`, is no rule. It stays
for as long as a rule needs it.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from plybreed.brains.scripts.algebra import products
from plybreed.brains.scripts.pseudocode import NO_BREAK, write_line, write_term
from plybreed.brains.scripts.simplifier import close_gaps, simplify_player
from plybreed.brains.scripts.syntax import (
    RESULTS,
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
from plybreed.games.senses import Sensor
from plybreed.support.errors import InputError


class Rule(NamedTuple):
    role: int
    line: int
    product: int


class Rules:
    """Those of the simplified scripts, numbered from 1 in the order that they run."""

    def __init__(self, scripts: Sequence[Script]) -> None:
        self.scripts = simplify_player(*scripts)
        found = (
            Rule(role, index, product)
            for role, script in enumerate(self.scripts)
            for index, line in enumerate(script)
            for product in _rules_in(line)
        )
        self._rules = dict(enumerate(found, 1))
        self.numbers = list(self._rules)

    def keeping(self, numbers: Collection[int]) -> tuple[Script, ...]:
        """The scripts without their other rules."""
        if strays := set(numbers).difference(self._rules):
            raise InputError(
                f"It has no rule {min(strays)}, but only {len(self._rules)} in all. "
                "`plybreed show` lists them."
            )
        dropped = {rule for number, rule in self._rules.items() if number not in numbers}
        return simplify_player(
            *(
                close_gaps([_without(line, role, at, dropped) for at, line in enumerate(script)])
                for role, script in enumerate(self.scripts)
            )
        )

    def role(self, number: int) -> str:
        return ROLES[self._rules[number].role]

    def write(self, number: int, sensors: Mapping[str, Sensor]) -> str:
        """As a line of its own, in which a variable that only holds a reading has its name."""
        role, index, product = self._rules[number]
        script = self.scripts[role]
        guards, action = script[index]
        held = _readings_held(script, index)
        if isinstance(action, Assign):
            (sign, first), *rest = [*products(action.expression)][product]
            takes_off = (sign == "-") != (action.assignment == "-=")
            adds = product or (index == 0 and action.target in "AB" and not _has_jumps(script))
            assignment = "-=" if takes_off else "+=" if adds else action.assignment
            terms = (("+", first), *rest)
            named = tuple((operator, held.get(term, term)) for operator, term in terms)
            action = Assign(action.target, assignment, named)
        names: dict[Term, str] = {key: write_term(it, sensors) for key, it in held.items()}
        tests = (Guard(names.get(a, a), is_, names.get(b, b)) for a, is_, b in guards)
        return write_line(Line(tuple(tests), action), len(script), sensors).replace(NO_BREAK, " ")


def _rules_in(line: Line) -> Iterator[int]:
    if isinstance(line.action, Jump):
        yield 0
    elif not _reading_in(line):
        for index, product in enumerate(products(line.action.expression)):
            is_for_all = not line.guards and _only_passes_on(product)
            if not is_for_all:
                yield index


def _only_passes_on(product: Expression) -> bool:
    match [term for _, term in product if not isinstance(term, int)]:
        case [Call(letter)]:
            return letter in RESULTS
        case others:
            return others in ([], ["A"])


def _reading_in(line: Line) -> Call | None:
    """The one that the line keeps for later lines to use, if it does no more."""
    match line:
        case Line((), Assign("B" | "C" | "D", "=", (("+", Call() as call),))):
            return call
    return None


def _readings_held(script: Script, index: int) -> dict[Term, Call]:
    """By variable, on entering that line."""
    held: dict[Term, Call] = {}
    if _has_jumps(script):
        return held
    for line in script[:index]:
        assert isinstance(line.action, Assign)
        held.pop(line.action.target, None)
        if (call := _reading_in(line)) and all(isinstance(it, int) for it in call.arguments):
            held[line.action.target] = call
    return held


def _has_jumps(script: Script) -> bool:
    return any(isinstance(line.action, Jump) for line in script)


def _without(line: Line, role: int, index: int, dropped: Collection[Rule]) -> Line | None:
    if isinstance(line.action, Jump):
        return None if Rule(role, index, 0) in dropped else line
    terms = [
        term
        for at, product in enumerate(products(line.action.expression))
        if Rule(role, index, at) not in dropped
        for term in product
    ]
    if not terms:
        return None
    start: Expression = (("+", 0),) if terms[0][0] == "-" else ()
    return line._replace(action=line.action._replace(expression=(*start, *terms)))

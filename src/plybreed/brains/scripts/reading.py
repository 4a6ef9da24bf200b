"""Reading scripts back from the form in which `pseudocode` writes them."""

import re
from collections.abc import Mapping
from typing import NoReturn

from plybreed.brains.scripts.parser import ScriptError, parse_script
from plybreed.brains.scripts.pseudocode import NO_BREAK, write_line
from plybreed.brains.scripts.syntax import (
    ASSIGNMENTS,
    MAX_LINES,
    MAX_NUMBER,
    MIN_NUMBER,
    OPERATORS,
    RESULTS,
    VARIABLES,
    Assign,
    Call,
    Guard,
    Jump,
    Line,
    Operand,
    Script,
    Term,
    print_script,
)
from plybreed.games.senses import Sensor
from plybreed.support.errors import quote, suggest

TOKEN = re.compile(r"#.*|(?P<token>\n|[0-9]+(?:\.[0-9]+)?|\w+|[-+=<>!]=|\S)")
END_OF_LINE = "\n"
COMPARISONS = {"==": "=", "=": "=", "<": "<", ">": ">"}
JOINING = (*OPERATORS, *ASSIGNMENTS, *COMPARISONS, "and", ":", ",")  # a line goes on past these


def write_readable(script: Script, sensors: Mapping[str, Sensor]) -> str:
    """Its lines are numbered if a jump needs that."""
    numbered = any(isinstance(it.action, Jump) and it.action.line < len(script) for it in script)
    lines = (
        f"{number} " * numbered + write_line(line, len(script), sensors)
        for number, line in enumerate(script)
    )
    return "\n".join(lines).replace(NO_BREAK, " ")


def read_readable(text: str, sensors: Mapping[str, Sensor]) -> Script:
    """Raises ScriptError. Reading its compact form checks the limits of the language."""
    return parse_script(print_script(_Reader(text, sensors).script()), sensors)


class _Reader:
    def __init__(self, text: str, sensors: Mapping[str, Sensor]) -> None:
        found = [it for it in TOKEN.finditer(text.replace("\N{MINUS SIGN}", "-")) if it["token"]]
        words = ["", *(it[0] for it in found), ""]
        found = [
            it
            for it, before, after in zip(found, words, words[2:], strict=False)
            if it[0] != END_OF_LINE or (before not in JOINING and after not in JOINING)
        ]
        self.tokens = [*(it[0] for it in found), END_OF_LINE]
        self.offsets, self.index = [*(it.start() for it in found), len(text)], 0
        self.text, self.sensors = text, sensors
        self.letters = {it.name: key for key, it in sensors.items() if key not in VARIABLES}
        self.letters |= {name: letter for letter, name in RESULTS.items()}

    def script(self) -> Script:
        """A jump goes to the line that bears its number, or else counts the lines from 0."""
        lines, places = list[Line](), dict[int, int]()
        while self.index < len(self.tokens):
            if self.accept(END_OF_LINE):
                continue
            if self.peek().isdecimal():
                places[self.number()] = len(lines)
            lines.append(self.line())
            self.expect("an operator (+ - * /) or the end of the line", END_OF_LINE)
        if lines[-1:] == [Line((), Jump(MAX_LINES))]:  # every script ends by returning A
            lines.pop()
        return tuple(
            Line(guards, Jump(min(places.get(action.line, action.line), len(lines))))
            if isinstance(action, Jump)
            else Line(guards, action)
            for guards, action in lines
        )

    def line(self) -> Line:
        guards = []
        if self.accept("if"):
            guards.append(self.guard())
            while self.expect("'and' or ':'", "and", ":") == "and":
                guards.append(self.guard())
        return Line(tuple(guards), self.action())

    def guard(self) -> Guard:
        left = self.operand()
        comparison = COMPARISONS[self.expect("a comparison (== < >)", *COMPARISONS)]
        return Guard(left, comparison, self.operand())

    def action(self) -> Assign | Jump:
        if self.accept("return"):
            self.expect("A, which is what a script returns", "A")
            return Jump(MAX_LINES)
        if self.accept("go"):
            self.expect("'to'", "to")
            return Jump(self.number())
        target = self.expect("a variable (A to D), 'if', 'go to' or 'return'", *VARIABLES)
        assignment = self.expect(f"an assignment ({' '.join(ASSIGNMENTS)})", *ASSIGNMENTS)
        terms = [("+", self.term())]
        while operator := self.accept(*OPERATORS):
            terms.append((operator, self.term()))
        return Assign(target, assignment, tuple(terms))

    def term(self) -> Term:
        if name := self.accept(*self.letters):
            letter = self.letters[name]
            return Call(letter, self.arguments(name, letter) if letter in self.sensors else ())
        if (word := self.peek()) == "(":
            self.fail("the language has no brackets; work the inner part out in B first")
        if word[0].isalpha() and word.upper() not in VARIABLES:
            self.fail(f"{quote(word)} is no variable or sensor", suggest(word, self.letters))
        return self.operand("a sensor, a variable or a number")

    def arguments(self, name: str, letter: str) -> tuple[Operand, ...]:
        parameters, arguments = self.sensors[letter].parameters, []
        usage = f"as in {name}({', '.join(parameters)})"
        for place in range(len(parameters)):
            self.expect(f"'{',' if place else '('}', {usage}", "," if place else "(")
            arguments.append(self.operand(f"a variable or a number, {usage}"))
        if parameters:
            self.expect(f"')', {usage}", ")")
        return tuple(arguments)

    def operand(self, wanted: str = "a variable or a number") -> Operand:
        return self.accept(*VARIABLES) or self.number(-1 if self.accept("-") else 1, wanted)

    def number(self, sign: int = 1, wanted: str = "a line's number") -> int:
        if not re.fullmatch("[0-9]+", digits := self.peek()):
            self.fail_expecting("a whole number" if digits[0].isdigit() else wanted)
        if len(digits) > len(str(MAX_NUMBER)) or not MIN_NUMBER <= sign * int(digits) <= MAX_NUMBER:
            self.fail(f"numbers run from {MIN_NUMBER} to {MAX_NUMBER}")
        self.index += 1
        return sign * int(digits)

    def peek(self) -> str:
        return self.tokens[self.index]

    def accept(self, *choices: str) -> str:
        """Take the next token if it is one of `choices` in any case, and return that or else ""."""
        choice = next((it for it in choices if it.lower() == self.peek().lower()), "")
        self.index += bool(choice)
        return choice

    def expect(self, wanted: str, *choices: str) -> str:
        return self.accept(*choices) or self.fail_expecting(wanted)

    def fail_expecting(self, wanted: str) -> NoReturn:
        found = "the end of the line" if self.peek() == END_OF_LINE else quote(self.peek())
        self.fail(f"expected {wanted}, but found {found}")

    def fail(self, problem: str, advice: str = "") -> NoReturn:
        offset = self.offsets[self.index]
        row = 1 + self.text.count("\n", 0, offset)
        raise ScriptError(f"In row {row}: {problem}. {advice}".strip(), offset)

"""Reading a script's text. Errors point at the character."""

from collections.abc import Mapping
from string import digits
from typing import NoReturn

from plybreed.brains.scripts.syntax import (
    ASSIGNMENTS,
    COMPARISONS,
    MAX_GUARDS,
    MAX_LINES,
    MAX_NUMBER,
    MAX_TERMS,
    MIN_NUMBER,
    OPERATORS,
    RESULTS,
    VARIABLES,
    Assign,
    Call,
    Expression,
    Guard,
    Jump,
    Line,
    Operand,
    Script,
    Term,
)
from plybreed.games.senses import Sensor
from plybreed.support.errors import InputError, printable, quote, suggest

MAX_CHARACTERS = 200_000
EXCERPT_RADIUS = 35
DIGITS = tuple(digits)
END = ""
BRACKETS = {"[": "]", "{": "}"}  # round a sensor's name


class ScriptError(InputError):
    def __init__(self, message: str, offset: int = 0) -> None:
        super().__init__(message)
        self.offset = offset
        """The index in the text of the character at fault."""


def parse_script(text: str, sensors: Mapping[str, Sensor], name: str = "script") -> Script:
    if len(text) > MAX_CHARACTERS:
        raise ScriptError(f"The {name} is longer than the limit of {MAX_CHARACTERS:,} characters.")
    return _Parser(text, sensors, name).script()


class _Parser:
    """Recursive descent over the text's characters, in upper case and without white space."""

    def __init__(self, text: str, sensors: Mapping[str, Sensor], name: str) -> None:
        self.text, self.name = text, name
        self.sensors = {key: sensor for key, sensor in sensors.items() if key not in VARIABLES}
        self.offsets = [offset for offset, char in enumerate(text) if not char.isspace()]
        self.chars = [text[at].upper() if text[at].isascii() else text[at] for at in self.offsets]
        self.offsets.append(len(text.rstrip()))
        self.chars.append(END)
        self.index = 0

    def script(self) -> Script:
        lines: list[Line] = []
        while self.peek() != END:
            if len(lines) == MAX_LINES:
                self.fail(f"a script has at most {MAX_LINES:,} lines")
            lines.append(self.line())
        return tuple(lines)

    def line(self) -> Line:
        guards: list[Guard] = []
        while self.peek() == "I":
            if len(guards) == MAX_GUARDS:
                self.fail(f"a line has at most {MAX_GUARDS} guards")
            guards.append(self.guard())
        if self.accept("F"):
            jump = Jump(self.number())
            self.expect("';' after the jump", ";")
            return Line(tuple(guards), jump)
        target = self.expect("a variable (A to D), a guard (I) or a jump (F)", *VARIABLES)
        assign = Assign(target, self.assignment(), self.expression())
        self.expect("an operator (+ - * /) or ';'", ";")
        return Line(tuple(guards), assign)

    def guard(self) -> Guard:
        self.accept("I")
        left = self.operand(minus="-")
        comparison = self.expect("a comparison (= < >)", *COMPARISONS)
        right = self.operand(minus="-")
        self.expect("')' to end the guard", ")")
        return Guard(left, comparison, right)

    def assignment(self) -> str:
        sign = self.accept("+", "-")
        return sign + self.expect(f"an assignment ({' '.join(ASSIGNMENTS)})", "=")

    def expression(self) -> Expression:
        terms = [("+", self.term())]
        while operator := self.accept(*OPERATORS):
            if len(terms) == MAX_TERMS:
                self.fail(f"a line has at most {MAX_TERMS} terms")
            terms.append((operator, self.term()))
        return tuple(terms)

    def term(self) -> Term:
        if letter := self.accept(*RESULTS):
            if self.peek() in (*VARIABLES, *DIGITS, "_"):
                self.ignored_arguments()
            return Call(letter)
        if letter := self.named_sensor() or self.accept(*self.sensors):
            return Call(letter, self.arguments(letter))
        if self.peek() == "(":
            self.fail("the language has no brackets; work the inner part out in B first")
        if self.peek().isalpha() and self.peek() not in VARIABLES:
            known = " ".join([*(key for key in self.sensors if len(key) == 1), *RESULTS])
            self.fail(f"{quote(self.peek())} is no variable (A to D) and no sensor ({known})")
        return self.operand(minus="-", wanted="a sensor, a variable or a number")

    def named_sensor(self) -> str:
        """Take a key in its brackets, if one is next, and return it or else ""."""
        if not (closing := BRACKETS.get(self.peek())):
            return ""
        start = self.index
        while self.peek() not in (closing, ";", END):
            self.index += 1
        self.expect(f"'{closing}' after the sensor's name", closing)
        if (key := "".join(self.chars[start : self.index]).lower()) not in self.sensors:
            self.index = start
            advice = suggest(key, [it for it in self.sensors if len(it) > 1]).rstrip(".")
            self.fail(f"this game has no sensor {quote(key)}. {advice}")
        return key

    def arguments(self, letter: str) -> tuple[Operand, ...]:
        parameters = self.sensors[letter].parameters
        if not parameters and self.peek() in (*VARIABLES, *DIGITS, "_", ")"):
            self.fail(f"{letter} takes no arguments and no ')'")
        usage = f"as in {letter}{','.join(parameters)})"
        arguments = []
        for count in range(1, len(parameters) + 1):
            arguments.append(self.operand(minus="_", wanted=f"a variable or a number, {usage}"))
            separator = ")" if count == len(parameters) else ","
            self.expect(f"'{separator}', {usage}", separator)
        return tuple(arguments)

    def ignored_arguments(self) -> None:
        self.operand(minus="_")
        while self.expect("',' or ')'", ",", ")") == ",":
            self.operand(minus="_")

    def operand(self, minus: str, wanted: str = "a variable or a number") -> Operand:
        if variable := self.accept(*VARIABLES):
            return variable
        if self.accept(minus):
            return self.number(sign=-1)
        if self.peek() in ("-", "_"):
            self.fail("a negative number is written _1 as a sensor's argument, and -1 elsewhere")
        if self.peek() not in DIGITS:
            self.fail_expecting(wanted)
        return self.number()

    def number(self, sign: int = 1) -> int:
        start = self.index
        value = sign * int(self.expect("a digit", *DIGITS))
        while digit := self.accept(*DIGITS):
            value = 10 * value + sign * int(digit)
            if not MIN_NUMBER <= value <= MAX_NUMBER:
                self.index = start
                self.fail(f"numbers run from {MIN_NUMBER} to {MAX_NUMBER}")
        return value

    def peek(self) -> str:
        return self.chars[self.index]

    def accept(self, *choices: str) -> str:
        """Take the next character if it is one of `choices`, and return it or else ""."""
        char = self.peek()
        if char not in choices:
            return ""
        self.index += 1
        return char

    def expect(self, wanted: str, *choices: str) -> str:
        return self.accept(*choices) or self.fail_expecting(wanted)

    def fail_expecting(self, wanted: str) -> NoReturn:
        found = "the end" if self.peek() == END else quote(self.text[self.offsets[self.index]])
        self.fail(f"expected {wanted}, but found {found}")

    def fail(self, problem: str) -> NoReturn:
        offset = self.offsets[self.index]
        before = self.text[max(offset - EXCERPT_RADIUS, 0) : offset].rpartition("\n")[2]
        after = self.text[offset : offset + EXCERPT_RADIUS].partition("\n")[0].rstrip()
        before, after = (printable(part.replace("\t", " ")) for part in (before, after))
        line = self.chars[: self.index].count(";")
        raise ScriptError(
            f"In the {self.name}, at character {offset + 1} (line {line}): {problem}.\n"
            f"    {before}{after}\n    {' ' * len(before)}^",
            offset,
        )

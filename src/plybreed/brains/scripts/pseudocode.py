"""Scripts written out for people, with the sensors under their full names."""

import textwrap
from collections.abc import Mapping, Sequence

from plybreed.brains.scripts.syntax import (
    MAX_VISITS,
    RESULTS,
    ROLES,
    Assign,
    Call,
    Jump,
    Line,
    Script,
    Term,
    calls,
    print_line,
)
from plybreed.games.senses import Sensor

PAGE_WIDTH = 79
HEADINGS = {
    "attack": "attack, for the mover's side:",
    "defence": "defence, for the opponent's side:",
    "combine": "combine, for the mover's side (the move with the highest score is played):",
}
NO_BREAK = "\N{NO-BREAK SPACE}"  # keeps a product on one line while the text is wrapped


def write_pseudocode(scripts: Sequence[Script], sensors: Mapping[str, Sensor]) -> str:
    blocks = [
        "\n".join([HEADINGS[role], *_write_script(script, sensors)])
        for role, script in zip(ROLES, scripts, strict=True)
    ]
    return "\n\n".join([*blocks, _write_legend(scripts, sensors)]).rstrip()


def write_briefly(scripts: Sequence[Script], sensors: Mapping[str, Sensor]) -> list[str]:
    """The lines alone, with each script's role beside its first."""
    lines = []
    for role, script in zip(ROLES, scripts, strict=True):
        is_numbered = any(isinstance(line.action, Jump) for line in script)
        for index, line in enumerate(script):
            margin = f"  {'' if index else role:9}" + f"{index} " * is_numbered
            text = write_line(line, len(script), sensors)
            lines += _wrap(text, margin, " " * (len(margin) + 4)).splitlines()
    return lines


def _write_script(script: Script, sensors: Mapping[str, Sensor]) -> list[str]:
    if not script:
        return ["    return 0"]
    jumps = [
        (index, line.action.line)
        for index, line in enumerate(script)
        if isinstance(line.action, Jump)
    ]
    text = []
    for index, line in enumerate(script):
        margin = f"{index:>3} " if jumps else "    "
        text.append(_wrap(write_line(line, len(script), sensors), margin, " " * 8))
    may_run_out = len(script) > MAX_VISITS or any(target <= index for index, target in jumps)
    return [*text, f"    return A{f' (after {MAX_VISITS} lines at most)' if may_run_out else ''}"]


def write_line(line: Line, length: int, sensors: Mapping[str, Sensor]) -> str:
    tests = " and ".join(
        f"{left} {'==' if is_ == '=' else is_} {right}" for left, is_, right in line.guards
    )
    condition = f"if {tests}: " if tests else ""
    if isinstance(line.action, Assign):
        return condition + _write_assignment(line.action, sensors)
    return condition + (f"go to {line.action.line}" if line.action.line < length else "return A")


def _write_assignment(action: Assign, sensors: Mapping[str, Sensor]) -> str:
    (_, first), *rest = action.expression
    text = f"{action.target} {action.assignment} {write_term(first, sensors)}"
    for operator, term in rest:
        text += f"{' ' if operator in '+-' else NO_BREAK}{operator}{NO_BREAK}"
        text += write_term(term, sensors)
    return text


def write_term(term: Term, sensors: Mapping[str, Sensor]) -> str:
    if not isinstance(term, Call):
        return str(term)
    name = RESULTS.get(term.letter) or sensors[term.letter].name
    return f"{name}({f',{NO_BREAK}'.join(map(str, term.arguments))})" if term.arguments else name


def describe_sensors(sensors: Mapping[str, Sensor]) -> dict[str, str]:
    """What each means, by the way in which a readable script writes it."""
    meanings = {name: f"in combine, what the {name} script gave" for name in RESULTS.values()}
    for letter, sensor in sensors.items():
        call = write_term(Call(letter, sensor.parameters), sensors).replace(NO_BREAK, " ")
        meanings |= (
            {letter: f"starts as {sensor.meaning}"} if letter in "CD" else {call: sensor.meaning}
        )
    return meanings


def _write_legend(scripts: Sequence[Script], sensors: Mapping[str, Sensor]) -> str:
    """The meaning of each sensor in use, and of C and D if they appear."""
    letters = {call.letter for script in scripts for call in calls(script)}
    letters |= {"C", "D"} & {
        char for script in scripts for char in "".join(map(print_line, script))
    }
    entries = []
    for letter, sensor in sensors.items():
        if letter in letters and letter in "CD":
            entries.append(f"{letter} starts as {sensor.meaning}")
        elif letter in letters:
            call = write_term(Call(letter, sensor.parameters), sensors)
            entries.append(f"{call}, written {letter}: {sensor.meaning}")
    return (
        "\n".join(["Sensors:", *(_wrap(entry, " " * 4, " " * 8) for entry in entries)])
        if entries
        else ""
    )


def _wrap(text: str, first: str, rest: str) -> str:
    wrapped = textwrap.fill(
        text, PAGE_WIDTH, initial_indent=first, subsequent_indent=rest, break_long_words=False
    )
    return wrapped.replace(NO_BREAK, " ")

import re
from random import Random

import pytest

from plybreed.brains.scripts.parser import ScriptError, parse_script
from plybreed.brains.scripts.pseudocode import write_pseudocode
from plybreed.brains.scripts.reading import read_readable, write_readable
from plybreed.brains.scripts.syntax import Jump, print_script
from plybreed.training.evolution.scripts.mutation import ScriptMutation
from plybreed.training.evolution.variation import GenomeType
from tests.helpers import load_game

SENSORS = load_game("gomoku").sensors


def bred_scripts(game, count):
    variation, random = ScriptMutation(), Random(1)
    member = variation.initial(GenomeType(game, "script", 1, None), random)
    for _ in range(count):
        member = variation.child(member, [member.brain], game, random)
        yield from member.brain.scripts


def tidied(script):
    """Any jump past the end is one to the end, and the last line needs none."""
    lines = [
        it._replace(action=Jump(min(it.action.line, len(script))))
        if isinstance(it.action, Jump)
        else it
        for it in script
    ]
    return tuple(lines)


@pytest.mark.parametrize("name", ["gomoku", "checkers"])
def test_a_script_is_read_back_from_the_editor_and_from_what_show_prints(name):
    sensors, scripts = load_game(name).sensors, set(bred_scripts(load_game(name), 400))
    whole = [it for it in map(tidied, scripts) if it and it[-1] != ((), Jump(len(it)))]
    assert sum(isinstance(line.action, Jump) for script in whole for line in script) > 20
    for script in whole:
        assert read_readable(write_readable(script, sensors), sensors) == script
        shown = write_pseudocode([script, (), ()], sensors).partition("\n\n")[0].partition("\n")[2]
        assert read_readable(re.sub(r" \(after .*", "", shown), sensors) == script


def test_it_may_be_typed_loosely_and_a_jump_follows_its_numbered_line():
    typed = "\r\n0 a=1  # one\r\nB += \N{MINUS SIGN}2\r\n1 IF a<3 and b=0: go to 1\r\nreturn A"
    assert print_script(read_readable(typed, SENSORS)) == "A=1;B+=-2;IA<3)IB=0)F2;"
    assert read_readable("", SENSORS) == parse_script("", SENSORS)


@pytest.mark.parametrize(
    ("text", "rest", "said"),
    [
        ("A = 1\nB = 1.5", "1.5", "row 2: expected a whole number"),
        ("A = atack", "atack", "attack"),
        ("A = (1 + 2)", "(1 + 2)", "no brackets"),
        ("if A >= 1: A = 2", ">= 1: A = 2", "a comparison"),
        ("A = 3 +", "", "found the end of the line"),
        ("A = 99999999999", "99999999999", "numbers run from"),
        ("E = 1", "E = 1", "a variable (A to D)"),
    ],
)
def test_an_error_marks_its_place(text, rest, said):
    with pytest.raises(ScriptError, match=re.escape(said)) as caught:
        read_readable(text, SENSORS)
    assert text[caught.value.offset :] == rest

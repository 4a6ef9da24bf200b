from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plybreed.brains.scripts.parser import ScriptError, parse_script
from plybreed.brains.scripts.syntax import print_script
from tests.plain_scripts import random_script


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("B=JB,C)*VD,A)/A;A=B+T*T;", "B=JB,C)*VD,A)/A;A=B+T*T;"),
        ("b+=Oa,a);a+=1;Ia<5)F0;a=b;", "B+=O;A+=1;IA<5)F0;A=B;"),
        (" i a < -2 )\r\n\ta = t * -3 ;\u00a0", "IA<-2)A=T*-3;"),
        ("A=N_1,A,B,C)--1;", "A=N_1,A,B,C)--1;"),
        ("A=1 0+007;", "A=10+7;"),
    ],
)
def test_scripts_as_people_type_them(gomoku, text, printed):
    assert print_script(parse_script(text, gomoku.sensors)) == printed


def test_printing_reads_back(gomoku):
    for seed in range(500):
        text = random_script(Random(seed))
        assert print_script(parse_script(text, gomoku.sensors)) == text


@pytest.mark.parametrize(
    ("marked", "cause"),
    [
        ("A=T*^;", "a sensor, a variable or a number"),
        ("A=T^", "found the end"),
        ("A = T;\n  A += ^Q;", "no sensor"),
        ("^E=1;", "a variable"),
        ("A^*=2;", "an assignment"),
        ("A=^(T+1);", "no brackets"),
        ("A=V1^);", "Vx,y)"),
        ("A=K1^,2);", "Kn)"),
        ("A=T^1);", "no arguments"),
        ("A=W^-1);", "_1"),
        ("A=^_1;", "-1 elsewhere"),
        ("A=-^T;", "a digit"),
        ("I^T=5)A=1;", "a variable or a number"),
        ("IA<^=5)A=1;", "a variable or a number"),
        ("IA=5^A=1;", "end the guard"),
        ("F^-1;", "a digit"),
        ("A=^2147483648;", "numbers run"),
        ("A=1;^;", "a variable"),
        ("A=^\u00b2;", "found"),
        ("A=^\u017f;", "no sensor"),  # its upper case is S
    ],
)
def test_errors_point_at_the_character(gomoku, marked, cause):
    text = marked.replace("^", "")
    with pytest.raises(ScriptError) as error:
        parse_script(text, gomoku.sensors)
    assert error.value.offset == marked.index("^")
    message, excerpt, caret = str(error.value).split("\n")
    assert cause in message
    assert excerpt[caret.index("^") :] == marked.partition("^")[2]


@pytest.mark.parametrize(
    "text",
    ["A=1;" * 1001, "A=1" + "+1" * 200 + ";", "IA=1)" * 51 + "A=1;", " " * 200_001],
    ids=["lines", "terms", "guards", "characters"],
)
def test_limits(gomoku, text):
    with pytest.raises(ScriptError, match=r"at most|limit"):
        parse_script(text, gomoku.sensors)


@given(text=st.text("ABIFTKVNUO019_-+*/=<>),; \n", max_size=30) | st.text(max_size=10))
def test_any_text_is_read_or_refused(gomoku, text):
    try:
        script = parse_script(text, gomoku.sensors)
    except ScriptError as error:
        assert 0 <= error.offset <= len(text)
    else:
        assert parse_script(print_script(script), gomoku.sensors) == script

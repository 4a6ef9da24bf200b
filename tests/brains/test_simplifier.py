from random import Random

import pytest

from plybreed.brains.scripts.brain import ScriptBrain
from plybreed.brains.scripts.simplifier import simplify_player
from tests.helpers import script_player
from tests.plain_scripts import NUMBERS, random_script, run_player


def simplified(game, *scripts):
    return ScriptBrain(simplify_player(*script_player(game, *scripts).brain.scripts))


@pytest.mark.parametrize(
    ("attack", "expected"),
    [
        ("D=8+T+VA,D)+T/8;B=VA,B)-B;A=C+A;IC=A)IA=C)IC=A)A=T/U*T;", "A=T*T;"),
        ("B=JB,C)*VD,A)/A;A=B+T*T;", "A=J0,C)*VD,0)+T*T;"),
        ("A+=K3)*5;A+=2*K3);A-=S;", "A=K3)*7-S;"),
        ("A=T;F0;", "A=T;"),
        ("b+=T;a+=1;Ia<5)F0;a=b;", "A=T*5;"),
        ("A=T;IA=5)F9;A=S;F9;A=1;", "A=T;IA=5)F3;A=S;"),
        ("A=T*2/2;", "A=T*2/2;"),  # the product may wrap
        ("A=T;IA=5)A=100;A-=S;", "A=T;IA=5)A=100;A-=S;"),
        ("A+=T;IA<100)F0;", "A+=T;IA<100)F0;"),
    ],
)
def test_worked_examples(gomoku, attack, expected):
    assert simplified(gomoku, attack, "", "A=U;").fields()["attack"] == expected


def test_unread_and_constant_scripts_go(gomoku):
    fields = simplified(gomoku, "A=T;", "A=3;A+=4;", "A=O*S+U*0;").fields()
    assert fields == {"attack": "", "defence": "", "combine": "A=S*7;"}


def score_with_arbitrary_sensors(scripts, world):
    """Sensors here are any pure functions at all, so agreement cannot lean on a game's ranges."""

    def sense_for(is_mover):
        return lambda *call: NUMBERS[
            hash((world, is_mover, ord(call[0]), *call[1:])) % len(NUMBERS)
        ]

    return run_player(scripts, sense_for, NUMBERS[world % 15], NUMBERS[world * 7 % 11])[0]


@pytest.mark.parametrize("batch", range(8))
def test_every_score_is_kept(gomoku, batch):
    random, before, after = Random(batch), 0, 0
    for _ in range(50):
        scripts = [random_script(random, jumps=0.3 * (batch % 2), longest=9) for _ in range(3)]
        scripts[2] += random.choice(["", "A+=U-O*3;"])
        simple = simplified(gomoku, *scripts)
        texts = list(simple.fields().values())
        for world in range(8):
            expected = score_with_arbitrary_sensors(scripts, world)
            assert score_with_arbitrary_sensors(texts, world) == expected, (scripts, texts)
        assert script_player(gomoku, *texts).brain == simple
        before, after = before + script_player(gomoku, *scripts).brain.size(), after + simple.size()
    assert after < before / 2


@pytest.mark.parametrize(
    "script", ["B=1;" * 255 + "A=T;A=S;", "B=T;" * 300 + "IB=2)F0;A=S;"], ids=len
)
def test_lines_past_the_visit_limit_stay_unreached(gomoku, script):
    texts = list(simplified(gomoku, "", "", script).fields().values())
    for world in range(10):
        expected = score_with_arbitrary_sensors(["", "", script], world)
        assert score_with_arbitrary_sensors(texts, world) == expected


def test_pseudocode_names_and_explains_what_is_used(gomoku):
    player = script_player(gomoku, "A=K3)*9;IC<2)F3;A-=S;", "A=T;", "A=U;")
    text = player.brain.explain(gomoku).text
    assert "  0 A = windows(3) * 9\n  1 if C < 2: return A\n  2 A -= blocked_ends" in text
    assert "windows(n), written K: how many 5-cell lines" in text
    assert "C starts as this cell's column" in text
    assert "written T" not in text

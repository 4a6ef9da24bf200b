from pathlib import Path
from random import Random

import pytest

import plybreed
from plybreed.brains.scripts.rules import Rules
from tests.helpers import load_game, random_line, script_player

PADDED = """format = 1
game = "gomoku,size=10"
brain = "script"
attack = "A=T*T*20-S*3;B=K4);IB>0)A+=9000;"
defence = "A=T*T*15+H0,0);B=K4);IB>0)A+=3000;"
combine = "A=U+O;"
"""


def scores(brain, game):
    return [brain.policy(game)(it) for it in random_line(game, Random(1))[:-1:7]]


@pytest.mark.parametrize(
    ("kept", "by_hand"),
    [
        ({1, 2, 3, 4, 5}, ("A=T*T-S;B=K2);IB>0)A+=7;", "IC<4)F2;A=T;")),
        ({2, 5}, ("A=0-S;", "A=T;")),
        ({3, 4, 5}, ("B=K2);IB>0)A+=7;", "IC<4)F2;A=T;")),
        ({1}, ("A=T*T;", "")),
    ],
)
def test_keeping_some_rules_scores_as_the_script_written_without_the_rest(gomoku, kept, by_hand):
    whole = script_player(gomoku, "A=T*T-S;B=K2);IB>0)A+=7;", "IC<4)F2;A=T;", "A=U+O*2;").brain
    expected = script_player(gomoku, *by_hand, "A=U+O*2;").brain
    assert Rules(whole.scripts).numbers == [1, 2, 3, 4, 5]
    assert Rules(whole.scripts).write(3, gomoku.sensors) == "if windows(2) > 0: A += 7"
    assert scores(whole.keeping(kept), gomoku) == scores(expected, gomoku)


def test_show_ranks_the_rules_and_offers_short_scripts_that_load(cli):
    Path("padded.toml").write_text(PADDED)
    shown = cli("show", "padded.toml", "--games=200", "--json").json
    worths = {it["text"]: it["without"] for it in shown["rules"] if it["script"] == "defence"}
    idle = worths["A += stone_at(0, 0)"]  # which is the same for every move
    assert idle["elo_low"] <= 0 <= idle["elo_high"] and shown["rules"][0]["without"]["elo_high"] < 0
    short = shown["short_scripts"][-1]
    assert "stone_at" not in "".join(short["lines"])
    result = plybreed.match("gomoku,size=10", short["player"], "padded.toml", games=400, seed=9)
    assert result.elo_high > -100
    again = cli("show", short["player"], "--games=20", "--json").json
    assert {(it["rule"], it["text"]) for it in again["rules"]} < {
        (it["rule"], it["text"]) for it in shown["rules"]
    }
    assert "weightiest" not in cli("show", "padded.toml", "--games=0").out


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("reference,keep=7", "no rule 7, but only 6"),
        ("reference,keep=1-3", "as in 1"),
        ("reference,keep=", "keep"),
        ("classic,keep=1", "Only a script"),
    ],
)
def test_what_cannot_be_kept_is_refused(text, cause):
    with pytest.raises(plybreed.InputError, match=cause):
        plybreed.load_player(text, load_game("gomoku"))

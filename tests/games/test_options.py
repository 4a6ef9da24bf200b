"""A game's options, and the files beside it that it imports."""

import pickle
from pathlib import Path

import pytest

import plybreed
from plybreed import InputError
from plybreed.games.titles import read_game_text, with_options
from plybreed.training.recipe_files import find_recipe
from tests.helpers import ROOT

THREE_NIM = ROOT / "tests" / "cases" / "three_nim.py"
RULES = """\
import steps
from plybreed.kit import ONGOING
from parts.goal import GOAL
EXTRA = 2
def legal_moves(state):
    return [1, 2]
def play(state, move):
    steps.advance(state.extra, move)
    return 1 - state.side
def winner(state):
    return 1 - state.side if state.extra[0] >= GOAL else ONGOING
"""
STEPS = "def advance(track, move):\n    track[move - move] += move\n"


def write_game(folder, steps=STEPS):
    (folder / "parts").mkdir(parents=True, exist_ok=True)
    (folder / "parts" / "base.py").write_text("USUAL = 5\n")
    (folder / "parts" / "goal.py").write_text(
        "from plybreed.kit import option\nfrom .base import USUAL\nGOAL = option('goal', USUAL)\n"
    )
    (folder / "steps.py").write_text(steps)
    (folder / "rules.py").write_text(RULES)
    return folder / "rules.py"


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("hex,size=11", ("hex", "", {"size": "11"})),
        ("rules.py,map=maps/a.py", ("rules.py", "", {"map": "maps/a.py"})),
        ("a,b/rules.py", ("a,b/rules.py", "", {})),
        ("a.py/b,c/rules.py,size=7", ("a.py/b,c/rules.py", "", {"size": "7"})),
        (r"C:\games\rules.py:Quoridor,walls=5", (r"C:\games\rules.py", "Quoridor", {"walls": "5"})),
        ("openspiel:go(komi=1,board_size=9)", ("openspiel:go(komi=1,board_size=9)", "", {})),
    ],
)
def test_a_games_text_comes_apart_and_back(text, parts):
    assert (read_game_text(text), str(read_game_text(text))) == (parts, text)


def test_a_variant_has_one_title():
    game = plybreed.load_game(f"{THREE_NIM},Players=04, counters = 9")
    assert (game.title, game.players) == ("three_nim.py,counters=9,players=4", 4)
    assert pickle.loads(pickle.dumps(game)) == plybreed.load_game(str(game)) == game
    usual = plybreed.load_game(with_options(str(game), {"players": 3, "counters": 7}))
    assert usual.title == "three_nim.py"
    assert usual.fingerprints["the rules"] != game.fingerprints["the rules"]
    assert pickle.loads(pickle.dumps(plybreed.load_game("pig,players=3"))).players == 3


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("hex,sise=5", "Did you mean 'size'"),
        ("hex,size=big", "^size needs a whole number, not 'big'"),
        ("hex,size=5,SIZE=6", "given twice"),
        ("hex,size=99", "^size must be from 2 to 26, not '99'"),
        ("othello,size=7", "in steps of 2"),
        ("hearts,passing=maybe", "passing=true or passing=false"),
        ("einstein,size=6", "has no options"),
        (f"{THREE_NIM},players=9", "PLAYERS must be"),
        ("nowhere.py,size=3", "There is no file nowhere.py."),
    ],
)
def test_bad_options_are_refused(text, said):
    with pytest.raises(InputError, match=said):
        plybreed.load_game(text)


@pytest.mark.parametrize(
    ("game", "folder"),
    [
        ("Pig", "pig"),
        ("pig,players=3", "pig-players-3"),
        ("a/my_game.py,b=2,a=1", "my_game-a-1-b-2"),
    ],
)
def test_a_variant_trains_in_a_folder_that_can_be_named_as_a_player(game, folder):
    assert find_recipe(game).folder_name == folder


def test_a_run_and_its_player_record_the_options(cli, caplog):
    write_game(Path())
    train = ("train", "tictactoe-weights", "--generations=1", "--out=run", "--game")
    assert cli(*train, "rules.py,goal=7").code == 0
    assert 'game = "rules.py,goal=7"' in Path("run/champion.toml").read_text()
    assert "with those options" in cli("train", "run").refusal
    assert "goal=7" in cli("train", "run", "--game", "rules.py").refusal
    assert cli("analyse", "rules.py", "run,depth=2").code == 0
    assert "was made for 'rules.py,goal=7'" in caplog.text
    Path("steps.py").write_text(STEPS.replace("+= move", "+= 2 * move"))
    assert "The rules" in cli("train", "run", "--game=rules.py,goal=7", "--generations=2").refusal


def test_two_games_keep_their_own_neighbours(tmp_path):
    first = plybreed.load_game(write_game(tmp_path / "first"))
    second = plybreed.load_game(write_game(tmp_path / "second", STEPS.replace("+=", "-=")))
    sent = pickle.dumps(second)
    (tmp_path / "second" / "steps.py").unlink()
    positions = [str(it.position().play("2")) for it in (first, second, pickle.loads(sent))]
    assert positions == ["O 2 0", "O -2 0", "O -2 0"]


def test_a_neighbour_may_import_the_games_own_file(tmp_path):
    steps = "import rules\n" + STEPS.replace("+= move", "+= move * rules.EXTRA")
    assert str(plybreed.load_game(write_game(tmp_path, steps)).position().play("2")) == "O 4 0"


def test_only_what_the_rules_use_of_a_neighbour_is_in_their_fingerprint(tmp_path):
    def fingerprint(steps):
        return plybreed.load_game(write_game(tmp_path, steps)).fingerprints["the rules"]

    assert fingerprint(STEPS) == fingerprint(f"# A remark\n{STEPS}UNUSED = 1\n")
    assert fingerprint(STEPS) != fingerprint(STEPS.replace("+=", "-="))


@pytest.mark.parametrize(
    ("steps", "said"),
    [
        (STEPS.replace("move - move", "move - 3"), "steps.py, line 2: an index fell below 0"),
        (f"{STEPS}    while move: pass\n", "steps.py, line 3: this loop never ends"),
        (f"{STEPS}1 / 0\n", "^[^\n]*steps.py, line 3: ZeroDivisionError"),
        (f"{STEPS}def\n", "steps.py, line 3: SyntaxError"),
        (f"import random\n{STEPS}    random.random()\n", "steps.py, line 4: the rules draw"),
    ],
)
def test_a_neighbours_mistake_has_its_line(tmp_path, steps, said):
    with pytest.raises(InputError, match=said):
        plybreed.load_game(write_game(tmp_path, steps)).position().play("2")

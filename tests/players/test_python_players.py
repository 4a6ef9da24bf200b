from pathlib import Path

import pytest

import plybreed
from plybreed.games.catalogue import GAMES
from tests.helpers import ROOT, load_game

CHOOSER = """\
import random
def choose(position):
    print("hm")
    return random.choice(position.legal_moves())
"""


@pytest.mark.parametrize("name", GAMES)
def test_the_example_plays_any_game(name):
    game = load_game(name)
    player = plybreed.load_player(f"{ROOT / 'examples' / 'greedy.py'},depth=1", game)
    assert player.analyse(game.position()).best in game.position().legal_moves()


def test_an_evaluation_is_searched_for_the_mover(tmp_path):
    path, game = tmp_path / "count.py", load_game("checkers")
    path.write_text(
        "def worth(pieces): return sum(1.5 if it.isupper() else 1 for it in pieces.values())\n"
        "def evaluate(p): return worth(p.pieces(p.mover)) - worth(p.pieces(1 - p.mover))\n"
    )
    position = game.position("W:W18,19,27,K30:B6,10,11,12")
    theirs, ours = (
        plybreed.load_player(f"{source},depth=3", game).analyse(position, all_moves=True)
        for source in (path, "material,selective=false")
    )
    assert theirs.moves == ours.moves
    assert len(set(ours.moves.values())) > 1


def test_a_chooser_enters_a_match_and_follows_the_seed(cli):
    Path("any.py").write_text(CHOOSER)
    command = [
        "match",
        "tictactoe",
        "any.py",
        "lecture,depth=9",
        "--openings=none",
        "--games=200",
        "--json",
    ]
    one, two = (cli(*command, "--workers", workers).json for workers in (1, 2))
    assert (one["wins"], one["forfeits"]) == (0, 0)
    assert 0 < one["draws"] < 60
    assert one | {"seconds": 0} == two | {"seconds": 0}


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("def choose(position):\n    return 'z9'", "line 1: choose must return one of"),
        ("def choose(position):\n    pass", "not None"),
        ("def choose(position):\n    return 1 / 0", "line 2: ZeroDivisionError"),
        ("def choose(position):\n    raise SystemExit", "line 2: SystemExit"),
        ("def choose():\n    pass", "line 1: this must be choose(position)"),
        ("def evaluate(position):\n    return 'good'", "must return a number"),
        ("def evaluate(position):\n    return float('nan')", "must return a number"),
        ("def evaluate(position):\n    return position.play('zz')", "line 2: MalformedMoveError"),
    ],
)
def test_a_fault_is_an_error_alone_and_a_forfeit_in_a_match(cli, caplog, source, said):
    Path("bad.py").write_text(source)
    assert said in cli("analyse", "tictactoe", "bad.py").refusal
    if "this must be" in said:
        return
    for players, losses in ((["bad.py", "random"], 10), (["random", "bad.py"], 0)):
        result = cli("match", "tictactoe", *players, "--games=10", "--json").json
        assert (result["losses"], result["draws"], result["forfeits"]) == (losses, 0, 10)
    assert said in caplog.text


@pytest.mark.parametrize(
    ("source", "options", "said"),
    [
        ("x = 1", "", "must define evaluate"),
        ("import nowhere", "", "line 1: ModuleNotFoundError"),
        (CHOOSER, ",depth=2", "takes no 'depth'"),
        ("def evaluate(position): return 0", ",time=1", "takes no 'time'"),
        ("def evaluate(position): return 0", ",search=engine", "cannot call"),
    ],
)
def test_a_file_that_cannot_play_is_refused(cli, source, options, said):
    Path("bad.py").write_text(source)
    assert said in cli("match", "tictactoe", "bad.py" + options, "random").refusal

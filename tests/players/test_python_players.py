import shutil
import tomllib
from functools import cache
from pathlib import Path

import psutil
import pytest

import plybreed
from plybreed.games.catalogue import GAMES
from plybreed.players.python import process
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
        ("def choose(position):\n    return choose(position)", "line 2: RecursionError"),
        ("def choose(position):\n    raise KeyboardInterrupt", "line 2: KeyboardInterrupt"),
        ("def choose(position):\n    return input('Move?')", "line 2: it called input()"),
        ("def choose(position):\n    while True: print('x' * 999)", "line 2: it flooded"),
        ("import os\ndef choose(position):\n    os._exit(3)", "ended its process"),
        ("import ctypes\ndef choose(position):\n    ctypes.string_at(0)", "line 3: it crashed"),
        (
            "def choose(position):\n    try: input()\n    except: return position.legal_moves()[0]",
            "line 2: it called input()",
        ),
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
        ("def evaluate(position): return 0", ",nodes=1", "takes no 'nodes'"),
        ("def choose(position)", "", "line 1: SyntaxError"),
        ("name = input('Who?')", "", "line 1: it called input()"),
        ("import os\nos._exit(0)", "", "ended its process"),
        ("def evaluate(position): return 0", ",search=engine", "cannot call"),
    ],
)
def test_a_file_that_cannot_play_is_refused(cli, source, options, said):
    Path("bad.py").write_text(source)
    assert said in cli("match", "tictactoe", "bad.py" + options, "random").refusal


@pytest.mark.parametrize("limit", ["timeout=0.2", "time=0.05", "clock=0.1"])
@pytest.mark.parametrize("stuck", ["while True: pass", "9 ** 9 ** 9"])
def test_a_hang_forfeits_at_its_line(cli, limit, stuck):
    Path("zoë.py").write_text(f"def choose(position):\n    {stuck}\n")
    result = cli("match", "tictactoe", f"zoë.py,{limit}", "random", "--games=1", "--json").json
    assert result["losses"] == result["forfeits"] == 1
    assert "zoë.py, line 2: it ran out of time" in result["forfeit_reasons"][0]


@pytest.mark.parametrize("limit", [["slow.py,time=0.05"], ["slow.py", "--clock=0.2"]])
def test_a_late_move_forfeits_and_is_no_hang(cli, limit):
    Path("slow.py").write_text("import time\n" + CHOOSER.replace('print("hm")', "time.sleep(0.3)"))
    result = cli("match", "tictactoe", "random", *limit, "--games=5", "--json").json
    assert result["forfeits_by"] == [0, 5]
    assert all(
        "ran out of time" in it and "withdrawn" not in it for it in result["forfeit_reasons"]
    )


def test_an_evaluation_goes_as_deep_as_its_time_allows(cli):
    Path("flat.py").write_text("def evaluate(position): return 0")
    found = cli("analyse", "gomoku", "flat.py,depth=30,time=0.3", "--json").json
    assert 1 <= found["depth"] < 30


def test_three_hangs_in_a_row_withdraw_a_player_whatever_the_workers(cli):
    Path("stuck.py").write_text(
        "import time\n"
        "def choose(position):\n"
        "    if 'b2' not in position.legal_moves(): time.sleep(99)\n"
        "    return position.legal_moves()[0]\n"
    )
    command = "match", "tictactoe", "stuck.py,timeout=0.5", "random", "--games=500", "--json"
    one, three = (cli(*command, "--workers", workers).json for workers in (1, 3))
    assert one | {"seconds": 0} == three | {"seconds": 0}
    waited = [int(it.split()[1]) for it in one["forfeit_reasons"] if "withdrawn" not in it]
    assert waited[-3:] == list(range(waited[-1] - 2, waited[-1] + 1))
    assert one["forfeits"] == len(waited) + 500 - waited[-1]


@pytest.fixture(params=["fork", "no fork"])
def either_way(request, monkeypatch):
    """Windows has no fork, and macOS no safe one."""
    monkeypatch.setattr(process, "_may_fork", lambda: request.param == "fork")
    monkeypatch.setattr(process, "_servers", cache(lambda game, _: process._Servers(game)))


def test_neighbours_are_imported_seeded_and_kept_apart(cli, either_way):
    picks = {"a": "moves[np.random.randint(len(moves))]", "b": "1 / 0", "c": "time.sleep(99)"}
    for name, pick in picks.items():
        Path(name).mkdir()
        Path(name, "me.py").write_text(
            "def choose(position):\n    import helper\n"
            "    return helper.pick(position.legal_moves())"
        )
        Path(name, "helper.py").write_text(
            f"import random, time, numpy as np\ndef pick(moves):\n"
            f"    random.shuffle(moves)\n    return {pick}"
        )
    command = "match", "tictactoe", "random", "--json"
    first, again = (cli(*command, "a/me.py", "--games=40", f"--workers={n}").json for n in (1, 2))
    assert first | {"seconds": 0} == again | {"seconds": 0}
    assert first["forfeits"] == 0 and first["distinct_pairs"] == 20
    for name, said in (("b", "ZeroDivisionError"), ("c", "it ran out of time")):
        result = cli(*command, f"{name}/me.py,timeout=0.5", "--games=1").json
        assert f"helper.py, line 4: {said}" in result["forfeit_reasons"][0]
    assert not list(Path().rglob("__pycache__"))


def test_prints_are_shown_as_text_and_within_bounds(cli):
    Path("loud.py").write_text(CHOOSER.replace('"hm"', '"\\x1b[2J" + "x" * 5000'))
    said = cli("match", "tictactoe", "loud.py", "random", "--games=40").err
    assert "\\x1b[2Jxxx" in said and "\x1b" not in said
    assert said.count("No more of this player's output") == 1 and len(said) < 120_000


def test_a_player_that_eats_memory_is_stopped(cli, monkeypatch):
    monkeypatch.setattr(process, "MEMORY_SHARE", 4e8 / psutil.virtual_memory().total)
    Path("hog.py").write_text(
        "def choose(position):\n    kept = b'x' * 450_000_000\n    while True: pass"
    )
    assert "GB of memory" in cli("analyse", "tictactoe", "hog.py").refusal


def test_a_recorded_tree_comes_back_from_the_process(cli):
    Path("flat.py").write_text("def evaluate(position): return 0")
    assert cli("analyse", "tictactoe", "flat.py,search=minimax", "--tree", "tree.json").code == 0
    assert Path("tree.json").read_text().count('"position"') >= 1 + 9 + 72


@pytest.mark.parametrize("folder", ["r.py", "a,depth=3"])
def test_a_folder_may_have_any_name(cli, folder):
    Path(folder).mkdir()
    shutil.copy(ROOT / "tests/stored/format-1/weights.toml", Path(folder, "champion.toml"))
    game = tomllib.loads(Path(folder, "champion.toml").read_text())["game"]
    assert cli("analyse", game, f"{folder},depth=1", "--json").json["depth"] == 1
    assert cli("analyse", game, folder, "--json").json["depth"] == 4


def test_a_game_is_played_as_it_was_loaded_though_its_file_has_changed(cli):
    shutil.copy(ROOT / "tests/games/extra_turns.py", "game.py")
    game = plybreed.load_game("game.py")
    Path("game.py").write_text("half an edit")
    Path("any.py").write_text(CHOOSER)
    start = game.position()
    assert plybreed.load_player("any.py", game).analyse(start).best in start.legal_moves()

import re
from pathlib import Path
from random import Random

import pytest

import plybreed
from plybreed import InputError
from plybreed.games.perft import perft
from plybreed.native import guarding
from tests.helpers import CONNECT_FOUR, OTHELLO, ROOT, load_game, random_line, script_player

NIM = """\
from plybreed.kit import ONGOING
WIDTH, HEIGHT = 5, 1
def legal_moves(state):
    for x in range(WIDTH):
        if state.board[x, 0] == 0:
            yield x
def play(state, move):
    state.board[move, 0] = state.side + 1
    return 1 - state.side
def winner(state):
    return state.board[2, 0] - 1 if state.board[2, 0] else ONGOING
"""


def test_the_rules_of_connect_four_are_short():
    assert len(Path(CONNECT_FOUR).read_text().partition("LOOK =")[0].splitlines()) < 80


@pytest.mark.parametrize(
    ("file", "depth", "nodes"), [(CONNECT_FOUR, 7, 823_536), (OTHELLO, 7, 55_092)]
)
def test_published_perft(file, depth, nodes):
    assert perft(load_game(file).position(), depth).nodes == nodes


def test_sensors_read_the_position_after_the_move():
    game = load_game(CONNECT_FOUR)
    position = game.position("7/7/7/3X3/3XO2/2OXO2 X")
    player = script_player(game, "A=W*10000+E0)*1000+P*100+C*10+D;", "A=W;", "A=U+O*100000;")
    scores = player.analyse(position, all_moves=True).moves
    assert (scores["d"], scores["e"]) == (10000 + 4000 + 400 + 33 - 100000, 3000 + 400 + 42)


def test_a_file_as_an_editor_saves_it_passes(cli):
    Path("My Nim.PY").write_bytes(NIM.replace("\n", "\r\n").encode("utf-8-sig"))
    result = cli("check-game", "My Nim.PY", "--json").json
    assert sum(result["wins"]) == result["games"] == 20


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("range(WIDTH)", "range(WIDTH", "line 4: SyntaxError"),
        ("range(WIDTH)", "range(WIDTH + 1)", "line 5: IndexError"),
        ("WIDTH, HEIGHT = 5, 1", "WIDTH = 5", "must set HEIGHT"),
        ("5, 1", "500, 1", "WIDTH must be a whole number from 1 to 26"),
        ("def play(state, move)", "def play(state)", "line 7: this must be play(state, move)"),
        ("def winner", "def result", "must define the plain function winner(state)"),
        ("return 1 - state.side", "pass", "play must return the side"),
        ("else ONGOING", "else None", "winner must return DRAW, ONGOING or a side"),
        ("1 - state.side", "(state.side + 1) % 3", "below PLAYERS"),
        ("state.board[2, 0] - 1 if", "3 if", "below PLAYERS"),
        ("5, 1\n", "5, 1\nPLAYERS = 9\n", "PLAYERS must be"),
        ("5, 1\n", "5, 1\nPIECES = 'XOY'\n", "with the 2 PLAYERS in turn"),
        ("5, 1\n", "5, 1\nPIECES = '##XO'\n", "a different symbol for each piece"),
        ("5, 1\n", "5, 1\nPIECES = 'XOXX'\n", "a different symbol for each piece"),
        ("5, 1\n", "5, 1\nGRID = 'hexa'\n", "Did you mean 'hex'"),
        ("5, 1\n", "5, 1\nCOUNTS = 1\n", "COUNTS is True or False"),
        ("5, 1\n", "5, 1\nREPETITIONS = 1\n", "from 2 to 100"),
        ("5, 1\n", "5, 1\nSYMMETRIES = ['Miror']\n", "Did you mean 'mirror'"),
        ("5, 1\n", "5, 1\nSYMMETRIES = ['quarter turn']\n", "as wide as it is high"),
        ("5, 1\n", "4, 1\nSYMMETRIES = ['MIRROR']\n", "do not have the symmetry mirror"),
        ("5, 1\n", "5, 1\ndef describe(state): state.board\n", "must return its text"),
        ("5, 1\n", "5, 1\ndef describe(state): return state.bord\n", "line 3: AttributeError"),
        ("yield x", "yield 1", "move 1 is listed twice"),
        ("yield x", "yield 'ab'", "whole numbers"),
        ("yield x", "pass", "legal_moves must yield"),
        ("== 0:", "== 0 and x != 2:", "no move, but the game goes on"),
        ("state.side + 1", "7", "a cell holds EMPTY"),
        ("state.board[move, 0] = state.side + 1", "pass", "past its limit of 1000 plies"),
        ("5, 1", "10**400, 1", "not one so large"),
        ("5, 1\n", "5, 1\nFEATURES = {'a': 10**400}\ndef features(s, side): pass\n", "at most"),
        ("state.side + 1", "10**400", "line 8: OverflowError"),
        ("5, 1\n", "5, 1\nMAX_MOVES = 3\n", "more moves than MAX_MOVES"),
        (
            "    return state.board[2",
            "    state.board[0, 0] ^= 1\n    return state.board[2",
            "changed the position",
        ),
        ("5, 1\n", "5, 1\ndef move_name(move): return 'same'\n", "the same name"),
        (
            "5, 1\n",
            "5, 1\nFEATURES = {'a': 1, 'b': 2}\ndef features(state, side): return (1,)\n",
            "one number for each",
        ),
        (
            "state.side + 1",
            "state.side + 1 if (move + 2) ** 70 > 2**62 else 2 - state.side",
            "goes differently",
        ),
    ],
)
def test_mistakes_are_explained(cli, old, new, said):
    Path("nim.py").write_text(NIM.replace(old, new))
    message = cli("check-game", "nim.py", "--games=3").refusal
    assert said in message
    assert "pipeline" not in message


def test_a_file_may_use_the_kits_names_for_its_own_ends(tmp_path):
    own = """
GRID, COUNTS, REPETITIONS, PLAYERS, SYMMETRIES = 5, [1], 2, "XO", [(0, 1)]
def describe(x, y): return x + y
def chances(state): return 0
def move_name(move):
    return describe(move, GRID + COUNTS[0] + REPETITIONS + len(PLAYERS + "" * len(SYMMETRIES)))
def unused(state): return chances(state)
"""
    (tmp_path / "nim.py").write_text(NIM + own)
    game = plybreed.load_game(tmp_path / "nim.py")
    assert (game.position().legal_moves()[0], game.position().board().picture) == ("10", "")
    assert not (game.has_chance or game.holds_counts or game.rules.repeats or game.symmetries)


def test_a_new_game_works_and_replaces_nothing(cli):
    assert cli("new-game", "My Game", "--json").json == {"file": "My Game.py"}
    assert cli("check-game", "My Game.py", "--games=3", "--json").json["games"] == 3
    assert "--force" in cli("new-game", "My Game.py", "--from=pig").refusal
    assert not plybreed.load_game("My Game.py").has_chance
    assert cli("new-game", "My Game.py", "--from=PIG", "--force").code == 0
    assert plybreed.load_game("My Game.py").has_chance
    assert "Did you mean 'kalah'" in cli("new-game", "other", "--from=kala").refusal
    for name in ("", ".py", "a\nb", "nowhere/game"):
        assert cli("new-game", name).refusal
    assert [path.name for path in Path().iterdir()] == ["My Game.py"]


def test_pieces_are_shown_by_their_symbols():
    game = load_game("einstein")
    assert list(map(game.label, ["piece_2", "first_side_piece_6", "piece_7"])) == [
        *("b/B", "first_side_f/F", "piece_7")
    ]


def test_a_piece_that_repeats_its_symbol_is_nobody_s(tmp_path):
    (path := tmp_path / "nim.py").write_text(NIM + "PIECES = 'XO##'\n")
    game = plybreed.load_game(path).builder(compiled=False)
    position = game.position("X#2# O")
    assert (str(position), position.legal_moves()) == ("X#2# O", ["2", "3"])
    assert [it.weight for it in game.evaluations["material"].features.values()] == [1, 0]
    assert (game.label("piece_2"), game.look.pieces[2]["side"]) == ("#", None)
    assert position.pieces(0) == {"a1": "X"}


def test_show_and_analyse_use_the_symbols(cli):
    Path("nim.py").write_text(NIM + "PIECES = 'rb'\n")
    for command in (
        ["show", "material", "--game=nim.py"],
        ["analyse", "nim.py", "material,depth=1", "--moves=0"],
    ):
        shown = cli(*command).out
        assert "r/b" in shown and "piece_1" not in shown
    assert cli("show", "material", "--game=nim.py", "--json").json["weights"] == {"piece_1": 1}


def test_a_fault_in_compiled_play_points_to_check_game(cli):
    Path("nim.py").write_text(NIM.replace("state.board[move, 0] =", "state.board[move + 1, 0] ="))
    assert "check-game" in cli("match", "nim.py", "random", "random").refusal


def test_two_files_with_one_name_stay_apart(tmp_path):
    games = []
    for width in (4, 5):
        (tmp_path / str(width)).mkdir()
        (tmp_path / str(width) / "nim.py").write_text(NIM.replace("5, 1", f"{width}, 1"))
        games.append(plybreed.load_game(tmp_path / str(width) / "nim.py"))
    assert [perft(game.position(), 1).nodes for game in games * 2] == [4, 5, 4, 5]


def test_extra_numbers_are_part_of_a_position():
    game = load_game(str(ROOT / "tests" / "games" / "extra_turns.py"))
    assert str(game.position().play("2")) == "XX11 X 2"
    assert plybreed.load_player("material,depth=13", game).analyse(game.position()).mate > 0
    for text in ("XX11 X", "XX11 Z 2", "XQ11 X 2", "XX12 X 2", "", f"13 X {2**63}"):
        with pytest.raises(InputError, match="The start is '13 X 0'"):
            game.position(text)


def test_only_the_command_can_name_the_code(cli):
    Path("nim.py").write_text(NIM + "open('ran', 'w').close()\n")
    small = ["--generations=2", "--set=population=10", "--out=run"]
    *_, read, play = cli("train", "checkers-scripts", "--game=nim.py", *small).out.splitlines()
    assert (read.split()[-3:], play.split()[-2:]) == (
        ["./run", "--game", "nim.py"],
        ["nim.py", "./run"],
    )
    Path("ran").unlink()
    for command in (["show", "run"], ["train", "run"], ["match", "tictactoe", "run", "random"]):
        assert "Name that file" in cli(*command).refusal
    assert not Path("ran").exists()
    assert (
        cli("train", "run", "--game=nim.py", "--generations=3", "--json").json["resumed_from"] == 2
    )
    assert cli("match", "nim.py", "run", "material", "--games=10", "--json").json["games"] == 10


def test_breakthrough_has_its_moves():
    """Each side has 22 moves at first, and the two cannot meet in two plies."""
    start = load_game(str(ROOT / "examples/breakthrough.py")).position()
    assert [len(start.play(move).legal_moves()) for move in start.legal_moves()] == [22] * 22


CLIMB = """\
def climb(n):
    return 0 if n < 0 else fall(n + 1)
def fall(n):
    return 0 if n < 0 else climb(n)
"""


@pytest.mark.parametrize(
    ("fault", "plain", "compiled"),
    [
        ("while move < 9: move %= 5", *["line 8: this loop never ends"] * 2),
        ("seen = [1]\n    for n in seen: seen.append(n)", *["line 9: this loop never ends"] * 2),
        ("climb(move)", "RecursionError", "calls itself without end"),
        ("play(state, move)", "RecursionError", "calls itself without end"),
    ],
)
def test_endless_rules_are_named(cli, monkeypatch, fault, plain, compiled):
    monkeypatch.setattr(guarding, "MAX_SECONDS", 0.2)
    source = NIM.replace("    state.board[move", f"    {fault}\n    state.board[move") + CLIMB
    Path("nim.py").write_text(source)
    assert plain in cli("check-game", "nim.py").refusal
    assert compiled in cli("match", "nim.py", "random", "random").refusal


def test_a_file_that_never_finishes_loading_is_named(cli, monkeypatch):
    monkeypatch.setattr(guarding, "MAX_SECONDS", 0.2)
    Path("nim.py").write_text(NIM + "while True: pass\n")
    assert "line 12: this loop never ends" in cli("perft", "nim.py", 1).refusal


def test_recursion_that_ends_is_left_alone(cli):
    count = "def count(n, step=1):\n    return 0 if n <= 0 else 1 + count(n - step)\n"
    Path("nim.py").write_text(
        NIM.replace("state.side + 1", "state.side + count(700) - 699") + count
    )
    assert cli("check-game", "nim.py", "--games=2", "--json").json["games"] == 2


@pytest.mark.parametrize("name", ["kalah", "breakthrough", "hex"])
def test_a_move_s_path_is_the_squares_that_it_names_even_if_it_captures(name):
    for position in random_line(load_game(name), Random(1)):
        for move in position.legal_moves():
            named = re.findall("[a-z][0-9]+", move)
            assert list(map(position.board().name, position.path(move))) == named

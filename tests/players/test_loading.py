import pytest

import plybreed
from plybreed import InputError
from plybreed.players.searchers import SEARCHERS
from tests.helpers import play_moves

FILE = """format = 1
game = "gomoku,size=10"
brain = "script"
attack = "A=T*T;"
defence = "A=T*T;"
combine = "A=O+U;"
"""


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "my player, v=2.toml"
    path.write_text(FILE)
    return path


def test_options_are_peeled_from_a_path_with_commas(gomoku, path):
    player = plybreed.load_player(f"{path}, Name = Ada", gomoku)
    assert (player.name, player.brain.fields()["combine"]) == ("Ada", "A=O+U;")


def test_a_built_in_name_wins_over_a_path(gomoku, path, monkeypatch):
    monkeypatch.chdir(path.parent)
    path.rename("random")
    assert plybreed.load_player("RANDOM", gomoku).brain.kind == "random"
    assert plybreed.load_player("./random", gomoku).brain.kind == "script"


def test_files_as_editors_save_them(gomoku, path):
    clean = plybreed.load_player(path, gomoku).brain.identity()
    edited = FILE.replace('"A=O+U;"', '"""\n  a = o + u ;\n"""').replace("script", "Script")
    path.write_bytes(edited.replace("\n", "\r\n").encode("utf-8-sig"))
    assert plybreed.load_player(path, gomoku).brain.identity() == clean


def test_another_size_plays_with_a_note(path, caplog):
    game = plybreed.load_game("gomoku,size=20")
    position = game.position().play("t20")
    assert plybreed.load_player(path, game).analyse(position).best in ("s19", "s20", "t19")
    assert "was made for gomoku,size=10" in caplog.text


def test_another_game_is_refused(path):
    game = plybreed.load_game("tictactoe")
    with pytest.raises(InputError, match="player for gomoku,size=10, and cannot play tictactoe"):
        plybreed.load_player(path, game)
    with pytest.raises(InputError, match="reference does not play tictactoe"):
        plybreed.load_player("reference", game)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("format = 1", "format = 99", "Upgrade plybreed"),
        ("format = 1", "", "needs a format"),
        ("format = 1", "format = 1\nrules = 7", "version 7 of gomoku's rules"),
        ("defence", "defense", "Did you mean 'defence'"),
        ('combine = "A=O+U;"', "", "combine script is needed"),
        ('"A=O+U;"', "7", "as text"),
        ("A=O+U;", "A=O+;", "combine script, at character 5"),
        ('"script"', '"scrypt"', "Did you mean 'script'"),
        ('"gomoku,size=10"', "10", "needs a line such as game"),
        ('"script"', "script", "not valid TOML"),
        ('"script"', "[" * 5000, "too deeply|not valid TOML"),
        ("format", "#" * 1_000_000 + "\nformat", "larger than the limit"),
    ],
    ids=lambda text: text[:20],
)
def test_bad_files_name_the_file_and_the_cause(gomoku, path, old, new, cause):
    path.write_text(FILE.replace(old, new))
    with pytest.raises(InputError, match=cause) as error:
        plybreed.load_player(path, gomoku)
    assert str(path) in str(error.value)


def test_other_encodings_are_named(gomoku, path):
    path.write_text(FILE, encoding="utf-16")
    with pytest.raises(InputError, match="Save it again as UTF-8"):
        plybreed.load_player(path, gomoku)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("referense", "Did you mean 'reference'"),
        ("random,nmae=x", "Did you mean 'name'"),
        ("random,name", "needs a value"),
        ("random,name=a,name=b", "twice"),
        ("reference,depth=3", "without searching"),
        ("x" * 5000, "no built-in player"),
        ("a\0b", "no built-in player"),
        ("", "no built-in player"),
        (".", "no champion"),
    ],
    ids=lambda text: text[:20].replace("\0", ""),
)
def test_bad_player_text(gomoku, text, cause):
    with pytest.raises(InputError, match=cause):
        plybreed.load_player(text, gomoku)


def test_a_name_cannot_drive_the_terminal(gomoku):
    assert plybreed.load_player("random,name=a\x1b[2Jb", gomoku).name == "a\\x1b[2Jb"


@pytest.mark.parametrize("search", SEARCHERS.built_in)
@pytest.mark.parametrize("source", ["reference", "classic"])
def test_a_brain_plays_under_each_searcher_that_it_can_serve(gomoku, source, search):
    """A script scores moves, and an evaluation positions. Trees take either. Each sees a five."""
    text = f"{source},search={search}" + ",depth=1" * (search != "none")
    if (source == "reference") != (search == "none") and search not in ("mcts", "ismcts", "pimc"):
        with pytest.raises(plybreed.InputError, match=r"it needs (move scores|a position's value)"):
            plybreed.load_player(text, gomoku)
    else:
        position = play_moves(gomoku.position(), "a1 j1 a2 j3 a3 j5 a4 j7")
        assert plybreed.load_player(text, gomoku).analyse(position).best == "a5"


def test_a_compiled_policy_can_be_read_from_python(gomoku):
    player, position = plybreed.load_player("reference", gomoku), gomoku.position().play("e5")
    scores = dict(zip(position.legal_moves(), player.brain.policy(gomoku)(position), strict=True))
    assert scores == player.analyse(position, all_moves=True).moves

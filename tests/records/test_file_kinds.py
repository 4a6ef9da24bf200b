import shutil
from pathlib import Path

import pytest

from tests.helpers import ROOT

STORED = ROOT / "tests/stored/format-1"


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("train mlp.safetensors", "is a player, not a recipe. Give it to"),
        ("train weights.toml", "is a player, not a recipe"),
        ("train a.pgn", "is a game file, not a recipe"),
        ("train a.png", "is not a text file"),
        ("train huge.toml", "minutes: It must be"),
        ("train pasted.toml", r"That line is 'format =\xa01'"),
        ("replay mlp.safetensors", "is a player, not a game file"),
        ("replay recipe.toml --game chess", "is a recipe, not a game file"),
        ("replay tictactoe.book", "is an opening book, not a game file"),
        ("analyse chess recipe.toml", "is a recipe, not a player"),
        ("analyse chess a.pgn", "is a game file, not a player"),
        ("analyse chess random,book=a.pgn", "is a game file, not an opening book"),
        ("match chess random random --openings mlp.safetensors", "is a player, not a list"),
    ],
)
def test_a_file_of_the_wrong_kind_is_named_for_what_it_is(cli, command, said):
    for name in ("mlp.safetensors", "weights.toml", "tictactoe.book", "run/recipe.toml"):
        shutil.copy(STORED / name, ".")
    Path("a.pgn").write_text("1. e4 *")
    Path("pasted.toml").write_bytes("format =\xa01\r\n".encode())
    Path("a.png").write_bytes(b"\x89PNG\0\0")
    Path("huge.toml").write_text(f'format = 1\nextends = "tictactoe"\nminutes = {10**400}')
    assert said in cli(*command.split()).refusal

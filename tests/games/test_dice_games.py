"""Dice in users' games, and the positions at which they roll."""

from collections import Counter
from itertools import product
from pathlib import Path

import pytest

import plybreed
from plybreed import CHANCE, InputError
from tests.helpers import ROOT, code_blocks, load_game

[RACE] = [it for _, name, it in code_blocks(ROOT / "docs/guides/your-game.md") if name == "race.py"]


@pytest.fixture(scope="module")
def rolling(tmp_path_factory):
    (path := tmp_path_factory.mktemp("dice") / "race.py").write_text(RACE)
    return plybreed.load_game(path).position().play("roll")


def test_chances_are_those_of_two_dice(rolling):
    throws = Counter("double" if a == b else str(a + b) for a, b in product(range(1, 7), repeat=2))
    assert rolling.chances() == {name: count / 36 for name, count in throws.items()}
    assert (rolling.mover, rolling.legal_moves()) == (CHANCE, list(rolling.chances()))
    assert rolling.previous.chances() == {}


def test_rolling_keeps_the_odds_and_the_past(rolling):
    drawn = Counter(rolling.rolled(seed).last_move_name for seed in range(3000))
    assert {name: count / 3000 for name, count in drawn.items()} == pytest.approx(
        rolling.chances(), abs=0.025
    )
    after = rolling.rolled(5)
    assert after == rolling.rolled(5) and after.previous is rolling and after.rolled(6) is after


def test_rolling_goes_on_until_a_side_moves():
    position = load_game("einstein").position().rolled(1)
    assert (position.mover, len(position.past()), len(position.pieces(1))) == (0, 14, 6)


def test_a_position_with_dice_to_move_reads_back(rolling):
    assert str(rolling) == "0,0 chance 0"
    assert rolling.game.position(" 0, 0 CHANCE 0\n").chances() == rolling.chances()
    with pytest.raises(InputError, match="side to move"):
        load_game("hex").position("9/9/9/9/9/9/9/9/9 chance")


def test_a_weight_of_zero_drops_its_outcome(tmp_path):
    (tmp_path / "race.py").write_text(RACE.replace("DOUBLE, 6", "DOUBLE, 0"))
    chances = plybreed.load_game(tmp_path / "race.py").position().play("roll").chances()
    assert "double" not in chances and chances["7"] == 6 / 30


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("DOUBLE, 6", "DOUBLE, 1 / 6", "whole numbers from 0"),
        ("DOUBLE, 6", "DOUBLE, -1", "whole numbers from 0"),
        ("DOUBLE, 6", "DOUBLE, 2**31 - 30", "less than 2**31"),
        ("DOUBLE, 6", "DOUBLE", "must yield pairs"),
        ("DOUBLE, 6", "DOUBLE, 1, 1", "must yield pairs"),
        ("DOUBLE, 6", "(1, 1), 6", "Moves are whole numbers"),
        ("DOUBLE, 6", "7, 6", "with the sum of its weights"),
        ("yield DOUBLE, 6", "return", "gave no outcome"),
        ("def chances", "def outcomes", "must define chances(state)"),
        ("def chances(state)", "def chances()", "this must be chances(state)"),
        ("EXTRA = 1", "EXTRA = 1\nMAX_MOVES = 4", "more moves than MAX_MOVES"),
        ("def winner", "def start(state): return 2\ndef winner", "start returns who moves first"),
        ("return 1 - side", "return 1 - state.side", "state.side is CHANCE"),
        ("COUNTS = True", "", "set COUNTS = True"),
    ],
)
def test_mistakes_are_explained(cli, old, new, said):
    Path("race.py").write_text(RACE.replace(old, new))
    assert said in cli("check-game", "race.py", "--games=3").refusal


def test_a_chance_in_place_of_a_weight_is_explained_when_compiled(cli):
    Path("race.py").write_text(RACE.replace("DOUBLE, 6", "DOUBLE, 0.2").replace("// 2 * 2", "/ 36"))
    assert "whole numbers from 0" in cli("perft", "race.py", 2).refusal

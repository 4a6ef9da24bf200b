from random import Random

import pytest

from plybreed.games.secret_moves import is_secret
from tests.helpers import BLUFF, ROOT, load_game, random_line

CASES = ROOT / "tests" / "cases"


def secrets(positions, viewer):
    return [is_secret(positions, ply, viewer) for ply in range(len(positions) - 1)]


@pytest.mark.parametrize("name", ["schnapsen", BLUFF])
def test_moves_that_are_made_in_the_open_are_no_secret(name):
    for seed in range(10):
        positions = [load_game(name).position(seed=seed)]
        while moves := positions[-1].legal_moves():
            positions.append(positions[-1].play(Random(seed).choice(moves)))
        assert not any(secrets(positions, 0) + secrets(positions, 1))


def test_choices_are_sealed_until_the_last_side_has_made_its_own():
    positions = random_line(load_game(CASES / "odd_one_out.py"), Random(1))
    assert secrets(positions[:3], 2) == [True, True]
    assert secrets(positions[:3], 0) == [False, True]
    assert secrets(positions[:5], 2) == [False, False, False, True]
    assert not any(secrets(positions[:3], None))


def test_a_move_that_the_rules_hide_is_secret():
    positions = random_line(load_game(CASES / "goofspiel.py"), Random(1))[:7]
    assert secrets(positions, 1) == [True, False] * 3
    assert not any(secrets(positions, 0))

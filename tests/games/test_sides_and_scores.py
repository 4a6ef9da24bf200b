"""Kit games with other than two sides, with teams, with scores and with simultaneous moves."""

from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import pytest

import plybreed
from plybreed import InputError
from plybreed.games.conformance import playthroughs
from plybreed.games.perft import perft
from plybreed.games.random_play import return_range
from plybreed.games.symmetry_finding import second_side_view, symmetries_of
from plybreed.games.user.game import UserGame
from plybreed.games.user.secrecy import check_secrecy
from tests.games.test_user_games import NIM
from tests.helpers import ROOT

CASES = ROOT / "tests" / "cases"


@cache
def case(name):
    return plybreed.load_game(str(CASES / name))


def plain(source, *changes):
    """It is not compiled."""
    source = (CASES / source).read_text() if source.endswith(".py") else source
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in source
        source = source.replace(old, new)
    return UserGame(Path("game.py"), source, compiled=False)


def after(game, moves):
    position = game.position()
    for move in moves.split():
        position = position.play(move)
    return position


@pytest.mark.parametrize(
    ("name", "moves", "winner", "returns"),
    [
        ("three_nim.py", "1 1 1 1 1 2", 2, (-0.5, -0.5, 1)),
        ("three_claims.py", "a1 a2 a3 b1 b2 b3 c1 c2 c3", 2, (12, 15, 18)),
        ("team_race.py", "step toss heads " * 3, 1, (-1, 1, -1, 1)),
        ("knapsack.py", "b c", None, (16,)),
        ("share_or_spoil.py", "gain gain gain gain", None, (4, 4)),
        ("odd_one_out.py", "heads tails heads tails tails heads", None, (0, 1, 1)),
    ],
)
def test_the_returns_and_the_winner(name, moves, winner, returns):
    outcome = after(game := case(name), moves).outcome
    assert (outcome.winner, outcome.returns) == (winner, returns)
    assert list(playthroughs(game, 5)) == list(playthroughs(game.builder(compiled=False), 5))


def test_a_winner_of_two_is_a_draw_only_between_two_sides():
    game = plain(NIM, "state.board[2, 0] - 1 if", "2 if")
    assert after(game, "2").outcome.returns == (0, 0)


def test_a_side_counts_its_own_features_and_the_mover_its_lead():
    position, counts = after(case("three_claims.py"), "a1 a2 a3 b1"), np.zeros(1)
    count = position.game.evaluations["material"].own_counter()
    assert [count(position.state(), side, counts) or counts[0] for side in range(3)] == [2, 1, 1]
    assert position.features("material") == {"piece_1": 1 - (2 + 1) / 2}
    squares = {name: it for name, it in position.features("squares").items() if it}
    assert (squares["second_side_piece_1_a2"], squares["third_side_piece_1_a3"]) == (1, -0.5)
    assert after(case("team_race.py"), "toss heads step").features() == {"score": 3 - 1}


def test_the_planes_begin_with_the_movers_pieces():
    position = after(case("three_claims.py"), "a1 a2 a3 b1")
    planes = dict(zip(position.game.plane_names, position.to_array(), strict=True))
    pieces = [np.argwhere(planes[f"{it} A/B/C"].T).tolist() for it in ("own", "side +1", "side +2")]
    assert pieces == [[[0, 1]], [[0, 2]], [[0, 0], [1, 0]]]
    assert (planes["second side"].mean(), planes["third side"].mean()) == (1, 0)


def test_a_symmetry_must_keep_the_scores():
    assert len(symmetries_of(game := case("three_claims.py"))) == 1
    assert second_side_view(game) is None


@pytest.mark.parametrize(
    ("scores", "is_duel"),
    [
        ("state.extra[0], state.extra[1]", False),
        ("state.extra[0], 10 - state.extra[0]", True),
        ("max(state.extra[0], 0), max(-state.extra[0], 0)", True),
        ("0, 0", False),
    ],
)
def test_two_sides_are_opposed_if_they_never_gain_together(tmp_path, scores, is_duel):
    source = (CASES / "share_or_spoil.py").read_text()
    (tmp_path / "game.py").write_text(source.replace("state.extra[0], state.extra[1]", scores))
    assert plybreed.load_game(tmp_path / "game.py").is_duel == is_duel


def test_the_range_of_returns():
    assert return_range(case("three_nim.py")) == (-0.5, 1)
    assert return_range(case("share_or_spoil.py")) == (-6, 4)


def test_no_side_is_shown_a_choice_that_waits():
    game = case("odd_one_out.py")
    for side in (1, 2):
        lines = [after(game, " ".join(it)) for it in product(("heads", "tails"), repeat=side)]
        shown = {
            (it.view(side), it.board(side).picture, it.to_array().tobytes(), str(it.features()))
            for it in lines
        }
        guesses = {tuple(it.determinized(n).state().tobytes() for n in range(20)) for it in lines}
        assert len(shown) == len(guesses) == 1
    assert after(game, "heads tails").view(0) == "C 0 0 0 0 all heads ?"
    assert perft(game.position(), 6).nodes == 2**6
    assert check_secrecy(game) == []


def test_in_every_seat_a_guess_has_all_the_other_choices():
    game = case("odd_one_out.py")
    for side in range(3):
        guesses = [after(game, "heads " * side).determinized(seed) for seed in range(40)]
        assert len(set(guesses)) == 4
        for played in (it.play("heads") for it in guesses):
            assert (played.mover, str(played).split()[-2:]) == ((side + 1) % 3, ["1", "all"])


@pytest.mark.parametrize("text", ["B 0 0 0 0 all edge", "A 0 0 0 0 all heads heads heads", "A 0 0"])
def test_a_round_that_cannot_be_is_refused(text):
    with pytest.raises(InputError, match="The start is 'A 0 0 0 0 all'"):
        case("odd_one_out.py").position(text)


@pytest.mark.parametrize(
    ("name", "old", "new", "said"),
    [
        ("three_claims.py", "PLAYERS = 3", "PLAYERS = 0", "PLAYERS must be"),
        ("three_claims.py", "def is_over", "def ended", "function is_over"),
        ("three_claims.py", "def scores", "def points", "function scores"),
        ("three_claims.py", "return state.extra\n", "return 1, 2\n", "one number for each"),
        ("three_claims.py", "return state.extra\n", "return 1.5\n", "one number for each"),
        ("three_claims.py", "return state.extra\n", "return 1, 2, 1e999\n", "finite"),
        ("three_claims.py", "% PLAYERS", "% 4", "below PLAYERS"),
        ("three_claims.py", "WIDTH = HEIGHT = 3", "", "must set WIDTH"),
        ("knapsack.py", "(state.extra[WORTH],)", "1, 2", "one number for each"),
        ("team_race.py", "(0, 1, 0, 1)", "(0, 1, 0)", "each of the 4 PLAYERS"),
        ("team_race.py", "(0, 1, 0, 1)", "(1, 1, 1, 1)", "nobody is left to beat"),
        ("odd_one_out.py", "def play_all", "def play", "must define play_all"),
        ("odd_one_out.py", "1\n    return EVERYONE", "1\n    return 0", "must define play.state"),
    ],
)
def test_mistakes_are_named(name, old, new, said):
    with pytest.raises(InputError, match=said):
        list(playthroughs(plain(name, old, new), 2))


@pytest.mark.parametrize(
    "own",
    [
        'PLAYERS = ("Ann", "Bob")',
        'TEAMS = {"X": "red", "O": "blue"}',
        "TEAMS = (1, 2)",
        "def is_over(state): return True",
        "def scores(state): return {'X': 1, 'O': 2}",
        "def scores(state): return 1 // 0, 2",
        "def scores(state, side): return side",
        "def scores(state): return 1, 2\ndef describe(state): return str(scores(state))",
        "scores = [1, 5]",
        "def play_all(state, moves): pass",
        "EVERYONE = -3\nBOTH = EVERYONE\ndef play_all(state): pass",
        "from plybreed.kit import *\ndef option(x): return x\nEVERYONE = option(3)",
    ],
)
def test_a_file_may_use_the_names_for_its_own_ends(own):
    game, usual = plain(f"{NIM}{own}\n"), plain(NIM)
    assert not (game.has_scores or game.hints_scores or game.hides_information)
    assert game.fingerprints == usual.fingerprints
    assert list(playthroughs(game, 3)) == list(playthroughs(usual, 3))


def test_scores_beside_a_winner_are_a_hint():
    game = plain(f"{NIM}def scores(state): return 7, 3\n")
    assert (game.hints_scores, game.is_plain_duel) == (True, True)
    assert after(game, "0 2").outcome.returns == (-1, 1)

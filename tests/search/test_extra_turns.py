"""A score counts plies. Where a side may move twice, that does not say how many are its own."""

import re

import pytest

import plybreed
from plybreed.search.analysis import moves_to_mate, plies_to_mate
from plybreed.web.inside import _show_score
from tests.helpers import ROOT, load_game

EXTRA_TURNS = str(ROOT / "tests" / "games" / "extra_turns.py")


def best_ends(position, side):
    """The result for `side` and the plies to it with best play, and its own among them."""
    if outcome := position.outcome:
        return 1 if outcome.winner == side else -1, 0, {0}
    ends = [best_ends(position.play(it), side) for it in position.legal_moves()]
    choose = max if position.mover == side else min
    result, plies, _ = choose(ends, key=lambda it: it[0] * (100 - it[1]))
    own = {it for end in ends if end[:2] == (result, plies) for it in end[2]}
    return result, plies + 1, {it + (position.mover == side) for it in own}


@pytest.mark.parametrize("taken", ["3 1", "3 3", "3 3 1", "3 3 3", "3 3 3 1"])
def test_every_distance_that_is_shown_is_right(taken, cli):
    position = load_game(EXTRA_TURNS).position()
    for move in taken.split():
        position = position.play(move)
    side, player = position.mover, plybreed.load_player("material,depth=13", position.game)
    found = player.analyse(position, all_moves=True)
    result, _, own = best_ends(position, side)
    assert result * found.mate in own
    shown = cli("analyse", EXTRA_TURNS, "material,depth=13", "--moves", taken, "--all").out
    for move, score in found.moves.items():
        result, plies, own = best_ends(position.play(move), side)
        assert plies_to_mate(score) == plies + 1
        right = [f"#{result * (it + 1)}" for it in own] + ["win" if result > 0 else "loss"]
        assert _show_score(position, move, score, True) in right
        verb = "wins" if result > 0 else "loses"
        label = f"{verb} in {plies + 1} plies" if plies else f"{verb} in 1"
        assert re.search(rf"{label}  (. )*{move}", shown)


@pytest.mark.parametrize(
    ("name", "mate"),
    [("chess", 3), ("connect-four", 3), ("othello", 3), ("kalah", None), ("pig", None)],
)
def test_beyond_its_line_a_distance_is_known_only_if_the_sides_alternate(name, mate):
    assert moves_to_mate(load_game(name).position(), [], 1_000_000 - 5) == mate

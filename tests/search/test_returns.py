"""Searches in games with scores, teams, or one to eight sides, against plain max-n."""

from functools import cache
from random import Random

import numpy as np
import pytest

import plybreed
from tests.helpers import ROOT, load_game, play_moves, random_line

CASES, THICKET = ROOT / "tests" / "cases", ROOT / "tests" / "search" / "thicket.py"
THICKETS = "players=1", "players=2,opposed=true", "players=3", "players=4"


def case(name):
    return load_game(f"{CASES / name}.py")


def analyse(position, text, **options):
    return plybreed.load_player(text, position.game).analyse(position, **options)


def for_teams(game, returns):
    teams = np.array(game.teams)
    return np.array([np.mean(np.array(returns)[teams == team]) for team in teams])


@cache
def max_n(position):
    """Each side's return, when each plays for its team's."""
    if position.outcome:
        return for_teams(position.game, position.outcome.returns)
    if position.mover == plybreed.CHANCE:
        return sum(odds * max_n(position.play(it)) for it, odds in position.chances().items())
    values = (max_n(position.play(move)) for move in position.legal_moves())
    return max(values, key=lambda it: it[position.mover])


def choices(game, lines=6):
    found = (it for seed in range(lines) for it in random_line(game, Random(seed))[:-1])
    return list(dict.fromkeys(it for it in found if it.mover != plybreed.CHANCE))


@pytest.mark.parametrize("options", THICKETS)
@pytest.mark.parametrize("player", ["mcts", "mcts,rave=true,mast=true", "classic,search=mcts"])
def test_a_tree_search_proves_what_max_n_finds(options, player):
    proven = 0
    for position in (positions := choices(load_game(f"{THICKET},{options}"))):
        found = analyse(position, f"{player},nodes=30000,exploration=3")
        if found.proven:
            assert found.returns == pytest.approx(max_n(position.play(found.best)), abs=0.01)
            proven += np.allclose(found.returns, max_n(position), atol=0.01)
        assert found.nodes == 30_000 or np.allclose(found.returns, max_n(position), atol=0.01)
    assert proven > 0.8 * len(positions)


@pytest.mark.parametrize(("name", "returns"), [("knapsack", (16,)), ("share_or_spoil", (4, 4))])
def test_each_side_plays_for_its_own_score(name, returns):
    found = analyse(case(name).position(), "mcts,nodes=2000")
    assert (found.returns, found.proven, found.win_rates) == (returns, True, None)


def test_a_win_for_the_team_is_proven_without_the_other_moves():
    position = play_moves(case("team_race").position(), "step " * 14)
    found = analyse(position, "mcts,nodes=1000")
    assert (found.best, found.returns, found.proven) == ("step", (1, -1, 1, -1), True)
    assert found.nodes < 3


def test_nothing_is_proven_where_a_loser_chooses_the_winner():
    position = case("three_nim").position()
    kingmaker = position.play("2").play("2")  # with three left, it can only give the win away
    assert not analyse(position, "mcts,nodes=500").proven
    assert analyse(kingmaker, "mcts,nodes=500").returns[kingmaker.mover] == -0.5
    assert analyse(kingmaker.play("1"), "mcts,nodes=1").returns == (1, -0.5, -0.5)

"""CFR and best responses, against known values and against OpenSpiel."""

from itertools import pairwise

import numpy as np
import pytest

import plybreed
from plybreed.players.storage import save_player
from plybreed.search.cfr import division, table
from plybreed.search.cfr.discounted import Regrets, iterated
from plybreed.search.cfr.sampling import CannotSampleError, sampled
from plybreed.search.cfr.solving import approaches
from plybreed.search.cfr.table import Sets
from plybreed.search.cfr.tree import CannotEnumerateError, flatten
from tests.bluffing_games import Doors, Glimpse, ShuffledGlimpse, judged_by_open_spiel
from tests.helpers import load_game, play_moves


def find_equilibrium(game, target):
    *_, last = approaches(flatten(game), target)
    return last


@pytest.mark.parametrize(
    ("name", "nodes", "sets", "value"),
    [
        ("kuhn-poker", 58, 12, -1 / 18),
        ("leduc-poker", 9457, 936, -0.085606),
        (Glimpse, 9, 2, 3),
        (Doors, 40, 3, 6),
    ],
)
def test_it_finds_the_known_value(name, nodes, sets, value):
    *_, found = approaches(tree := flatten(load_game(name)), 1e-5)
    assert (tree.nodes, tree.information_sets, found.reached) == (nodes, sets, True)
    assert found.returns[0] == pytest.approx(value, abs=3e-5)


def test_liars_dice_has_open_spiels_tree():
    """Half of its 24,576 information sets have only the move `liar`."""
    *_, found = approaches(tree := flatten(load_game("liars-dice")), 0.01)
    assert (tree.nodes, tree.information_sets) == (294_883, 12_288)
    assert found.iterations < 100


def test_kuhn_pokers_strategy_is_of_kuhns_family():
    game = load_game("kuhn-poker")
    found = find_equilibrium(game, 1e-5)

    def bets(moves):
        return found.policy(play_moves(game.position(), moves))["bet"]

    bluff = bets("J Q")
    expected = {
        "Q J": 0,
        "K J": 3 * bluff,
        "Q J pass bet": bluff + 1 / 3,
        "Q J pass": 1 / 3,
        "J Q bet": 1 / 3,
        "J K bet": 1,
    }
    assert {moves: bets(moves) for moves in expected} == pytest.approx(expected, abs=0.002)
    facing_a_bet = play_moves(game.position(), "J Q bet")
    assert found.move_returns(facing_a_bet) == pytest.approx({"pass": -1, "bet": -1}, abs=0.002)


def test_it_plays_well_where_its_own_moves_never_lead():
    *_, found = approaches(tree := flatten(game := load_game("leduc-poker")), 1e-5)
    policy_of, losses = found.brain().policy(game), []
    for position in map(tree.position, range(tree.information_sets)):
        own = [it for it in pairwise(position.past()) if it[0].mover == position.mover]
        odds = [policy_of(it)[it.legal_moves().index(then.last_move_name)] for it, then in own]
        if np.prod(odds) < 1e-4:
            returns = np.array([*found.move_returns(position).values()])
            losses.append(returns.max() - returns @ policy_of(position))
    assert len(losses) > 100 and np.mean(losses) < 0.01


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("leduc-poker", "leduc_poker"),
        ("openspiel:kuhn_poker(players=3)", "kuhn_poker(players=3)"),
        (
            "openspiel:goofspiel(num_cards=3,imp_info=true)",
            "turn_based_simultaneous_game(game=goofspiel(num_cards=3,imp_info=true))",
        ),
    ],
)
def test_open_spiel_finds_the_same_exploitability(ours, theirs):
    theirs = pytest.importorskip("pyspiel").load_game(theirs)
    found = find_equilibrium(game := load_game(ours), 0.002)
    judged = judged_by_open_spiel(game, theirs, found.brain().odds)
    assert 0 < judged <= 0.002
    assert found.exploitability == pytest.approx(judged, abs=1e-6)


@pytest.mark.parametrize(
    ("name", "nodes", "most"),
    [("kuhn-poker", 300_000, 0.01), ("leduc-poker", 2_000_000, 0.15), (Doors, 3000, 0.2)],
)
def test_sampling_nears_an_equilibrium(name, nodes, most, tmp_path):
    """In as many iterations of Leduc poker, OpenSpiel's sampler gets to 0.11."""
    game = load_game(name)
    regrets = sampled(game, Regrets.none(Sets.none()), nodes, 1)
    path = save_player(tmp_path / "it.safetensors", game, regrets.sets.brain(regrets.weights))
    assert plybreed.exploitability(game, path).exploitability < most


def test_sampling_does_not_depend_on_how_its_table_grows(monkeypatch):
    game, none = load_game("leduc-poker"), Regrets.none(Sets.none())
    roomy = sampled(game, none, 20_000, 1)
    monkeypatch.setattr("plybreed.search.cfr.sampling.FIRST_ROOM", 2)
    assert sampled(game, none, 20_000, 1).weights.tolist() == roomy.weights.tolist()
    monkeypatch.setattr(table, "MOST_SETS", 100)
    monkeypatch.setattr(table, "MOST_MOVES", 1000)
    with pytest.raises(CannotSampleError, match="too many for CFR"):
        sampled(game, none, 20_000, 1)


@pytest.mark.parametrize(
    ("name", "limits", "said"),
    [
        (ShuffledGlimpse, {}, "deals from a seed.*list the cards in chances"),
        ("tictactoe", {"memory": 4 << 20}, "all that 4 MB can hold"),
        ("liars-dice", {"seconds": 0}, "time ran out"),
        ("checkers", {}, r"over 10\^15 nodes"),
    ],
)
def test_a_tree_that_cannot_be_listed_is_refused(name, limits, said):
    with pytest.raises(CannotEnumerateError, match=said):
        flatten(load_game(name), **limits)


def test_each_set_has_a_position_that_is_in_it():
    tree = flatten(load_game("leduc-poker"))
    keys = [tree.position(it).information_key() for it in range(tree.information_sets)]
    assert keys == tree.sets.keys.tolist()


def test_neither_workers_nor_the_division_of_a_tree_change_a_bit(monkeypatch):
    found = []
    for cost, workers in ((10**9, 1), (1, 1), (1, 2), (500, 2)):
        monkeypatch.setattr(division, "LEAST_BOUGH_COST", cost)
        tree = flatten(load_game("leduc-poker"))
        regrets = iterated(tree, iterated(tree, Regrets.none(tree.sets), 7), 30, workers)
        assert len(division.divide(tree)[0].stages) == (2 if cost == 10**9 else 6)
        found.append(regrets.regrets.tobytes() + regrets.weights.tobytes())
    assert len(set(found)) == 1

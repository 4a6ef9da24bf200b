"""The examples that ship with the package, against OpenSpiel's rules for the same games."""

import pickle
from random import Random

import pytest

import plybreed
from plybreed import CHANCE, InputError
from plybreed.games.conformance import playthroughs
from plybreed.games.examples import EXAMPLES
from tests.open_spiel_games import FIRST_PLAYERS, GAMES, action_of, einstein_deal


def start_both(name, seed):
    ours = plybreed.load_game(name).position().rolled(seed)
    theirs = pytest.importorskip("pyspiel").load_game(GAMES[name]).new_initial_state()
    if name == "einstein":
        ours = ours.previous
        for action in einstein_deal(ours):
            theirs.apply_action(action)
    return ours, theirs


@pytest.mark.parametrize("name", GAMES)
def test_random_games_agree_with_open_spiel(name):
    random, first, winners = Random(1), FIRST_PLAYERS[name], set()
    for seed in range(40):
        ours, theirs = start_both(name, seed)
        while not ours.outcome:
            actions = {action_of(name, ours, move, theirs): move for move in ours.legal_moves()}
            if ours.mover == CHANCE:
                odds = {actions[action]: share for action, share in theirs.chance_outcomes()}
                assert ours.chances() == pytest.approx(odds)
            else:
                early_hold = [1] * (name == "pig" and str(ours).split()[4] == "0")
                assert sorted(actions) + early_hold == theirs.legal_actions()
                assert ours.mover == theirs.current_player() ^ first
            action = random.choice(sorted(actions))
            ours = ours.play(actions[action].upper())
            theirs.apply_action(action)
        if name == "pig":
            theirs.apply_action(*theirs.legal_actions())
        assert theirs.is_terminal()
        assert ours.outcome.winner == {1: 0, 0: None, -1: 1}[theirs.returns()[first]]
        winners.add(ours.outcome.winner)
    assert winners >= {0, 1}


@pytest.mark.parametrize("name", EXAMPLES)
def test_it_conforms_and_goes_by_its_name(name):
    game = plybreed.load_game(name.upper())
    assert (str(game), pickle.loads(pickle.dumps(game))) == (name, game)
    assert all(each.moves for each in playthroughs(game, 2))


def test_they_are_listed_and_suggested(cli):
    assert list(cli("list", "--json").json["examples"]) == list(EXAMPLES)
    with pytest.raises(InputError, match="Did you mean 'connect-four'"):
        plybreed.load_game("connect4")

"""The examples that ship with the package, against OpenSpiel's rules for the same games."""

import pickle
from random import Random

import pytest

import plybreed
from plybreed import CHANCE, InputError
from plybreed.games.conformance import playthroughs
from plybreed.games.examples import EXAMPLES
from tests.open_spiel_games import FIRST_PLAYERS, GAMES, VARIANTS, action_of, einstein_deal


def start_both(name, seed):
    ours = plybreed.load_game(name).position().rolled(seed)
    theirs = pytest.importorskip("pyspiel").load_game((GAMES | VARIANTS)[name]).new_initial_state()
    if name == "einstein":
        ours = ours.previous
        for action in einstein_deal(ours):
            theirs.apply_action(action)
    return ours, theirs


@pytest.mark.parametrize("title", GAMES | VARIANTS)
def test_random_games_agree_with_open_spiel(title):
    name = title.partition(",")[0]
    random, first, winners = Random(1), FIRST_PLAYERS[name], set()
    for seed in range(40):
        ours, theirs = start_both(title, seed)
        while not ours.outcome:
            actions = {action_of(name, ours, move, theirs): move for move in ours.legal_moves()}
            if ours.mover == CHANCE:
                odds = {actions[action]: share for action, share in theirs.chance_outcomes()}
                assert ours.chances() == pytest.approx(odds)
            else:
                early_hold = [1] * (name == "pig" and str(ours).split()[-2] == "0")
                assert sorted(actions) + early_hold == theirs.legal_actions()
                assert ours.mover == theirs.current_player() ^ first
            action = random.choice(sorted(actions))
            ours = ours.play(actions[action].upper())
            theirs.apply_action(action)
        if name == "pig":
            theirs.apply_action(*theirs.legal_actions())
        assert theirs.is_terminal()
        assert list(ours.outcome.returns) == theirs.returns()[:: -1 if first else 1]
        winners.add(ours.outcome.winner)
    assert winners >= {0, 1}


@pytest.mark.parametrize(
    ("title", "start"),
    [("othello,size=4", "4/1XO1/1OX1/4 X"), ("kalah,pits=2,seeds=3", "0,3,3,0/0,3,3,0 S")],
)
def test_boards_that_open_spiel_has_in_one_size_take_others(title, start):
    game = plybreed.load_game(title).builder(compiled=False)
    assert str(game.position()) == start
    assert {each.winner for each in playthroughs(game, 10)} >= {0, 1}


@pytest.mark.parametrize("name", EXAMPLES)
def test_it_conforms_and_goes_by_its_name(name):
    game = plybreed.load_game(name.upper())
    assert (str(game), pickle.loads(pickle.dumps(game))) == (name, game)
    assert all(each.moves for each in playthroughs(game, 2))


def test_they_are_listed_and_suggested(cli):
    assert list(listed := cli("list", "--json").json["examples"]) == list(EXAMPLES)
    assert listed["kalah"].endswith("(pits=6,seeds=4)")
    with pytest.raises(InputError, match="Did you mean 'connect-four'"):
        plybreed.load_game("connect4")

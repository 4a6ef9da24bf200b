"""The examples that ship with the package, against OpenSpiel's rules for the same games."""

import pickle
from random import Random

import pytest

import plybreed
from plybreed import CHANCE, InputError
from plybreed.games.conformance import playthroughs
from plybreed.games.examples import EXAMPLES
from tests.helpers import ROOT
from tests.open_spiel_games import FIRST_PLAYERS, GAMES, OTHERS, VARIANTS, action_of, einstein_deal

MORRIS_ROWS = "adg", "bdf", "cde", "abcefg", "cde", "bdf", "adg"  # from the top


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


@pytest.mark.parametrize("name", OTHERS)
def test_the_games_of_the_benchmark_agree_with_open_spiel(name):
    """Their Lines of Action also draws a board that recurs with the other side to move."""
    file, title = OTHERS[name]
    ours = plybreed.load_game(ROOT / file).builder(compiled=False).position()
    theirs, random = pytest.importorskip("pyspiel").load_game(title).new_initial_state(), Random(1)
    boards = []
    while not theirs.is_terminal():
        boards.append(str(ours).split()[0])
        actions = {action_of(name, ours, move, theirs): move for move in ours.legal_moves()}
        assert (sorted(actions), ours.mover) == (theirs.legal_actions(), theirs.current_player())
        theirs.apply_action(action := random.choice(sorted(actions)))
        ours = ours.play(actions[action])
    assert ours.outcome or str(ours).split()[0] in boards
    assert list(ours.outcome.returns if ours.outcome else (0, 0)) == theirs.returns()


@pytest.mark.parametrize(
    ("title", "start"),
    [("othello,size=4", "4/1XO1/1OX1/4 X"), ("kalah,pits=2,seeds=3", "0,3,3,0/0,3,3,0 S")],
)
def test_boards_that_open_spiel_has_in_one_size_take_others(title, start):
    game = plybreed.load_game(title).builder(compiled=False)
    assert str(game.position()) == start
    assert {each.winner for each in playthroughs(game, 10)} >= {0, 1}


@pytest.mark.parametrize("size", [3, 5, 9])
def test_quoridor_agrees_with_open_spiel(size):
    """Steps are preferred, so that the pawns meet among the walls. Small boards run uncompiled."""
    game, random, winners = plybreed.load_game(f"quoridor,size={size}"), Random(1), set()
    game = game if size == 9 else game.builder(compiled=False)
    spiel_game = pytest.importorskip("pyspiel").load_game(f"quoridor(board_size={size})")
    for _ in range(8):
        ours, theirs = game.position(), spiel_game.new_initial_state()
        while not ours.outcome:
            names = {int(it): theirs.action_to_string(it) for it in theirs.legal_actions()}
            moves = {  # their first side starts at the top
                f"{it[0]}{size + (len(it) == 2) - int(it[1])}{it[2:]}": action
                for action, it in names.items()
            }
            assert sorted(moves) == sorted(ours.legal_moves())
            steps = sorted((it for it in moves if len(it) == 2), key=lambda it: it[1])
            move = random.choice(
                [steps[ours.mover - 1], random.choice(steps), random.choice([*moves])]
            )
            ours = ours.play(move)
            theirs.apply_action(moves[move])
        assert theirs.is_terminal() and list(ours.outcome.returns) == theirs.returns()
        winners.add(ours.outcome.winner)
    assert winners >= {0, 1}


def test_morris_agrees_with_open_spiel_until_either_calls_a_draw():
    points = [f"{x}{7 - y}" for y, row in enumerate(MORRIS_ROWS) for x in row]
    spiel_game = pytest.importorskip("pyspiel").load_game("nine_mens_morris")
    random, winners = Random(1), []
    for _ in range(40):
        ours, theirs = plybreed.load_game("morris").position(), spiel_game.new_initial_state()
        while not (ours.outcome or theirs.is_terminal()):
            moves = {
                "-".join(points[int(it)] for it in text.split() if it.isdigit()): action
                for action in theirs.legal_actions()
                for text in [theirs.action_to_string(action)]
            }
            own = {it.removeprefix("x"): it for it in ours.legal_moves()}
            assert (sorted(moves), theirs.current_player()) == (sorted(own), ours.mover)
            ours = ours.play(own[move := random.choice(sorted(moves))])
            theirs.apply_action(moves[move])
        returns = list(ours.outcome.returns) if ours.outcome else [0, 0]
        assert returns == theirs.returns() or (theirs.is_terminal() and not any(theirs.returns()))
        winners.append(ours.outcome and ours.outcome.winner)
    assert min(map(winners.count, (0, 1))) > 5


def test_morris_counts_its_features_alike_compiled_and_not():
    game = plybreed.load_game("morris")
    assert not game.is_interpreted
    assert list(playthroughs(game, 1)) == list(playthroughs(game.builder(compiled=False), 1))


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

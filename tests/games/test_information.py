"""Information sets, and the examples of bluffing against OpenSpiel's rules."""

import pytest

import plybreed
from plybreed import CHANCE
from plybreed.games.user.secrecy import check_secrecy
from tests.bluffing_games import IN_OPEN_SPIEL, Glimpse, side_by_side
from tests.helpers import load_game


def after(game, moves):
    position = load_game(game).position()
    for move in moves.split():
        position = position.play(move)
    return position


@pytest.mark.parametrize(
    ("ours", "theirs", "share"),
    [
        *zip(IN_OPEN_SPIEL, IN_OPEN_SPIEL.values(), (1, 1, 0.55), strict=True),
        ("openspiel:kuhn_poker(players=3)", "kuhn_poker(players=3)", 1),
    ],
)
def test_the_rules_and_the_information_sets_are_open_spiels(ours, theirs, share):
    start = pytest.importorskip("pyspiel").load_game(theirs).new_initial_state()
    pairs, decisions = set(), 0
    for position, state in side_by_side(load_game(ours).position(), start, share):
        assert bool(position.outcome) == state.is_terminal()
        if position.outcome:
            assert list(position.outcome.returns) == state.returns()
        elif position.mover == CHANCE:
            odds = [odd for _, odd in state.chance_outcomes()]
            assert list(position.chances().values()) == pytest.approx(odds)
        else:
            assert position.mover == state.current_player()
            pairs.add((position.information_key(), state.information_state_string()))
            decisions += 1
    keys, texts = map(set, zip(*pairs, strict=True))
    assert len(keys) == len(texts) == len(pairs) < decisions


@pytest.mark.parametrize("name", IN_OPEN_SPIEL)
def test_the_examples_keep_their_secrets(name):
    assert check_secrecy(load_game(name)) == []


def test_a_side_recalls_what_it_saw_while_another_moved():
    heads, tails = after(Glimpse, "heads pass"), after(Glimpse, "tails pass")
    assert heads.view(0) == tails.view(0)
    assert heads.information_key() != tails.information_key()
    assert heads.previous.information_key() == tails.previous.information_key()


def test_a_choice_is_unknown_until_all_have_chosen_and_is_then_recalled():
    def key(moves):
        return after("goofspiel", moves).information_key()

    assert key("5 1") == key("5 2") != key("6 1")
    one_way, another = "5 1 3 6 2 4 7", "5 2 4 6 1 3 7"
    assert after("goofspiel", one_way) == after("goofspiel", another)
    assert key(one_way) != key(another)


def test_a_determinization_keeps_the_key_and_no_past():
    position = after("leduc-poker", "Jh Ks raise")
    guesses = [position.determinized(seed) for seed in range(10)]
    assert len(set(guesses)) > 1
    assert {(it.information_key(), it.previous) for it in guesses} == {
        (position.information_key(), None)
    }


def test_the_key_of_a_long_game_is_found_without_recursion():
    position = plybreed.load_game("pig").position()
    for _ in range(700):
        position = position.play("roll").play("1")
    assert position.information_key() != position.previous.previous.information_key()

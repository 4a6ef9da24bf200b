"""Hearts and Goofspiel, move for move against OpenSpiel's rules, and Hearts' guesses."""

from collections import Counter
from functools import cache
from itertools import combinations
from random import Random

import numpy as np
import pytest

import plybreed
from plybreed import CHANCE
from plybreed.games.position import Position
from plybreed.games.user.secrecy import check_secrecy

pyspiel = pytest.importorskip("pyspiel")
load_game = cache(plybreed.load_game)


def hands(position):
    cells = position.state()[position.game.cell_words]
    return [np.flatnonzero(cells == side + 1).tolist() for side in range(4)]


def dealt_in_open_spiel(position, passing):
    theirs = pyspiel.load_game("hearts", {"pass_cards": passing}).new_initial_state()
    theirs.apply_action(int(position.state()[position.game.module.DIRECTION + 1]) if passing else 0)
    for round_of_cards in zip(*hands(position), strict=True):
        for card in round_of_cards:
            theirs.apply_action(card)
    return theirs


@pytest.mark.parametrize("passing", [False, True])
def test_hearts_agrees_with_open_spiel(passing):
    game, random, moons = load_game(f"hearts,passing={passing}"), Random(1), 0
    for seed in range(200):
        ours, passed = game.position(seed=seed), [[], [], [], []]
        theirs = dealt_in_open_spiel(ours, passing)
        while game.chooses_at_once(ours.state()):
            passed[ours.mover].append(random.choice(ours.move_codes().tolist()))
            ours = ours.after(passed[ours.mover][-1])
        for card in (card for cards in passed for card in cards):
            theirs.apply_action(card)
        while not ours.outcome:
            assert ours.mover == theirs.current_player()
            assert ours.legal_moves() == [*map(theirs.action_to_string, theirs.legal_actions())]
            card = random.choice(theirs.legal_actions())
            ours = ours.after(card)
            theirs.apply_action(card)
        assert theirs.is_terminal()
        assert list(ours.outcome.returns) == theirs.returns()
        moons += sum(theirs.returns()) == 26
    assert moons


@pytest.mark.parametrize("passing", [False, True])
def test_a_guess_in_hearts_could_have_led_to_the_same_play(passing):
    """OpenSpiel's rules would refuse a card that failed to follow suit."""
    game, random = load_game(f"hearts,passing={passing}"), Random(2)
    for seed in range(25):
        position, played, given = game.position(seed=seed), [], [set(), set(), set(), set()]
        while game.chooses_at_once(position.state()):
            given[position.mover].add(card := random.choice(position.move_codes().tolist()))
            assert position.determinized(seed).legal_moves() == position.legal_moves()
            position = position.after(card)
        start = hands(position)
        while not position.outcome:
            guess, mover = position.determinized(seed + len(played)), position.mover
            assert guess.view(mover) == position.view(mover)
            whole = hands(guess)
            for side, card in played:
                whole[side].append(card)
            assert any(given[mover] <= {*a} & {*b} for a, b in zip(whole, start, strict=True))
            theirs = pyspiel.load_game("hearts(pass_cards=false)").new_initial_state()
            for action in [0, *(card for cards in zip(*whole, strict=True) for card in cards)]:
                theirs.apply_action(action)
            for side, card in played:
                assert (theirs.current_player(), card in theirs.legal_actions()) == (side, True)
                theirs.apply_action(card)
            played.append((mover, random.choice(position.move_codes().tolist())))
            position = position.after(played[-1][1])
    assert check_secrecy(game) == []


def test_hearts_guesses_each_deal_that_fits_as_often():
    """With two tricks left, North sees no other's cards, and knows that East has no clubs."""
    game = load_game("hearts,passing=False")
    state, names = game.position().state(), game.module
    state[:] = 0
    unseen = [0, 4, 8, 1, 5, 9]  # three clubs and three diamonds
    state[game.cell_words.start + np.array([48, 49, *unseen])] = [1, 1, 3, 3, 4, 4, 2, 2]
    state[[1 + names.PLAYED, 1 + names.VOIDS + 1]] = 44, 1
    position = Position(game, state)
    seen = Counter(str(hands(position.determinized(seed))) for seed in range(3600))
    assert len(seen) == len([*combinations(range(3), 2)]) * len([*combinations(range(4), 2)])
    assert 150 < min(seen.values()) <= max(seen.values()) < 250


@pytest.mark.parametrize(("players", "cards"), [(2, 13), (3, 5)])
def test_goofspiel_agrees_with_open_spiel(players, cards):
    game, random = load_game(f"goofspiel,players={players},cards={cards}"), Random(1)
    settings = {"players": players, "num_cards": cards, "returns_type": "total_points"}
    for _ in range(50):
        ours, theirs = game.position(), pyspiel.load_game("goofspiel", settings).new_initial_state()
        while not theirs.is_terminal():
            assert ours.mover == CHANCE
            odds = {str(card + 1): share for card, share in theirs.chance_outcomes()}
            assert ours.chances() == pytest.approx(odds)
            theirs.apply_action(prize := random.choice(theirs.legal_actions()))
            ours, bids = ours.after(prize), []
            for side in range(players):
                assert (ours.mover, ours.move_codes().tolist()) == (
                    side,
                    theirs.legal_actions(side),
                )
                bids.append(random.choice(theirs.legal_actions(side)))
                ours = ours.after(bids[-1])
            theirs.apply_actions(bids)
        for _ in range(1 + players):  # OpenSpiel plays the last round by itself
            [forced] = ours.legal_moves()
            ours = ours.play(forced)
        points = theirs.returns()
        assert ours.state()[game.extra_words][-players:].tolist() == points
        leaders = [side for side in range(players) if points[side] == max(points)]
        assert ours.outcome.winner == (leaders[0] if len(leaders) == 1 else None)

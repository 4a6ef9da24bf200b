"""2048 and backgammon, against OpenSpiel's rules."""

import re
from collections import Counter
from random import Random

import pytest

import plybreed
from plybreed import CHANCE


def load_theirs(name):
    return pytest.importorskip("pyspiel").load_game(name).new_initial_state()


def cells(position):
    return position.state()[position.game.cell_words].tolist()


def their_actions(state):
    """Their own list lacks a slide that only merges a tile which the last slide made."""
    if state.is_chance_node():
        return state.legal_actions()
    return [it for it in range(4) if str(state.child(it)) != str(state)]


def test_2048_agrees_with_open_spiel():
    def our_name(text):
        if new := re.fullmatch(r"(\d) added to row (\d), column (\d)", text):
            return f"{new[1]}@{'abcd'[int(new[3]) - 1]}{5 - int(new[2])}"
        return text.lower()

    random = Random(1)
    for game in range(20):
        ours, theirs = plybreed.load_game("2048").position(), load_theirs("2048(max_tile=131072)")
        while not theirs.is_terminal():
            actions = {our_name(theirs.action_to_string(it)): it for it in their_actions(theirs)}
            assert sorted(ours.legal_moves()) == sorted(actions)
            if theirs.is_chance_node():
                odds = dict(zip(actions, dict(theirs.chance_outcomes()).values(), strict=True))
                assert ours.chances() == pytest.approx(odds)
            tidy = [it for it in ("left", "down") if it in actions and game % 2]
            move = random.choice(tidy or list(actions))
            ours = ours.play(move)
            theirs.apply_action(actions[move])
            tiles = list(map(int, str(theirs).split()))
            columns = [tiles[4 * (3 - y) + x] for x in range(4) for y in range(4)]
            assert [it and 2**it for it in cells(ours)] == columns
        assert list(ours.outcome.returns) == theirs.returns()


@pytest.mark.parametrize(
    ("row", "slid", "points"),
    [("1,1,1,1", "2,2,0,0", 8), ("1,0,1,2", "2,2,0,0", 4), ("0,16,16,16", "17,16,0,0", 2**17)],
)
def test_a_tile_merges_once_and_from_the_front(row, slid, points):
    rest = "/0,0,0,0" * 3
    side = plybreed.load_game("2048").side_names[0]
    position = plybreed.load_game("2048").position(f"{row}{rest} {side} 0")
    assert str(position.play("left")) == f"{slid}{rest} chance {points}"


def their_checkers(state):
    """In the order of our cells. Their first side moves from point 0 to point 23."""
    bar, scores = re.search(r"Bar:(.*)\nScores, (.*)", str(state)).groups()
    off = map(int, re.findall(r"\d+", scores))
    points = (n for it in range(24) for n in (state.board(0, 23 - it), state.board(1, it)))
    return (*off, *points, bar.count("x"), bar.count("o"))


def their_turns(state):
    """A double takes two of their actions."""
    for action in state.legal_actions():
        after = state.child(action)
        is_half = after.current_player() == state.current_player()
        yield from their_turns(after) if is_half else [after]


def test_backgammon_reaches_the_positions_and_returns_of_open_spiel():
    random, returns = Random(1), Counter()
    for _ in range(30):
        ours = plybreed.load_game("backgammon").position()
        theirs = load_theirs("backgammon(scoring_type=full_scoring)")
        while not theirs.is_terminal():
            if theirs.is_chance_node():
                odds, actions = Counter(), {}
                for action, share in theirs.chance_outcomes():
                    text = theirs.action_to_string(action)
                    dice = sorted(re.search(r"roll: (\d+)", text)[1], reverse="O st" not in text)
                    odds["-".join(dice)] += share
                    actions["-".join(dice)] = action
                assert ours.chances() == pytest.approx(odds)
                roll = random.choice(sorted(actions))
                ours, theirs = ours.play(roll), theirs.child(actions[roll])
                assert ours.mover == theirs.current_player()
                continue
            reached = {tuple(cells(it)): it for it in map(ours.after, ours.move_codes().tolist())}
            expected = {their_checkers(it): it for it in their_turns(theirs)}
            assert reached.keys() == expected.keys()
            assert len(set(ours.legal_moves())) == len(ours.move_codes()) == len(reached)
            chosen = random.choice(sorted(reached))
            ours, theirs = reached[chosen], expected[chosen]
        assert list(ours.outcome.returns) == theirs.returns()
        returns[ours.outcome.returns[0]] += 1
    assert set(map(abs, returns)) == {1, 2, 3}
    assert min(returns) < 0 < max(returns)


def backgammon(first, second, dice):
    """Checkers that are not given are off."""
    rows = [
        [15 - sum(it.values()), *(it.get(n, 0) for n in range(1, 26))] for it in (second, first)
    ]
    board = "/".join(",".join(map(str, row)) for row in rows)
    return plybreed.load_game("backgammon").position(f"{board} X 0 {dice}")


@pytest.mark.parametrize(
    ("first", "second", "dice", "moves"),
    [
        ({24: 1}, {12: 2}, "6 5", ["24/18"]),  # either die alone, so the higher
        ({24: 1}, {12: 2, 7: 2}, "6 5", ["24/19"]),
        ({24: 1}, {7: 1}, "6 5", ["24/13", "24/18+18/13"]),  # with a hit on the way, or not
        ({25: 1, 8: 1}, {6: 2, 5: 2}, "6 5", ["pass"]),
        ({25: 1}, {20: 1}, "3 3", ["bar/13"]),
        ({7: 1, 2: 1}, {3: 1}, "6 1", ["7/1+2/1", "7/off"]),
    ],
)
def test_backgammon_names_a_whole_turn(first, second, dice, moves):
    position = backgammon(first, second, dice)
    assert sorted(position.legal_moves()) == moves
    assert position.play(moves[0]).mover == CHANCE

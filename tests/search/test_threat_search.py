"""Gomoku's shapes and threat search, against the rules alone."""

from functools import cache
from random import Random

import numpy as np
import pytest

import plybreed
from plybreed.games.tactics import FORCING_MOVES
from tests.helpers import load_game, play_moves

GAMES = ["gomoku,size=7", "gomoku,size=7,exact=true"]


def winning_cells(position, side):
    """Empty cells on which a stone of that side would win."""
    game, stones = position.game, {at: it.side for at, it in position.board().pieces.items()}

    def run(x, y, dx, dy):
        return 1 + run(x + dx, y + dy, dx, dy) if stones.get((x + dx, y + dy)) == side else 0

    cells = [(x, y) for y in range(game.height) for x in range(game.width) if (x, y) not in stones]
    rows = {
        (x, y): [
            1 + run(x, y, dx, dy) + run(x, y, -dx, -dy)
            for dx, dy in [(1, 0), (0, 1), (1, 1), (1, -1)]
        ]
        for x, y in cells
    }
    return [
        y * game.width + x
        for (x, y), it in rows.items()
        if 5 in it or (max(it) > 5 and not game.exact)
    ]


@cache
def quiet_positions(name):
    """In no order, since the tactics follow whatever state comes next."""
    game, random, found = load_game(name), Random(1), []
    while len(found) < 400:
        position = game.position()
        while not position.outcome:
            if not any(winning_cells(position, side) for side in (0, 1)):
                found.append(position)
            position = position.play(random.choice(position.legal_moves()))
    return random.sample(found, len(found))


@pytest.mark.parametrize("name", GAMES)
def test_the_fours_are_the_moves_that_threaten_to_win(name):
    tactics, (moves, scores), fours = load_game(name).new_tactics(), np.zeros((2, 49), np.int64), 0
    for position in quiet_positions(name)[:60]:
        codes = position.move_codes().tolist()
        wanted = {it for it in codes if winning_cells(position.after(it), position.mover)}
        assert not tactics.is_forced(position.state())
        assert (
            set(moves[: tactics.candidates(position.state(), moves, scores, FORCING_MOVES)])
            == wanted
        )
        fours += len(wanted)
    assert fours > 50


@pytest.mark.parametrize("name", GAMES)
def test_a_win_that_it_finds_is_one_by_minimax(name):
    tactics, lengths = load_game(name).new_tactics(), set()
    for position in quiet_positions(name):
        if 0 < (plies := tactics.find_win(position.state(), 2, 5000)) <= 5:
            minimax = plybreed.load_player(f"classic,depth={plies},selective=false", position.game)
            assert 0 < minimax.analyse(position).mate <= (plies + 1) // 2
        if plies:
            line = position.name_line(tactics.line[:plies].tolist())
            assert play_moves(position, " ".join(line)).outcome.winner == position.mover
        lengths.add(plies)
    assert lengths > {0, 3, 5}


@pytest.mark.parametrize("name", ["gomoku,size=9", "gomoku,size=9,exact=true"])
def test_a_longer_win_holds_against_a_strong_defender(name):
    game, random, wins = load_game(name), Random(2), 0
    tactics = game.new_tactics()
    attacker, defender = (
        plybreed.load_player(f"classic,nodes={it}", game) for it in (20_000, 5000)
    )
    while wins < 15:
        position = game.position()
        while not position.outcome and (plies := tactics.find_win(position.state(), 2, 500)) == 0:
            position = position.play(random.choice(position.legal_moves()))
        if not position.outcome and plies >= 7:
            side, wins = position.mover, wins + 1
            while not position.outcome:
                player = attacker if position.mover == side else defender
                position = position.play(player.analyse(position).best)
            assert position.outcome.winner == side


def test_a_double_three_needs_vct_and_fails_to_a_faster_threat():
    game = load_game("gomoku")
    tactics, position = (
        game.new_tactics(),
        play_moves(game.position(), "f8 a1 g8 o1 h9 a15 h10 o15"),
    )
    assert [tactics.find_win(position.state(), threes, 1000) for threes in (0, 1)] == [0, 5]
    position = play_moves(game.position(), "f8 c2 g8 d2 h9 e2 h10 o15")
    assert tactics.find_win(position.state(), 1, 1000) == 0

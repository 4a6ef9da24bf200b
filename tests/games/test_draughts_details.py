from itertools import product
from random import Random

import numpy as np
import pytest

from tests.helpers import load_game, random_line

DIAGONALS = list(product((-1, 1), repeat=2))


def count(position):
    details = position.game.feature_sets["details"]
    details.counter()(position.state(), counts := np.zeros(len(details.features)))
    return dict(zip(details.features, counts.tolist(), strict=True))


def plain_counts(board, side):
    own = {at: it for at, it in board.pieces.items() if it.side == side}
    kings = [at for at, it in own.items() if it.glyph == "♚"]
    enemy_has_king = any(it.glyph == "♚" for it in board.pieces.values() if it.side != side)
    lead, reached = 2 * len(own) - len(board.pieces), set()
    for (x, y), (dx, dy) in product(kings, DIAGONALS):
        while 0 <= x + dx < 10 and 0 <= y + dy < 10 and (x + dx, y + dy) not in board.pieces:
            x, y = x + dx, y + dy
            reached.add((x, y))
    return {
        "first_king": bool(kings),
        "king_squares": len(reached),
        "lead": lead > 0,
        "contested_lead": max(lead, 0) * enemy_has_king,
        "barren_lead": max(lead, 0) * enemy_has_king * (len(own) <= 3),
    }


def test_details_are_as_the_board_reads():
    game, met = load_game("draughts"), set()
    positions = [it for seed in range(12) for it in random_line(game, Random(seed))[30::3]]
    for position in [*positions, game.position("B:WK1,K2,33:BK50")]:
        own, other = (plain_counts(position.board(), position.mover ^ it) for it in (0, 1))
        found = count(position)
        assert {name: found[name] for name in own} == {it: own[it] - other[it] for it in own}
        met |= {name for name, value in found.items() if value}
    assert met == set(found)


@pytest.mark.parametrize(("fen", "threatened"), [("W:W28,33:B23", 1), ("W:W28,32:B1", 0)])
def test_a_capture_that_the_other_side_could_make_is_a_threat(fen, threatened):
    assert count(load_game("draughts").position(fen))["threatened"] == threatened

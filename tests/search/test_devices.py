from random import Random

import chess
import numpy as np
import pytest

import plybreed
from plybreed.brains.brain import UNIT
from plybreed.cancellation import Cancellation
from plybreed.games.tactics import FORCING, Device
from plybreed.search.limits import Limits
from plybreed.search.requests import Request
from plybreed.search.thinker import Thinker
from tests.helpers import load_game, random_line

CHESS = load_game("chess")


def analyse(position, depth, *devices):
    without = "+".join(it.name.lower() for it in Device if it not in devices)
    player = plybreed.load_player(f"classic,depth={depth},without={without}", position.game)
    return player.analyse(position)


def test_aspiration_changes_the_work_and_never_the_value():
    positions = [
        it for n in range(4) for it in random_line(load_game("draughts"), Random(n))[:-1:7]
    ]
    pairs = [(analyse(it, 6), analyse(it, 6, Device.ASPIRATION)) for it in positions]
    assert [plain.score for plain, _ in pairs] == [narrow.score for _, narrow in pairs]
    assert any(plain.nodes != narrow.nodes for plain, narrow in pairs)


def test_forced_moves_cost_no_depth():
    position = load_game("draughts").position("B:W28,33,39,50:B1,23")
    assert len(position.legal_moves()) == 1
    after = position.play(position.legal_moves()[0])
    assert len(after.legal_moves()) > 1
    assert analyse(position, 1, Device.FORCED).score == -analyse(after, 1).score
    assert analyse(position, 1).score != -analyse(after, 1).score


@pytest.mark.parametrize(
    ("fen", "move", "depths"),
    [
        ("4k3/8/2p5/8/8/2N5/8/4K3 w", "Nd5", range(1, 6)),
        ("4k3/8/2p5/8/8/2N5/8/4K3 w", "Ne4", ()),
        ("4k3/8/2p5/3p4/8/8/8/3RK3 w", "Rxd5", range(1, 4)),
        ("4k3/8/2p5/3n4/8/2N5/8/4K3 w", "Nxd5", ()),
    ],
)
def test_a_deeper_search_excuses_a_greater_loss(fen, move, depths):
    position, tactics = CHESS.position(fen), CHESS.new_tactics(CHESS.devices)
    state, code = position.state(), position.read_move(move)
    assert [it for it in range(1, 9) if tactics.is_reckless(state, code, it)] == list(depths)


def test_quiet_moves_rank_by_the_lesser_pieces_that_attack_their_squares():
    tactics, signs = CHESS.new_tactics(CHESS.devices), set()
    worth = dict(zip(chess.PIECE_TYPES, (1, 3, 3, 5, 9, 100), strict=True))
    moves, ranks = np.zeros((2, CHESS.max_moves), np.int64)
    for position in random_line(CHESS, Random(4))[:100]:
        board = chess.Board(str(position))
        for index in range(tactics.candidates(position.state(), moves, ranks, False)):
            move = chess.Move.from_uci(position.name(int(moves[index])))
            kind = board.piece_type_at(move.from_square)
            if board.is_capture(move) or move.promotion or kind == chess.KING:
                continue
            start, end = (
                any(worth[board.piece_type_at(it)] < worth[kind] for it in attackers)
                for square in (move.from_square, move.to_square)
                for attackers in [board.attackers(not board.turn, square)]
            )
            assert np.sign(ranks[index]) == start - end and ranks[index] < FORCING
            signs.add(start - end)
    assert signs == {-1, 0, 1}


def test_corrections_stay_small_and_end_with_the_game():
    brain = plybreed.load_player("lecture", CHESS).brain
    thinker = Thinker(CHESS, brain, Limits(nodes=100_000), Cancellation())
    position, thoughts = random_line(CHESS, Random(1))[20], []
    for _ in range(2):
        thinker.new_game()
        thoughts.append(thinker.think(position, 1, Request())._replace(seconds=0))
    assert thoughts[0] == thoughts[1]
    assert 0 < abs(thinker._engine.corrections.errors).max() / 64 < 0.6 * UNIT

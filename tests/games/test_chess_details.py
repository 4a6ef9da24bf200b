from random import Random

import chess
import numpy as np
import pytest

from tests.helpers import load_game, random_line

CHESS = load_game("chess")
DETAILS = CHESS.feature_sets["details"]


@pytest.fixture(scope="module")
def count():
    counter = DETAILS.counter()

    def count(fen):
        counter(CHESS.position(fen).state(), counts := np.zeros(len(DETAILS.features)))
        return dict(zip(DETAILS.features, counts.tolist(), strict=True))

    return count


def some_features(board, colour):
    pawns, enemy_pawns = (board.pieces(chess.PAWN, it) for it in (colour, not colour))
    files = {chess.square_file(it) for it in pawns}
    unsafe = {at for pawn in enemy_pawns for at in board.attacks(pawn)} | {
        *pawns,
        board.king(colour),
    }
    zone, ahead = board.attacks(board.king(not colour)), 1 if colour else -1

    def stands_before(pawn, other, reach):
        sideways = abs(chess.square_file(pawn) - chess.square_file(other))
        return (
            sideways <= reach and ahead * (chess.square_rank(other) - chess.square_rank(pawn)) > 0
        )

    passers = [
        pawn
        for pawn in pawns
        if not any(stands_before(pawn, it, 1) for it in enemy_pawns)
        and not any(stands_before(pawn, it, 0) for it in pawns)
    ]
    found = {
        "isolated_pawns": sum(not {it % 8 - 1, it % 8 + 1} & files for it in pawns),
        "defended_pawns": sum(bool(board.attackers(colour, it) & pawns) for it in pawns),
        "passed_pawns": sum(((it // 8 if colour else 7 - it // 8) ** 2 - 1) / 8 for it in passers),
        "castling": board.has_kingside_castling_rights(colour)
        + board.has_queenside_castling_rights(colour),
    }
    for kind in range(chess.KNIGHT, chess.KING):
        reaches, name = list(map(board.attacks, board.pieces(kind, colour))), chess.piece_name(kind)
        found[f"{name}_squares"] = sum(len(set(it) - unsafe) for it in reaches)
        found[f"cramped_{name}s"] = sum(max(4 - len(set(it) - unsafe), 0) for it in reaches)
        found[f"{name}_king_attacks"] = sum(len(it & zone) for it in reaches)
    return found


def test_features_agree_with_python_chess_and_favour_no_colour(count):
    for position in (it for seed in range(4) for it in random_line(CHESS, Random(seed))[::5]):
        board, counts = chess.Board(str(position)), count(str(position))
        own, other = (some_features(board, it) for it in (board.turn, not board.turn))
        assert {name: counts[name] for name in own} == {it: own[it] - other[it] for it in own}
        assert count(board.mirror().fen()) == counts


@pytest.mark.parametrize(
    ("fen", "feature", "lead"),
    [
        ("8/8/8/P3k3/8/8/8/K7 w", "runaways", 1),
        ("8/8/8/P4k2/8/8/8/K7 b", "runaways", -1),
        ("8/8/8/P3k3/8/8/8/K7 b", "runaways", 0),
        ("4k3/8/8/8/8/8/8/KN6 w", "barren_lead", 1),
        ("4k3/8/8/8/8/8/8/KR6 w", "barren_lead", 0),
        ("4k3/8/8/8/8/8/8/KR6 w", "mating_distance", 7),
        ("3bk3/8/8/8/8/8/PP6/KB6 w", "opposite_bishops", 2),
        ("2b1k3/8/8/8/8/8/PP6/KB6 w", "opposite_bishops", 0),
        ("4k3/8/2n1r3/3P4/8/8/8/K7 b", "enemy_pawn_threats", -2),
        ("4k3/8/8/3N4/4P3/8/8/K7 w", "knight_outposts", 1),
        ("4k3/2p5/8/3N4/4P3/8/8/K7 w", "knight_outposts", 0),
        ("4k3/8/8/3N4/8/8/8/K7 w", "knight_checks", 1),
    ],
)
def test_particular_features(count, fen, feature, lead):
    assert count(fen)[feature] == lead

"""`go mate`, against a plain exhaustive search with python-chess's rules."""

import io
import re
from collections import Counter
from random import Random

import chess
import chess.engine
import pytest

from plybreed.engines import mating
from plybreed.engines.service import Service
from tests.helpers import PLYBREED, load_game, peer

MORPHY = "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1"
KNOWN = {}


def after_each(board):
    for move in list(board.legal_moves):
        board.push(move)
        try:
            yield move
        finally:
            board.pop()


def is_lost(board, moves):
    """Whether the mover is mated now, or within so many of the other side's moves."""
    if not moves or not any(board.legal_moves):
        return board.is_checkmate()
    return all(can_mate(board, moves) for _ in after_each(board))


def can_mate(board, moves):
    if (key := (board._transposition_key(), moves)) not in KNOWN:
        KNOWN[key] = any(is_lost(board, moves - 1) for _ in after_each(board))
    return KNOWN[key]


def quickest_mate(board, most):
    return next((it for it in range(1, most + 1) if can_mate(board, it)), None)


def random_boards(random):
    """A king at the edge, with the other one near, and a few pieces anywhere."""
    while True:
        board, file = chess.Board(None), random.randrange(8)
        board.set_piece_at(file, chess.Piece.from_symbol("k"))
        board.set_piece_at(16 + random.randrange(8), chess.Piece.from_symbol("K"))
        for symbol in random.choice(["R", "Rp", "Q", "Rn", "RP", "NBp", "Qp", "Rb", "RN", "PPp"]):
            board.set_piece_at(random.randrange(64), chess.Piece.from_symbol(symbol))
        if board.is_valid() and not board.is_game_over():
            yield board.mirror() if random.random() < 0.5 else board


def answers(commands, player="classic"):
    """For each `go`: its best move, every mate that it claimed, and its last line."""
    heard = io.BytesIO()
    Service(load_game("chess"), player, "uci", 1).converse(io.BytesIO(commands.encode()), heard)
    for text, move in re.findall(r"(.*?)bestmove (\S+)", heard.getvalue().decode(), re.DOTALL):
        claims = list(map(int, re.findall(r"score mate (\d+)", text)))
        yield move, claims, re.findall(r" pv (.*)", text)[-1].split()


@pytest.mark.parametrize("each", [12, pytest.param(200, marks=pytest.mark.long)])
def test_go_mate_agrees_with_exhaustive_search(each):
    wanted, cases = Counter({1: each // 3, 2: each // 3, 3: each - each // 3 * 2, None: each}), []
    for board in random_boards(Random(1)):
        if wanted[mate := quickest_mate(board, 3 if wanted[3] or wanted[None] else 2)]:
            wanted[mate] -= 1
            cases += [(board, mate, most) for most in (1, 2, 3)]
        if not wanted.total():
            break
    commands = "".join(f"position fen {board.fen()}\ngo mate {most}\n" for board, _, most in cases)
    for (board, mate, most), (move, claims, line) in zip(cases, answers(commands), strict=True):
        assert min(claims, default=4) >= (mate or 4)
        if mate and mate <= most:
            assert (claims[-1], line[0], len(line)) == (mate, move, 2 * mate - 1)
            end = board.copy()
            end.push_uci(move)
            assert is_lost(end, mate - 1)
            for each_move in line[1:]:
                end.push_uci(each_move)
            assert end.is_checkmate()


@pytest.mark.parametrize("player", ["classic", "classic,level=1", "classic,search=mcts", "random"])
@pytest.mark.parametrize("first_nodes", [1, mating.FIRST_NODES])
def test_any_player_finds_a_quiet_mate(player, first_nodes, monkeypatch):
    monkeypatch.setattr(mating, "FIRST_NODES", first_nodes)
    [(move, claims, _)] = answers(f"position fen {MORPHY}\ngo mate 2\n", player)
    assert (move, claims[-1]) == ("a1a6", 2)


def test_a_mate_must_be_among_the_moves_asked_for():
    [(move, claims, _)] = answers(f"position fen {MORPHY}\ngo mate 2 searchmoves a1a2\n")
    assert move == "a1a2"
    assert 2 not in claims


def test_the_fifty_move_rule_undoes_a_mate_that_the_hash_table_remembers():
    ladder = "position fen 8/7k/R7/1R6/8/8/8/K7 w - - {} 80\ngo {}\n"
    turns = (0, "depth 8"), (97, "mate 2"), (98, "mate 2")
    early, just, late = (it for _, it, _ in answers("".join(ladder.format(*it) for it in turns)))
    assert (early[-1], just[-1]) == (2, 2)
    assert 2 not in late


def test_a_finished_position_is_scored_as_stockfish_scores_it():
    boards = [chess.Board(f"7k/{row}/6K1/8/8/8/8/8 b - - 0 1") for row in ("6Q1", "5Q2")]
    found = []
    for command in [peer("stockfish")], [*PLYBREED, "engine", "chess", "classic"]:
        with chess.engine.SimpleEngine.popen_uci(command, timeout=600) as engine:
            lines = (engine.analyse(it, chess.engine.Limit(depth=3)) for it in boards)
            found.append([(it["depth"], it["score"]) for it in lines])
    assert found[0] == found[1]
    assert [str(score.relative) for _, score in found[1]] == ["#-0", "0"]

from collections import Counter
from random import Random

import chess
import pytest
from hypothesis import given
from hypothesis import strategies as st

import plybreed
from plybreed import AmbiguousMoveError, IllegalMoveError, InputError, MalformedMoveError
from tests.helpers import load_game, play_moves

GAME = load_game("chess")
MOST_MOVES = "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1"


def expected_outcome(board):
    endings = {
        "checkmate": board.is_checkmate(),
        "stalemate": board.is_stalemate(),
        "insufficient material": board.is_insufficient_material(),
        "the fifty-move rule": board.is_fifty_moves(),
        "threefold repetition": board.is_repetition(3),
    }
    reason = next((reason for reason, holds in endings.items() if holds), None)
    return reason and (int(board.turn) if reason == "checkmate" else None, reason)


def test_random_games_agree_with_python_chess():
    reasons = Counter()
    for seed in range(70):
        fen = chess.STARTING_FEN if seed < 40 else "k7/2Q5/8/1K6/8/8/8/8 w - - 0 1"
        random, position, board = Random(seed), GAME.position(fen), chess.Board(fen)
        while not position.outcome:
            moves = sorted(position.legal_moves())
            assert moves == sorted(move.uci() for move in board.legal_moves), board.fen()
            own_last = board.move_stack[-2].uci() if len(board.move_stack) > 1 else "...."
            back = own_last[2:4] + own_last[:2]
            move = (
                back if back in moves and random.random() < seed % 3 / 5 else random.choice(moves)
            )
            san = board.san_and_push(chess.Move.from_uci(move))
            assert position.describe(move) == san
            position = position.play(san)
            assert (str(position), position.outcome) == (board.fen(), expected_outcome(board))
        reasons[position.outcome.reason] += 1
    assert len(reasons) == 5, reasons


def test_the_lecture_evaluation_agrees_with_a_plain_count():
    worth = {"p": 1, "n": 5, "b": 5, "r": 7, "q": 9, "k": 10}
    player, random, board = plybreed.load_player("lecture", GAME), Random(2), chess.Board()
    for _ in range(120):
        board.push(random.choice(list(board.legal_moves)))
        total = 0
        for square, piece in board.piece_map().items():
            points = worth[piece.symbol().lower()] + 2 * (square in (27, 28, 35, 36))
            if board.is_attacked_by(not piece.color, square):
                points -= 20 if piece.piece_type == chess.KING else 3
            total += points if piece.color == board.turn else -points
        assert sum(term.score for term in player.terms(GAME.position(board.fen()))) == total


def test_classic_is_blind_to_colour():
    player, random, board = plybreed.load_player("classic", GAME), Random(3), chess.Board()
    for _ in range(150):
        board.push(random.choice(list(board.legal_moves)))
        terms, mirrored = (player.terms(GAME.position(it.fen())) for it in (board, board.mirror()))
        assert [term.lead for term in terms] == pytest.approx([term.lead for term in mirrored])


def test_classic_counts_a_worked_position():
    position = GAME.position("4k3/8/8/3P4/8/2p4P/7P/R3K1N1 w - - 0 1")
    leads = {
        term.feature: term.lead for term in plybreed.load_player("classic", GAME).terms(position)
    }
    expected = {
        "pawns": 2,
        "isolated_pawns": 2,
        "doubled_pawns": 1,
        "open_rooks": 1,
        "undefended": 2,
    }
    expected |= {"knight_squares": 2, "rook_squares": 10, "undeveloped": 1, "check": 0}
    assert {name: leads[name] for name in expected} == expected
    assert leads["passed_pawns"] == (16 + 4 + 1 - 25) * (1 - 3 / 24 / 2)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        *((text, "g1f3") for text in ("Nf3", "nf3", "g1f3", "g1-f3", "Ng1-f3", " G1F3 ", "Nf3!?")),
        *((text, "e1c1") for text in ("O-O-O", "0-0-0", "o-o-o", "e1c1", "e1a1", "Ke1xa1")),
        *((text, "g7h8n") for text in ("gxh8=N", "gh8n", "g7h8n", "g7-h8N")),
        ("bxc3", "b2c3"),
        ("Bxc3", "d2c3"),
        ("be3", "d2e3"),
        ("B2B3", "b2b3"),
        ("b4", "b2b4"),
        ("exd6 e.p.", "e5d6"),
    ],
)
def test_moves_as_people_type_them(typed, meant):
    position = GAME.position("1k5r/6P1/8/3pP3/8/2p5/1P1B4/R3K1N1 w Q d6 0 1")
    assert position.name(position.read_move(typed)) == meant


def test_bad_moves_are_told_apart():
    position = GAME.position("k7/6P1/8/8/8/8/8/1N2KN2 w - - 0 1")
    with pytest.raises(AmbiguousMoveError, match=r"N[bf]d2 or N[bf]d2"):
        position.play("Nd2")
    with pytest.raises(AmbiguousMoveError, match="g8=Q or g8=R"):
        position.play("g8")
    for move in ("Nd4", "O-O", "e1e3", "e1e2q"):
        with pytest.raises(IllegalMoveError):
            position.play(move)
    for move in ("", "hello", "e9", "Xf3", "e2" * 100):
        with pytest.raises(MalformedMoveError):
            position.play(move)


@pytest.mark.parametrize(
    "text",
    [
        "rnbqkbnr\r\npppppppp\r\n" + "........\r\n" * 4 + "PPPPPPPP\r\nRNBQKBNR\r\n\r\n",
        "r n b q k b n r\np p p p p p p p\n" + ". . . . . . . .\n" * 4 + "PPPPPPPP\nRNBQKBNR",
        "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR",
        ' rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR  w KQkq - bm e4; id "start";\n',
        f'[FEN "{chess.STARTING_FEN}"]\n',
        f"{chess.STARTING_BOARD_FEN} w KQkq \u2013 id “a; hmvc 3”;",
        f"{chess.STARTING_FEN} ; not 4k3/8/8/8/8/8/8/4K3",
    ],
)
def test_positions_as_people_save_them(text):
    assert str(GAME.position(text)) == chess.STARTING_FEN


def test_eight_lines_castle_from_the_home_squares():
    text = "\n".join([".r..k..r", *["........"] * 6, "R..K...R"])
    assert str(GAME.position(text)) == "1r2k2r/8/8/8/8/8/8/R2K3R w k - 0 1"


def test_an_en_passant_square_that_no_pawn_can_use_is_dropped():
    for fen in ("4k3/8/8/3p4/8/8/8/4K3 w - d6 0 1", "4k3/8/8/K2pP2r/8/8/8/8 w - d6 0 1"):
        assert str(GAME.position(fen)) == chess.Board(fen).fen() != fen


@pytest.mark.parametrize(
    ("fields", "kept", "said"),
    [
        ("KQkq -", "Qk -", "'Kq' is dropped"),
        ("HAha -", "Qk -", "'Kq' is dropped"),
        ("Ah -", "Qk -", ""),
        ("Gg -", "- -", "'Gg' is dropped"),
        ("- e6", "- -", "e6 is dropped"),
        ("- d3", "- -", "d3 is dropped"),
        ("- d6", "- d6", ""),
    ],
)
def test_rights_that_the_board_rules_out_are_dropped_with_a_note(caplog, fields, kept, said):
    fen = "4k2r/8/8/3pP3/8/8/8/R3K3 w {} 0 1"
    assert str(GAME.position(fen.format(fields))) == fen.format(kept)
    assert said in caplog.text and bool(said) == ("Note:" in caplog.text)


def test_a_king_castles_by_taking_its_rook():
    position = GAME.position("r3k2r/8/8/8/8/8/8/R3K2R w HAha - 0 1")
    assert play_moves(position, "e1h1 e8a8") == play_moves(position, "O-O O-O-O")
    assert GAME.position("k7/8/8/8/8/8/K7/4R3 w - -").describe("e1h1") == "Rh1"
    for start, move in ((position, "Kh1"), (GAME.position("k7/8/8/8/8/8/8/4K2R w - -"), "e1h1")):
        with pytest.raises(IllegalMoveError):
            start.play(move)


@pytest.mark.parametrize(
    "operations",
    ["hmvc 98; fmvn 120;", 'bm Rh1#; id "a; hmvc 3"; fmvn 120;hmvc 98', "98 120; hmvc 3;"],
)
def test_an_epd_keeps_its_counters(operations):
    position = GAME.position(f"7k/8/5K2/8/8/8/8/R7 w - - {operations}")
    assert str(position).endswith(" 98 120")
    assert play_moves(position, "Kg6 Kg8").outcome == (None, "the fifty-move rule")


@pytest.mark.parametrize(
    ("fen", "fault"),
    [
        ("8/8/8/8/8/8/8/4K3 w - -", "Black has no king"),
        ("k7/8/8/8/8/8/8/3KK3 w - -", "White has 2 kings"),
        ("k7/8/8/8/8/P7/PPPPPPPP/4K3 w - -", "9 pawns"),
        ("k7/8/8/8/8/8/PPPPPPPP/2QQK3 w - -", "more promoted pieces"),
        ("k6P/8/8/8/8/8/8/4K3 w - -", "pawn on h8"),
        ("k7/8/8/8/8/8/8/R3K3 w - -", "Black is in check, but White is to move"),
        ("kK6/8/8/8/8/8/8/8 w - -", "in check"),
        ("k7/8/8/8/8/8/8/4K3 w X -", "castling right 'X'"),
        ("k7/8/8/8/8/8/8/4K3 w - e9", "en passant"),
        ("k7/8/8/8/8/8/8/4K3 x - -", "w or b"),
        ("k7/8/8/8/8/8/8/4K3 w - - -1 1", "counters"),
        ("k7/8/8/8/8/8/8/4K4 w - -", "9 squares"),
        ("k7/8/8/8/8/8/4K3 w - -", "7 ranks"),
        ("k7/8/8/8/8/8/8/4K2X w - -", "'X'"),
        ("", "0 ranks"),
        (f"k7/8/8/8/8/8/8/4K3 w - - hmvc {10**400};", "counters"),
        ('k7/8/8/8/8/8/8/4K3 w - - id "a";\n8/8/8/8/8/8/8/8 w - -', "several positions"),
    ],
)
def test_impossible_positions_name_the_fault(fen, fault):
    with pytest.raises(InputError, match=fault):
        GAME.position(fen)


@given(st.integers(0, 70), st.text("kKqPp18/ -wbe36.\n", max_size=3), st.integers(0, 3))
def test_a_damaged_fen_is_refused_or_plays_as_python_chess_does(at, text, cut):
    fen = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/Pp2P3/2N2Q1p/1PPBBPPP/R3K2R b KQkq a3 0 1"
    try:
        position = GAME.position(fen[:at] + text + fen[at + cut :])
    except InputError as error:
        assert str(error).endswith(".")
    else:
        expected = [] if position.outcome else chess.Board(str(position)).legal_moves
        assert sorted(position.legal_moves()) == sorted(move.uci() for move in expected)


def test_the_most_moves_fit_every_buffer():
    position = GAME.position(MOST_MOVES)
    analysis = plybreed.load_player("classic,depth=3", GAME).analyse(position, all_moves=True)
    assert (len(analysis.moves), analysis.mate) == (218, 1)


def test_the_longest_counts_fit_the_history():
    player = plybreed.load_player("classic,depth=6", GAME)
    position = GAME.position("k7/8/8/8/8/8/8/4K2R w - - 99 900")
    assert player.analyse(position).score == 0
    assert position.play("Rh2").outcome == (None, "the fifty-move rule")
    assert GAME.position("k7/8/8/8/8/8/8/4K2R w - - 999999 1").outcome.winner is None
    assert GAME.position("k7/8/1K6/8/8/8/8/7R w - - 99 1").play("Rh8").outcome == (0, "checkmate")


def test_lost_castling_rights_make_a_position_new():
    position = play_moves(GAME.position(), "Nf3 Nf6" + " Rg1 Ng8 Rh1 Nf6" * 2)
    assert position.outcome is None
    assert position.play("Rg1").outcome == (None, "threefold repetition")

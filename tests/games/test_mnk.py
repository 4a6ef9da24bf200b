from itertools import product
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import plybreed
from plybreed import IllegalMoveError, InputError, MalformedMoveError
from plybreed.games.perft import perft
from tests.helpers import play_moves
from tests.plain_scripts import DIRECTIONS, Board, square


def name(x, y):
    return f"{chr(ord('a') + x)}{y + 1}"


def test_tictactoe_tree_has_its_published_size():
    start = plybreed.load_game("tictactoe").position()
    counts = [perft(start, depth).nodes for depth in range(11)]
    assert counts == [1, 9, 72, 504, 3024, 15120, 54720, 148176, 200448, 127872, 0]
    assert sum(counts) == 549_946


def test_perft_goes_on_across_calls(gomoku):
    assert perft(gomoku.position(), 4).nodes == 100 * 99 * 98 * 97
    assert perft(plybreed.load_game("gomoku,size=11").position(), 4).nodes == 121 * 120 * 119 * 118


@pytest.mark.parametrize("size", [5, 10, 15, 20])
def test_random_games_agree_with_open_spiel(size):
    pyspiel = pytest.importorskip("pyspiel")
    game, random = plybreed.load_game(f"gomoku,size={size}"), Random(size)
    for _ in range(15):
        ours, theirs = (
            game.position(),
            pyspiel.load_game("gomoku", {"size": size}).new_initial_state(),
        )
        while not theirs.is_terminal():
            assert ours.legal_moves() == [name(a % size, a // size) for a in theirs.legal_actions()]
            action = random.choice(theirs.legal_actions())
            theirs.apply_action(action)
            ours = ours.play(name(action % size, action // size))
        assert ours.outcome.winner == {1: 0, 0: None, -1: 1}[theirs.returns()[0]]


@pytest.mark.parametrize("seed", range(60))
def test_any_board_agrees_with_a_plain_count(seed):
    random = Random(seed)
    m, n, exact = random.randint(1, 12), random.randint(1, 12), seed % 2
    k = random.randint(1, min(max(m, n), 5))
    position, moves = plybreed.load_game(f"mnk,m={m},n={n},k={k},exact={exact > 0}").position(), []
    while not position.outcome:
        moves.append(random.choice(position.legal_moves()))
        position, side = position.play(moves[-1]), 1 - len(moves) % 2
        rows = [Board(m, n, k, moves).row(side, *square(moves[-1]), way)[0] for way in range(4)]
        won = k in rows if exact else max(rows) >= k
        assert (position.outcome is not None) == (won or len(moves) == m * n)
    assert position.outcome.winner == (side if won else None)


@pytest.mark.parametrize("size", [10, 20])
def test_five_wins_along_every_edge_and_never_across_one(size):
    game = plybreed.load_game(f"gomoku,size={size}")
    for (dx, dy), x, y in product(DIRECTIONS, range(size), range(size)):
        cells = [(x + step * dx, y + step * dy) for step in range(5)]
        if not {0, size - 1} & {coordinate for cell in cells for coordinate in cell}:
            continue
        on_board = all(0 <= coordinate < size for cell in cells for coordinate in cell)
        line = [name(*divmod((cy * size + cx) % size**2, size)[::-1]) for cx, cy in cells]
        others = [
            move for move in ("a1", "c1", "e1", "g1", "i1", "a3", "c3", "e3") if move not in line
        ]
        moves = [move for pair in zip(line, others, strict=False) for move in pair][:9]
        outcome = play_moves(game.position(), " ".join(moves)).outcome
        assert outcome == ((0, "5 in a row") if on_board else None), line


def test_six_wins_only_without_exact():
    moves = "a1 a3 b1 c3 c1 e3 e1 g3 f1 i3 d1"
    assert play_moves(plybreed.load_game("gomoku").position(), moves).outcome.winner == 0
    assert play_moves(plybreed.load_game("gomoku,exact=true").position(), moves).outcome is None


def test_bad_moves_are_told_apart(gomoku):
    position = gomoku.position().play(" E5 ")
    for move in ("e5", "k1", "a11", "a0"):
        with pytest.raises(IllegalMoveError, match=move):
            position.play(move)
    for move in ("", "5e", "e", "e5e6", "e\u0665", 44):
        with pytest.raises(MalformedMoveError):
            position.play(move)
    with pytest.raises(IllegalMoveError, match="game is over"):
        play_moves(gomoku.position(), "a1 a2 b1 b2 c1 c2 d1 d2 e1 e2")


@pytest.mark.parametrize(
    "text",
    [
        "3/1x1/x1o o",
        "3/1x1/x1o",
        "...\r\n.X.\r\nX.O\r\n\r\n",
        ". . .\n. x .\nx . o\n",
        "...\n.x.\nx.o\no",
    ],
)
def test_positions_as_people_type_them(text):
    game = plybreed.load_game("tictactoe")
    assert game.position(text) == play_moves(game.position(), "a1 c1 b2")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("3/3", "2 rows"),
        ("3/4/3", "4 cells"),
        ("3/xq1/3", "'q'"),
        ("3/xx1/3", "2 x and 0 o"),
        ("xxx/ooo/3", "after a side had won"),
        ("xxx/oo1/o2", "after a side had won"),
        ("3" * 20_000, "at most"),
    ],
    ids=lambda text: text[:20],
)
def test_impossible_positions_name_the_fault(text, cause):
    with pytest.raises(InputError, match=cause):
        plybreed.load_game("tictactoe").position(text)


@given(st.text("xo.123/ \n", max_size=16))
def test_any_position_text_is_read_or_refused(text):
    game = plybreed.load_game("mnk,m=2,n=2,k=2")
    try:
        position = game.position(text)
    except InputError as error:
        assert str(error).endswith(".")
    else:
        assert game.position(str(position)) == position


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("gomuku", "Did you mean 'gomoku'"),
        ("gomoku,sise=9", "Did you mean 'size'"),
        ("gomoku,size=21", "5 to 20"),
        ("gomoku,size=ten", "whole number"),
        ("gomoku,size=9,size=9", "twice"),
        ("gomoku,exact=maybe", "exact=true"),
        ("mnk,m=3,n=3,k=4", "1 to 3"),
        ("tictactoe,size=4", "has no options"),
    ],
)
def test_bad_game_names(text, cause):
    with pytest.raises(InputError, match=cause):
        plybreed.load_game(text)


def test_names_ignore_case_spaces_and_defaults():
    assert str(plybreed.load_game(" Gomoku, EXACT = True ,size=15")) == "gomoku,exact=true"

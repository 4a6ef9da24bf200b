"""Tic-tac-toe, gomoku and the general m,n,k game."""

from string import ascii_lowercase

from plybreed.errors import IllegalMoveError, InputError, check_range
from plybreed.games.board import Board, Piece, Square
from plybreed.games.game import Game
from plybreed.games.mnk import layout, memory, notation, rules, sensors
from plybreed.games.options import GameKind
from plybreed.games.rules import DRAW, MOVER, Rules
from plybreed.native import Words, pointer

GOMOKU_SIZE = 15
MAX_OPENING_PLIES = 4
PIECES = (Piece(0, "X", "●"), Piece(1, "O", "●"))
# The opponent in Jan Šimonek's thesis (2007).
GOMOKU_REFERENCE = {
    "attack": "A=T;IA=5)A=100;A-=S;",
    "defence": "A=T;IA=5)A=50;A-=S;",
    "combine": "A=O+U;",
}


class MnkGame(Game):
    rules_version = 1
    side_names = ("X (black)", "O (white)")

    def __init__(self, title: str, width: int, height: int, goal: int, exact: bool) -> None:
        self.title = title + (",exact=true" if exact else "")
        self.name = title.partition(",")[0]
        self.width, self.height, self.goal, self.exact = width, height, goal, exact
        self.max_moves = self.max_plies = width * height
        self.state_size = layout.STONES + 2 * layout.word_count(width * height)
        self.opening_plies = min(goal - 1, MAX_OPENING_PLIES)
        self.sensors = sensors.describe_sensors(goal)
        self.sensor_rows = memory.memory_rows(goal)

    def __str__(self) -> str:
        return self.title

    def compile_rules(self) -> Rules:
        return Rules(
            tables=layout.build_tables(self.width, self.height, self.goal, self.exact),
            start=pointer(rules.start),
            legal_moves=pointer(rules.legal_moves),
            opening_moves=pointer(rules.opening_moves),
            play=pointer(rules.play),
            result=pointer(rules.result),
            observe=pointer(memory.observe),
            sense=pointer(sensors.sense),
        )

    def read_state(self, text: str) -> Words:
        """Find a last move before which nobody had won, and replay the game through it."""
        stones = notation.read_position(text, self.width, self.height)
        if not stones:
            return self.position().state()
        last_side = 1 - len(stones) % 2
        full = self.position().state()
        for square, side in stones.items():
            self._toggle_stone(full, square, side)
        for square in (square for square, side in stones.items() if side == last_side):
            state = full.copy()
            self._toggle_stone(state, square, last_side)
            if not any(self._wins(state, at, side) for at, side in stones.items() if at != square):
                return self._after(state, square, last_side)
        raise InputError("The position cannot arise: play went on after a side had won.")

    def write_state(self, state: Words) -> str:
        return notation.write_position(self._stones(state), self.width, self.height)

    def read_move(self, state: Words, text: str) -> int:
        x, y = square = notation.read_square(text)
        if not (x < self.width and 0 <= y < self.height):
            corner = notation.write_square((self.width - 1, self.height - 1))
            raise IllegalMoveError(f"{text.strip()} is off the board, which is a1 to {corner}.")
        if self._side_on(state, self._cell(square)) is not None:
            raise IllegalMoveError(f"{text.strip()} is taken. Choose an empty cell.")
        return self._cell(square)

    def write_move(self, state: Words, move: int) -> str:
        return notation.write_square(self._square(move))

    def explain_result(self, state: Words) -> str:
        return "the board is full" if state[layout.RESULT] == DRAW else f"{self.goal} in a row"

    def board(self, state: Words) -> Board:
        return Board(
            list(ascii_lowercase[: self.width]),
            [str(y + 1) for y in range(self.height)],
            {at: PIECES[side] for at, side in self._stones(state).items()},
        )

    def path(self, move: int) -> list[Square]:
        return [self._square(move)]

    def _cell(self, square: Square) -> int:
        return square[1] * self.width + square[0]

    def _square(self, cell: int) -> Square:
        return cell % self.width, cell // self.width

    def _side_on(self, state: Words, cell: int) -> int | None:
        for side in (0, 1):
            if int(state[layout.stones_index(side, cell >> 6)]) >> (cell & 63) & 1:
                return side
        return None

    def _stones(self, state: Words) -> notation.Stones:
        sides = {self._square(cell): self._side_on(state, cell) for cell in range(self.max_moves)}
        return {square: side for square, side in sides.items() if side is not None}

    def _toggle_stone(self, state: Words, square: Square, side: int) -> None:
        cell = self._cell(square)
        state[layout.stones_index(side, cell >> 6)] ^= layout.cell_bit(cell)

    def _after(self, state: Words, square: Square, side: int) -> Words:
        state = state.copy()
        state[MOVER] = side
        self.rules.play(self.rules.tables, state, self._cell(square))
        return state

    def _wins(self, state: Words, square: Square, side: int) -> bool:
        """Whether the stone on `square` is part of a winning row."""
        return self._after(state, square, side)[layout.RESULT] == side


def _tictactoe() -> Game:
    return MnkGame("tictactoe", 3, 3, 3, exact=False)


def _gomoku(size: int, exact: bool) -> Game:
    check_range("gomoku's size", size, 5, layout.MAX_SIDE)
    title = "gomoku" if size == GOMOKU_SIZE else f"gomoku,size={size}"
    game = MnkGame(title, size, size, 5, exact)
    game.reference_scripts = GOMOKU_REFERENCE
    return game


def _mnk(m: int, n: int, k: int, exact: bool) -> Game:
    check_range("m, the board's width,", m, 1, layout.MAX_SIDE)
    check_range("n, the board's height,", n, 1, layout.MAX_SIDE)
    check_range("k, the winning length on this board,", k, 1, max(m, n))
    return MnkGame(f"mnk,m={m},n={n},k={k}", m, n, k, exact)


KINDS = {
    "tictactoe": GameKind("Three in a row on 3x3", {}, _tictactoe),
    "gomoku": GameKind(
        "Five or more in a row, or exactly five, on boards up to 20x20",
        {"size": GOMOKU_SIZE, "exact": False},
        _gomoku,
    ),
    "mnk": GameKind(
        "k in a row on a board m wide and n high", {"m": 7, "n": 6, "k": 4, "exact": False}, _mnk
    ),
}

"""Tic-tac-toe, gomoku and the general m,n,k game."""

from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np

from plybreed.games.board import DISC, Board, Piece, Square, square_name
from plybreed.games.game import Game
from plybreed.games.mnk import (
    details,
    features,
    geometry,
    gomoku_tactics,
    notation,
    rules,
    sensors,
    tactics,
)
from plybreed.games.pieces import Pieces
from plybreed.games.returns import won_or_lost
from plybreed.games.rules import DRAW, MOVER, OpeningMoves, Rules, never, no_chances
from plybreed.games.senses import Senses
from plybreed.games.symmetries import SYMMETRIES
from plybreed.games.tactics import Facts, Tactics
from plybreed.games.templates import Template
from plybreed.native import Nothing, WordGrid, Words, bind, bind_all, bit
from plybreed.support.errors import IllegalMoveError, InputError, check_range

if TYPE_CHECKING:
    from plybreed.games.looks.fitting import FittedLook, Frame

GOMOKU_SIZE = 15
MAX_OPENING_PLIES = 4
MIN_TACTICAL_GOAL = 4  # with shorter rows, nearly every move is forcing
FACTS = Facts(
    tactical=True, has_threats=True, local=True, zugzwang_is_rare=True, wide=True, gradual=True
)
PIECES = (Piece(0, "X", DISC, light=False), Piece(1, "O", DISC, light=True))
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
        self.geometry = geometry.build_geometry(width, height, goal, exact)
        self.max_moves = self.max_plies = width * height
        self.state_size = len(geometry.no_stones(self.geometry))
        self.opening_plies = min(goal - 1, MAX_OPENING_PLIES)
        self._names = [square_name(self._square(cell)) for cell in range(self.max_moves)]
        self.lettered_sensors = sensors.describe_sensors(goal)
        self.evaluations = {"classic": features.classic(self.geometry)}
        self.symmetries = [it for it in SYMMETRIES.values() if it.fits(width, height)]
        self.facts = FACTS if goal >= MIN_TACTICAL_GOAL else Facts()

    @cached_property
    def rules(self) -> Rules:
        kernels = rules.start, rules.legal_moves, rules.play, rules.result
        start, legal_moves, play, result = bind_all(self.geometry, *kernels)
        is_drawn = bind(never, Nothing())
        bound = start, legal_moves, play, result, is_drawn, no_chances()
        return Rules(self.state_size, 0, *bound, won_or_lost(), may_be_drawn=False)

    @cached_property
    def pieces(self) -> Pieces:
        squares = {cell: self._square(cell) for cell in range(self.max_moves)}
        return Pieces(
            ("stones",), squares, lambda at: at, partial(bind, rules.list_pieces, self.geometry)
        )

    def cell_bits(self) -> WordGrid:
        cells = [self._cell((x, y)) for x in range(self.width) for y in range(self.height)]
        words = [[geometry.stones_index(side, it >> 6) for side in (0, 1)] for it in cells]
        return 64 * np.array(words) + np.array(cells)[:, None] % 64

    def new_opening_moves(self) -> OpeningMoves:
        return bind(rules.opening_moves, self.geometry)

    def new_lettered_senses(self) -> Senses:
        return sensors.new_senses(self.geometry)

    def new_tactics(self) -> Tactics:
        return tactics.new_tactics(self.geometry) if self.facts.tactical else super().new_tactics()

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

    def text_template(self) -> Template:
        return notation.position_template(self.width, self.height)

    def read_move(self, state: Words, moves: list[int], text: str) -> int:
        x, y = square = notation.read_square(text)
        if not (x < self.width and 0 <= y < self.height):
            corner = square_name((self.width - 1, self.height - 1))
            raise IllegalMoveError(f"{text.strip()} is off the board, which is a1 to {corner}.")
        if self._side_on(state, self._cell(square)) is not None:
            raise IllegalMoveError(f"{text.strip()} is taken. Choose an empty cell.")
        return self._cell(square)

    def have_fixed_names(self, moves: list[int]) -> bool:
        return True

    def write_moves(self, state: Words, moves: list[int]) -> list[str]:
        return [self._names[move] for move in moves]

    def write_move(self, state: Words, moves: list[int], move: int) -> str:
        return self._names[move]

    def explain_result(self, state: Words, can_move: bool) -> str:
        return "the board is full" if state[geometry.RESULT] == DRAW else f"{self.goal} in a row"

    def fit_look(self, frame: "Frame") -> "FittedLook":
        from plybreed.games.mnk.look import mnk_look

        return mnk_look(self.geometry, frame)

    def board(self, state: Words) -> Board:
        pieces = {at: PIECES[side] for at, side in self._stones(state).items()}
        return Board(self.width, self.height, pieces)

    def path(self, state: Words, move: int) -> list[Square]:
        return [self._square(move)]

    def _cell(self, square: Square) -> int:
        return square[1] * self.width + square[0]

    def _square(self, cell: int) -> Square:
        return cell % self.width, cell // self.width

    def _side_on(self, state: Words, cell: int) -> int | None:
        return next((side for side in (0, 1) if geometry.has_stone(state, side, cell)), None)

    def _stones(self, state: Words) -> notation.Stones:
        sides = {self._square(cell): self._side_on(state, cell) for cell in range(self.max_moves)}
        return {square: side for square, side in sides.items() if side is not None}

    def _toggle_stone(self, state: Words, square: Square, side: int) -> None:
        cell = self._cell(square)
        state[geometry.stones_index(side, cell >> 6)] ^= bit(cell & 63)

    def _after(self, state: Words, square: Square, side: int) -> Words:
        state = state.copy()
        state[MOVER] = side
        self.rules.play(state, self._cell(square))
        return state

    def _wins(self, state: Words, square: Square, side: int) -> bool:
        """Whether the stone on `square` is part of a winning row."""
        return self._after(state, square, side)[geometry.RESULT] == side


class Gomoku(MnkGame):
    reference_scripts, protocol, file_type = GOMOKU_REFERENCE, "gomocup", ".psq"

    def __init__(self, title: str, size: int, exact: bool) -> None:
        super().__init__(title, size, size, 5, exact)
        self.further_features = details.evaluations(self.geometry)
        self.facts = FACTS._replace(finds_wins=True, has_policy=True)
        self.move_patterns = gomoku_tactics.move_patterns(self.geometry)

    def new_tactics(self) -> Tactics:
        return gomoku_tactics.new_tactics(self.geometry)


def tictactoe() -> Game:
    game = MnkGame("tictactoe", 3, 3, 3, exact=False)
    game.evaluations = {"lecture": features.lecture(game.geometry), **game.evaluations}
    return game


def gomoku(size: int, exact: bool) -> Game:
    check_range("gomoku's size", size, 5, geometry.MAX_SIDE)
    title = "gomoku" if size == GOMOKU_SIZE else f"gomoku,size={size}"
    return Gomoku(title, size, exact)


def mnk(m: int, n: int, k: int, exact: bool) -> Game:
    check_range("m, the board's width,", m, 1, geometry.MAX_SIDE)
    check_range("n, the board's height,", n, 1, geometry.MAX_SIDE)
    check_range("k, the winning length on this board,", k, 1, max(m, n))
    return MnkGame(f"mnk,m={m},n={n},k={k}", m, n, k, exact)

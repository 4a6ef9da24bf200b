"""International draughts and English checkers."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from plybreed.games.board import Board, Piece, Square
from plybreed.games.draughts import (
    details,
    features,
    fen,
    layout,
    moves,
    notation,
    rules,
    sensors,
    tactics,
)
from plybreed.games.game import Game
from plybreed.games.lookahead import lookahead_senses
from plybreed.games.notation import MoveMask
from plybreed.games.pieces import Pieces
from plybreed.games.returns import won_or_lost
from plybreed.games.rules import MOVER, REPETITIONS, REVERSIBLE, OpeningMoves, Rules, no_chances
from plybreed.games.senses import Senses
from plybreed.games.tactics import Facts, Tactics, basic_tactics
from plybreed.games.templates import Template
from plybreed.native import WordGrid, Words, bind, bind_all, popcount

if TYPE_CHECKING:
    from plybreed.games.looks.fitting import FittedLook, Frame


class DraughtsGame(Game):
    rules_version = 1
    file_type = ".pdn"
    state_size = layout.STATE_SIZE
    max_moves = layout.MAX_MOVES
    opening_plies = 6
    other_words = (layout.ENDGAME_PLIES, layout.STATE_SIZE + REVERSIBLE)
    lettered_sensors = sensors.SENSORS
    facts = Facts(tactical=True, compulsory_captures=True, gradual=True, pieces_move=True)

    def __init__(self, name: str, variant: layout.Variant) -> None:
        self.name, self.variant = name, variant
        self.protocol = "hub" if variant.international else Game.protocol
        first, second = (fen.COLOUR_NAMES[colour] for colour in fen.colours(variant))
        self.side_names = first, second
        self.evaluations = features.evaluations(variant)
        self.further_features = {"details": details.evaluation(variant)}
        # Each piece makes fewer than `size` moves as a man, and is taken once at most.
        self.max_plies = 2 * popcount(variant.home[0]) * (variant.size + 1) * variant.king_plies

    @cached_property
    def rules(self) -> Rules:
        kernels = rules.start, moves.legal_moves, rules.play, rules.result, rules.is_drawn
        bound: list[Any] = [*bind_all(self.variant, *kernels), no_chances()]
        return Rules._make([layout.IDENTITY_WORDS, REPETITIONS, *bound, won_or_lost(), True])

    @cached_property
    def pieces(self) -> Pieces:
        size, lister = self.variant.size, partial(bind, rules.list_pieces, self.variant)
        squares = {
            layout.bit_of(size, it): layout.square_of(size, it) for it in layout.numbers(size)
        }
        return Pieces(
            ("men", "kings"), squares, lambda at: (size - 1 - at[0], size - 1 - at[1]), lister
        )

    @property
    def fewest_actions(self) -> int:
        return len(self.pieces.squares) ** 2

    def actions_of(self, moves: Words, sides: Words | int) -> Words:
        """By the numbers of start and end, counted from 0."""
        codes: Any = moves
        start, end = (self._numbers[sides, it(codes)] for it in (layout.start_of, layout.end_of))
        return np.asarray(len(self.pieces.squares) * start + end)

    @cached_property
    def _numbers(self) -> WordGrid:
        return self.pieces.perspectives()

    def new_opening_moves(self) -> OpeningMoves:
        return bind(rules.opening_moves, self.variant)

    def new_lettered_senses(self) -> Senses:
        buffers = sensors.Buffers(self.variant, np.zeros(self.max_moves, np.int64))
        return lookahead_senses(self, bind(sensors.measure, buffers))

    def new_tactics(self) -> Tactics:
        """It has no null move, because zugzwang is common in draughts."""
        return basic_tactics(*bind_all(self.variant, tactics.is_forced, tactics.candidates))

    def read_state(self, text: str) -> Words:
        return fen.read_fen(self.variant, text)

    def read_plain_states(self, texts: Sequence[str]) -> tuple[WordGrid, Sequence[int]]:
        return fen.read_plain_fens(self.variant, texts)

    def text_template(self) -> Template:
        return fen.fen_template(self.variant)

    def move_mask(self, text: str) -> MoveMask | None:
        return notation.move_mask(self.variant, text)

    def read_move(self, state: Words, moves: list[int], text: str) -> int:
        return notation.read_move(self.variant, state, moves, text)

    def have_fixed_names(self, moves: list[int]) -> bool:
        """A capture of several pieces is written in full only if another has the same ends."""
        return all(layout.taken_by(move).bit_count() < 2 for move in moves)

    def write_moves(self, state: Words, moves: list[int]) -> list[str]:
        return notation.write_moves(self.variant, state, moves)

    def explain_result(self, state: Words, can_move: bool) -> str:
        if not can_move:
            lacking = "move" if state[layout.PIECES + state[MOVER]] else "piece"
            return f"{self.side_names[state[MOVER]]} has no {lacking} left"
        if state[REVERSIBLE] >= self.variant.king_plies:
            return f"{self.variant.king_plies // 2} moves without a capture or a man's move"
        return f"{state[layout.ENDGAME_PLIES] // 2} moves against a lone king"

    def fit_look(self, frame: "Frame") -> "FittedLook":
        from plybreed.games.draughts.look import draughts_look

        return draughts_look(self.variant.size, frame)

    def board(self, state: Words) -> Board:
        size = self.variant.size
        pieces = {
            layout.square_of(size, number): Piece(
                side, colour if king else colour.lower(), "♚" if king else "●", colour == "W"
            )
            for side, colour in enumerate(fen.colours(self.variant))
            for number, king in fen.pieces_of(self.variant, state, side)
        }
        names = {layout.square_of(size, number): str(number) for number in layout.numbers(size)}
        bottom_side = fen.colours(self.variant).index("W")
        return Board(size, size, pieces, chequered=True, numbers=names, bottom_side=bottom_side)

    def path(self, state: Words, move: int) -> list[Square]:
        way = notation.paths(self.variant, state, move)[0]
        return [layout.square_of(self.variant.size, number) for number in way]

    def ways(self, state: Words, move: int) -> list[list[str]]:
        ways = notation.paths(self.variant, state, move) if layout.taken_by(move) else []
        return [list(map(str, way)) for way in ways]


def draughts() -> Game:
    variant = layout.build_variant(10, international=True, king_plies=50)
    return DraughtsGame("draughts", variant)


def checkers() -> Game:
    variant = layout.build_variant(8, international=False, king_plies=80)
    return DraughtsGame("checkers", variant)

"""Chess."""

from collections.abc import Sequence
from functools import cache, cached_property, partial
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

import numpy as np

from plybreed.games.board import Board, Piece, Square, square_name
from plybreed.games.chess import (
    attacks,
    details,
    features,
    fen,
    layout,
    move_encoding,
    moves,
    notation,
    plain_fen,
    published_encoding,
    rules,
    tactics,
)
from plybreed.games.game import Game
from plybreed.games.pieces import Pieces
from plybreed.games.returns import won_or_lost
from plybreed.games.rules import (
    DRAW,
    MOVER,
    REPETITIONS,
    REVERSIBLE,
    OpeningMoves,
    Rules,
    no_chances,
)
from plybreed.games.tactics import Facts, Tactics, basic_tactics
from plybreed.native import Nothing, WordGrid, Words, bind, bind_all
from plybreed.support.errors import IllegalMoveError, InputError

if TYPE_CHECKING:
    from plybreed.games.looks.fitting import FittedLook, Frame

FIGURES = ("pawn", "knight", "bishop", "rook", "queen", "king")
PIECES = {
    letter: Piece(side, letter, glyph, side == layout.WHITE, figure)
    for side, letters in enumerate(("PNBRQK", "pnbrqk"))
    for letter, glyph, figure in zip(letters, "♟♞♝♜♛♚", FIGURES, strict=True)
}

tables = cache(attacks.build_tables)


class Chess(Game):
    name = "chess"
    rules_version = 1
    protocol = "uci"
    side_names = fen.SIDE_NAMES
    state_size = layout.STATE_SIZE
    max_moves = layout.MAX_MOVES
    max_plies = layout.MAX_PLIES
    opening_plies = 6
    marks = MappingProxyType({"castling rooks and en passant square": layout.RIGHTS})
    other_words = (layout.STATE_SIZE + REVERSIBLE,)
    evaluations = features.evaluations(tables)
    further_features = MappingProxyType({"details": details.evaluation(tables)})
    encodings = MappingProxyType(
        {"published": published_encoding.ENCODING, "moves": move_encoding.encoding(tables)}
    )
    facts = Facts(
        tactical=True,
        has_checks=True,
        has_exchanges=True,
        zugzwang_is_rare=True,
        wide=True,
        gradual=True,
        pieces_move=True,
        structure=(layout.PAWN, layout.KING, layout.COLOUR, layout.COLOUR + 1),
    )
    read_move = staticmethod(notation.read_move)
    move_mask = staticmethod(notation.move_mask)
    text_template = staticmethod(fen.fen_template)
    can_win = staticmethod(rules.can_mate)

    @cached_property
    def rules(self) -> Rules:
        kernels = rules.start, moves.legal_moves, rules.play, rules.result, rules.is_drawn
        bound: list[Any] = [*bind_all(tables(), *kernels), no_chances()]
        return Rules._make([layout.IDENTITY_WORDS, REPETITIONS, *bound, won_or_lost(), True])

    @cached_property
    def pieces(self) -> Pieces:
        kinds, squares = (*features.KINDS, "kings"), dict(enumerate(fen.SQUARES))
        lister = partial(bind, rules.list_pieces, Nothing())
        return Pieces(
            kinds, squares, lambda at: (at[0], 7 - at[1]), lister, features.PHASE_WEIGHTS, "kings"
        )

    @property
    def fewest_actions(self) -> int:
        return 64 * (64 + layout.QUEEN - layout.KNIGHT)

    def actions_of(self, moves: Words, sides: Words | int) -> Words:
        """By start and end. Then come the underpromotions, by their piece and two files."""
        codes: Any = moves
        start, end = layout.start_of(codes) ^ 56 * sides, layout.end_of(codes) ^ 56 * sides
        arrival, actions = layout.arrival_of(codes), np.asarray(64 * start + end)
        under = np.flatnonzero((arrival != layout.piece_of(codes)) & (arrival != layout.QUEEN))
        if len(under):
            kind, start, end = (np.take(it, under) for it in (arrival, start, end))
            actions[under] = 64 * (64 + kind - layout.KNIGHT) + 8 * (start % 8) + end % 8
        return actions

    def new_opening_moves(self) -> OpeningMoves:
        buffers = np.zeros(self.state_size, np.int64), *np.zeros((2, self.max_moves), np.int64)
        return bind(tactics.opening_moves, tactics.OpeningBuffers(tables(), *buffers))

    def new_tactics(self) -> Tactics:
        kernels = tactics.in_check, tactics.candidates, tactics.null_move, tactics.loses_material
        *basic, null_move, loses_material = bind_all(tables(), *kernels)
        return basic_tactics(*basic)._replace(null_move=null_move, loses_material=loses_material)

    def read_state(self, text: str) -> Words:
        state = fen.read_fen(text)
        waiting = state.copy()
        waiting[MOVER] ^= 1
        if self._in_check(waiting):
            names = self.side_names[waiting[MOVER]], self.side_names[state[MOVER]]
            raise InputError("{} is in check, but {} is to move.".format(*names))
        target = state[layout.RIGHTS] & ~layout.BACK_RANKS
        pawn_moves = (move for move in self._moves(state) if layout.piece_of(move) == layout.PAWN)
        if not any(target >> layout.end_of(move) & 1 for move in pawn_moves):
            state[layout.RIGHTS] ^= target  # a right that is of no use tells no positions apart
        return state

    def read_plain_states(self, texts: Sequence[str]) -> tuple[WordGrid, Sequence[int]]:
        return plain_fen.read_states(tables(), texts)

    def have_fixed_names(self, moves: list[int]) -> bool:
        return True

    def write_moves(self, state: Words, moves: list[int]) -> list[str]:
        return list(map(notation.write_move, moves))

    def write_move(self, state: Words, moves: list[int], move: int) -> str:
        return notation.write_move(move)

    def describe_move(self, state: Words, moves: list[int], move: int) -> str:
        return self.describe_played(state[None], np.array([move]))[0]

    def describe_played(self, states: WordGrid, moves: Words) -> list[str]:
        return notation.describe_played(self.rules, states, moves)

    def move_number(self, state: Words) -> int:
        return int(state[layout.MOVE_NUMBER])

    def after_null_move(self, state: Words) -> Words:
        if self._in_check(state):
            raise IllegalMoveError("A side in check cannot skip its turn.")
        after = state.copy()
        after[layout.RIGHTS] &= layout.BACK_RANKS
        after[layout.MOVE_NUMBER] += state[MOVER]
        after[REVERSIBLE] += 1
        after[MOVER] ^= 1
        return after

    def explain_result(self, state: Words, can_move: bool) -> str:
        if not can_move:
            return "checkmate" if self._in_check(state) else "stalemate"
        return "insufficient material" if rules.lacks_material(state) else "the fifty-move rule"

    def fit_look(self, frame: "Frame") -> "FittedLook":
        from plybreed.games.chess.look import chess_look

        return chess_look(frame)

    def board(self, state: Words) -> Board:
        pieces = {at: PIECES[letter] for at, letter in fen.letters_of(state).items()}
        return Board(8, 8, pieces, chequered=True, bottom_side=layout.WHITE)

    def path(self, state: Words, move: int) -> list[Square]:
        return [fen.SQUARES[layout.start_of(move)], fen.SQUARES[layout.end_of(move)]]

    def ways(self, state: Words, move: int) -> list[list[str]]:
        """A king may castle by moving onto its rook."""
        start, end = self.path(state, move)
        if layout.piece_of(move) != layout.KING or abs(end[0] - start[0]) != 2:
            return []
        return [[square_name(start), square_name(it)] for it in (end, (7 * (end > start), end[1]))]

    def _in_check(self, state: Words) -> bool:
        return self.rules.result(state) != DRAW

    def _moves(self, state: Words) -> list[int]:
        buffer = np.zeros(self.max_moves, np.int64)
        return buffer[: self.rules.legal_moves(state, buffer)].tolist()

"""A user's game as text and as a board."""

import re
from collections.abc import Callable
from functools import cached_property, lru_cache
from pathlib import Path
from textwrap import fill

import numpy as np

from plybreed.games.board import DISC, Board, Piece, expand_row
from plybreed.games.game import Game
from plybreed.games.looks import readings
from plybreed.games.looks.fitting import FittedLook, Frame
from plybreed.games.looks.look import Look
from plybreed.games.rules import CHANCE, MOVER
from plybreed.games.templates import GAP, UNKNOWN, Field, Template, joined, new_template
from plybreed.games.user.definition import Definition
from plybreed.games.user.state import EMPTY, HIDDEN, UNSEEN, State, with_hidden
from plybreed.native import WordGrid, Words
from plybreed.support.errors import IllegalMoveError, InputError, printable, quote
from plybreed.support.user_code import faults_reported

AT_ONCE = "all"
NAMES_KEPT = 1 << 16


class UserNotation(Game):
    """A position is the rows from the top, the mover, and the extra numbers.

    While the sides choose at once, `all` follows, with the moves of those that have chosen.
    """

    definition: Definition
    path_given: Path
    round_words: range
    """How many sides have been asked, if they are choosing at once, and then their choices."""

    @property
    def alternates(self) -> bool:  # type: ignore[override]
        return self.definition.alternates

    def sealed_moves(self, state: Words) -> int:
        return int(state[self.round_words.start]) - 1 if self.chooses_at_once(state) else 0

    def chooses_at_once(self, state: Words) -> bool:
        return self.is_simultaneous and bool(state[self.round_words.start])

    def read_state(self, text: str) -> Words:
        try:
            rows, fields = self._split(text)
            length = 1 + self.definition.extra if self.is_simultaneous else len(fields)
            words = [*self._read_fields(fields[:length]), *self._read_rows(rows).flat]
            state = np.pad(np.array(words, np.int64), (0, self.state_size - len(words)))
            return self._after_choices(state, fields[length:]) if fields[length:] else state
        except InputError as error:
            raise InputError(f"{error} The start is '{self.position()}'.") from None

    def text_template(self) -> Template:
        """It leaves a turn that the sides take at once to `write_states`."""
        definition, movers = self.definition, range(CHANCE, self.players)
        symbols = UNKNOWN, GAP, *definition.pieces  # from HIDDEN on
        lowest = HIDDEN if self.hides_information else EMPTY
        choices = () if self.holds_counts else symbols[lowest - HIDDEN :]
        rows = (self.cell_words[y :: definition.height] for y in reversed(range(definition.height)))
        cells = ([[Field(choices, word, lowest=lowest)] for word in row] for row in rows)
        board = joined("/", (joined("," * self.holds_counts, it) for it in cells))
        mover = Field(tuple(map(self.mover_name, movers)), MOVER, lowest=CHANCE)
        extra = ([Field(word=word)] for word in self.extra_words)
        parts = joined(" ", [*[board] * definition.has_board, [mover], *extra])
        return new_template([*parts, *(Field(("",), it) for it in self.round_words[:1])], UNSEEN)

    def write_state(self, state: Words) -> str:
        return self.write_states(state[None])[0]

    def write_states(self, states: WordGrid) -> list[str]:
        plain = states.copy()
        plain[:, self.round_words.start : self.round_words.stop] = 0
        if (texts := self.stepper.write(plain)) is None:
            raise self._stray_cell()
        if not self.is_simultaneous:
            return texts
        return [text + self._write_choices(it) for text, it in zip(texts, states, strict=True)]

    def write_observations(self, states: WordGrid, viewers: Words) -> list[str]:
        return self.write_states(states)

    def _write_choices(self, state: Words) -> str:
        if not self.chooses_at_once(state):
            return ""
        sides = [(state[MOVER] + it) % self.players for it in range(-self.sealed_moves(state), 0)]
        choices = [state.item(self.round_words.start + 1 + side) for side in sides]
        names = [UNKNOWN if it == UNSEEN else self.write_moves(state, [it])[0] for it in choices]
        return " ".join(["", AT_ONCE, *names])

    def _after_choices(self, state: Words, fields: list[str]) -> Words:
        word, *choices = fields
        if word.lower() != AT_ONCE or len(choices) >= self.players or state[MOVER] == CHANCE:
            raise InputError(
                f"After the extra numbers may come '{AT_ONCE}', and then a move for each side "
                "that has chosen before the mover."
            )
        state[MOVER], state[self.round_words.start] = (
            (state[MOVER] - len(choices)) % self.players,
            1,
        )
        moves = np.zeros(self.max_moves, np.int64)
        for name in choices:
            legal = moves[: self.rules.legal_moves(state, moves)].tolist()
            self.rules.play(state, self.read_move(state, legal, name))
        state[self.round_words.stop :] = 0
        return state

    def read_move(self, state: Words, moves: list[int], text: str) -> int:
        names = self.write_moves(state, moves)
        for fold in (str, str.lower):
            if fold(text.strip()) in (folded := list(map(fold, names))):
                return moves[folded.index(fold(text.strip()))]
        raise IllegalMoveError(
            f"{quote(text)} is not legal here. The moves are: {' '.join(names)}."
        )

    def have_fixed_names(self, moves: list[int]) -> bool:
        return True

    def write_moves(self, state: Words, moves: list[int]) -> list[str]:
        with faults_reported(self.path_given):
            return list(map(self._move_name, moves))

    def write_played(self, states: WordGrid, moves: Words) -> list[str]:
        return self.write_moves(states[0], moves.tolist()) if len(moves) else []

    @cached_property
    def _move_name(self) -> Callable[[int], str]:
        move_name = self.definition.move_name
        return lru_cache(maxsize=NAMES_KEPT)(lambda move: printable(str(move_name(move))))

    def explain_result(self, state: Words, can_move: bool) -> str:
        return self.look.describe_ending(state, self.rules.result(state))

    def fit_look(self, frame: Frame) -> FittedLook:
        definition = self.definition
        frame = frame._replace(
            width=definition.width * definition.has_board,
            height=definition.height * definition.has_board,
            symbols=definition.pieces,
            hexagonal=definition.hexagonal,
            holds_counts=self.holds_counts,
            cell_words=self.cell_words,
            extra_words=self.extra_words,
            holding=readings.board,
            unseen=UNSEEN,
            has_text=definition.describe is not None,
            reads_changes=not self.hides_information,
            drops=self._has_drops,
        )
        try:
            return FittedLook(definition.look or Look(), frame)
        except InputError as error:
            raise InputError(f"{self.path_given}: {error}") from None

    def _has_drops(self) -> bool:
        """Whether the first moves are one to the foot of each column."""
        start = self.position().rolled(0)
        paths = sorted(self.path(start.state(), move) for move in start.move_codes().tolist())
        return not self.holds_counts and paths == [[(x, 0)] for x in range(self.definition.width)]

    def label(self, name: str) -> str:
        """Files number the kinds of piece, so that they outlast a change of symbols."""
        symbols = {f"piece_{number}": it for number, it in enumerate(self.definition.kinds, 1)}
        return re.sub(r"piece_[0-9]+", lambda kind: symbols.get(kind[0], kind[0]), name)

    def board(self, state: Words) -> Board:
        pieces, counts = {}, {}
        for (x, y), cell in np.ndenumerate(self._cells(state)):
            if cell == UNSEEN or (cell == HIDDEN and not self.holds_counts):
                pieces[x, y] = Piece(None, UNKNOWN, UNKNOWN, light=True)
            elif self.holds_counts:
                counts[x, y] = int(cell)
            elif cell != EMPTY:
                pieces[x, y] = self._pieces[cell - 1]
        return Board(
            self.definition.width,
            self.definition.height,
            pieces,
            hexagonal=self.definition.hexagonal,
            counts=counts,
            picture=self._picture(state),
        )

    @cached_property
    def _pieces(self) -> list[Piece]:
        symbols, players = self.definition.pieces, self.players
        are_discs = len(symbols) == players == 2
        sides = (
            None if self.definition.is_neutral(it) else at % players
            for at, it in enumerate(symbols)
        )
        return [
            Piece(side, it, DISC if are_discs else it, light=bool(side and side % 2))
            for side, it in zip(sides, symbols, strict=True)
        ]

    def _picture(self, state: Words) -> str:
        if self.definition.describe is None:
            extra = state[self.extra_words]
            numbers = " ".join(UNKNOWN if it == UNSEEN else str(it) for it in extra)
            return "" if self.definition.has_board else fill(f"extra: {numbers}")
        state = with_hidden(state)
        seen = State(self._cells(state), int(state[MOVER]), state[self.extra_words])
        with faults_reported(self.path_given):
            picture = self.definition.describe(seen)
        if not isinstance(picture, str):
            raise InputError(f"{self}: describe must return its text, not print it.")
        return "\n".join(map(printable, picture.expandtabs().strip("\r\n").splitlines()))

    def _cells(self, state: Words) -> WordGrid:
        """A copy of them."""
        words = state[self.cell_words.start : self.cell_words.stop]
        may_hide = self.hides_information and not self.holds_counts
        cells = with_hidden(words) if may_hide else words.copy()
        lowest, highest = HIDDEN if self.hides_information else EMPTY, len(self.definition.pieces)
        if not (
            self.holds_counts or lowest <= cells.min(initial=0) <= cells.max(initial=0) <= highest
        ):
            raise self._stray_cell()
        return cells.reshape(self.definition.width, self.definition.height)

    def _stray_cell(self) -> InputError:
        return InputError(
            f"{self}: a cell holds EMPTY, or 1 to {len(self.definition.pieces)} for the PIECES. "
            "For cells that hold numbers, set COUNTS = True."
        )

    def _split(self, text: str) -> tuple[list[str], list[str]]:
        """The rows, which slashes or line ends part, and the fields that follow them."""
        height = self.definition.height
        if not self.definition.has_board:
            return ["."], text.split()
        if self.holds_counts:
            text = re.sub(r"[ \t]*([,/])[ \t]*", r"\1", text)
        if "/" in text or (height == 1 and text.strip()):
            rows, *fields = text.split()
            return rows.split("/"), fields
        lines = [line.split() for line in text.splitlines() if line.strip()]
        between = "," if self.holds_counts else ""
        fields = [field for line in lines[height:] for field in line]
        return list(map(between.join, lines[:height])), fields

    def _read_rows(self, rows: list[str]) -> WordGrid:
        width, height = self.definition.width, self.definition.height
        cells = [row.split(",") if self.holds_counts else list(expand_row(row)) for row in rows]
        if list(map(len, cells)) != [width] * height:
            raise InputError(f"A position has {height} rows of {width} cells.")
        return np.array([list(map(self._read_cell, row)) for row in reversed(cells)], np.int64).T

    def _read_cell(self, text: str) -> int:
        symbols = "." + self.definition.pieces
        if not (_is_word(text) if self.holds_counts else text in symbols):
            raise InputError(f"A position cannot hold {quote(text)}.")
        return int(text) if self.holds_counts else symbols.index(text)

    def _read_fields(self, fields: list[str]) -> list[int]:
        movers = {
            self.mover_name(it): it for it in [*range(self.players), *[CHANCE] * self.has_chance]
        }
        name, *extra = fields or [""]
        mover = movers.get(name if len(name) == 1 else name.lower())
        if mover is None or len(extra) != self.definition.extra or not all(map(_is_word, extra)):
            raise InputError(
                "The side to move follows the rows, and then any extra numbers."
                if self.definition.has_board
                else f"A position is the side to move, and then {self.definition.extra} numbers."
            )
        return [mover, *map(int, extra)]


def _is_word(text: str) -> bool:
    return bool(re.fullmatch(r"-?[0-9]{1,19}", text)) and -(2**63) <= int(text) < 2**63

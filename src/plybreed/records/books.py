"""Opening books: weighted moves by position. Chess has Polyglot, and other games JSON lines."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count, groupby
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np

from plybreed.games.courses import Course, Plies
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.games.rules import CHANCE, KEY_MULTIPLIER, Rules, position_key
from plybreed.native import Words, bind, kernel
from plybreed.records.book_entries import Entries, Weigh, sorted_entries, weight_of
from plybreed.records.file_kinds import Kind, expecting
from plybreed.records.game_files import FILE_TYPES
from plybreed.records.transcript import Returns, shares_of_win
from plybreed.support.errors import InputError, quote
from plybreed.support.files import check_format, find_path, read_lines
from plybreed.support.writing import replacing

FORMAT = 1
MAX_POSITIONS = 2_000_000
MAX_WEIGHT = 10**12
PLIES_AT_ONCE = 20_000


class Book(Protocol):
    def moves(self, position: Position) -> dict[str, int]:
        """The weight, above 0, of each legal move that the book has here."""

    def compiled(self, game: Game) -> Weigh:
        """The whole book as a kernel, for an export."""


def open_book(text: str, game: Game) -> Book:
    game.require_perfect_information("A book")
    path = find_path(text)
    if path is None or not path.is_file():
        raise InputError(f"There is no book at {quote(text)}. Build one with `plybreed book`.")
    with expecting(path, Kind.BOOK):
        if _is_polyglot(game):
            from plybreed.records.polyglot import PolyglotBook

            return PolyglotBook(path, game)
        return TextBook(path, game)


def check_book_name(path: Path) -> None:
    """A forgotten argument must not turn a game file into the book."""
    if path.suffix.lower() in FILE_TYPES:
        raise InputError(
            f"{path} is named as a game file. Name the book first, and then the games."
        )


class TextBook:
    """A header, and then a line for each position."""

    def __init__(self, path: Path, game: Game) -> None:
        lines = ((n, line) for n, line in enumerate(read_lines(path), 1) if not line.isspace())
        header = _read_object(path, *next(lines, (1, "")))
        check_format(header.get("format"), FORMAT, path)
        if header.get("game") != game.title:
            raise InputError(f"{path} is a book for {quote(str(header.get('game')))}, not {game}.")
        self._positions: dict[str, dict[str, int]] = {}
        for number, line in lines:
            match _read_object(path, number, line):
                case {"position": str(key), "moves": dict(moves)} if all(
                    type(weight) is int and 0 <= weight <= MAX_WEIGHT for weight in moves.values()
                ):
                    self._positions[key] = moves
                case _:
                    raise InputError(
                        f"{path}, line {number:,}, needs a position, and moves with whole weights."
                    )
            _check_size(len(self._positions))

    def moves(self, position: Position) -> dict[str, int]:
        weights = self._positions.get(str(position), {})
        return {move: weights[move] for move in position.legal_moves() if weights.get(move)}

    def compiled(self, game: Game) -> Weigh:
        rows = []
        for text in self._positions:
            with suppress(InputError):  # a line that is no position is never looked up
                position = game.position(text)
                key = position_key(game.rules, position.state())
                rows += [
                    (key, position.read_move(it), weight)
                    for it, weight in self.moves(position).items()
                ]
        return bind(_weigh, _Keyed(game.rules, sorted_entries(rows)))


class _Keyed(NamedTuple):
    rules: Rules
    entries: Entries


@kernel
def _weigh(book: _Keyed, state: Words, moves: Words, weights: Words) -> None:
    key = position_key(book.rules, state)
    for index in range(len(moves)):
        weights[index] = weight_of(book.entries, key, moves[index])


class _Tallies(NamedTuple):
    """A row for each move of each position, in the order in which they were met."""

    positions: Words
    moves: Words
    """In Polyglot these are keys and packed moves. Elsewhere they number the texts."""
    games: Words
    weights: Words

    @classmethod
    def summed(cls, parts: Sequence["_Tallies"]) -> "_Tallies":
        positions, moves, games, weights = map(np.concatenate, zip(*parts, strict=True))
        hashes = positions * KEY_MULTIPLIER + moves
        order = np.argsort(hashes)
        starts = np.flatnonzero(np.diff(hashes[order], prepend=~hashes[order[:1]]))
        firsts = np.minimum.reduceat(order, starts)
        sums = np.zeros((2, len(order)), np.int64)
        for total, column in zip(sums, (games, weights), strict=True):
            total[firsts] = np.add.reduceat(column[order], starts)
        kept = sums[0] > 0
        return cls(positions[kept], moves[kept], sums[0][kept], sums[1][kept])


class BookBuilder:
    """A move's weight is 2 for each game that it won and 1 for each draw or unknown result."""

    def __init__(self, game: Game, plies: int) -> None:
        game.require_perfect_information("A book")
        self.game, self.plies, self.games = game, plies, 0
        self._waiting: list[tuple[Course, Returns | None]] = []
        self._parts = [_Tallies._make(np.zeros((len(_Tallies._fields), 0), np.int64))]
        self._numbers = defaultdict[str, int](count().__next__)

    def add(self, course: Course, returns: Returns | None) -> None:
        self._waiting.append((course, returns))
        self.games += 1
        if len(self._waiting) * self.plies >= PLIES_AT_ONCE:
            self._tally()
            if sum(len(it.moves) for it in self._parts[1:]) >= MAX_POSITIONS // 2:
                self._sum()

    def write(self, path: Path, min_games: int) -> tuple[int, int]:
        """Returns how many positions and moves the book has."""
        self._tally()
        positions, moves, games, weights = self._sum()
        kept = (weights > 0) & (games >= min_games)
        if not kept.any():
            raise InputError(
                f"The book would be empty: no move was played in {min_games} or more of the "
                f"{self.games:,} games, and scored."
            )
        entries = positions[kept], moves[kept], weights[kept]
        with replacing(path) as file:
            if _is_polyglot(self.game):
                from plybreed.records.polyglot import encode

                file.write(encode(*entries))
            else:
                file.writelines(f"{json.dumps(row)}\n".encode() for row in self._rows(*entries))
        return _count_distinct(entries[0]), len(entries[0])

    def _tally(self) -> None:
        """The games that are waiting. A game's moves count up to its first jump."""
        if not self._waiting:
            return
        game, (courses, returns) = self.game, zip(*self._waiting, strict=True)
        plies = Plies.of(game, courses, None if game.has_chance else self.plies)
        is_turn, shares = plies.movers != CHANCE, shares_of_win(game, returns)
        counts = is_turn & (plies.counted_before(is_turn) < self.plies)
        counts &= plies.counted_before(plies.is_jump) + plies.is_jump == 0
        won = shares[plies.spread(np.arange(len(courses)))[counts], plies.movers[counts]]
        weights = np.where(won == 1, 2, np.where(won == 0, 0, 1))
        if _is_polyglot(game):
            from plybreed.records.polyglot import entries_of

            positions, moves = (it[counts] for it in entries_of(game, courses, plies))
        else:
            states, played = plies.states[counts], plies.moves[counts]
            texts = game.write_states(states), game.write_played(states, played)
            positions, moves = (
                np.fromiter(map(self._numbers.__getitem__, it), np.int64) for it in texts
            )
        part = _Tallies(positions, moves, np.ones_like(moves), weights)
        self._parts, self._waiting = [*self._parts, part], []

    def _sum(self) -> _Tallies:
        self._parts = [tallies := _Tallies.summed(self._parts)]
        if len(tallies.positions) > MAX_POSITIONS:
            _check_size(_count_distinct(tallies.positions))
        return tallies

    def _rows(self, positions: Words, moves: Words, weights: Words) -> Iterator[dict[str, Any]]:
        """Those of a `TextBook`."""
        yield {"format": FORMAT, "game": self.game.title}
        texts, order = list(self._numbers), np.argsort(positions, kind="stable")
        entries = zip(*(it[order].tolist() for it in (positions, moves, weights)), strict=True)
        for position, own in groupby(entries, itemgetter(0)):
            yield {"position": texts[position], "moves": {texts[move]: n for _, move, n in own}}


def _count_distinct(words: Words) -> int:
    return int(np.count_nonzero(np.diff(np.sort(words)))) + 1


def _is_polyglot(game: Game) -> bool:
    return game.protocol == "uci"


def _read_object(path: Path, number: int, line: str) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        if isinstance(row := json.loads(line), dict):
            return row
    raise InputError(f"{path} is not a book: line {number:,} is not a JSON object.")


def _check_size(positions: int) -> None:
    if positions > MAX_POSITIONS:
        raise InputError(f"A book holds up to {MAX_POSITIONS:,} positions. Give fewer --plies.")

"""Opening books: weighted moves by position. Chess has Polyglot, and other games JSON lines."""

import json
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.games.rules import CHANCE, Rules, position_key
from plybreed.native import Words, bind, kernel
from plybreed.records.book_entries import Entries, Weigh, sorted_entries, weight_of
from plybreed.records.file_kinds import Kind, expecting
from plybreed.records.game_files import FILE_TYPES
from plybreed.records.transcript import share_of_win
from plybreed.support.errors import InputError, quote
from plybreed.support.files import check_format, find_path, read_lines
from plybreed.support.writing import replacing

FORMAT = 1
MAX_POSITIONS = 2_000_000
MAX_WEIGHT = 10**12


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

            return PolyglotBook(path)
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


class BookBuilder:
    """A move's weight is 2 for each game that it won and 1 for each draw or unknown result."""

    def __init__(self, game: Game, plies: int) -> None:
        game.require_perfect_information("A book")
        self.game, self.plies, self.games = game, plies, 0
        self._tallies: dict[Any, dict[Any, list[int]]] = defaultdict(dict)  # games and weight

    def add(self, positions: Sequence[Position], returns: Sequence[float] | None) -> None:
        self.games += 1
        weights = [_weight(self.game, returns, side) for side in range(self.game.players)]
        moves = (plies for plies in pairwise(positions) if plies[0].mover != CHANCE)
        for before, after in islice(moves, self.plies):
            if after.last_move is None:
                return
            key, move = self._entry(before, after.last_move_name)
            tally = self._tallies[key].setdefault(move, [0, 0])
            tally[0] += 1
            tally[1] += weights[before.mover]
            _check_size(len(self._tallies))

    def write(self, path: Path, min_games: int) -> tuple[int, int]:
        """Returns how many positions and moves the book has."""
        positions = dict(self._kept(min_games))
        if not positions:
            raise InputError(
                f"The book would be empty: no move was played in {min_games} or more of the "
                f"{self.games:,} games, and scored."
            )
        with replacing(path) as file:
            if _is_polyglot(self.game):
                from plybreed.records.polyglot import encode

                file.write(encode(positions))
            else:
                header = {"format": FORMAT, "game": self.game.title}
                rows = ({"position": key, "moves": moves} for key, moves in positions.items())
                file.writelines(f"{json.dumps(row)}\n".encode() for row in chain([header], rows))
        return len(positions), sum(map(len, positions.values()))

    def _entry(self, position: Position, move: str) -> tuple[int | str, int | str]:
        if not _is_polyglot(self.game):
            return str(position), move
        from plybreed.records.polyglot import key_of, pack

        return key_of(position), pack(position, move)

    def _kept(self, min_games: int) -> Iterator[tuple[Any, dict[Any, int]]]:
        for key, tallies in self._tallies.items():
            weights = {
                move: weight
                for move, (games, weight) in tallies.items()
                if weight and games >= min_games
            }
            if weights:
                yield key, weights


def _weight(game: Game, returns: Sequence[float] | None, side: int) -> int:
    share = math.nan if returns is None else share_of_win(game, returns, side)
    return 2 if share == 1 else 0 if share == 0 else 1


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

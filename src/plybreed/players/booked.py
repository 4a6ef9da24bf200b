"""A player with an opening book."""

import numpy as np

from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.players.strategy import Choice, Host, Strategy, Turn
from plybreed.records.book_entries import pick
from plybreed.records.books import Book
from plybreed.search.analysis import Analysis
from plybreed.support.cancellation import Cancellation


class Booked(Strategy):
    """In the book, it picks a move in proportion to its weight. Out of it, `strategy` plays."""

    def __init__(self, book: Book, strategy: Strategy) -> None:
        self.book, self.strategy, self.games_at_once = book, strategy, strategy.games_at_once
        self.threads, self.timed = strategy.threads, strategy.timed
        self.efforts, self.ladder = strategy.efforts, strategy.ladder

    def host(self, game: Game, cancellation: Cancellation) -> Host:
        return _BookedHost(self.book, self.strategy.host(game, cancellation))

    def analyse(self, position: Position, all_moves: bool, seed: int) -> Analysis:
        move = None if all_moves else _book_move(self.book, position, seed)
        return Analysis.unscored(move) if move else self.strategy.analyse(position, all_moves, seed)


class _BookedHost(Host):
    def __init__(self, book: Book, host: Host) -> None:
        self.book, self.host, self.clock = book, host, host.clock

    def begin(self) -> None:
        self.host.begin()

    def choose(self, turn: Turn) -> Choice:
        free = not (turn.request.analysing or turn.request.moves)
        move = _book_move(self.book, turn.position, turn.seed) if free else None
        return Choice(turn.position.read_move(move)) if move else self.host.choose(turn)

    def close(self) -> None:
        self.host.close()


def _book_move(book: Book, position: Position, seed: int) -> str | None:
    moves = book.moves(position)
    return list(moves)[pick(np.array(list(moves.values()), np.int64), seed)] if moves else None

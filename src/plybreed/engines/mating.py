"""Answering a GUI that asks for a mate in so many moves, whatever the player."""

import time

from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.native import bind_all
from plybreed.players.strategy import Choice, Host, Turn
from plybreed.search import mates
from plybreed.search.analysis import Analysis, mate_score
from plybreed.search.limits import MAX_NODES
from plybreed.search.requests import Request
from plybreed.search.stopwatch import new_stopwatch
from plybreed.support.cancellation import Cancellation

FIRST_NODES = 3_000_000  # under a second in chess, and enough for most mates in four
NODES_PER_SECOND = 1_000_000  # far under its speed, which leaves the player most of a short time


class MateFinder:
    """For a game whose sides alternate."""

    def __init__(self, game: Game, cancellation: Cancellation) -> None:
        self._search = search = mates.new_mate_search(game, new_stopwatch(cancellation))
        steps = mates.set_position, mates.wins_after, mates.find_line
        self._set_position, self._wins_after, self._find_line = bind_all(search, *steps)

    def choose(self, host: Host, turn: Turn) -> Choice:
        """The quickest mate, or else the player's move.

        A selective search finds most long mates far sooner, so the player gets its turn before
        mate search is left to run for as long as it takes.
        """
        position, request, listener = turn.position, turn.request, turn.listener
        assert listener
        first_nodes = int(min(request.nodes, FIRST_NODES, request.budget().hard * NODES_PER_SECOND))
        found, ruled_out = self._find(position, request, first_nodes)
        if not found:
            claims = [0]

            def listen(line: Analysis, multipv: int) -> None:
                """A hash table may hold a mate that the fifty-move rule has since undone."""
                if not 0 < (line.mate or 0) <= ruled_out:
                    claims.append((line.mate or 0) if multipv == 1 else claims[-1])
                    listener(line, multipv)

            choice = host.choose(turn._replace(listener=listen))
            settled = ruled_out >= request.mate or 0 < claims[-1] <= request.mate
            if not settled and first_nodes < request.nodes:
                found, _ = self._find(position, request, request.nodes)
            if not found:
                return choice
        listener(found, 1)
        return Choice(position.read_move(found.best))

    def _find(
        self, position: Position, request: Request, nodes: int
    ) -> tuple[Analysis | None, int]:
        """The quickest mate, and the number of moves within which there is none."""
        started, search = time.perf_counter(), self._search
        self._set_position(position.state(), position.history(), nodes)
        most_plies = min(2 * request.mate - 1, request.depth, mates.LONGEST_MATE)
        for ruled_out, plies in enumerate(range(0, most_plies, 2)):
            for move in request.moves or position.move_codes().tolist():
                if self._wins_after(move, position.mover, plies):
                    spent, mate = int(search.nodes[0]), ruled_out + 1
                    search.node_limit[0] = MAX_NODES
                    length = self._find_line(move, position.mover, plies)
                    pv = position.name_line(search.killers[:length].tolist())
                    effort = plies + 1, spent, time.perf_counter() - started
                    return Analysis(pv[0], mate_score(mate), mate, pv, *effort, None), ruled_out
            if mates.is_stopped(search):
                return None, ruled_out
        return None, (most_plies + 1) // 2

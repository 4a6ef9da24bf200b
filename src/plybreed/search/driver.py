"""Running a compiled search from Python, which can listen to it, and hears Ctrl-C."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from functools import partial
from itertools import accumulate, takewhile
from typing import Any, ClassVar

import numpy as np

from plybreed.brains.brain import Brain
from plybreed.brains.estimates import has_own_returns, sees_only_to_horizon
from plybreed.brains.seats import UNIT
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.games.rules import CHANCE
from plybreed.search.analysis import Analysis, Listener, known_returns, moves_to_mate
from plybreed.search.interface import CompiledSearch
from plybreed.search.limits import Limits
from plybreed.search.requests import Request
from plybreed.search.shortlists import new_glance, searching_shortlist
from plybreed.search.stopwatch import elapsed, restart
from plybreed.support.cancellation import Cancellation


class Driver(ABC):
    """A search with one brain. It keeps what it has learned from move to move until `new_game`.

    `search` cancels and resets the token, so give it one of its own.
    """

    kernels: ClassVar[tuple[Callable[..., Any], ...]]
    """Those that are slowest to compile."""

    def __init__(
        self, game: Game, brain: Brain, limits: Limits, cancellation: Cancellation
    ) -> None:
        self._game, self._brain = game, brain
        self._limits, self._cancellation = limits, cancellation
        self._lacks_foresight = sees_only_to_horizon(game) and not has_own_returns(brain, game)
        self.compiled, self._glance = self._compile(), None
        if limits.oversight is not None:
            self._glance = new_glance(game, brain, limits.oversight)
            self.compiled = searching_shortlist(self.compiled, self._glance)

    def new_game(self) -> None:
        self.compiled.begin(self._brain.parameters())

    def under(self, limits: Limits) -> CompiledSearch:
        """The search as a player with those limits has it, in this one's memory.

        They ask no more than this one's own. The caller fills in the task, and begins each search
        afresh.
        """
        return self.compiled

    @property
    def score(self) -> float:
        """The last search's, in the evaluation's unit."""
        return int(self.compiled.found.score[0]) / UNIT

    def search(
        self,
        position: Position,
        seed: int,
        request: Request,
        listener: Listener | None = None,
        all_moves: bool = False,
    ) -> Analysis:
        task, limits = self.compiled.task, self._limits
        restart(task.stopwatch, *request.budget(limits.seconds))
        task.depth[0] = min(request.depth, limits.depth)
        task.nodes[0] = -(-min(request.nodes, limits.nodes) // limits.threads)
        task.lines[0] = min(request.lines, position.game.max_moves) if listener else 1
        task.all_moves[0] = all_moves
        task.given_moves[0] = bool(request.moves) or all_moves or task.lines[0] > 1
        self._position = position
        self._moves = np.array(request.moves, np.int64) if request.moves else position.move_codes()
        self._cancellation.reset()
        self.compiled.start(position.state(), position.history(), self._moves, seed)
        if self._glance:
            self._moves = self._glance.shortlist.last_moves()
        self._run(partial(self._step_to_end, listener), seed)
        return self._analysis(all_moves)

    @abstractmethod
    def _compile(self) -> CompiledSearch: ...

    @abstractmethod
    def _lines(self, going_on: bool) -> Iterable[Analysis]:
        """What a listener is to hear after a step, best first."""

    def _run(self, work: Callable[[], None], seed: int) -> None:
        self._cancellation.run(work)

    def _step(self) -> bool:
        return self.compiled.step()

    def _step_to_end(self, listener: Listener | None) -> None:
        going_on = True
        while going_on:
            going_on = self._step()
            if listener:
                for number, line in enumerate(self._lines(going_on), 1):
                    listener(line, number)

    def _analysis(self, all_moves: bool = False) -> Analysis:
        """Of the report. Each search adds what only it can tell."""
        self.compiled.report()
        position, found, game = self._position, self.compiled.found, self._game
        line = position.name_line(found.pv[: found.pv_length[0]].tolist())
        as_chances = game.is_plain_duel and (game.has_chance or game.hides_information)
        score, returns = float(found.chance[0]) if as_chances else self.score, None
        if not game.is_plain_duel:
            returns = known_returns(position, found.returns[: game.players].tolist())
            score = float(found.returns[position.mover])
        return Analysis(
            best=line[0],
            score=score,
            mate=moves_to_mate(position, line, self.score),
            pv=_before_dice(position, line) if game.has_chance else line,
            depth=int(found.depth[0]),
            nodes=int(found.nodes[0]),
            seconds=float(elapsed(self.compiled.task.stopwatch)),
            moves=None,
            chances=as_chances,
            returns=returns,
            at_horizon=self._lacks_foresight,
        )


def _before_dice(position: Position, line: list[str]) -> list[str]:
    positions = accumulate(line, Position.play, initial=position)
    return line[: len(list(takewhile(lambda it: it.mover != CHANCE, positions)))]

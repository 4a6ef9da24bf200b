"""Solving a game from the graph of all its positions. It copes with dice and with repeats.

With one team, or two whose returns have a constant sum, it raises a lower bound and lowers an upper
one until they meet (Haddad and Monmege, 2014). So its error is known, and a part of the graph gives
true bounds too. Play that a side can keep up for ever counts as a draw.
"""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from plybreed.games.position import Position
from plybreed.games.returns import fill_win
from plybreed.games.rules import CHANCE
from plybreed.native import WordGrid, bind
from plybreed.search.solving.brain import SolvedBrain
from plybreed.search.solving.graph import (
    DEPTH,
    EDGES,
    ENDED,
    EXPANDED,
    NODES,
    Graph,
    Identity,
    explore,
    new_explorer,
)
from plybreed.search.solving.keys import meets_move_limit
from plybreed.search.solving.solution import (
    ENDLESS,
    MEMORY,
    PRECISION,
    TIME,
    VALUE_ITERATION,
    Bounds,
    Budget,
    Solution,
    any_return,
    opposed_bounds,
    returns_within,
    slowness,
)
from plybreed.search.solving.sweeps import (
    CHANGE,
    HIGH,
    LEAST,
    LOW,
    MOST,
    NOISE,
    Sweeper,
    Values,
    find_havens,
    respond,
    tighten,
)

WORK_AT_ONCE = 100_000
SHARE_FOR_EXPLORING = 0.85  # of the budget
EDGES_FOR_A_MOVE = 50  # so many of a sweep's are as much work
LEAST_SWEEP = 300  # work, for the Python around it
ROUNDING = 1e-14  # for the size of the returns
MOST_RESPONSES = 5000  # sweeps beyond the count of nodes: sides may never settle on their play


def solve_by_iteration(start: Position, budget: Budget, most_work: float = math.inf) -> Solution:
    """The graph takes only about so much work, or else what the budget has."""
    game = start.game
    needs_past = game.has_chance or game.has_scores or len(set(game.teams)) > 2
    identity = Identity.PAST if game.rules.repeats and needs_past else Identity.POSITION
    try:
        found = _Iteration(start, budget, identity, most_work).solve()
    except _MoveLimitError:
        found = None
    return budget.report(found or _Iteration(start, budget, Identity.COUNTERS, most_work).solve())


class _MoveLimitError(Exception):
    """The counters of a move limit were ignored, and may matter."""


class _Iteration:
    def __init__(
        self, start: Position, budget: Budget, identity: Identity, most_work: float
    ) -> None:
        self.start, self.game, self.budget, self.identity = start, start.game, budget, identity
        self.spent_before, self.most_work = budget.spent, most_work
        self.ignores_limit = identity == Identity.POSITION and meets_move_limit(start)
        self.sweeps, self.needs_endless_play = 0, False
        self.stopped_by: str | None = None

    def solve(self) -> Solution:
        graph, keys = self._explore()
        nodes, teams = int(graph.counts[NODES]), np.array(self.game.teams, np.int64)
        self.graph, self.numbers = graph, np.zeros(CHANGE + 1)
        self.sweeper = Sweeper(graph, teams, np.zeros(nodes, np.int32), self.numbers)
        self.ends = np.flatnonzero(graph.movers[:nodes] == ENDED)
        returns = graph.returns[: nodes * len(teams)].reshape(nodes, -1)[self.ends]
        self.size = max(float(np.abs(returns).max(initial=0)), 1)
        self.noise = self.numbers[NOISE] = ROUNDING * self.size
        totals, rivals = returns.sum(axis=1), len(set(self.game.teams)) - 1
        is_constant_sum = not len(totals) or np.ptp(totals) <= 100 * self.noise
        is_known = not (self.stopped_by and self.game.has_scores) or self.game.is_duel
        if not rivals or (rivals == 1 and is_constant_sum and is_known):
            found, is_whole = self._bound(returns[:, 0], float(totals[0]) if len(totals) else 0)
        elif self.stopped_by:
            found, is_whole = self._unknown(), False
        else:
            found, is_whole = self._respond(returns)
        self._check_move_limit(self.sweeps - 1)
        if not found.solved:
            return replace(found, stopped_by=self.stopped_by or ENDLESS)
        if is_whole and self.budget.wants_player:
            choosing = (graph.movers[:nodes] >= 0) & (np.diff(graph.first_edges[: nodes + 1]) > 1)
            listed = keys[:nodes][choosing], self.sweeper.choices[choosing]
            found = replace(found, brain=SolvedBrain.listing(self.start, self.identity, *listed))
        if self.start.mover == CHANCE:
            return found
        return replace(found, best=self.start.legal_moves()[self.sweeper.choices[0]])

    def _check_move_limit(self, plies: int) -> None:
        """A value that was settled in fewer plies than are left holds under the limit too.

        So does a draw that a side can hold for ever, unless the limit gives scores, or cuts its
        luck short.
        """
        draws_differ = self.needs_endless_play and (self.game.has_chance or self.game.has_scores)
        if self.ignores_limit and (draws_differ or meets_move_limit(self.start, plies)):
            raise _MoveLimitError

    def _explore(self) -> tuple[Graph, WordGrid]:
        budget, game = self.budget, self.game
        explorer = new_explorer(self.start, self.identity, budget.memory)
        go_on, counts = bind(explore, explorer), explorer.graph.counts
        while counts[EXPANDED] < counts[NODES] and not self.stopped_by:
            nodes, edges = counts[[NODES, EDGES]].tolist()
            has_room = go_on(edges + math.ceil(WORK_AT_ONCE / slowness(game)))
            budget.spend(game, int(counts[EDGES]) - edges)
            budget.positions += int(counts[NODES]) - nodes + (nodes == 1)
            budget.report(self._unknown())
            self._check_move_limit(int(counts[DEPTH]) - 1)
            if not has_room:
                self.stopped_by = ENDLESS if counts[DEPTH] + 1 >= len(explorer.states) else MEMORY
            elif counts[EXPANDED] < counts[NODES] and self._share_spent() >= SHARE_FOR_EXPLORING:
                self.stopped_by = TIME
        return explorer.graph, explorer.keys

    def _share_spent(self) -> float:
        own_work = self.budget.spent - self.spent_before
        return max(self.budget.share_spent, own_work / self.most_work)

    def _unknown(self) -> Solution:
        game, moves = self.game, self.start.legal_moves() * (self.start.mover != CHANCE)
        bounds = any_return(game)
        return Solution(
            VALUE_ITERATION, (bounds,) * game.players, None, dict.fromkeys(moves, bounds)
        )

    def _sweeps(self, values: Values) -> Iterator[tuple[Values, Values]]:
        """The values to read and those to write, while the budget lasts.

        A ply at a time is slower with dice. Without them it makes each win the quickest.
        """
        new = values if self.game.has_chance and not self.ignores_limit else values.copy()
        work = int(self.graph.counts[EDGES]) / EDGES_FOR_A_MOVE + LEAST_SWEEP
        while self.sweeps * work < WORK_AT_ONCE or (
            (self._share_spent() if self.stopped_by else self.budget.share_spent) < 1
        ):
            self.sweeps, self.budget.spent = self.sweeps + 1, self.budget.spent + work
            yield values, new
            values, new = new, values
        self.stopped_by = self.stopped_by or TIME

    def _bound(self, returns: np.ndarray, total: float) -> tuple[Solution, bool]:
        """From the first team's. Returns whether every node's value is known, too."""
        game, is_alone = self.game, len(set(self.game.teams)) == 1
        draw = total / game.players if game.has_scores and not is_alone else 0.0
        least, most = self._extremes(returns, draw)
        values = np.empty((len(self.sweeper.choices), 2))
        values[:], values[self.ends] = (least, most), returns[:, None]
        self.numbers[[LEAST, MOST]] = least, most
        sweep, is_partial = bind(tighten, self.sweeper), self.stopped_by
        for old, values in self._sweeps(values):  # noqa: B020
            sweep(old, values)
            if not self.ignores_limit:
                self.budget.report(self._between(values, total))
            change = self.numbers[CHANGE] / self.size
            if change <= PRECISION and (is_partial or self._widest(values) <= PRECISION / 1000):
                break
            if change <= ROUNDING / 100 and not self._count_endless_play(values, least, draw):
                break
        return self._between(values, total), not is_partial and self._widest(values) <= PRECISION

    def _extremes(self, returns: np.ndarray, draw: float) -> tuple[float, float]:
        """For a lone team with scores, any end is better than none. A limit may give any score."""
        game = self.game
        if not game.has_scores:
            outcomes = np.zeros((game.players, game.players))
            for winner, row in enumerate(outcomes):
                fill_win(self.sweeper.teams, winner, row)
            return min(float(outcomes[:, 0].min()), draw), float(outcomes[:, 0].max())
        if self.stopped_by or self.ignores_limit or not len(returns):
            return -math.inf, math.inf
        if len(set(game.teams)) == 1:
            return float(returns.min()) - self.size, float(returns.max())
        return min(float(returns.min()), draw), max(float(returns.max()), draw)

    def _widest(self, values: Values) -> float:
        return float((values[:, HIGH] - values[:, LOW]).max() / self.size)

    def _count_endless_play(self, values: Values, least: float, draw: float) -> bool:
        """Narrow bounds that no sweep can. Returns whether any has moved."""
        self.needs_endless_play, noise = True, 100 * self.noise
        if len(set(self.game.teams)) == 1:
            if not self.game.has_scores or values[:, LOW].min() > least:
                values[:, HIGH] = values[:, LOW]
            return False
        has_moved = False
        for team, (column, sign) in enumerate([(LOW, 1), (HIGH, -1)]):
            is_sure = (sign * (values[:, column] - draw) >= -noise).astype(np.int32)
            havens = np.ones_like(is_sure)
            bind(find_havens, self.sweeper)(havens, team, is_sure)
            values[havens > is_sure, column] = draw
            has_moved |= bool((havens > is_sure).any())
        return has_moved

    def _between(self, values: Values, total: float) -> Solution:
        def by_side(node: int) -> tuple[Bounds, ...]:
            return opposed_bounds(self.game, Bounds(*values[node].tolist()), total)

        moves = {move: by_side(node)[self.start.mover] for move, node in self._successors()}
        return Solution(VALUE_ITERATION, by_side(0), returns_within(by_side(0)), moves)

    def _respond(self, returns: np.ndarray) -> tuple[Solution, bool]:
        """A last column has the chance that the play so far chosen has not ended."""
        if self.ignores_limit and self.game.has_scores:  # a side may prefer those at the limit
            raise _MoveLimitError
        values = np.zeros((len(self.sweeper.choices), self.game.players + 1))
        values[:, -1] = 1
        values[self.ends] = np.column_stack([returns, np.zeros(len(returns))])
        sweep = bind(respond, self.sweeper)
        for old, values in self._sweeps(values):  # noqa: B020
            ties_matter, change = sweep(old, values), self.numbers[CHANGE]
            self.budget.report(self._unknown())
            if change <= 10 * self.noise or self.sweeps > MOST_RESPONSES + len(values):
                break
        if change > 100 * self.noise or values[:, -1].max() > PRECISION:
            return self._unknown(), False
        bounds, mover = tuple(Bounds(it, it) for it in values[0, :-1].tolist()), self.start.mover
        moves = {move: Bounds(*[float(values[it, mover])] * 2) for move, it in self._successors()}
        found = Solution(VALUE_ITERATION, bounds, returns_within(bounds), moves)
        return replace(found, is_unique=not ties_matter), True

    def _successors(self) -> list[tuple[str, int]]:
        is_listed = self.start.mover != CHANCE and self.graph.counts[EXPANDED]
        moves = self.start.legal_moves() if is_listed else []
        return list(zip(moves, self.graph.targets[: len(moves)].tolist(), strict=True))

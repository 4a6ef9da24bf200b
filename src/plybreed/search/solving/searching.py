"""Solving a game of two opposed teams without dice, by a search that meets few of its positions."""

import math
from dataclasses import replace

import numpy as np

from plybreed.games.position import Position
from plybreed.games.returns import fill_win
from plybreed.games.symmetries import SYMMETRIES, combinations
from plybreed.games.symmetry_finding import holds
from plybreed.native import Nothing, bind, bind_all
from plybreed.search.solving.brain import KeptProof, SolvedBrain
from plybreed.search.solving.graph import Identity
from plybreed.search.solving.keys import meets_move_limit
from plybreed.search.solving.proof import (
    FAULT,
    NOT_OPPOSED,
    NOT_SYMMETRIC,
    TOTAL,
    WORK,
    new_proof,
)
from plybreed.search.solving.root import (
    COUNT,
    EVERY_MOVE,
    best_move,
    narrow,
    new_root,
    set_position,
)
from plybreed.search.solving.solution import (
    ENDLESS,
    SEARCH,
    TIME,
    Bounds,
    Budget,
    Solution,
    opposed_bounds,
    returns_within,
    slowness,
)
from plybreed.search.solving.table import ENTRY_BYTES, dearest_entries, move_entries, new_table
from plybreed.search.solving.turns import likely_symmetries, new_turns

WORK_AT_ONCE = 100_000
FIRST_ENTRIES, GROWTH = 1 << 17, 8  # a small table is quicker while it has room
OTHER_MOVES, LEAST_FOR_OTHER_MOVES = 4, 10_000_000  # their work: so many times the best move's
ENDLESS_WORK = 1 << 62

# For each move, the player may take so many times the work that the solving took.
PATIENCE, QUICK_PATIENCE = 100, 4
LEAST_PATIENCE, QUICK_MOVES = 50_000_000, 2000


def solve_by_search(
    start: Position, budget: Budget, quick_work: float, most_work: float = math.inf
) -> Solution:
    """It looks for quick wins for so much work, and then searches to the end of the game."""
    limit, known = budget.spent + most_work, budget.known
    if symmetries := _symmetries_of(start):
        search = _Search(start, budget, symmetries, quick_work)
        try:
            found = search.run(limit)
            if search.fault != NOT_SYMMETRIC:
                return found
        except Exception:  # the rules need not cope with an image that cannot arise
            pass
        del search
        budget.known = known
    return _Search(start, budget, [], quick_work).run(limit)


def _symmetries_of(start: Position) -> list[str]:
    game, size = start.game, start.board()[:2]
    names = likely_symmetries(start)
    if game.cell_words:
        names = [it for it in names if holds(game, SYMMETRIES[it].sources(*size))]
    elif game.rules.repeats:
        return []
    is_group = len(combinations(map(SYMMETRIES.__getitem__, names), *size)) == len(names) + 1
    return names if is_group else []


class _Search:
    def __init__(
        self, start: Position, budget: Budget, symmetries: list[str], quick_work: float
    ) -> None:
        self.start, self.game, self.budget, self.symmetries = start, start.game, budget, symmetries
        self.identity = Identity.COUNTERS if meets_move_limit(start) else Identity.POSITION
        self.quick_work = int(min(quick_work / slowness(self.game), ENDLESS_WORK))
        self.most_entries = int(budget.memory / ENTRY_BYTES / (1 + 1 / GROWTH))
        entries = self.most_entries
        while entries > FIRST_ENTRIES:
            entries //= GROWTH
        turns = new_turns(self.game, self.identity.words(self.game), symmetries)
        self.root = new_root(new_proof(start, turns, new_table(entries)))
        self.counts, self.work_to_solve = self.root.proof.counts, 0

    @property
    def fault(self) -> int:
        return int(self.counts[FAULT])

    def run(self, limit: float) -> Solution:
        try:
            self._narrow(limit)
        except KeyboardInterrupt:  # the player may be ready, though some moves are not
            if self.work_to_solve:
                self._conclude()
            raise
        return self._conclude()

    def _narrow(self, limit: float) -> None:
        """The best move first, and then the others."""
        budget, game, work, has_more = self.budget, self.game, 0, True
        begin, go_on = bind_all(self.root, set_position, narrow)
        begin(self.start.state(), self.start.move_codes(), self.quick_work)
        while has_more and budget.spent < limit and budget.share_spent < 1:
            has_more = go_on(work + math.ceil(WORK_AT_ONCE / slowness(game)))
            budget.spend(game, done := int(self.counts[WORK]) - work)
            budget.positions, work = budget.positions + done, work + done
            if self.fault:
                return
            if not (has_more or self.work_to_solve):
                self.work_to_solve, has_more, self.root.counts[EVERY_MOVE] = work, True, True
                allowed = max(OTHER_MOVES * work * slowness(game), LEAST_FOR_OTHER_MOVES)
                limit = min(limit, budget.spent + allowed)
            budget.report(self._found())
            entries = len(self.root.proof.table)
            if work > 2 * entries and GROWTH * entries <= self.most_entries:
                self._grow_table()
                go_on = bind(narrow, self.root)

    def _conclude(self) -> Solution:
        found = self._found()
        if self.fault == NOT_OPPOSED:  # on which all that was known has rested
            found, self.budget.known = Solution(SEARCH, (Bounds(),) * self.game.players), None
        if not found.solved:
            found = replace(found, stopped_by=ENDLESS if self.fault else TIME)
        elif self.budget.wants_player:
            found = replace(found, brain=self._brain(self.work_to_solve or int(self.counts[WORK])))
        return self.budget.report(found)

    def _grow_table(self) -> None:
        old = self.root.proof.table
        bind(move_entries, Nothing())(old, table := new_table(GROWTH * len(old)))
        self.root = self.root._replace(proof=self.root.proof._replace(table=table))

    def _found(self) -> Solution:
        root, start = self.root, self.start
        lowers, uppers = (it[: root.counts[COUNT]].tolist() for it in (root.lowers, root.uppers))
        by_code = dict(zip(root.moves.tolist(), map(Bounds, lowers, uppers), strict=False))
        moves = {
            name: self._by_side(by_code[code])[start.mover]
            for name, code in zip(start.legal_moves(), start.move_codes().tolist(), strict=True)
        }
        bounds = self._by_side(Bounds(max(lowers), max(uppers)))
        returns = returns_within(bounds)
        best = start.name(int(root.moves[best_move(root)])) if returns else None
        return Solution(SEARCH, bounds, returns, moves, best)

    def _by_side(self, own: Bounds) -> tuple[Bounds, ...]:
        """From the values that the root keeps."""
        game, total = self.game, float(np.nan_to_num(self.root.proof.numbers[TOTAL]))
        first = Bounds(-own.high, -own.low) if game.teams[self.start.mover] else own
        if not game.has_scores:
            fill_win(np.array(game.teams), game.teams.index(1), lost := np.zeros(game.players))
            first = Bounds(*(float(lost[0]) if it < 0 else it for it in first))
        return opposed_bounds(game, first, total)

    def _brain(self, work: int) -> SolvedBrain:
        """A mistake may lead to a position that is far harder than the one that was solved."""
        was_quick = work <= self.quick_work and not self.game.has_scores
        quick = QUICK_PATIENCE * work * was_quick + QUICK_MOVES
        most = max(PATIENCE * work, int(LEAST_PATIENCE / slowness(self.game)))
        if self.quick_work == ENDLESS_WORK:  # and then it would spend it all in any drawn position
            quick = most = quick + int(WORK_AT_ONCE / slowness(self.game))
        proof = KeptProof(dearest_entries(self.root.proof.table), self.symmetries, quick, most)
        return SolvedBrain(self.game.title, str(self.start), self.identity, proof)

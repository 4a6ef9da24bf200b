"""The teaching search: minimax as the textbook has it, with alpha-beta pruning as a switch.

It is plain Python, so it can record its tree and call a student's evaluation. The root is Max, and
every value is Max's. Where dice move it is expectiminimax, and prunes by Ballard's Star1.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from plybreed.support.errors import InputError

Node = TypeVar("Node")
MAX_RECORDED_NODES = 100_000
COUNTED_PARENTS = 4  # for each node that may be recorded


class Tree(ABC, Generic[Node]):
    """What is searched. A move is a number that only the tree need understand."""

    has_chance = False
    is_unbounded = False
    """Whether its values are points, which give Star1 nothing to prune by."""

    @abstractmethod
    def moves(self, node: Node) -> list[int]: ...

    @abstractmethod
    def child(self, node: Node, move: int) -> Node: ...

    @abstractmethod
    def is_max(self, node: Node) -> bool: ...

    def chances(self, node: Node) -> dict[int, float]:
        """At a chance node, each outcome's probability.

        Unless it `is_unbounded`, its values are then chances to win, with proven results beyond.
        """
        return {}

    @abstractmethod
    def value(self, node: Node, ply: int) -> float:
        """Max's value of a node that is not searched further."""

    @abstractmethod
    def move_name(self, node: Node, move: int) -> str: ...

    @abstractmethod
    def node_name(self, node: Node) -> str: ...

    @staticmethod
    def value_name(value: float) -> str:
        if math.isinf(value):
            return "∞" if value > 0 else "-∞"
        return f"{value:z.15g}"


@dataclass
class Visit:
    """A node as the search saw it."""

    move: str | None
    position: str
    is_max: bool
    alpha: float
    beta: float
    """The window on entering it."""
    value_name: Callable[[float], str]
    value: float = 0
    best: int | None = None
    """Which child its value came from."""
    children: list[Visit] = field(default_factory=list)
    cut: list[str] = field(default_factory=list)
    """The moves that pruning skipped."""
    probabilities: list[float] = field(default_factory=list)
    """At a chance node, those of the children and then of the outcomes that were cut."""

    @property
    def level(self) -> str:
        return "chance" if self.probabilities else "max" if self.is_max else "min"

    @property
    def bound(self) -> str:
        """Outside its window, a searched node's true value may lie further out still."""
        if self.children and self.value <= self.alpha:
            return "at most"
        return "at least" if self.children and self.value >= self.beta else "exact"

    def as_data(self) -> dict[str, Any]:
        return {
            "move": self.move,
            "position": self.position,
            "level": self.level,
            "alpha": None if math.isinf(self.alpha) else self.alpha,
            "beta": None if math.isinf(self.beta) else self.beta,
            "value": self.value,
            "bound": self.bound,
            "best": self.best,
            "children": [child.as_data() for child in self.children],
            "cut": self.cut,
            **({"probabilities": self.probabilities} if self.probabilities else {}),
        }


class Minimax(Generic[Node]):
    """One search. With `ordering`, it first tries the children that look best to the mover."""

    def __init__(self, tree: Tree[Node], pruning: bool, ordering: bool = False) -> None:
        self.tree, self.pruning, self.ordering = tree, pruning, ordering
        self.nodes, self._most_recorded = 0, MAX_RECORDED_NODES
        self._unnamed: list[tuple[Visit, Node, int, Node]] = []

    def search(
        self,
        node: Node,
        depth: int,
        ply: int = 0,
        alpha: float = -math.inf,
        beta: float = math.inf,
        visit: Visit | None = None,
    ) -> tuple[float, list[int]]:
        """A node's value, and the moves that lead to it. It fills `visit` in, if given one."""
        self.nodes += 1
        if self.tree.chances(node):
            return self._expect(node, depth, ply, alpha, beta, visit), []
        moves = self._moves(node, ply) if depth else []
        if not moves:
            return self.tree.value(node, ply), []
        is_max = self.tree.is_max(node)
        best, best_line = -math.inf if is_max else math.inf, []
        for index, move in enumerate(moves):
            child = self.tree.child(node, move)
            record = visit and self._record(visit, node, move, child, alpha, beta)
            value, line = self.search(child, depth - 1, ply + 1, alpha, beta, record)
            if record:
                record.value = value
            if value > best if is_max else value < best:
                best, best_line = value, [move, *line]
                if visit:
                    visit.best = index
            if self.pruning:
                alpha, beta = (max(alpha, value), beta) if is_max else (alpha, min(beta, value))
            if alpha >= beta:
                if visit:
                    visit.cut = [self.tree.move_name(node, rest) for rest in moves[index + 1 :]]
                break
        return best, best_line

    def trace(
        self, root: Node, depth: int, most_nodes: int = MAX_RECORDED_NODES
    ) -> tuple[Visit, list[int]]:
        """Search, and return the record of it with the best line.

        Names take longer than the search does, so they wait until the tree is known to fit.
        """
        self._most_recorded, self._unnamed, tree = most_nodes, [], self.tree
        visit = self._visit(root, -math.inf, math.inf)
        visit.value, line = self.search(root, depth, visit=visit)
        visit.position = tree.node_name(root)
        for record, node, move, child in self._unnamed:
            record.move, record.position = tree.move_name(node, move), tree.node_name(child)
        return visit, line

    def _expect(
        self, node: Node, depth: int, ply: int, alpha: float, beta: float, visit: Visit | None
    ) -> float:
        """A chance node's value. Dice use up no depth, and do not make a win slower."""
        chances, values, total = self.tree.chances(node), [], 0.0
        moves, shares = list(chances), list(chances.values())
        if visit:
            visit.probabilities = shares
        for index, (move, share) in enumerate(chances.items()):
            # The outcomes still to come add between 0 and `left`.
            child, left = self.tree.child(node, move), sum(shares[index + 1 :])
            low, high = _window((alpha - total - left) / share, (beta - total) / share)
            if self.tree.is_unbounded:
                low, high = -math.inf, math.inf
            record = visit and self._record(visit, node, move, child, low, high)
            value, _ = self.search(child, depth, ply, low, high, record)
            if record:
                record.value = value
            values.append(value)
            total += share * (value if self.tree.is_unbounded else as_chance(value))
            if not low < value < high:
                if visit:
                    visit.cut = [self.tree.move_name(node, rest) for rest in moves[index + 1 :]]
                return min(total + left, alpha) if value <= low else max(total, beta)
        if self.tree.is_unbounded:
            return total
        agreed = min(values) > 1 or max(values) < 0
        if agreed and set(moves) == set(self.tree.moves(node)):
            return min(values, key=abs)
        return as_chance(total)

    def _moves(self, node: Node, ply: int) -> list[int]:
        moves = self.tree.moves(node)
        if not self.ordering:
            return moves
        glance = Minimax(self.tree, pruning=False).search
        values = {move: glance(self.tree.child(node, move), 0, ply + 1)[0] for move in moves}
        return sorted(moves, key=values.__getitem__, reverse=self.tree.is_max(node))

    def _record(
        self, parent: Visit, node: Node, move: int, child: Node, alpha: float, beta: float
    ) -> Visit:
        if self.nodes >= self._most_recorded:
            raise InputError(
                f"The tree has over {self._most_recorded:,} nodes. Use a smaller depth."
            )
        parent.children.append(visit := self._visit(child, alpha, beta))
        self._unnamed.append((visit, node, move, child))
        return visit

    def _visit(self, node: Node, alpha: float, beta: float) -> Visit:
        return Visit(None, "", self.tree.is_max(node), alpha, beta, self.tree.value_name)


def as_chance(value: float) -> float:
    """A proven result counts as a chance of 0 or 1."""
    return min(max(value, 0.0), 1.0)


def _window(low: float, high: float) -> tuple[float, float]:
    """For an outcome. A bound that no chance can reach is none, so proven results stay exact."""
    return min(low, 1) if low >= 0 else -math.inf, max(high, 0) if high <= 1 else math.inf


def count_nodes(
    tree: Tree[Node], root: Node, depth: int, most_nodes: int = MAX_RECORDED_NODES
) -> int | None:
    """How many nodes minimax visits without pruning, or None if they are too many to count."""
    waiting, nodes = [(root, depth)], 1
    for _ in range(COUNTED_PARENTS * most_nodes):
        if not waiting:
            return nodes
        node, left = waiting.pop()
        outcomes = list(tree.chances(node))
        moves = outcomes or (tree.moves(node) if left else [])
        nodes += len(moves)
        if left > 1 or tree.has_chance:
            waiting += [(tree.child(node, move), left - (not outcomes)) for move in moves]
    return None

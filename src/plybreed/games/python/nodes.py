"""The positions of a Python game that were met lately, with all that was asked about them.

A node gives its snapshot away to its first child, so a playout copies nothing. If the snapshot is
wanted again it is made anew from the node's parent, and from then on is kept and copied.
"""

from collections.abc import Sequence
from typing import Any

from plybreed.games.python.adapter import Adapter, Snapshot, Traits
from plybreed.support.errors import RulesError

GENERATION_BYTES = 64 << 20  # there are two
NODE_BYTES, MOVE_BYTES = 600, 80
AUDIT_EVERY = 16  # listings
UNREPEATABLE = (
    "The same moves led to two different positions, so a search would not see the true game. "
    "The rules must depend on nothing but the position: not on the time, nor on a global, a "
    "default argument or an attribute of the class that they change. Any copy() must copy all."
)


class Node:
    __slots__ = "answers", "children", "codes", "held", "index", "key", "mover", "moves", "parent"

    moves: Sequence[Any]

    def __init__(self, key: int, mover: int, held: Snapshot, parent: "Node | None", index: int):
        self.key, self.mover, self.held = key, mover, held
        self.parent, self.index = parent, index
        """The way to make its snapshot anew. Without a parent it keeps that."""
        self.codes: list[int] | None = None
        self.children: dict[int, int] = {}
        """Their keys, by the index of the move."""
        self.answers: dict[object, Any] = {}


class Nodes:
    """A cache in two generations. What nobody asks for during one of them is dropped."""

    def __init__(self, adapter: Adapter, traits: Traits) -> None:
        self._adapter, self._traits = adapter, traits
        self.recent: dict[int, Node] = {}
        self._older: dict[int, Node] = {}
        self._bytes = self._listings = 0

    def find(self, key: int) -> Node | None:
        node = self.recent.get(key)
        if node is None and (node := self._older.pop(key, None)):
            self._enter(node)
            self.count(MOVE_BYTES * len(node.codes or ()))
        return node

    def root(self, snapshot: Snapshot, key: int | None = None) -> Node:
        """For a position that no move leads to."""
        key = self._adapter.key(snapshot) if key is None else key
        return self.find(key) or self._enter(
            Node(key, self._adapter.mover(snapshot), snapshot, None, 0)
        )

    def codes(self, node: Node) -> list[int]:
        if node.codes is None:
            moves, codes = self._adapter.legal_moves(self.snapshot(node))
            if len(codes) > self._traits.max_moves:
                raise RulesError(
                    f"A position has {len(codes):,} moves, and there is room for "
                    f"{self._traits.max_moves:,}. {self._adapter.limits_cure}"
                )
            node.moves, node.codes = moves, codes
            self._bytes += MOVE_BYTES * len(codes)
            self._listings += 1
            if node.parent and (self._listings % AUDIT_EVERY == 0 or not codes):
                self._check(node)
        return node.codes

    def child(self, node: Node, index: int) -> Node:
        """The node has listed its moves."""
        if index in node.children and (known := self.find(node.children[index])):
            return known
        adapter, snapshot = self._adapter, self.snapshot(node)
        if node.parent:
            node.held = None
        else:
            snapshot = adapter.copy(snapshot)
        adapter.play(snapshot, node.moves[index])
        code = node.codes[index]  # type: ignore[index]
        key = node.children[index] = adapter.key_after(snapshot, node.key, code)
        return self.find(key) or self._enter(
            Node(key, adapter.mover(snapshot), snapshot, node, index)
        )

    def snapshot(self, node: Node) -> Snapshot:
        """To read, and not to change."""
        if node.held is None:
            node.held, node.parent = self._made_anew(node), None
        return node.held

    def count(self, size: int) -> None:
        """Of memory that a node has taken."""
        self._bytes += size

    def _enter(self, node: Node) -> Node:
        self._bytes += NODE_BYTES + self._traits.snapshot_bytes
        if self._bytes > GENERATION_BYTES:
            self._older, self.recent, self._bytes = self.recent, {}, 0
        self.recent[node.key] = node
        return node

    def _made_anew(self, node: Node) -> Snapshot:
        moves, ancestor = [], node
        while ancestor.parent:
            moves.append(ancestor.parent.moves[ancestor.index])
            ancestor = ancestor.parent
        snapshot = self._adapter.copy(ancestor.held)
        for move in reversed(moves):
            self._adapter.play(snapshot, move)
        if not self._fits(node, snapshot):
            self._adapter.audit(ancestor.held)
            raise RulesError(UNREPEATABLE)
        return snapshot

    def _check(self, node: Node) -> None:
        """That listing its moves has left it as it was."""
        if not self._fits(node, node.held):
            node.held = self._made_anew(node)
            self._adapter.audit(node.held)

    def _fits(self, node: Node, snapshot: Snapshot) -> bool:
        parent: Any = node.parent
        return self._adapter.key_after(snapshot, parent.key, parent.codes[node.index]) == node.key

"""A recorded search as a sequence of small steps, each told in a sentence."""

import math
from typing import Any

from plybreed.players.teaching import Trace
from plybreed.reports.tree import SIGNS, describe_saving, show_value
from plybreed.search.minimax import Visit

Data = dict[str, Any]


def tell_search(trace: Trace) -> Data:
    """Nodes are placed by column and ply. Each step names a node, and what it now shows."""
    story = _Story(trace.pruning)
    story.visit(trace.root, None, 0)
    return {
        "nodes": story.nodes,
        "steps": story.steps,
        "columns": story.columns,
        "summary": describe_saving(trace),
    }


class _Story:
    def __init__(self, pruning: bool) -> None:
        self.pruning, self.columns = pruning, 0
        self.nodes: list[Data] = []
        self.steps: list[Data] = []

    def visit(self, visit: Visit, parent: int | None, ply: int) -> int:
        kind = "leaf" if not visit.children else "max" if visit.is_max else "min"
        number = self._add_node(kind, visit.move or "", parent, ply)
        if visit.children:
            self._search(visit, number)
        else:
            value = show_value(visit.value)
            self._step(
                number, f"The search ends here. The value, for Max, is {value}.", value=value
            )
        return number

    def _search(self, visit: Visit, number: int) -> None:
        name, ply = "Max" if visit.is_max else "Min", self.nodes[number]["ply"]
        better, best = max if visit.is_max else min, -math.inf if visit.is_max else math.inf
        window, first = (visit.alpha, visit.beta), len(self.nodes)
        within = f", within the window {_window(window)}" if self.pruning else ""
        self._step(number, f"{name} is to move{within}.", **self._shown(window))
        for child in visit.children:
            last = self.visit(child, number, ply + 1)
            arrival = f"{child.move} passes up {show_value(child.value)}"
            if better(best, child.value) == best:
                self._step(number, f"{arrival}. {name} keeps {show_value(best)}.")
                continue
            best, before = child.value, window
            window = (
                (max(window[0], best), window[1])
                if visit.is_max
                else (window[0], min(window[1], best))
            )
            narrows = f" The window narrows to {_window(window)}." * (
                self.pruning and window != before
            )
            so_far = ("≥" if visit.is_max else "≤") + show_value(best)
            text = f"{arrival}, the best for {name} so far.{narrows}"
            self._step(number, text, value=so_far, best=last, **self._shown(window))
        if visit.cut:
            last = self._cut(visit, number, window)
        self.nodes[number]["column"] = (
            self.nodes[first]["column"] + self.nodes[last]["column"]
        ) / 2
        bound = "" if visit.bound == "exact" else f"{visit.bound} "
        text = f"{name} is done: the value is {bound}{show_value(visit.value)}."
        self._step(number, text, value=SIGNS[visit.bound] + show_value(visit.value))

    def _cut(self, visit: Visit, parent: int, window: tuple[float, float]) -> int:
        label, other = visit.cut[0] + "…" * (len(visit.cut) > 1), "Min" if visit.is_max else "Max"
        number = self._add_node("cut", label, parent, self.nodes[parent]["ply"] + 1)
        rest = (
            "The last move is" if len(visit.cut) == 1 else f"The other {len(visit.cut)} moves are"
        )
        text = f"The window {_window(window)} has closed, as {other} can do as well elsewhere."
        self._step(number, f"{text} {rest} cut.", value=f"{len(visit.cut)} cut")
        return number

    def _add_node(self, kind: str, move: str, parent: int | None, ply: int) -> int:
        self.nodes.append(
            {"kind": kind, "move": move, "parent": parent, "ply": ply, "column": self.columns}
        )
        self.columns += kind in ("leaf", "cut")
        return len(self.nodes) - 1

    def _shown(self, window: tuple[float, float]) -> Data:
        return {"window": _window(window)} if self.pruning else {}

    def _step(self, node: int, text: str, **shows: object) -> None:
        self.steps.append({"node": node, "text": text, "shows": shows})


def _window(window: tuple[float, float]) -> str:
    return f"[{show_value(window[0])}, {show_value(window[1])}]"

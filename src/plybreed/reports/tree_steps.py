"""A recorded search as a sequence of small steps, each told in a sentence."""

import math
from typing import Any

from plybreed.players.strategy import Trace
from plybreed.reports.tree import describe_saving, probability_label, value_label, window_label
from plybreed.search.teaching.minimax import Visit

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
        kind = "leaf" if not visit.children else visit.level
        number = self._add_node(kind, visit.move or "", parent, ply)
        if visit.probabilities:
            self._average(visit, number)
        elif visit.children:
            self._search(visit, number)
        else:
            value = value_label(visit)
            self._step(
                number, f"The search ends here. The value, for Max, is {value}.", value=value
            )
        return number

    def _search(self, visit: Visit, number: int) -> None:
        name, ply = "Max" if visit.is_max else "Min", self.nodes[number]["ply"]
        better, best = max if visit.is_max else min, -math.inf if visit.is_max else math.inf
        alpha, beta, numbers = visit.alpha, visit.beta, list[int]()
        window = window_label(visit, alpha, beta)
        within = f", within the window {window}" if self.pruning else ""
        self._step(number, f"{name} is to move{within}.", **self._shown(window))
        for child in visit.children:
            numbers.append(last := self.visit(child, number, ply + 1))
            arrival = f"{child.move} passes up {_in_words(child)}"
            if child.bound == ("at most" if visit.is_max else "at least"):
                # It may be far worse than its figure, which therefore promises the mover nothing.
                limit = visit.value_name(alpha if visit.is_max else beta)
                text = f"{arrival}, no better than the {limit} that {name} can have elsewhere."
                self._step(number, text)
                continue
            if better(best, child.value) == best:
                self._step(number, f"{arrival}. {name} keeps {visit.value_name(best)}.")
                continue
            best, before = child.value, (alpha, beta)
            alpha, beta = (max(alpha, best), beta) if visit.is_max else (alpha, min(beta, best))
            window = window_label(visit, alpha, beta)
            if (alpha, beta) == before:  # so an earlier move's bound may hide a better value
                text = f"{arrival}, the best that {name} is sure of here so far."
            else:
                text = f"{arrival}, the best for {name} so far."
                text += f" The window narrows to {window}." * self.pruning
            so_far = ("≥" if visit.is_max else "≤") + visit.value_name(best)
            self._step(number, text, value=so_far, best=last, **self._shown(window))
        if visit.cut:
            other = "Min" if visit.is_max else "Max"
            reason = f"The window {window} has closed, as {other} can do as well elsewhere."
            last = self._cut(visit, number, reason)
        self._centre(number, numbers[0], last)
        text = f"{name} is done: the value is {_in_words(visit)}."
        self._step(number, text, value=value_label(visit), best=numbers[visit.best or 0])

    def _average(self, visit: Visit, number: int) -> None:
        window, numbers = window_label(visit, visit.alpha, visit.beta), list[int]()
        text = "Chance is to move, so the value is the weighted mean of the outcomes."
        self._step(number, text, **self._shown(window))
        for index, child in enumerate(visit.children):
            numbers.append(self.visit(child, number, self.nodes[number]["ply"] + 1))
            share = probability_label(visit, index)
            self._step(number, f"{child.move} passes up {_in_words(child)}, with weight {share}.")
        if visit.cut:
            reason = f"No other outcome can bring the mean into the window {window}."
            numbers.append(self._cut(visit, number, reason))
        self._centre(number, numbers[0], numbers[-1])
        self._step(number, f"The mean is {_in_words(visit)}.", value=value_label(visit))

    def _centre(self, parent: int, first: int, last: int) -> None:
        columns = self.nodes[first]["column"], self.nodes[last]["column"]
        self.nodes[parent]["column"] = sum(columns) / 2

    def _cut(self, visit: Visit, parent: int, reason: str) -> int:
        label = visit.cut[0] + "…" * (len(visit.cut) > 1)
        number = self._add_node("cut", label, parent, self.nodes[parent]["ply"] + 1)
        rest = (
            "The last move is" if len(visit.cut) == 1 else f"The other {len(visit.cut)} moves are"
        )
        self._step(number, f"{reason} {rest} cut.", value=f"{len(visit.cut)} cut")
        return number

    def _add_node(self, kind: str, move: str, parent: int | None, ply: int) -> int:
        self.nodes.append(
            {"kind": kind, "move": move, "parent": parent, "ply": ply, "column": self.columns}
        )
        self.columns += kind in ("leaf", "cut")
        return len(self.nodes) - 1

    def _shown(self, window: str) -> Data:
        return {"window": window} if self.pruning else {}

    def _step(self, node: int, text: str, **shows: object) -> None:
        self.steps.append({"node": node, "text": text, "shows": shows})


def _in_words(visit: Visit) -> str:
    return f"{visit.bound} " * (visit.bound != "exact") + visit.value_name(visit.value)

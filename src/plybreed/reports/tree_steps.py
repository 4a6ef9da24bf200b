"""A recorded search as a sequence of small steps, each told in a sentence."""

import json
import math
from typing import Any

from plybreed.players.strategy import Trace
from plybreed.reports.tree import as_odds, describe_saving, value_label, window_label
from plybreed.search.teaching.minimax import Tree, Visit

ALPHA, BETA = "\N{GREEK SMALL LETTER ALPHA}", "\N{GREEK SMALL LETTER BETA}"
AT_LEAST = "\N{GREATER-THAN OR EQUAL TO}"

Data = dict[str, Any]


def tell_search(trace: Trace, is_textbook: bool = False) -> Data:
    """Each step names a node, and what it now shows. Each node names the step that reaches it,
    or that cuts it."""
    story, root = _Story(trace.pruning, is_textbook), trace.root
    story.visit(root, None, 0)
    story.name_best_move(root)
    return {
        "nodes": story.nodes,
        "steps": story.steps,
        "summary": describe_saving(trace),
        "is_textbook": is_textbook,
    }


class _Story:
    def __init__(self, pruning: bool, is_textbook: bool) -> None:
        self.pruning, self.is_textbook = pruning, is_textbook
        self.nodes: list[Data] = []
        self.steps: list[Data] = []

    def visit(self, visit: Visit, parent: int | None, ply: int) -> int:
        kind = "leaf" if not visit.children else visit.level
        number = self._add_node(kind, visit.move or "", parent, ply)
        if self.is_textbook and not visit.children:
            self.nodes[number]["value"] = value_label(visit)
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

    def name_best_move(self, root: Visit) -> None:
        best = root.children[root.best or 0]
        is_tied = sum(it.value == best.value for it in root.children) > 1
        verdict = "No move is better than" if is_tied else "The best move is"
        self._step(0, f"{verdict} {self._name(best)}, with the value {_in_words(root)}.")

    def _search(self, visit: Visit, number: int) -> None:
        name, ply = "Max" if visit.is_max else "Min", self.nodes[number]["ply"]
        better, best = max if visit.is_max else min, -math.inf if visit.is_max else math.inf
        alpha, beta, numbers = visit.alpha, visit.beta, list[int]()
        shown = self._window(visit, alpha, beta)
        within = f", with {shown['alpha']} and {shown['beta']}" if self.pruning else ""
        self._step(number, f"{name} is to move{within}.", **shown)
        for child in visit.children:
            numbers.append(last := self.visit(child, number, ply + 1))
            arrival = self._arrival(child)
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
            if (alpha, beta) == before:  # so an earlier move's bound may hide a better value
                text = f"{arrival}, the best that {name} is sure of here so far."
            else:
                change = f"{ALPHA} rises" if visit.is_max else f"{BETA} falls"
                text = f"{arrival}, the best for {name} so far."
                text += f" So {change} to {visit.value_name(best)}." * self.pruning
            so_far = ("≥" if visit.is_max else "≤") + visit.value_name(best)
            self._step(number, text, value=so_far, best=last, **self._window(visit, alpha, beta))
        if visit.cut:
            other, bounds = "Min" if visit.is_max else "Max", map(visit.value_name, (alpha, beta))
            closed = f"{ALPHA} {AT_LEAST} {BETA} ({f' {AT_LEAST} '.join(bounds)})"
            self._cut(visit, number, f"Now {closed}: {other} can do as well elsewhere.")
        text = f"{name} is done: the value is {_in_words(visit)}."
        self._step(number, text, value=value_label(visit), best=numbers[visit.best or 0])

    def _average(self, visit: Visit, number: int) -> None:
        window, numbers = window_label(visit, visit.alpha, visit.beta), list[int]()
        text = "Chance is to move, so the value is the weighted mean of the outcomes."
        self._step(number, text, **self._window(visit, visit.alpha, visit.beta))
        for index, child in enumerate(visit.children):
            numbers.append(self.visit(child, number, self.nodes[number]["ply"] + 1))
            share = as_odds(visit.probabilities[index])
            self._step(number, f"{self._arrival(child)}, with weight {share}.")
        if visit.cut:
            reason = f"No other outcome can bring the mean into the window {window}."
            numbers += self._cut(visit, number, reason)
        for child_number, probability in zip(numbers, visit.probabilities, strict=True):
            self.nodes[child_number]["odds"] = as_odds(probability)
        self._step(number, f"The mean is {_in_words(visit)}.", value=value_label(visit))

    def _cut(self, visit: Visit, parent: int, reason: str) -> list[int]:
        """Returns its nodes. A textbook shows what was never looked at, and a game cannot."""
        count = len(visit.cut)
        below = json.loads(visit.position)[-count:] if self.is_textbook else [None] * count
        numbers = [self._add_cut(*each, parent) for each in zip(visit.cut, below, strict=True)]
        rest = "The last move is" if count == 1 else f"The other {count} moves are"
        self._step(numbers[0], f"{reason} {rest} cut.")
        return numbers

    def _add_cut(self, move: str, contents: Any, parent: int) -> int:
        """It has the kind that it would have had, so that its look does not foretell the cut."""
        ply = self.nodes[parent]["ply"] + 1
        kind = ("min" if ply % 2 else "max") if isinstance(contents, list) else "leaf"
        number = self._add_node(kind, move, parent, ply)
        self.nodes[number]["is_cut"] = True
        if isinstance(contents, list):
            for at, it in enumerate(contents, 1):
                self._add_cut(str(at), it, number)
        elif contents is not None:
            self.nodes[number]["value"] = Tree.value_name(contents)
        return number

    def _add_node(self, kind: str, move: str, parent: int | None, ply: int) -> int:
        place = {"parent": parent, "ply": ply, "step": len(self.steps)}
        self.nodes.append({"kind": kind, "move": move} | place)
        return len(self.nodes) - 1

    def _name(self, visit: Visit) -> str:
        return f"branch {visit.move}" if self.is_textbook else str(visit.move)

    def _arrival(self, child: Visit) -> str:
        return f"{'Branch ' * self.is_textbook}{child.move} passes up {_in_words(child)}"

    def _window(self, visit: Visit, alpha: float, beta: float) -> Data:
        if not self.pruning:
            return {}
        return {
            "window": window_label(visit, alpha, beta),
            "alpha": f"{ALPHA} = {visit.value_name(alpha)}",
            "beta": f"{BETA} = {visit.value_name(beta)}",
        }

    def _step(self, node: int, text: str, **shows: object) -> None:
        self.steps.append({"node": node, "text": text, "shows": shows})


def _in_words(visit: Visit) -> str:
    return f"{visit.bound} " * (visit.bound != "exact") + visit.value_name(visit.value)

"""One step of value iteration: each node of a graph takes its value from its successors'.

A sweep reads one array of values and writes another, and so looks one ply further. Given the same
array twice it looks further still, since it goes from the last node to the first.
"""

import math
from typing import NamedTuple

import numpy as np

from plybreed.games.rules import CHANCE
from plybreed.native import Floats, Ints, Words, inline_kernel, kernel
from plybreed.search.solving.graph import ENDED, EXPANDED, Graph

Values = np.ndarray[tuple[int, int], np.dtype[np.float64]]
LOW, HIGH = range(2)
NOISE, LEAST, MOST, CHANGE = range(4)


class Sweeper(NamedTuple):
    graph: Graph
    teams: Words
    choices: Ints
    """By node: the index of the mover's best move so far."""
    numbers: Floats
    """The NOISE of rounding, the first team's LEAST and MOST, and a sweep's greatest CHANGE."""


@kernel
def tighten(sweeper: Sweeper, old: Values, new: Values) -> None:
    """Of the LOW and the HIGH bound on the first team's return.

    A side changes its choice only for a move that is sure of more. So it never prefers one that
    keeps the value by going round in circles. While it is sure of nothing, it keeps most hope.
    """
    graph, change, noise = sweeper.graph, 0.0, sweeper.numbers[NOISE]
    least, most = sweeper.numbers[LEAST], sweeper.numbers[MOST]
    for node in range(graph.counts[EXPANDED] - 1, -1, -1):
        mover, first, end = graph.movers[node], graph.first_edges[node], graph.first_edges[node + 1]
        if mover == ENDED:
            continue
        if mover == CHANCE:
            low, high = _mean(graph, old, first, end, LOW), _mean(graph, old, first, end, HIGH)
        else:
            own, sign = (LOW, 1) if sweeper.teams[mover] == 0 else (HIGH, -1)
            surest, sure = _best(graph, old, first, end, own, sign)
            likeliest, hope = _best(graph, old, first, end, 1 - own, sign)
            if sure > sign * old[graph.targets[first + sweeper.choices[node]], own] + noise:
                sweeper.choices[node] = surest
            elif sure <= (least if sign > 0 else -most) < hope:
                sweeper.choices[node] = likeliest
            low, high = (sure, hope) if sign > 0 else (-hope, -sure)
        low, high = max(low, old[node, LOW]), min(high, old[node, HIGH])
        if low > old[node, LOW]:
            change = max(change, low - old[node, LOW])
        if high < old[node, HIGH]:
            change = max(change, old[node, HIGH] - high)
        new[node, LOW], new[node, HIGH] = low, high
    sweeper.numbers[CHANGE] = change


@kernel
def find_havens(sweeper: Sweeper, havens: Ints, team: int, is_sure: Ints) -> None:
    """Leave those marked from which that team can keep play among `havens`, and choose how.

    Where it `is_sure` of as much as a draw already, a node stays one.
    """
    graph, has_changed = sweeper.graph, True
    while has_changed:
        has_changed = False
        for node in range(graph.counts[EXPANDED] - 1, -1, -1):
            if havens[node] and not is_sure[node] and _way_to_stay(sweeper, havens, team, node) < 0:
                havens[node], has_changed = False, True
    for node in range(graph.counts[EXPANDED]):
        mover = graph.movers[node]
        if havens[node] and not is_sure[node] and mover >= 0 and sweeper.teams[mover] == team:
            sweeper.choices[node] = _way_to_stay(sweeper, havens, team, node)


@kernel
def respond(sweeper: Sweeper, old: Values, new: Values) -> bool:
    """Of each side's return, where every mover takes the first of the moves that give it most.

    Returns whether another of those moves would give other returns.
    """
    graph, change, ties_matter = sweeper.graph, 0.0, False
    noise = 100 * sweeper.numbers[NOISE]
    for node in range(graph.counts[EXPANDED] - 1, -1, -1):
        mover, first, end = graph.movers[node], graph.first_edges[node], graph.first_edges[node + 1]
        if mover == ENDED:
            continue
        chosen = -1
        if mover != CHANCE:
            most = _best(graph, old, first, end, mover, 1)[1]
            for edge in range(first, end):
                target = graph.targets[edge]
                if old[target, mover] >= most - noise and chosen < 0:
                    chosen, sweeper.choices[node] = target, edge - first
                elif old[target, mover] >= most - noise:
                    for side in range(len(sweeper.teams)):
                        ties_matter |= abs(old[target, side] - old[chosen, side]) > 1000 * noise
        for column in range(old.shape[1]):
            value = _mean(graph, old, first, end, column) if chosen < 0 else old[chosen, column]
            change = max(change, abs(value - old[node, column]))
            new[node, column] = value
    sweeper.numbers[CHANGE] = change
    return ties_matter


@inline_kernel
def _mean(graph: Graph, values: Values, first: int, end: int, column: int) -> float:
    total, weights = 0.0, 0
    for edge in range(first, end):
        total += graph.weights[edge] * values[graph.targets[edge], column]
        weights += graph.weights[edge]
    return total / weights


@inline_kernel
def _best(
    graph: Graph, values: Values, first: int, end: int, column: int, sign: int
) -> tuple[int, float]:
    """The index of the move, and its value times the sign."""
    index, best = 0, -math.inf
    for edge in range(first, end):
        value = sign * values[graph.targets[edge], column]
        if value > best:
            index, best = edge - first, value
    return index, best


@inline_kernel
def _way_to_stay(sweeper: Sweeper, havens: Ints, team: int, node: int) -> int:
    """The index of a move to a haven, or -1. Where others choose, every move must lead to one."""
    graph, mover = sweeper.graph, sweeper.graph.movers[node]
    targets = graph.targets[graph.first_edges[node] : graph.first_edges[node + 1]]
    chooses = mover >= 0 and sweeper.teams[mover] == team
    for index, target in enumerate(targets):
        if bool(havens[target]) == chooses:
            return index if chooses else -1
    return -1 if chooses or mover == ENDED else 0

"""Listing, breadth first, every position that can follow one, and the moves between them.

A *node* is a position's number. No state is kept: one is made again by the moves that first led to
it, and neighbours in the list share most of those.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.games.returns import fill_returns, team_return
from plybreed.games.rules import CHANCE, HISTORY_LENGTH, MOVER, ONGOING, judge
from plybreed.native import (
    Floats,
    Ints,
    WordGrid,
    Words,
    copy_words,
    inline_kernel,
    kernel,
    unsigned,
)
from plybreed.search.solving.keys import (
    KEY_WORDS,
    Endings,
    add_past,
    counter_words,
    endings_after,
    fill_key,
    rekey,
    result_in,
    salts_for,
)

NODES, EXPANDED, EDGES, DEPTH, LAYER_END = range(5)  # of `Graph.counts`
ENDED = -1  # in place of a mover
NODE_BYTES, SIDE_BYTES, EDGE_BYTES = 104, 16, 8  # with those that value iteration takes
MOST_ENTRIES = 2**31 - 2


class Identity(IntEnum):
    """What makes two nodes the same."""

    POSITION = 0
    COUNTERS = 1
    """The counters of a move limit too."""
    PAST = 2
    """The positions before it too."""

    def words(self, game: Game) -> int:
        return game.position_words if self == Identity.COUNTERS else game.rules.identity_words


class Graph(NamedTuple):
    movers: Ints
    """By node, once it is expanded, as are the next two."""
    first_edges: Ints
    returns: Floats
    """What each side's team gets, where the game has ENDED."""
    targets: Ints
    """By edge, in the order of the legal moves."""
    weights: Ints
    """Likewise, for the outcomes of dice."""
    counts: Words


class Explorer(NamedTuple):
    graph: Graph
    endings: Endings
    memory: int
    salts: WordGrid
    with_past: bool
    ignored_counters: Words
    """The words of a state that are kept at 0."""
    slots: Ints
    """A hash table of nodes. It leaves out the first, whose next occurrence may be a draw."""
    keys: WordGrid
    """By node, as are the next two."""
    parents: Ints
    arrivals: Words
    """The move from its parent."""
    path: Ints
    """By ply, as is the next: the way to the node that was expanded last."""
    states: WordGrid
    history: Words
    moves: Words
    weights: Words
    key: Words
    returns: Floats


def new_explorer(start: Position, identity: Identity, memory: int) -> Explorer:
    """Either the nodes or the edges may take nearly all the memory. What is unused costs none."""
    game, state = start.game, start.state()
    nodes = min(memory // (NODE_BYTES + SIDE_BYTES * game.players), MOST_ENTRIES // 2)
    edges, plies = min(memory // EDGE_BYTES, MOST_ENTRIES), game.max_plies
    if identity == Identity.PAST:  # up to there, the history forgets nothing
        plies = min(plies, HISTORY_LENGTH - 2 - state[-1])
    ignored = np.array(counter_words(game) if identity == Identity.POSITION else (), np.int64)
    graph = Graph(
        np.zeros(nodes, np.int32),
        np.zeros(nodes + 1, np.int32),
        np.zeros(nodes * game.players),
        np.zeros(edges, np.int32),
        np.zeros(edges * game.has_chance, np.int32),
        np.array([1, 0, 0, 0, 1], np.int64),
    )
    states = np.zeros((max(min(plies, memory // state.nbytes // 8), 0) + 2, len(state)), np.int64)
    states[0] = state
    states[0, ignored] = 0
    return Explorer._make(
        [
            *(graph, endings_after(start), memory, salts_for(identity.words(game))),
            *(identity == Identity.PAST, ignored, np.zeros(2 * nodes, np.int32)),
            *(np.zeros((nodes, KEY_WORDS), np.int64), np.zeros(nodes, np.int32)),
            *(np.zeros(nodes, np.int64), np.zeros(len(states), np.int32), states, start.history()),
            *np.zeros((2, game.max_moves), np.int64),
            *(np.zeros(KEY_WORDS, np.int64), np.zeros(game.players)),
        ]
    )


@kernel
def explore(explorer: Explorer, most_edges: int) -> bool:
    """Expand nodes until there are so many edges, or none is left. False means a lack of room."""
    graph, counts = explorer.graph, explorer.graph.counts
    node_bytes = NODE_BYTES + SIDE_BYTES * len(explorer.returns)
    while counts[EXPANDED] < counts[NODES] and counts[EDGES] < most_edges:
        if counts[EXPANDED] == counts[LAYER_END]:
            counts[DEPTH], counts[LAYER_END] = counts[DEPTH] + 1, counts[NODES]
        nodes, edges = counts[NODES] + len(explorer.moves), counts[EDGES] + len(explorer.moves)
        if (
            nodes * node_bytes + edges * EDGE_BYTES > explorer.memory
            or nodes > len(graph.movers)
            or edges > len(graph.targets)
            or counts[DEPTH] + 1 >= len(explorer.states)
        ):
            return False
        _reach(explorer, counts[EXPANDED], counts[DEPTH])
        _expand(explorer, counts[EXPANDED], counts[DEPTH])
        counts[EXPANDED] += 1
        graph.first_edges[counts[EXPANDED]] = counts[EDGES]
    return True


@inline_kernel
def _reach(explorer: Explorer, node: int, depth: int) -> None:
    shared = depth
    while explorer.path[shared] != node:
        explorer.path[shared] = node
        node, shared = int(explorer.parents[node]), shared - 1
    for ply in range(shared, depth):
        _play(explorer, ply, explorer.arrivals[explorer.path[ply + 1]])
        if explorer.with_past:  # which enters it in the history
            judge(explorer.endings.rules, explorer.states[ply + 1], explorer.history, 1)


@inline_kernel
def _expand(explorer: Explorer, node: int, ply: int) -> None:
    graph, rules, state = explorer.graph, explorer.endings.rules, explorer.states[ply]
    if node == 0:
        fill_key(explorer.salts, state, explorer.keys[0])
        if explorer.with_past:
            add_past(state, explorer.history, explorer.keys[0])
    if state[MOVER] == CHANCE:
        count = rules.chances(state, explorer.moves, explorer.weights)
    else:
        count = rules.legal_moves(state, explorer.moves)
    if explorer.with_past:
        result = judge(rules, state, explorer.history, count)
    else:
        result = result_in(explorer.endings, state, count)
    if result != ONGOING and node > 0:
        fill_returns(rules.stakes, state, result, explorer.returns)
        for side in range(len(explorer.returns)):
            value = team_return(rules.stakes.teams, explorer.returns, side)
            graph.returns[node * len(explorer.returns) + side] = value
        graph.movers[node] = ENDED
        return
    graph.movers[node] = state[MOVER]
    for index in range(count):
        _play(explorer, ply, explorer.moves[index])
        if explorer.with_past:
            fill_key(explorer.salts, explorer.states[ply + 1], explorer.key)
            add_past(explorer.states[ply + 1], explorer.history, explorer.key)
        else:
            copy_words(explorer.key, explorer.keys[node])
            rekey(explorer.salts, state, explorer.states[ply + 1], explorer.key)
        graph.targets[graph.counts[EDGES]] = _node_for(explorer, node, explorer.moves[index])
        if state[MOVER] == CHANCE:
            graph.weights[graph.counts[EDGES]] = explorer.weights[index]
        graph.counts[EDGES] += 1


@inline_kernel
def _node_for(explorer: Explorer, parent: int, move: int) -> int:
    """The one with the explorer's `key`, which is added if it is new."""
    slots, keys, key = explorer.slots, explorer.keys, explorer.key
    slot = (key[0] >> 32 & 0x7FFFFFFF) * len(slots) >> 31
    while slots[unsigned(slot)]:
        node = int(slots[unsigned(slot)])
        if keys[node, 0] == key[0] and keys[node, 1] == key[1]:
            return node
        slot = slot + 1 if slot + 1 < len(slots) else 0
    node = explorer.graph.counts[NODES]
    explorer.graph.counts[NODES] += 1
    slots[slot], explorer.parents[node], explorer.arrivals[node] = node, parent, move
    copy_words(keys[node], key)
    return node


@inline_kernel
def _play(explorer: Explorer, ply: int, move: int) -> None:
    child = explorer.states[ply + 1]
    copy_words(child, explorer.states[ply])
    explorer.endings.rules.play(child, move)
    for word in explorer.ignored_counters:
        child[word] = 0

"""What earlier searches say of a node, and what its own leaves for later ones."""

from plybreed.native import inline_kernel
from plybreed.search import table
from plybreed.search.corrections import corrected, learn_error
from plybreed.search.engine import ROOT_KEY, Engine
from plybreed.search.scores import UNKNOWN, is_decisive
from plybreed.search.selective import PRUNING, RECALL, Node, Prospects


@inline_kernel
def recall(engine: Engine, node: Node) -> int:
    """The table's finding, or 0."""
    eager = engine.devices & RECALL != 0
    if node.depth <= 0 and not eager:
        return 0
    deep_too = node.depth > (0 if eager else table.SHALLOW_DEPTH)
    return table.look_up(engine.table, engine.keys[ROOT_KEY + node.ply], deep_too)


@inline_kernel
def prospects_of(engine: Engine, node: Node, finding: int) -> Prospects:
    if node.urgent or (node.depth > 0 and not engine.devices & PRUNING):
        engine.values[node.ply] = -UNKNOWN
        return Prospects(UNKNOWN, UNKNOWN, False)
    state, stored = engine.states[node.ply], table.score_in(finding, node.ply)
    value = corrected(engine.corrections, state, engine.evaluator.evaluate(state))
    engine.values[node.ply] = value
    refined = engine.devices & RECALL != 0 and table.settles(finding, node.ply, 0, value)
    estimate = stored if refined and not is_decisive(stored) else value
    return Prospects(value, estimate, node.ply >= 2 and value > engine.values[node.ply - 2])


@inline_kernel
def note_error(engine: Engine, node: Node, value: int, score: int) -> None:
    """A score that is only a bound counts if the value lies on the wrong side of it."""
    shown = score > node.alpha if score > value else score < node.beta
    if node.depth > 0 and value != UNKNOWN and shown and not is_decisive(score):
        learn_error(engine.corrections, engine.states[node.ply], score - value, node.depth)


@inline_kernel
def remember(engine: Engine, node: Node, finding: int, score: int, tag: int) -> None:
    """A forcing line's result never replaces a real search's of the same position."""
    if node.depth > 0 or (engine.devices & RECALL and table.depth_in(finding) == 0):
        bounds = table.AT_LEAST * (score > node.alpha) | table.AT_MOST * (score < node.beta)
        key = engine.keys[ROOT_KEY + node.ply]
        table.store(engine.table, key, tag, max(node.depth, 0), bounds, score, node.ply)

"""Fingerprints of a user's game. A picture, a limit or code that nothing calls is in none."""

from collections.abc import Mapping
from types import ModuleType

from plybreed.games.user.definition import Definition
from plybreed.support.inputs.fingerprints import fingerprint

BESIDE_THE_RULES = ("move_name", "features", "describe")


def fingerprints_of(
    module: ModuleType, sources: Mapping[str, str], definition: Definition
) -> dict[str, str]:
    """`sources` has the text of its file and of each neighbour, by the path that it ran under."""
    names = vars(module)
    beside = BESIDE_THE_RULES if definition.has_scores else (*BESIDE_THE_RULES, "scores")
    functions = [it for it in (*definition.functions, "start") if it not in beside]
    cells = "counts" if definition.holds_counts else len(definition.pieces)
    layout = definition.width, definition.height, cells, definition.extra, definition.repetitions
    teams = {} if definition.teams == (0, 1) else {"teams": definition.teams}
    parts = {
        "the rules": {"layout": layout} | teams | {name: names.get(name) for name in functions},
        "features": [list(definition.weights), names.get("features")],
        "FEATURES": list(map(float, definition.weights.values())),
        "OPENING_PLIES": definition.opening_plies,
        "GRID": definition.hexagonal,
        "SYMMETRIES": definition.symmetries and sorted(definition.symmetries),
        "move_name": definition.move_name,
    }
    if "scores" in definition.functions and not definition.has_scores:
        parts["scores"] = names["scores"]
    return {name: fingerprint(it, sources) for name, it in parts.items()}

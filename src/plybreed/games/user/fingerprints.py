"""Fingerprints of a user's game. A picture, a limit or code that nothing calls is in none."""

from types import ModuleType

from plybreed.games.user.definition import REQUIRED, SECRETS, Definition
from plybreed.support.inputs.fingerprints import fingerprint


def fingerprints_of(module: ModuleType, source: str, definition: Definition) -> dict[str, str]:
    names = vars(module)
    secrets = SECRETS if definition.hides_information else ()
    functions = [*REQUIRED, "start", *secrets, *["chances"] * definition.has_chance]
    cells = "counts" if definition.holds_counts else len(definition.pieces)
    layout = definition.width, definition.height, cells, definition.extra, definition.repetitions
    parts = {
        "the rules": {"layout": layout} | {name: names.get(name) for name in functions},
        "features": [list(definition.weights), names.get("features")],
        "FEATURES": list(map(float, definition.weights.values())),
        "OPENING_PLIES": definition.opening_plies,
        "GRID": definition.hexagonal,
        "SYMMETRIES": definition.symmetries and sorted(definition.symmetries),
        "move_name": definition.move_name,
    }
    return {name: fingerprint(it, {names["__file__"]: source}) for name, it in parts.items()}

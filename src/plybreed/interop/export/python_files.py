"""One Python file that holds a user's game, a brain and a search: `standalone`, filled in."""

import ast
import base64
import io
import json
import re
import subprocess
import sys
from collections.abc import Iterable
from importlib.resources import files
from pprint import pformat

import numpy as np

from plybreed.brains.brain import Brain
from plybreed.games.game import Game
from plybreed.games.user.game import UserGame
from plybreed.interop.export.brains import graph_of
from plybreed.interop.export.graph import Graph
from plybreed.support.errors import InputError, printable

KINDS = ("resnet", "learned", "weights", "spatial", "playouts")
SUPPLIED = ("numpy", "plybreed", "numba")  # the file stands in for the last two
MARK = "# What follows is this bot's own.\n"
ENDING = '\nif __name__ == "__main__":\n    main()\n'
TRIAL = """
def refuse_reading(event, arguments):
    if event == "open" and arguments[1] == "r" and not re.search("[.]pyc?$", str(arguments[0])):
        sys.exit(f"it reads the file {arguments[0]}")

__file__ = sys.argv[1]
sys.addaudithook(refuse_reading)
start().legal_moves()
"""


def python_text(brain: Brain, game: Game) -> str:
    if not isinstance(game, UserGame):
        raise InputError(
            f"The rules of {game} run inside plybreed, so no file can take them along. "
            "A .py export is for a game written with the kit. Try .onnx or .json."
        )
    if brain.kind not in KINDS:
        raise InputError(f"A .py export takes these brains: {', '.join(KINDS)}. Try .json.")
    _check_kind(game)
    _check_imports(game)
    graph, definition = (
        Graph() if brain.kind == "playouts" else graph_of(brain, game),
        game.definition,
    )
    fields = ("width", "height", "pieces", "extra", "max_plies", "repetitions")
    switches = ("holds_counts", "has_chance")
    settings = {name: getattr(definition, name) for name in (*fields, *switches)} | {
        "game": game.title,
        "options": game.options.changed(game.name),
        "hides_information": game.hides_information,
        "tree_search": brain.searcher.startswith("mcts"),
        "symmetric": graph.labels.get("symmetric", False),
        "has_picture": definition.describe is not None,
    }
    template = files(__package__).joinpath("standalone.py").read_text("utf-8")
    text = (
        f"{template.partition(MARK)[0]}{MARK}SETTINGS = {pformat(settings, sort_dicts=False)}\n"
        f"RULES = {_literal(game.source.splitlines(keepends=True))}\n"
        f"NETWORK = {_literal(re.findall('.{1,92}', _packed(graph)))}\n"
    )
    _try_out(text, game)
    return text + ENDING


def _try_out(text: str, game: UserGame) -> None:
    """It runs in the place of the game's file, so that the rules read whatever they usually do."""
    command = [sys.executable, "-P", "-Xutf8", "-", str(game.path_given)]
    trial = subprocess.run(command, input=(text + TRIAL).encode(), capture_output=True, check=False)
    if trial.returncode:
        cause = trial.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise InputError(
            f"{game} would not run from an exported file: {printable(cause)}. "
            "Move what the game needs into its own file."
        )


def _check_kind(game: UserGame) -> None:
    faults = {
        f"{game.players} side{'s' * (game.players > 1)}": game.players != 2,
        "scores": game.has_scores,
        "sides that choose at once": game.is_simultaneous,
    }
    if found := [name for name, applies in faults.items() if applies]:
        raise InputError(
            f"A .py export is for two sides that take turns to win or lose, and {game} has "
            f"{found[0]}. Try .json or .onnx, or serve it with `plybreed engine`."
        )


def _check_imports(game: UserGame) -> None:
    for node in ast.walk(ast.parse(game.source)):
        names = [it.name for it in node.names] if isinstance(node, ast.Import) else []
        for name in [node.module or "."] if isinstance(node, ast.ImportFrom) else names:
            if name.partition(".")[0] not in (*SUPPLIED, *sys.stdlib_module_names):
                raise InputError(
                    f"{game} imports {name}, and an exported file has only NumPy. "
                    "Move what the game needs into its own file."
                )


def _packed(graph: Graph) -> str:
    """An archive of the constants and of the rest as JSON, in base 64."""
    plan = json.dumps(
        {"nodes": graph.nodes, "inputs": [*graph.inputs], "outputs": [*graph.outputs]}
    )
    np.savez_compressed(archive := io.BytesIO(), allow_pickle=False, plan=plan, **graph.constants)
    return base64.b64encode(archive.getvalue()).decode()


def _literal(lines: Iterable[str]) -> str:
    return "(\n" + "".join(f"    {line!r}\n" for line in lines) + ")"

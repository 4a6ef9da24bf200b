"""The forms that a player can leave in, by their files' extensions."""

import json
from collections.abc import Callable
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple

from plybreed.brains.brain import Brain
from plybreed.brains.learned.brain import LearnedBrain
from plybreed.brains.learned.shape import lay_out
from plybreed.games.game import Game
from plybreed.games.user.game import UserGame
from plybreed.interop.export.brains import graph_of
from plybreed.players.player import Player
from plybreed.support.errors import InputError, require_extra
from plybreed.support.writing import check_new_file, replacing

FORMAT = 1
MAX_JSON_NUMBERS = 20_000_000


Files = Callable[[Player, Path, str | None], dict[Path, bytes]]
"""(player, path, target): the contents of that file, and then of any that go beside it."""


class Form(NamedTuple):
    files: Files
    advice: str
    has_targets: bool = False


def export_player(player: Player, path: Path, force: bool, target: str | None = None) -> list[Path]:
    """Returns the files that it wrote, of which `path` is the first."""
    game = player.game
    if (form := FORMS.get(path.suffix.lower())) is None:
        raise InputError(f"A player is exported as {', '.join(FORMS)}, not as {path.name}.")
    if target is not None and not form.has_targets:
        raise InputError(f"A {path.suffix} file runs anywhere, so it takes no target.")
    if isinstance(game, UserGame) and path.exists() and path.samefile(game.path_given):
        raise InputError(f"{path} is the game itself. Choose another name.")
    check_new_file(path, force)
    files = form.files(player, path, target)
    for each in files:
        check_new_file(each, force)
    for each, contents in reversed(files.items()):
        with replacing(each) as file:
            file.write(contents)
    return list(files)


def _of_brain(contents: Callable[[Brain, Game], bytes]) -> Files:
    """For a form that holds no rules and no search."""
    return lambda player, path, target: {
        path: contents(player.require_brain("cannot be exported"), player.game)
    }


def _linked(name: str) -> Files:
    """For a form that holds the compiled bot. Its module is imported once it is wanted."""
    return lambda *given: resolve_name(f"{__package__}.{name}")(*given)


def _header(brain: Brain, game: Game) -> dict[str, Any]:
    return {"format": FORMAT, "game": game.title, "brain": brain.kind}


def _onnx(brain: Brain, game: Game) -> bytes:
    graph = graph_of(brain, game)
    require_extra("export", "ONNX", "onnx")
    from plybreed.interop.export.onnx_files import onnx_bytes

    return onnx_bytes(graph, _header(brain, game))


def _json(brain: Brain, game: Game) -> bytes:
    """A line for each key, since a line for each number would be mostly spaces."""
    layout = {"layout": _tables_layout(brain, game)} if isinstance(brain, LearnedBrain) else {}
    fields = _header(brain, game) | brain.fields() | layout
    if (size := sum(getattr(it, "size", 0) for it in fields.values())) > MAX_JSON_NUMBERS:
        raise InputError(
            f"It has {size:,} numbers, and a .json export has up to {MAX_JSON_NUMBERS:,}. "
            "Its own .safetensors file has the same fields, and any language can read that."
        )
    lines = (
        f"{json.dumps(key)}: {json.dumps(it, default=lambda array: array.tolist())}"
        for key, it in fields.items()
    )
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def _tables_layout(brain: LearnedBrain, game: Game) -> dict[str, Any]:
    layout, pieces, name = lay_out(game, brain.shape), game.pieces, game.position().board().name
    ntuples = zip(layout.ntuples, layout.indexing.bases.T.tolist(), strict=True)
    turned = pieces.turned or (lambda square: square)
    return {
        "kinds": list(pieces.kinds),
        "squares": list(map(name, pieces.squares.values())),
        "second_side_sees": [name(turned(at)) for at in pieces.squares.values()],
        "phase_weights": layout.indexing.phase_weights,
        "full_phase": layout.indexing.full_phase,
        "ntuples": [
            {"squares": list(map(name, it.squares)), "kinds": it.kinds, "first_entries": firsts}
            for it, firsts in ntuples
        ],
    }


_MODULE = Form(
    _linked("web_files:module_files"), "Import its `load` in a browser, a worker or Node."
)
_LIBRARY = Form(_linked("libraries:library_files"), "The header describes its functions.", True)
FORMS = {
    ".html": Form(_linked("page_files:page_files"), "Open it in a browser, or put it on any host."),
    ".mjs": _MODULE,
    ".js": _MODULE,
    ".wasm": Form(_linked("web_files:wasm_files"), "docs/guides/export.md lists its functions."),
    **dict.fromkeys((".so", ".dylib", ".dll"), _LIBRARY),
    ".py": Form(_linked("python_files:python_files"), "Run it to play it, or import it.", True),
    ".onnx": Form(_of_brain(_onnx), "Its metadata 'plybreed' describes its inputs and outputs."),
    ".json": Form(_of_brain(_json), "docs/guides/export.md says what its keys hold."),
}

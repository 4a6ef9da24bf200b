"""`plybreed export`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from plybreed.cli.common import AsJson, Force, PlayerName, report

FORMS_HELP = (
    ".html for a page, .mjs, .js or .wasm for JavaScript, .so, .dylib or .dll for C, .py, "
    "or .onnx or .json for the brain alone."
)


def export(
    player: PlayerName,
    out: Annotated[Path, Argument(metavar="OUT", help=f"A new file: {FORMS_HELP}")],
    game: Annotated[
        str | None, Option("--game", metavar="GAME", help="The game, if it is yours or in doubt.")
    ] = None,
    target: Annotated[
        str | None,
        Option(
            "--target", metavar="NAME", help="A C library's system and processor, if not these."
        ),
    ] = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Write a player as a web page, a module or a library, for use without plybreed."""
    from plybreed.games.catalogue import load_game
    from plybreed.interop.export.forms import FORMS, export_player
    from plybreed.players.loading import home_game, load_player

    loaded = load_player(player, load_game(game) if game else home_game(player))
    written = list(map(str, export_player(loaded, out, force, target)))
    text = f"Wrote {' and '.join(written)}. {FORMS[out.suffix.lower()].advice}"
    report(as_json, {"file": str(out)}, text)

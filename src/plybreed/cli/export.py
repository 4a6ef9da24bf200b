"""`plybreed export`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from plybreed.cli.common import AsJson, Force, PlayerName, report


def export(
    player: PlayerName,
    out: Annotated[Path, Argument(metavar="OUT", help="A new .onnx, .json or .py file.")],
    game: Annotated[
        str | None, Option("--game", metavar="GAME", help="The game, if it is yours or in doubt.")
    ] = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Write a player for use without plybreed."""
    from plybreed.games.catalogue import load_game
    from plybreed.interop.export.forms import FORMS, export_player
    from plybreed.players.loading import home_game, load_player

    export_player(load_player(player, load_game(game) if game else home_game(player)), out, force)
    report(as_json, {"file": str(out)}, f"Wrote {out}. {FORMS[out.suffix.lower()].advice}")

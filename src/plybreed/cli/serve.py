"""`plybreed serve`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from plybreed.cli.common import tell


def serve(
    folder: Annotated[
        Path, Argument(metavar="FOLDER", help="Where its runs, players and profiles are.")
    ] = Path("runs"),
    port: Annotated[int, Option(metavar="N", help="On 127.0.0.1; 0 takes any free one.")] = 8765,
    games: Annotated[
        list[str] | None,
        Option("--game", metavar="GAME", help="Offer this game too, such as a .py file of yours."),
    ] = None,
) -> None:
    """Play, breed and look inside, on a web page."""
    from plybreed.games.catalogue import load_game
    from plybreed.web.server import listen, run_server
    from plybreed.web.workspace import Workspace

    extra_games = [load_game(text) for text in games or ()]
    with listen(port) as socket:
        workspace = Workspace(folder, extra_games)
        print(f"http://127.0.0.1:{socket.getsockname()[1]}/", flush=True)
        tell(f"Open that address in a browser. Runs are in {folder}. Ctrl-C saves them and stops.")
        run_server(workspace, socket)

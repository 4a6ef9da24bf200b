"""`plybreed engine` and `plybreed launcher`"""

import os
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

from typer import Option

from plybreed.cli.common import AnySeed, AsJson, Force, GameName, PlayerName, report, tell
from plybreed.support.errors import InputError, check_range, known_name
from plybreed.support.writing import check_new_file, write_safely

EXECUTABLE = 0o755
PROTOCOL_NAMES = {"uci": "UCI", "hub": "Hub", "gomocup": "Gomocup", "json": "JSON lines"}


def engine(
    game: GameName,
    player: PlayerName,
    protocol: Annotated[
        str | None, Option(metavar="json", help="Speak JSON lines.  [default: the game's own]")
    ] = None,
    port: Annotated[
        int | None, Option(metavar="N", help="Serve on 127.0.0.1; 0 picks a free port.")
    ] = None,
    log: Annotated[Path | None, Option(metavar="FILE", help="Add every line to this file.")] = None,
    seed: AnySeed = None,
) -> None:
    """Be an engine for a GUI: UCI, Hub, Gomocup, or else JSON lines."""
    parent = os.getppid()  # before the slow imports, which it may not outlive

    from plybreed.engines.service import Service
    from plybreed.games.catalogue import load_game
    from plybreed.native import MAX_SEED
    from plybreed.players.loading import load_player

    with redirect_stdout(sys.stderr):  # a user's file may print
        rules = load_game(game)
        spoken = known_name(protocol or rules.protocol, PROTOCOL_NAMES, "protocol")
        if spoken not in (rules.protocol, "json"):
            raise InputError(
                f"{PROTOCOL_NAMES[spoken]} cannot carry {rules}. "
                "JSON lines can carry any game: give --protocol json."
            )
        if seed is not None:
            check_range("The seed", seed, 0, MAX_SEED)
        service = Service(rules, player, spoken, seed, log)
        if port is None:
            service.serve_standard_streams(parent)
        else:
            load_player(player, rules)  # a mistake shows now, and not at the first connection
            service.listen(
                check_range("The port", port, 0, 65535),
                lambda address: tell(f"Serving {PROTOCOL_NAMES[spoken]} on {address}"),
            )


def launcher(
    game: GameName,
    player: PlayerName,
    out: Annotated[Path, Option(metavar="DIR", help="Where to write it.")] = Path(),
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Write a program that a GUI can start as an engine."""
    from plybreed.engines.launcher import (
        compile_engine,
        engine_command,
        launcher_name,
        launcher_text,
    )
    from plybreed.games.catalogue import load_game
    from plybreed.players.loading import load_player

    rules = load_game(game)
    load_player(player, rules)  # a mistake shows before anything is written
    command = engine_command(rules, player)
    path, text = (out / launcher_name(rules, player)).absolute(), launcher_text(command)
    if not out.exists():
        out.mkdir(parents=True)
    check_new_file(path, force)
    compile_engine(rules, player)
    write_safely(path, text)
    path.chmod(EXECUTABLE)
    report(
        as_json,
        {"launcher": str(path), "protocol": rules.protocol, "command": command},
        f"Give this to your GUI. It speaks {PROTOCOL_NAMES[rules.protocol]}:\n  {path}",
    )

"""`plybreed play`"""

import random
from typing import Annotated

from typer import Option

from plybreed.cli.common import (
    AsJson,
    GameName,
    Moves,
    PlayerName,
    PositionText,
    read_position,
    report,
)
from plybreed.errors import check_range, known_name

SIDES = ("first", "second")


def play(
    game: GameName,
    player: PlayerName,
    side: Annotated[str, Option(metavar="first|second", help="Your side.")] = "first",
    position: PositionText = None,
    moves: Moves = "",
    seed: Annotated[
        int | None, Option(metavar="N", help="Settles the player's ties.  [default: any]")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Play a game in the terminal, with undo and hints."""
    from rich.console import Console

    from plybreed.cli.terminal_game import TerminalGame
    from plybreed.games.catalogue import load_game
    from plybreed.native import MAX_SEED
    from plybreed.players.loading import load_player

    rules = load_game(game)
    sitting = TerminalGame(
        Console(stderr=as_json, markup=False, highlight=False, emoji=False),
        load_player(player, rules),
        SIDES.index(known_name(side, SIDES, "side")),
        read_position(rules, position, moves),
        random.randint(0, MAX_SEED) if seed is None else check_range("The seed", seed, 0, MAX_SEED),
    )
    sitting.run()
    if as_json:
        report(as_json, sitting.summary(), "")

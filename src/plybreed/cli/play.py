"""`plybreed play`"""

import random
from pathlib import Path
from typing import Annotated

from typer import Option

from plybreed.cli.common import (
    AnySeed,
    AsJson,
    Force,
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
    seed: AnySeed = None,
    save: Annotated[
        Path | None, Option(metavar="FILE", help="Write the game as .pgn, .pdn or .psq.")
    ] = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Play a game in the terminal, with undo and hints."""
    from rich.console import Console

    from plybreed.cli.terminal_game import TerminalGame
    from plybreed.games.catalogue import load_game
    from plybreed.native import MAX_SEED
    from plybreed.players.loading import load_player
    from plybreed.records.game_files import check_can_start, game_saver
    from plybreed.records.transcript import Heading, PlayedGame

    rules = load_game(game)
    saver = game_saver(save, rules, force, single=True) if save else None
    sitting = TerminalGame(
        Console(stderr=as_json, markup=False, highlight=False, emoji=False),
        load_player(player, rules),
        SIDES.index(known_name(side, SIDES, "side")),
        read_position(rules, position, moves),
        random.randint(0, MAX_SEED) if seed is None else check_range("The seed", seed, 0, MAX_SEED),
    )
    if save:
        check_can_start(save, sitting.position)
    try:
        sitting.run()
    finally:  # Ctrl-C or a player's fault does not lose the game
        if saver:
            saver(
                PlayedGame.by_the_rules(sitting.position),
                Heading("Casual game", "-", sitting.names),
            )
    if as_json:
        report(as_json, sitting.summary(), "")

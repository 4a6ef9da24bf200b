"""`plybreed play`"""

from __future__ import annotations

import random
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from plybreed.cli.common import (
    AnySeed,
    AsJson,
    Force,
    GameName,
    Moves,
    PlayerName,
    PositionText,
    command_line,
    read_position,
    report,
    tell,
)
from plybreed.support.errors import InputError, check_range, known_name
from plybreed.support.interrupts import run_then_save

if TYPE_CHECKING:
    from plybreed.brains.policy.brain import PolicyBrain
    from plybreed.games.position import Position
    from plybreed.players.player import Player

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
    learn: Annotated[
        bool, Option("--learn", help="Teach a copy of a policy network from this game.")
    ] = False,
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
    seed = (
        random.randint(0, MAX_SEED) if seed is None else check_range("The seed", seed, 0, MAX_SEED)
    )
    terminal = TerminalGame(
        Console(stderr=as_json, markup=False, highlight=False, emoji=False),
        load_player(player, rules),
        SIDES.index(known_name(side, SIDES, "side")),
        read_position(rules, position, moves) if position or moves else rules.position(seed=seed),
        seed,
    )
    network = _policy_network(terminal.player) if learn else None
    if save:
        check_can_start(save, terminal.position)

    def save_game() -> None:
        if saver:
            heading = Heading("Casual game", "-", terminal.names)
            saver(PlayedGame.by_the_rules(terminal.position), heading)

    run_then_save(terminal.run, save_game)
    taught = {"learned": _teach_copy(network, terminal.position)} if network else {}
    if as_json:
        report(as_json, terminal.summary() | taught, "")


def _policy_network(player: Player) -> PolicyBrain:
    from plybreed.brains.policy.brain import PolicyBrain

    if not isinstance(player.brain, PolicyBrain):
        raise InputError(
            f"--learn teaches a policy network, and {player.name} is none. "
            "`plybreed train chess-policy` makes one."
        )
    return player.brain


def _teach_copy(brain: PolicyBrain, end: Position) -> str | None:
    """The copy's file. It is named by its id, so it replaces no other player."""
    from plybreed.players.storage import suffix_for, write_player
    from plybreed.training.policy.episodes import taught_by

    if end.outcome is None or end.outcome.winner is None:
        tell("Nobody won, so there is nothing to learn.")
        return None
    copy = taught_by(brain, end, end.outcome.winner)
    path = Path(f"learned-{copy.identity()}{suffix_for(copy)}")
    write_player(path, end.game, copy)
    again = command_line("play", end.game, path, "--learn")
    tell(f"A copy has learned from this game. To go on:\n  {again}")
    return str(path)

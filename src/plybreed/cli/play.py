"""`plybreed play`"""

from __future__ import annotations

import random
from collections.abc import Sequence
from itertools import cycle
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from plybreed.cli.common import (
    PLAYER_HELP,
    AnySeed,
    AsJson,
    Force,
    GameName,
    Moves,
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
    from plybreed.games.game import Game
    from plybreed.games.position import Position
    from plybreed.players.player import Player

SIDES = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")


def play(
    game: GameName,
    players: Annotated[
        list[str] | None,
        Argument(metavar="[PLAYER]...", help=f"For all other sides, or one each. {PLAYER_HELP}"),
    ] = None,
    side: Annotated[
        list[str] | None,
        Option(
            metavar="first|second|...",
            help="A person's side. Repeat it for several people.  [default: first, or all]",
        ),
    ] = None,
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
    from plybreed.records.game_files import GameSaver, check_can_start
    from plybreed.records.transcript import Heading

    rules = load_game(game)
    saver = GameSaver(save, rules, force, single=True) if save else None
    seed = (
        random.randint(0, MAX_SEED) if seed is None else check_range("The seed", seed, 0, MAX_SEED)
    )
    loaded = {text: load_player(text, rules) for text in dict.fromkeys(players or ())}
    bots = [loaded[text] for text in players or ()]
    terminal = TerminalGame(
        Console(stderr=as_json, markup=False, highlight=False, emoji=False),
        _seats(rules, _people(rules, side or (), bool(bots)), bots),
        bots[0] if bots else None,
        read_position(rules, position, moves) if position or moves else rules.position(seed=seed),
        seed,
    )
    network = _policy_network(bots) if learn else None
    if save:
        check_can_start(save, terminal.position)

    def save_game() -> None:
        if saver:
            heading = Heading("Casual game", "-", terminal.names)
            saver([(terminal.played(), heading)])

    run_then_save(terminal.run, save_game)
    taught = {"learned": _teach_copy(network, terminal.position)} if network else {}
    if as_json:
        report(as_json, terminal.summary() | taught, "")


def _people(game: Game, texts: Sequence[str], has_players: bool) -> set[int]:
    """A side is given by its place, as a word or a number from 1, or by its name."""
    if not texts:
        return {0} if has_players else set(range(game.players))
    places = SIDES[: game.players]
    others = {name: side for side, name in enumerate(game.side_names)}
    others |= {it: side for side, name in enumerate(game.look.names) for it in (name, name.lower())}
    others |= {str(side + 1): side for side in range(game.players)}
    return {
        others[word] if word in others else places.index(known_name(word, places, "side"))
        for text in texts
        for word in map(str.strip, text.split(","))
    }


def _seats(game: Game, people: set[int], players: Sequence[Player]) -> list[Player | None]:
    """Where people have every side, one player may still be named, for its hints."""
    left = [side for side in range(game.players) if side not in people]
    if len(players) not in (1, len(left)):
        sides = f"{len(left)} side{'s' * (len(left) != 1)}"
        raise InputError(
            f"{game} has {sides} left for players, and {len(players)} are named. "
            "Name one for all of them, or one for each."
        )
    seated = dict(zip(left, cycle(players), strict=False))
    return [seated.get(side) for side in range(game.players)]


def _policy_network(players: Sequence[Player]) -> PolicyBrain:
    from plybreed.brains.policy.brain import PolicyBrain

    if not players:
        raise InputError("--learn teaches a policy network. Name one as the PLAYER.")
    if not isinstance((player := players[0]).brain, PolicyBrain):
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

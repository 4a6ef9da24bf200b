"""`plybreed analyse`"""

from __future__ import annotations

from dataclasses import asdict
from itertools import groupby
from textwrap import fill
from typing import TYPE_CHECKING, Annotated

from typer import Option

from plybreed.cli.common import (
    AsJson,
    GameName,
    Moves,
    PlayerName,
    PositionText,
    Seed,
    read_position,
    report,
)

if TYPE_CHECKING:
    from plybreed.games.game import Position
    from plybreed.players.player import Analysis


def analyse(
    game: GameName,
    player: PlayerName,
    position: PositionText = None,
    moves: Moves = "",
    all_moves: Annotated[bool, Option("--all", help="Score every legal move.")] = False,
    seed: Seed = 1,
    as_json: AsJson = False,
) -> None:
    """Ask a player for its move in a position."""
    from plybreed.games.catalogue import load_game
    from plybreed.players.loading import load_player

    rules = load_game(game)
    analyst, start = load_player(player, rules), read_position(rules, position, moves)
    analysis = analyst.analyse(start, all_moves=all_moves, seed=seed)
    if not as_json:
        _draw(start, analysis.best)
    data = {key: value for key, value in asdict(analysis).items() if key != "moves" or all_moves}
    report(as_json, data, _describe(start, analyst.name, analysis))


def _draw(position: Position, best: str) -> None:
    from rich.console import Console

    from plybreed.cli.board import Marks, print_board

    print_board(Console(), position.board(), Marks(hint=position.path(best)))


def _describe(position: Position, name: str, analysis: Analysis) -> str:
    side = position.game.side_names[position.mover]
    wins = ", and wins" if analysis.mate else ""
    lines = [f"{side} to move: {name} plays {analysis.best}{wins} (score {analysis.score:.10g})."]
    for score, group in groupby((analysis.moves or {}).items(), key=lambda item: item[1]):
        names = " ".join(move for move, _ in group)
        lines.append(
            fill(names, 79, initial_indent=f"{score:12.10g}  ", subsequent_indent=" " * 14)
        )
    return "\n".join(lines)

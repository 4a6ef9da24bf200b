"""`plybreed solve`"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from plybreed.cli.common import (
    AsJson,
    Force,
    GameName,
    Moves,
    PositionText,
    columns,
    read_position,
    report,
    tell,
)

if TYPE_CHECKING:
    from plybreed.games.position import Position
    from plybreed.search.solving.solution import Solution


def solve(
    name: GameName,
    position: PositionText = None,
    moves: Moves = "",
    minutes: Annotated[float, Option(metavar="M", help="Stop then, with what is proved.")] = 10,
    memory: Annotated[int, Option(metavar="MB", help="The most that its tables take.")] = 1024,
    out: Annotated[
        Path | None,
        Option(metavar="PLAYER", help="Write a perfect player to this .safetensors file."),
    ] = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Work out what a small game, or a position, is worth under best play."""
    from plybreed.cli.progress import Display
    from plybreed.games.catalogue import load_game
    from plybreed.players.solved import solve_and_save
    from plybreed.reports.solutions import describe_progress

    game, latest = load_game(name), None
    start = read_position(game, position, moves) if position or moves else None

    def show(found: Solution) -> None:
        nonlocal latest
        latest = found
        display.update(None, lambda: describe_progress(found))

    try:
        with Display() as display:
            found = solve_and_save(game, start, minutes, memory, out, force, show)
    except KeyboardInterrupt:
        if latest:
            _report(start or game.position(), latest, out, as_json)
        raise
    _report(start or game.position(), found, out, as_json)


def _report(start: Position, found: Solution, out: Path | None, as_json: bool) -> None:
    from plybreed.reports.solutions import describe_solution, move_rows

    game, rows = start.game, move_rows(start, found)
    heading = f"{game}: {found.positions:,} positions in {found.seconds:.1f} s, by {found.method}."
    parts = ["\n".join([heading, *describe_solution(start, found)])]
    data = {"game": str(game), **found.to_json(), "file": str(out) if found.brain else None}
    report(as_json, data, "\n\n".join([*parts, columns(rows, left={0})] if rows else parts))
    if out:
        missing = "Too little is solved for a perfect player, so none is written."
        tell(f"The player is {out}." if found.brain else missing)

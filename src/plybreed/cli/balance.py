"""`plybreed balance`"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from plybreed.cli.common import (
    AsJson,
    Force,
    Moves,
    PositionText,
    Workers,
    columns,
    read_position,
    report,
    tell,
)
from plybreed.support.writing import check_new_file, write_safely

if TYPE_CHECKING:
    from plybreed.arena.events.balance.study import Balance
    from plybreed.games.game import Game
    from plybreed.games.position import Position
    from plybreed.players.player import Player
    from plybreed.reports.balance.report import Report


def balance(
    names: Annotated[
        list[str], Argument(metavar="GAME...", help="Several are set side by side with the first.")
    ],
    vary: Annotated[
        list[str] | None,
        Option(metavar="OPTION=A,B...", help="Compare these values of one of the game's options."),
    ] = None,
    games: Annotated[
        int | None,
        Option(metavar="N", help="At each strength.  [default: as many as fit in half a minute]"),
    ] = None,
    players: Annotated[
        list[str] | None,
        Option(
            "--player",
            metavar="PLAYER",
            help="A strength. Repeat it, weakest first.  [default: random, and mcts at a few]",
        ),
    ] = None,
    position: PositionText = None,
    moves: Moves = "",
    seed: Annotated[
        int, Option(metavar="N", help="With --games, the same seed gives the same result.")
    ] = 1,
    workers: Workers = None,
    out: Annotated[
        Path | None, Option(metavar="FILE.html", help="Write the report as a page, with charts.")
    ] = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Measure how fair a game is, how long it lasts, and how much skill matters."""
    from plybreed.arena.events.balance.variants import (
        list_variants,
        measure_variants,
        read_variations,
    )
    from plybreed.cli.progress import Display
    from plybreed.players.loading import load_player
    from plybreed.reports.balance.report import page_of, report_on, reports_so_far

    def set_up(game: Game) -> tuple[list[Player], Position | None]:
        start = read_position(game, position, moves) if position or moves else None
        return [load_player(text, game) for text in players or ()], start

    if out:
        check_new_file(out, force)
    variants = list_variants(names, read_variations(vary or []))
    so_far: list[Balance] = []
    try:
        with Display() as display:

            def show(title: str, done: int) -> None:
                display.update(None, lambda: f"{title}: {done:,} games")

            each = measure_variants(variants, set_up, games, seed, workers, show, so_far.extend)
    finally:
        for part in reports_so_far(variants, so_far):
            tell(f"So far, {_describe(part)}\n")
    found = report_on(variants, each)
    report(as_json, found.to_json(), _describe(found))
    if out:
        write_safely(out, page_of(found))
        tell(f"The page is {out}.")


def _describe(found: Report) -> str:
    from plybreed.reports.balance.report import heading_of

    tables = (columns([it.headings, *it.rows], left=range(it.labels)) for it in found.tables)
    return "\n\n".join([heading_of(found), *tables, "\n".join(found.conclusions)])

"""`plybreed tournament`"""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from plybreed.cli import event_options as shared
from plybreed.cli.common import (
    PLAYER_HELP,
    AsJson,
    Force,
    GameName,
    Scheduler,
    Seed,
    Workers,
    columns,
    report,
    tell,
)
from plybreed.errors import InputError, quote

if TYPE_CHECKING:
    from plybreed.arena.standings import TournamentResult

MAX_ANCHOR = 100_000
WIDEST_CROSS_TABLE = 20


def tournament(
    game: GameName,
    players: Annotated[list[str], Argument(metavar="PLAYER...", help=PLAYER_HELP)],
    system: Annotated[
        str,
        Option(
            metavar="round-robin|swiss|knockout|gauntlet",
            help="In a gauntlet, the first meets the rest.",
        ),
    ] = "round-robin",
    games: Annotated[int, Option(metavar="N", help="In each meeting of two players.")] = 100,
    rounds: Annotated[
        int | None, Option(metavar="N", help="Of a Swiss.  [default: 2 more than a knockout's]")
    ] = None,
    anchor: Annotated[
        str | None, Option(metavar="NAME=ELO", help="Fix one rating.  [default: their mean is 0]")
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Keep the games here; the same command resumes.")
    ] = None,
    seed: Seed = 1,
    workers: Workers = None,
    scheduler: Scheduler = None,
    openings: shared.Openings = "random",
    clock: shared.ClockText = None,
    resign: shared.Resign = None,
    draw: shared.Draw = None,
    max_plies: shared.MaxPlies = None,
    save: shared.SaveFile = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Rate several players on one scale."""
    from plybreed.arena.adjudication import Adjudication
    from plybreed.arena.events import Event
    from plybreed.arena.tournaments import plan_tournament, play_tournament
    from plybreed.cli.progress import games_progress
    from plybreed.games.catalogue import load_game
    from plybreed.records.game_files import game_saver

    rules, fixed = load_game(game), None if anchor is None else _read_anchor(anchor)
    plan = plan_tournament(system, len(players), games, rounds)
    entrants = shared.load_players(players, rules, clock)
    saver = game_saver(save, rules, force) if save else None
    adjudication = Adjudication(resign, draw, max_plies)
    try:
        with games_progress(plan.total_games) as advance:
            event = Event(
                rules, seed, workers, openings, adjudication, saver, advance, scheduler=scheduler
            )
            result = play_tournament(event, entrants, plan, fixed, out)
    except KeyboardInterrupt:
        if out:
            also = f", with --force to write {save} afresh" if save and not force else ""
            tell(f"\nThe games so far are in {out}. To go on, repeat the command{also}.")
        raise
    resumed = f", {result.resumed_from:,} of them played before" if result.resumed_from else ""
    heading = f"{plan.system.capitalize()} at {rules}: {result.games:,} games{resumed}"
    scale = f"{fixed[0]} is {fixed[1]:g}" if fixed else "their mean is 0"
    blocks = [f"{heading}. Ratings: {scale}.", _standings(result, plan.system)]
    if len(players) <= WIDEST_CROSS_TABLE:
        blocks.append(_cross_table(result))
    report(as_json, asdict(result), "\n\n".join(blocks))


def _standings(result: TournamentResult, system: str) -> str:
    rank_by = {"swiss": "Points", "knockout": "Round"}.get(system, "")
    rows = [
        ["", "Player", "Elo", "95% interval", "Score", "Won", "Drawn", "Lost", "Forfeits", rank_by]
    ]
    for place, it in enumerate(result.standings, 1):
        fixed = it.elo_low is not None and it.elo_low == it.elo_high
        rows.append(
            [
                str(place),
                it.name,
                f"{round(it.elo):d}",
                "the anchor"
                if fixed
                else shared.describe_interval(it.elo_low, it.elo_high, "z.0f"),
                f"{it.score:.1%}",
                *(f"{count:,}" for count in (it.wins, it.draws, it.losses, it.forfeits)),
                f"{it.points:.3g}" if rank_by else "",
            ]
        )
    return columns(rows, left={1})


def _cross_table(result: TournamentResult) -> str:
    places = [str(place + 1) for place in range(len(result.standings))]
    rows = [
        [place, it.name, *("-" if score is None else f"{score:.0%}" for score in scores)]
        for place, it, scores in zip(places, result.standings, result.cross_table, strict=True)
    ]
    return columns([["", "Score against", *places], *rows], left={1})


def _read_anchor(text: str) -> tuple[str, float]:
    from plybreed.protocols.client import read_number

    name, _, figure = text.rpartition("=")
    elo = read_number(figure, default=MAX_ANCHOR)
    if not name or abs(elo) >= MAX_ANCHOR:
        raise InputError(f"--anchor is NAME=ELO, such as random=0, not {quote(text)}.")
    return name, elo

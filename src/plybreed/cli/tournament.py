"""`plybreed tournament`"""

from __future__ import annotations

from dataclasses import asdict, replace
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
from plybreed.support.errors import InputError, quote
from plybreed.support.writing import check_new_file

if TYPE_CHECKING:
    from plybreed.arena.events.standings import Standing, TournamentResult

MAX_ANCHOR = 100_000
WIDEST_CROSS_TABLE = 20


def tournament(
    game: GameName,
    players: Annotated[
        list[str],
        Argument(
            metavar="PLAYER...", help=f"{PLAYER_HELP} Any other folder enters all its players."
        ),
    ],
    system: Annotated[
        str,
        Option(
            metavar="round-robin|swiss|knockout|gauntlet",
            help="In a gauntlet, the first meets the rest.",
        ),
    ] = "round-robin",
    games: Annotated[int, Option(metavar="N", help="At each table.")] = 100,
    rounds: Annotated[
        int | None, Option(metavar="N", help="Of a Swiss.  [default: 2 more than a knockout's]")
    ] = None,
    anchor: Annotated[
        str | None, Option(metavar="NAME=ELO", help="Fix one rating.  [default: their mean is 0]")
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Keep the games here; the same command resumes.")
    ] = None,
    csv: Annotated[
        Path | None, Option(metavar="FILE", help="Write the standings for a spreadsheet.")
    ] = None,
    seed: Seed = 1,
    workers: Workers = None,
    scheduler: Scheduler = None,
    openings: shared.Openings = "balanced",
    clock: shared.ClockText = None,
    resign: shared.Resign = None,
    draw: shared.Draw = None,
    max_plies: shared.MaxPlies = None,
    save: shared.SaveFile = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Rate several players on one scale."""
    from plybreed.arena.events.event import Event
    from plybreed.arena.events.tournaments import plan_tournament, play_tournament
    from plybreed.arena.play.adjudication import Adjudication
    from plybreed.cli.progress import games_progress
    from plybreed.games.catalogue import load_game
    from plybreed.players.entrants import list_entrants, load_entrants
    from plybreed.records.game_files import saving_games
    from plybreed.reports.standings import write_standings

    rules, fixed = load_game(game), None if anchor is None else _read_anchor(anchor)
    adjudication, listed = Adjudication(resign, draw, max_plies), list_entrants(players, rules)
    plan_tournament(rules, system, len(listed), games, rounds)  # so a mistake shows at once
    if csv:
        check_new_file(csv, force)
    with saving_games(save, rules, force) as saver:
        entrants = load_entrants(listed, rules, shared.defaults(clock))
        plan = plan_tournament(rules, system, len(entrants), games, rounds)
        try:
            with games_progress(plan.total_games) as advance:
                event = Event(rules, seed, workers, openings, adjudication, saver, advance)
                event = replace(event, scheduler=scheduler, cut_short=_tell_so_far)
                result = play_tournament(event, entrants, plan, fixed, out)
        except KeyboardInterrupt:
            if out:
                also = f", with --force to write {save} afresh" if save and not force else ""
                tell(f"The games so far are in {out}. To go on, repeat the command{also}.")
            raise
        report(as_json, asdict(result), _describe(result, plan.system, rules, fixed))
        if csv:
            write_standings(csv, result.standings)


def _tell_so_far(result: TournamentResult) -> None:
    tell(f"After {result.games:,} games:\n{_standings(result, '')}")


def _describe(
    result: TournamentResult, system: str, game: object, anchor: tuple[str, float] | None
) -> str:
    resumed = f", {result.resumed_from:,} of them played before" if result.resumed_from else ""
    heading = f"{system.capitalize()} at {game}: {result.games:,} games{resumed}"
    scale = f"{anchor[0]} is {anchor[1]:g}" if anchor else "their mean is 0"
    has_elo = result.standings[0].elo is not None
    basis = f"Ratings: {scale}" if has_elo else "Returns are for one side in one game"
    blocks = [f"{heading}. {basis}.", _standings(result, system)]
    if len(result.standings) <= WIDEST_CROSS_TABLE:
        blocks.append(_cross_table(result, "Score against" if has_elo else "Deals ahead of"))
    if reasons := [
        f"  {it.name}: {it.forfeit_reason}" for it in result.standings if it.forfeit_reason
    ]:
        blocks.append("\n".join(["Each player's first forfeit:", *reasons]))
    return "\n\n".join(blocks)


def _standings(result: TournamentResult, system: str) -> str:
    from plybreed.arena.events.returns import return_columns

    standings, rank_by = result.standings, {"swiss": "Points", "knockout": "Round"}.get(system, "")
    headings, cells = list[str](), [list[str]() for _ in standings]
    if standings[0].mean is not None:
        headings, cells = return_columns([it.as_return() for it in standings])
    if standings[0].elo is not None:
        headings = ["Elo", "95% interval", "Score", "Won", "Drawn", "Lost", *headings[:2]]
        cells = [[*_rating(it), *own[:2]] for it, own in zip(standings, cells, strict=True)]
    rows = [
        [str(place), it.name, *own, f"{it.forfeits:,}", f"{it.points:.3g}" if rank_by else ""]
        for place, (it, own) in enumerate(zip(standings, cells, strict=True), 1)
    ]
    return columns([["", "Player", *headings, "Forfeits", rank_by], *rows], left={1})


def _rating(it: Standing) -> list[str]:
    is_fixed = it.elo_low is not None and it.elo_low == it.elo_high
    return [
        f"{it.elo:z.0f}",
        "the anchor" if is_fixed else shared.describe_interval(it.elo_low, it.elo_high, "z.0f"),
        f"{it.score:.1%}",
        *(f"{count:,}" for count in (it.wins, it.draws, it.losses)),
    ]


def _cross_table(result: TournamentResult, heading: str) -> str:
    places = [str(place + 1) for place in range(len(result.standings))]
    rows = [
        [place, it.name, *("-" if score is None else f"{score:.0%}" for score in scores)]
        for place, it, scores in zip(places, result.standings, result.cross_table, strict=True)
    ]
    return columns([["", heading, *places], *rows], left={1})


def _read_anchor(text: str) -> tuple[str, float]:
    from plybreed.engines.client import read_number

    name, _, figure = text.rpartition("=")
    elo = read_number(figure, default=MAX_ANCHOR)
    if not name or abs(elo) >= MAX_ANCHOR:
        raise InputError(f"--anchor is NAME=ELO, such as random=0, not {quote(text)}.")
    return name, elo

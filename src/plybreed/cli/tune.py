"""`plybreed tune`"""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Option

from plybreed.cli import event_options as shared
from plybreed.cli.common import AsJson, GameName, PlayerName, Scheduler, Seed, Workers, report, tell
from plybreed.cli.match import describe_match


def tune(
    game: GameName,
    player: PlayerName,
    vary: Annotated[
        list[str], Option(metavar="OPTION=LOW..HIGH", help="An option to tune. Give one or more.")
    ],
    games: Annotated[int, Option(metavar="N", help="To tune with.")] = 4000,
    match_games: Annotated[
        int | None, Option(metavar="N", help="Against the start.  [default: a quarter as many]")
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Keep the progress here; the same command resumes.")
    ] = None,
    seed: Seed = 1,
    workers: Workers = None,
    scheduler: Scheduler = None,
    openings: shared.Openings = "balanced",
    clock: shared.ClockText = None,
    resign: shared.Resign = None,
    draw: shared.Draw = None,
    max_plies: shared.MaxPlies = None,
    as_json: AsJson = False,
) -> None:
    """Tune a player's or an engine's numeric options, by SPSA."""
    from plybreed.arena.events.event import Event
    from plybreed.arena.events.tuning import runs
    from plybreed.arena.events.tuning.parameters import Parameters
    from plybreed.arena.play.adjudication import Adjudication
    from plybreed.cli.progress import games_progress
    from plybreed.games.catalogue import load_game

    parameters = Parameters(load_game(game), player, vary, shared.defaults(clock))
    match_games = 2 * max(games // 8, 1) if match_games is None else match_games
    adjudication = Adjudication(resign, draw, max_plies)
    try:
        with games_progress(games + match_games) as advance:
            event = Event(
                parameters.game,
                seed,
                workers,
                openings,
                adjudication,
                progress=advance,
                scheduler=scheduler,
            )
            tuned = runs.tune(event, parameters, games, match_games, out)
    except KeyboardInterrupt:
        if out:
            tell(f"The progress is in {out}. To go on, repeat the command.")
        raise
    facts = tuned._asdict() | {"score": tuned.match.score, "match": asdict(tuned.match)}
    lines = [
        f"After {games:,} games: {tuned.player}",
        "",
        f"In {match_games:,} fresh games against the start:",
        describe_match(tuned.match),
    ]
    report(as_json, facts, "\n".join(lines))

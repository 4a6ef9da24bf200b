"""`plybreed match`"""

from __future__ import annotations

from dataclasses import asdict, replace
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
    report,
    tell,
)
from plybreed.support.errors import InputError, quote

if TYPE_CHECKING:
    from plybreed.arena.events.matches import MatchResult
    from plybreed.arena.ratings.sprt import SprtResult


def match(
    game: GameName,
    a: Annotated[str, Argument(metavar="A", help=PLAYER_HELP)],
    b: Annotated[str, Argument(metavar="B", help="Its opponent.")],
    games: Annotated[
        int | None,
        Option(metavar="N", help="Each opening takes two.  [default: 1000; with --sprt, 50000]"),
    ] = None,
    seed: Seed = 1,
    workers: Workers = None,
    scheduler: Scheduler = None,
    openings: shared.Openings = "balanced",
    sprt: Annotated[
        str | None,
        Option(metavar="ELO0,ELO1", help="Stop once the games favour one of these leads for A."),
    ] = None,
    clock: shared.ClockText = None,
    resign: shared.Resign = None,
    draw: shared.Draw = None,
    max_plies: shared.MaxPlies = None,
    save: shared.SaveFile = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Rate player A against player B, with a 95% interval."""
    from plybreed.arena.events.event import Event
    from plybreed.arena.events.matches import planned_games, play_match
    from plybreed.arena.play.adjudication import Adjudication
    from plybreed.cli.progress import games_progress
    from plybreed.games.catalogue import load_game
    from plybreed.players.loading import load_with_defaults
    from plybreed.records.game_files import saving_games

    rules, hypotheses = load_game(game), None if sprt is None else _read_hypotheses(sprt)
    first, second = (load_with_defaults(it, rules, shared.defaults(clock)) for it in (a, b))
    adjudication, total = Adjudication(resign, draw, max_plies), planned_games(games, bool(sprt))
    with saving_games(save, rules, force, single=games == 1) as saver:
        with games_progress(total, sure=sprt is None) as advance:
            event = Event(rules, seed, workers, openings, adjudication, saver, advance)
            event = replace(event, scheduler=scheduler, cut_short=_tell_so_far)
            result = play_match(event, first, second, games, hypotheses)
        heading = f"{first.name} against {second.name} at {rules}"
        heading += f": {result.games:,} games in {result.seconds:.2f} s"
        report(as_json, asdict(result), f"{heading}\n{describe_match(result)}")


def _tell_so_far(result: MatchResult) -> None:
    tell(f"After {result.games:,} games:\n{describe_match(result)}")


def describe_match(result: MatchResult) -> str:
    elo = "unbounded" if result.elo is None else f"{result.elo:+.1f}"
    interval = shared.describe_interval(result.elo_low, result.elo_high)
    lines = [
        f"  Score  {result.score:.1%}  "
        f"({result.wins:,} won, {result.draws:,} drawn, {result.losses:,} lost)",
        f"  Elo    {elo}  (95% interval: {interval})",
        f"  Pairs  {result.pairs} scored 0, 0.5, 1, 1.5 and 2; "
        f"likelihood of superiority {result.superiority:.1%}",
    ]
    if result.sprt:
        lines.append(f"  SPRT   {_describe_sprt(result.sprt)}")
    if result.forfeits:
        by_a, by_b = result.forfeits_by
        lines.append(
            f"  {result.forfeits:,} of the games were forfeited: {by_a:,} by A and {by_b:,} by B."
        )
    if result.distinct_pairs < sum(result.pairs):
        lines.append(
            f"  Games were repeated, so the interval counts {result.distinct_pairs:,} "
            f"of the {sum(result.pairs):,} pairs."
        )
    return "\n".join([*lines, result.verdict])


def _describe_sprt(test: SprtResult) -> str:
    findings = {
        "H1": f"H1 is accepted: A's lead is nearer {test.elo1:g} Elo than {test.elo0:g}, or more",
        "H0": f"H0 is accepted: A's lead is nearer {test.elo0:g} Elo than {test.elo1:g}, or less",
        None: f"undecided between {test.elo0:g} and {test.elo1:g} Elo",
    }
    return f"LLR {test.llr:.2f} ({test.lower:.2f}, {test.upper:.2f}); {findings[test.accepted]}"


def _read_hypotheses(text: str) -> list[float]:
    try:
        return [float(each) for each in text.strip("[]() ").split(",")]
    except ValueError:
        raise InputError(f"--sprt takes two Elo figures, as in 0,5, not {quote(text)}.") from None

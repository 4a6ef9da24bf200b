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
    columns,
    report,
    tell,
)
from plybreed.support.errors import InputError, quote

if TYPE_CHECKING:
    from plybreed.arena.events.matches import MatchResult
    from plybreed.arena.ratings.sprt import SprtResult


def match(
    game: GameName,
    players: Annotated[
        list[str],
        Argument(
            metavar="A [B]...",
            help=f"{PLAYER_HELP} A takes each side in turn, and B the rest. Or name one for each.",
        ),
    ],
    games: Annotated[
        int | None,
        Option(
            metavar="N",
            help="A deal takes one for each side.  [default: 1000; with --sprt, 50000]",
        ),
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
    """Rate player A against player B, or alone, with 95% intervals."""
    from plybreed.arena.events.event import Event
    from plybreed.arena.events.matches import match_lineup, planned_games, play_match
    from plybreed.arena.play.adjudication import Adjudication
    from plybreed.cli.progress import games_progress
    from plybreed.games.catalogue import load_game
    from plybreed.players.loading import load_with_defaults
    from plybreed.records.game_files import saving_games

    rules, hypotheses = load_game(game), None if sprt is None else _read_hypotheses(sprt)
    rotation = match_lineup(rules, len(players)).rotation
    loaded = [load_with_defaults(it, rules, shared.defaults(clock)) for it in players]
    adjudication = Adjudication(resign, draw, max_plies)
    total = planned_games(games, bool(sprt), rotation)
    with saving_games(save, rules, force, single=total == 1) as saver:
        with games_progress(total, sure=sprt is None) as advance:
            event = Event(rules, seed, workers, openings, adjudication, saver, advance)
            event = replace(event, scheduler=scheduler, cut_short=_tell_so_far)
            result = play_match(event, loaded, games, hypotheses)
        names = (" and " if len(set(rules.teams)) == 1 else " against ").join(
            it.name for it in loaded
        )
        heading = f"{names} at {rules}: {result.games:,} games in {result.seconds:.2f} s"
        if games and result.games > games:
            heading += f", since each deal takes {rotation}"
        report(as_json, asdict(result), f"{heading}\n{describe_match(result)}")


def _tell_so_far(result: MatchResult) -> None:
    tell(f"After {result.games:,} games:\n{describe_match(result)}")


def describe_match(result: MatchResult) -> str:
    lines = _describe_rating(result) if result.has_elo else []
    if result.has_scores or not result.has_elo:
        lines += [f"  {line}" for line in _returns_table(result).splitlines()]
    if result.sprt:
        lines.append(f"  SPRT   {_describe_sprt(result.sprt)}")
    if result.forfeits:
        each = [
            f"{it:,} by {name}" for it, name in zip(result.forfeits_by, "ABCDEFGH", strict=False)
        ]
        culprits = f": {', '.join(each[:-1])} and {each[-1]}" * (len(each) > 1)
        lines.append(f"  {result.forfeits:,} of the games were forfeited{culprits}.")
        if result.has_scores:
            lines[-1] += " Random moves finished them."
    if result.cut_short and (result.has_scores or not result.has_elo):
        counted = "with their scores so far" if result.has_scores else "as draws"
        lines.append(f"  {result.cut_short:,} of the games were cut short, and count {counted}.")
    if result.has_elo and result.distinct_pairs < sum(result.pairs):
        lines.append(
            f"  Games were repeated, so the interval counts {result.distinct_pairs:,} "
            f"of the {sum(result.pairs):,} pairs."
        )
    elif result.independent_rotations < result.rotations:
        unit = "games" if result.rotations == result.games else "rotations"
        lines.append(
            f"  Games were repeated, so only {result.independent_rotations:,} of the "
            f"{result.rotations:,} {unit} count toward an interval. --openings random varies them."
        )
    return "\n".join([*lines, result.verdict])


def _describe_rating(result: MatchResult) -> list[str]:
    elo = "unbounded" if result.elo is None else f"{result.elo:+.1f}"
    interval = shared.describe_interval(result.elo_low, result.elo_high)
    return [
        f"  Score  {result.score:.1%}  "
        f"({result.wins:,} won, {result.draws:,} drawn, {result.losses:,} lost)",
        f"  Elo    {elo}  (95% interval: {interval}){', by wins alone' * result.has_scores}",
        f"  Pairs  {result.pairs} scored 0, 0.5, 1, 1.5 and 2; "
        f"likelihood of superiority {result.superiority:.1%}",
    ]


def _returns_table(result: MatchResult) -> str:
    from plybreed.arena.events.returns import return_columns

    headings, cells = return_columns(result.returns)
    rows = ([it.player, *row] for it, row in zip(result.returns, cells, strict=True))
    return columns([["Player", *headings], *rows], left={0})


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

"""`plybreed match`"""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from plybreed.cli.common import PLAYER_HELP, AsJson, GameName, Seed, Workers, report

if TYPE_CHECKING:
    from plybreed.arena.matches import MatchResult


def match(
    game: GameName,
    a: Annotated[str, Argument(metavar="A", help=PLAYER_HELP)],
    b: Annotated[str, Argument(metavar="B", help="Its opponent.")],
    games: Annotated[int, Option(metavar="N", help="Each opening takes two.")] = 1000,
    seed: Seed = 1,
    workers: Workers = None,
    openings: Annotated[
        str, Option(metavar="random|none", help="With none, games begin at the start.")
    ] = "random",
    as_json: AsJson = False,
) -> None:
    """Rate player A against player B, with a 95% interval."""
    from plybreed.arena import matches
    from plybreed.cli.progress import games_progress
    from plybreed.games.catalogue import load_game
    from plybreed.players.loading import load_player

    rules = load_game(game)
    first, second = load_player(a, rules), load_player(b, rules)
    with games_progress(games) as advance:
        result = matches.match(
            rules,
            first,
            second,
            games=games,
            seed=seed,
            workers=workers,
            openings=openings,
            progress=advance,
        )
    heading = f"{first.name} against {second.name} at {rules}"
    heading += f": {result.games:,} games in {result.seconds:.2f} s"
    report(as_json, asdict(result), f"{heading}\n{describe_match(result)}")


def describe_match(result: MatchResult) -> str:
    lines = [
        f"  Score  {result.score:.1%}  "
        f"({result.wins:,} won, {result.draws:,} drawn, {result.losses:,} lost)",
        f"  Elo    {_describe_elo(result)}",
        f"  Pairs  {result.pairs} scored 0, 0.5, 1, 1.5 and 2; "
        f"likelihood of superiority {result.superiority:.1%}",
    ]
    if result.forfeits:
        lines.append(f"  {result.forfeits:,} of the games were lost by forfeit.")
    if result.distinct_pairs < sum(result.pairs):
        lines.append(
            f"  Games were repeated, so the interval counts {result.distinct_pairs:,} "
            f"of the {sum(result.pairs):,} pairs."
        )
    return "\n".join([*lines, result.verdict])


def _describe_elo(result: MatchResult) -> str:
    elo, low, high = result.elo, result.elo_low, result.elo_high
    if low is not None and high is not None:
        interval = f"{low:+.1f} to {high:+.1f}"
    else:
        interval = f"{low:+.1f} or more" if low is not None else f"{high:+.1f} or less"
    estimate = "unbounded" if elo is None else f"{elo:+.1f}"
    return f"{estimate}  (95% interval: {interval})"

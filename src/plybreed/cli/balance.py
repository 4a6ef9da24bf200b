"""`plybreed balance`"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

from typer import Option

from plybreed.cli.common import (
    AsJson,
    GameName,
    Moves,
    PositionText,
    Workers,
    columns,
    read_position,
    report,
)

if TYPE_CHECKING:
    from plybreed.arena.events.balance.estimates import Interval, Strength
    from plybreed.arena.events.balance.study import Balance

MOVES_SHOWN = 5  # of the best first moves, and of the worst


def balance(
    game: GameName,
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
    as_json: AsJson = False,
) -> None:
    """Measure how fair a game is, how long it lasts, and how much skill matters."""
    from plybreed.arena.events.balance.study import measure_balance
    from plybreed.cli.progress import Display
    from plybreed.games.catalogue import load_game
    from plybreed.players.loading import load_player
    from plybreed.reports.balance import conclusions

    rules = load_game(game)
    ladder = [load_player(text, rules) for text in players or ()]
    start = read_position(rules, position, moves) if position or moves else None
    with Display() as display:

        def show(title: str, done: int) -> None:
            display.update(None, lambda: f"{title}: {done:,} games")

        found = measure_balance(rules, ladder, start, games, seed, workers, show)
    sentences = conclusions(rules, found)
    blocks = [
        f"{rules}: {found.games:,} games in {found.seconds:.1f} s. In brackets are 95% intervals.",
        _self_play_table(found.strengths, rules.side_names),
        _skill_table(found.strengths),
        _first_move_table(found),
        "\n".join(sentences),
    ]
    report(as_json, asdict(found) | {"conclusions": sentences}, "\n\n".join(filter(None, blocks)))


def _self_play_table(strengths: list[Strength], sides: Sequence[str]) -> str:
    rows = [
        ["Against itself", "Games", *(f"{it} wins" for it in sides), "Draws", "Moves", "Choices"]
    ]
    for it in strengths:
        shares = (
            _percent(getattr(it, name), it.intervals[name])
            for name in ("first_wins", "second_wins", "draws")
        )
        means = (
            _mean(getattr(it, name), it.intervals[name]) for name in ("mean_moves", "branching")
        )
        rows.append([it.player, f"{it.games:,}", *shares, *means])
    return columns(rows, left={0})


def _skill_table(strengths: list[Strength]) -> str:
    rows = [
        [
            it.player,
            skill.opponent,
            f"{skill.games:,}",
            _percent(skill.score, (skill.low, skill.high)),
        ]
        for it in strengths
        if (skill := it.skill)
    ]
    return columns([["Player", "Against", "Games", "Score"], *rows], left={0, 1}) * bool(rows)


def _first_move_table(found: Balance) -> str:
    rows = [
        [it.move, f"{it.games:,}", _percent(it.score, (it.low, it.high))]
        for it in found.first_moves
    ]
    if (hidden := len(rows) - 2 * MOVES_SHOWN) > 0:
        rows[MOVES_SHOWN:-MOVES_SHOWN] = [[f"({hidden:,} more)", "", ""]]
    heading = ["First move", "Games", f"Score for {found.first_moves_player}"]
    return columns([heading, *rows], left={0}) * bool(rows)


def _percent(share: float, interval: Interval | None) -> str:
    return _with_interval(f"{share:.1%}", interval and (100 * interval[0], 100 * interval[1]), 0)


def _mean(mean: float, interval: Interval | None) -> str:
    return _with_interval(f"{mean:.1f}", interval, 1)


def _with_interval(figure: str, interval: Interval | None, decimals: int) -> str:
    if interval is None:
        return figure
    return f"{figure} ({interval[0]:.{decimals}f}-{interval[1]:.{decimals}f})"

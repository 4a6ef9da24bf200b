"""A balance study's figures as tables of text, which the terminal and the pages all show."""

from collections.abc import Sequence
from typing import NamedTuple

from plybreed.arena.events.balance.study import Balance
from plybreed.arena.events.balance.variants import Difference
from plybreed.arena.ratings.means import Estimate, with_interval
from plybreed.games.game import Game
from plybreed.reports.solutions import has_degrees, write_bounds, write_return

MOVES_SHOWN = 5  # of the best first moves, and of the worst
FIGURES = {
    "first_advantage": "the first side's share above an even one",
    "win_share": "{side}'s share of the wins",
    "mean": "{side}'s mean return",
    "draws": "the share of draws",
    "mean_moves": "the number of moves",
    "branching": "the number of choices",
    "skill": "the lead over the weaker player",
}
SHARES = "first_advantage", "win_share", "draws"


class TextTable(NamedTuple):
    headings: list[str]
    rows: list[list[str]]
    labels: int = 1
    """How many columns come before the figures."""


def balance_tables(game: Game, found: Balance) -> list[TextTable]:
    tables = (
        _exact(game, found),
        _self_play(game, found),
        _seats(game, found),
        _skill(game, found),
        _first_moves(game, found),
    )
    return [table for table in tables if table.rows]


def variant_tables(
    variants: Sequence[Game], found: Sequence[Balance], differences: Sequence[Difference]
) -> list[TextTable]:
    """At the greatest strength that all reached."""
    rung = min(len(it.strengths) for it in found) - 1
    player, rows = found[0].strengths[rung].player, list[list[str]]()
    has_scores = any(game.has_scores for game in variants)
    has_wins = any(it.strengths[rung].seats[0].won for it in found)
    for game, balance in zip(variants, found, strict=True):
        strength = balance.strengths[rung]
        for side, seat in enumerate(strength.seats):
            own = [_percent(seat.won)] * has_wins + [with_interval(seat.earned)] * has_scores
            whole = [f"{strength.games:,}", _mean(strength.estimate("mean_moves"))]
            rows.append(
                ["" if side else str(game), seat.side, *own, *(["", ""] if side else whole)]
            )
    headings = ["Wins"] * has_wins + ["Mean return"] * has_scores + ["Games", "Moves"]
    changes = [
        [it.game, name_of(it), write_change(it)] for it in differences if it.player == player
    ]
    return [
        TextTable([f"With {player}", "Side", *headings], rows, labels=2),
        TextTable([f"Less {variants[0]}", "Figure", "Difference"], changes, labels=2),
    ]


def name_of(difference: Difference) -> str:
    return FIGURES[difference.figure].format(side=difference.side)


def write_change(difference: Difference) -> str:
    sign = "+" * (difference.difference > 0)
    return sign + with_interval(difference.estimate, percent=difference.figure in SHARES)


def _exact(game: Game, found: Balance) -> TextTable:
    returns = (found.exact and found.exact.returns) or ()
    rows = [
        [name, write_return(game, it)] for name, it in zip(game.side_names, returns, strict=False)
    ]
    return TextTable(["With best play", "Exact return"], rows)


def _self_play(game: Game, found: Balance) -> TextTable:
    shares = {"draws": "Draws"} if len(set(game.teams)) > 1 else {}
    if game.is_plain_duel:
        first, second = game.side_names
        shares = {"first_wins": f"{first} wins", "second_wins": f"{second} wins", **shares}
    rows = [
        [
            it.player,
            f"{it.games:,}",
            *(_percent(it.estimate(name)) for name in shares),
            *(_mean(it.estimate(name)) for name in ("mean_moves", "branching")),
        ]
        for it in found.strengths
    ]
    return TextTable(["Against itself", "Games", *shares.values(), "Moves", "Choices"], rows)


def _seats(game: Game, found: Balance) -> TextTable:
    has_wins = bool(found.strengths[0].seats[0].won)
    rows = [
        [
            "" if side else it.player,
            seat.side,
            *[_percent(seat.won)] * has_wins,
            with_interval(seat.earned),
        ]
        for it in found.strengths
        for side, seat in enumerate(it.seats)
    ]
    headings = ["By seat", "Side", *["Wins"] * has_wins, "Mean return"]
    return TextTable(headings, [] if game.is_plain_duel else rows, labels=2)


def _skill(game: Game, found: Balance) -> TextTable:
    has_rivals, has_lead = len(set(game.teams)) > 1, not game.is_plain_duel
    rows = [
        [
            it.player,
            skill.opponent,
            f"{skill.games:,}",
            *[_percent(skill.won)] * has_rivals,
            *[with_interval(skill.lead_estimate)] * has_lead,
        ]
        for it in found.strengths
        if (skill := it.skill)
    ]
    figures = ["Wins" if has_lead else "Score"] * has_rivals + ["Lead in returns"] * has_lead
    return TextTable(["Player", "Against", "Games", *figures], rows, labels=2)


def _first_moves(game: Game, found: Balance) -> TextTable:
    write = with_interval if game.has_scores else _percent
    rows = [
        [it.move, f"{it.games:,}", write(Estimate(it.score, it.low, it.high))]
        for it in found.first_moves
    ]
    figure = "Return" if game.has_scores else "Score"
    headings = ["First move", "Games", f"{figure} for {found.first_moves_player}"]
    if exact := found.exact and found.exact.move_bounds:
        headings.append("Exact return" if has_degrees(game) else "Exact, with best play")
        rows = [[*row, write_bounds(game, exact[row[0]])] for row in rows]
    if (hidden := len(rows) - 2 * MOVES_SHOWN) > 0:
        rows[MOVES_SHOWN:-MOVES_SHOWN] = [[f"({hidden:,} more)", *[""] * len(headings[1:])]]
    return TextTable(headings, rows)


def _percent(share: Estimate | None) -> str:
    if share is None:
        return ""
    ends = share.interval
    return f"{share.mean:.1%}" + (f" ({100 * ends[0]:.0f}-{100 * ends[1]:.0f})" if ends else "")


def _mean(mean: Estimate) -> str:
    ends = mean.interval
    return f"{mean.mean:.1f}" + (f" ({ends[0]:.1f}-{ends[1]:.1f})" if ends else "")

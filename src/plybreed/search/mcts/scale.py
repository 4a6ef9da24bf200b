"""Between returns, the values that the tree keeps, and their worth to a side."""

import math
from typing import NamedTuple

import numpy as np

from plybreed.games.game import Game
from plybreed.games.returns import fill_win, team_return
from plybreed.games.rules import DRAW
from plybreed.games.score_survey import survey_scores
from plybreed.native import Floats, Words, inline_kernel, shared

LOW, HIGH = range(2)
Ranges = np.ndarray[tuple[int, int], np.dtype[np.float64]]
"""By LOW or HIGH, and then by side."""


class Scale(NamedTuple):
    is_plain: bool
    """Whether the game is a plain duel."""
    width: int
    """How many values a node has."""
    teams: Words
    seen: Ranges
    """Of the values in this turn, whose worths run from 0 to 1."""
    usual: Ranges
    """What that starts from."""
    ceilings: Floats
    """By side: a value that it cannot better, and that settles every other side's."""


class View(NamedTuple):
    """How one side reads a node."""

    row: int
    """Which of its values."""
    base: float
    slope: float


def new_scale(game: Game) -> Scale:
    teams = np.array(game.teams, np.int64)
    usual, ceilings = np.zeros((2, game.players)), np.full(game.players, math.inf)
    if game.has_scores:
        survey = survey_scores(game)
        is_unknown = survey.counts_points or survey.lowest == survey.highest
        usual.T[:] = (math.inf, -math.inf) if is_unknown else survey[1:3]
        if game.is_duel or len(set(game.teams)) == 1:
            ceilings[:] = game.score_bounds[HIGH]
    else:
        results = np.zeros((game.players + 1, game.players))
        for result, returns in zip((*range(game.players), DRAW), results, strict=True):
            fill_win(teams, result, returns)
        usual[:] = results.min(axis=0), results.max(axis=0)
        ceilings = usual[HIGH]
    width = 1 if game.is_plain_duel else game.players
    return Scale(game.is_plain_duel, width, teams, usual.copy(), usual, ceilings)


@shared
def view_of(scale: Scale, side: int) -> View:
    """Until two values have differed, any is worth a half."""
    if scale.is_plain:
        return View(0, 1.0 * side, 1.0 - 2 * side)
    row, low, high = int(np.int64(side)), scale.seen[LOW, side], scale.seen[HIGH, side]
    return View(row, low / (low - high), 1 / (high - low)) if high > low else View(row, 0.5, 0.0)


@shared
def worth(view: View, value: float) -> float:
    return view.base + view.slope * value


@shared
def return_of(scale: Scale, value: float, side: int) -> float:
    """What the value in that side's row stands for."""
    return (2 * value - 1) * (1 - 2 * side) if scale.is_plain else value


@inline_kernel
def fill_values(scale: Scale, returns: Floats, values: Floats) -> None:
    if scale.is_plain:
        values[0] = (1 + returns[0]) / 2
        return
    for side in range(scale.width):
        values[side] = team_return(scale.teams, returns, side)


@inline_kernel
def forget_range(scale: Scale) -> None:
    for side in range(scale.width):
        scale.seen[LOW, side], scale.seen[HIGH, side] = (
            scale.usual[LOW, side],
            scale.usual[HIGH, side],
        )


@inline_kernel
def widen_range(scale: Scale, values: Floats) -> None:
    for side in range(0 if scale.is_plain else scale.width):
        scale.seen[LOW, side] = min(scale.seen[LOW, side], values[side])
        scale.seen[HIGH, side] = max(scale.seen[HIGH, side], values[side])

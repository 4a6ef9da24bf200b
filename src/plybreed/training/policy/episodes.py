"""Episodes, and the discounted return of each of their moves."""

from collections.abc import Sequence
from copy import deepcopy
from typing import NamedTuple

import numpy as np

from plybreed.brains.policy.brain import PolicyBrain
from plybreed.brains.policy.learning import NOTHING, Hyperparameters, Turns, learn
from plybreed.games.game import Game
from plybreed.games.pieces import ListPieces
from plybreed.games.position import Position
from plybreed.games.random_play import return_range
from plybreed.games.returns import team_return
from plybreed.games.rules import CHANCE, MOVER, Rules
from plybreed.games.score_survey import survey_scores
from plybreed.native import (
    Floats,
    WordGrid,
    Words,
    bind_all,
    copy_words,
    inline_kernel,
    kernel,
    popcount,
)
from plybreed.training.policy.recipe import Rewards


class Episode(NamedTuple):
    """One game. The arrays are by ply."""

    start: Words
    moves: Words
    teacher_moves: Words
    seeds: Words
    winner: int | None
    repeated: bool
    """Whether it was drawn by repetition."""
    opening_plies: int = 0
    """Nobody chose these, so they earn nothing."""


class _Replayer(NamedTuple):
    rules: Rules
    list_pieces: ListPieces
    sets: WordGrid
    state: Words
    turns: Turns
    captures: Floats
    """By turn: the pieces that it took."""
    gains: Floats
    """By turn and then by side, where points mount up: those that its team got by that turn."""
    last_turns: Words
    scores: Floats
    points: Floats
    shaping: Floats
    """These four are by side."""


def gather_turns(game: Game, episodes: Sequence[Episode], rewards: Rewards) -> Turns:
    """Those of every game, end to end. Rolls of dice are among them, and earn nothing."""
    seeds, played, teacher_moves = (
        np.concatenate([np.zeros(0, np.int64), *(getattr(each, name) for each in episodes)])
        for name in ("seeds", "moves", "teacher_moves")
    )
    states, count = np.zeros((len(played), game.state_size), np.int64), len(played)
    turns = Turns(states, np.zeros(count, np.int64), seeds, played, teacher_moves, np.zeros(count))
    state, sets = np.zeros(game.state_size, np.int64), game.pieces.new_sets()
    counts_points = game.has_scores and survey_scores(game).counts_points
    by_turn = np.zeros(count), np.zeros(count * game.players * counts_points)
    by_side = np.zeros(game.players, np.int64), *np.zeros((3, game.players))
    replayer = _Replayer._make(
        [game.rules, game.pieces.lister(), sets, state, turns, *by_turn, *by_side]
    )
    replay, discount = bind_all(replayer, _replay, _discount)
    low, high = return_range(game)
    per_point, first = (rewards.win - rewards.loss) / (high - low), 0
    factors = np.array([rewards.discount, rewards.capture, rewards.capture_discount, per_point])
    for episode in episodes:
        state[:], end = episode.start, first + len(episode.moves)
        replay(first, end)
        if game.has_scores:
            final = (rewards.loss + per_point * (replayer.points - low)) * (not counts_points)
        else:
            final = _terminal_rewards(game, episode, rewards)
        discount(first, end, final, factors)
        chosen = first + np.flatnonzero(states[first:end, MOVER] != CHANCE)
        turns.returns[chosen[: episode.opening_plies]], first = 0, end
    if rewards.baseline and (chosen := np.flatnonzero(states[:, MOVER] != CHANCE)).size:
        turns.returns[chosen] -= turns.returns[chosen].mean()
    return turns


def _terminal_rewards(game: Game, episode: Episode, rewards: Rewards) -> Floats:
    """By side."""
    if episode.winner is None:
        return np.full(game.players, rewards.draw + rewards.repetition * episode.repeated)
    won = np.equal(game.teams, game.teams[episode.winner])
    return np.where(won, float(rewards.win), float(rewards.loss))


@kernel
def _replay(replayer: _Replayer, first: int, end: int) -> None:
    """It leaves each side's final `points`."""
    turns, state, sides = replayer.turns, replayer.state, len(replayer.points)
    replayer.last_turns.fill(NOTHING)
    _count_points(replayer, replayer.gains[:0])
    for row in range(first, end):
        copy_words(turns.states[row], state)
        mover, before = state[MOVER], _count_pieces(replayer)
        turns.earlier[row] = NOTHING
        if mover != CHANCE:
            turns.earlier[row], replayer.last_turns[mover] = replayer.last_turns[mover], row
        replayer.rules.play(state, turns.played[row])
        replayer.captures[row] = before - _count_pieces(replayer)
        if len(replayer.gains) or row == end - 1:
            _count_points(replayer, replayer.gains[row * sides : (row + 1) * sides])


@kernel
def _discount(replayer: _Replayer, first: int, end: int, final: Floats, factors: Floats) -> None:
    """`final` has each side's reward at the end."""
    turns, teams, sides = replayer.turns, replayer.rules.stakes.teams, len(final)
    discount, capture, capture_discount, per_point = factors[0], factors[1], factors[2], factors[3]
    share, to_come, shaping = 1.0, replayer.points, replayer.shaping  # the share is of `final`
    to_come.fill(0)
    shaping.fill(0)
    for row in range(end - 1, first - 1, -1):
        mover = turns.states[row, MOVER]
        for side in range(sides):
            sign = 0 if mover == CHANCE else 1 if teams[side] == teams[mover] else -1
            shaping[side] = (
                capture_discount * shaping[side] + sign * capture * replayer.captures[row]
            )
            if len(replayer.gains):
                gain = per_point * replayer.gains[row * sides + side]
                to_come[side] = discount * to_come[side] + gain
        if mover != CHANCE:
            turns.returns[row] = share * final[mover] + shaping[mover] + to_come[mover]
        share *= discount


@inline_kernel
def _count_points(replayer: _Replayer, gains: Floats) -> None:
    """Bring `points` up to date, and fill in any `gains`."""
    stakes = replayer.rules.stakes
    stakes.scores(replayer.state, replayer.scores)
    for side in range(len(replayer.points)):
        points = team_return(stakes.teams, replayer.scores, side)
        if len(gains):
            gains[side] = points - replayer.points[side]
        replayer.points[side] = points


@inline_kernel
def _count_pieces(replayer: _Replayer) -> int:
    replayer.list_pieces(replayer.state, replayer.sets)
    count = 0
    for row in range(len(replayer.sets)):
        for word in range(len(replayer.sets[0])):
            count += popcount(replayer.sets[row, word])
    return count


def in_each_sides_order(turns: Turns, rows: Words) -> Words:
    """The rows, sorted so that the turns of one side in one game follow each other."""
    firsts = np.where(turns.earlier == NOTHING, np.arange(len(turns.earlier)), turns.earlier)
    while (firsts != firsts[firsts]).any():
        firsts = firsts[firsts]
    return rows[np.argsort(firsts[rows], kind="stable")]


def taught_by(brain: PolicyBrain, end: Position, winner: int) -> PolicyBrain:
    """A copy in which the winner's moves are likelier, and the loser's less likely."""
    start, *rest = end.past()
    moves = np.array([position.last_move for position in rest], np.int64)
    nothing = np.full_like(moves, NOTHING)
    episode = Episode(start.state(), moves, nothing, np.arange(len(moves)), winner, False)
    turns, copy = gather_turns(end.game, [episode], Rewards()), deepcopy(brain)
    order = in_each_sides_order(turns, np.flatnonzero(turns.states[:, MOVER] != CHANCE))
    learn(copy.design, copy.weights, end.game, turns, order, Hyperparameters(brain.learning_rate))
    return copy

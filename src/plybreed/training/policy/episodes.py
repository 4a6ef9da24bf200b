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
from plybreed.games.rules import MOVER, Rules
from plybreed.native import (
    Floats,
    WordGrid,
    Words,
    bind,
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


def gather_turns(game: Game, episodes: Sequence[Episode], rewards: Rewards) -> Turns:
    """Those of every game, end to end."""
    seeds, played, teacher_moves = (
        np.concatenate([np.zeros(0, np.int64), *(getattr(each, name) for each in episodes)])
        for name in ("seeds", "moves", "teacher_moves")
    )
    states, count = np.zeros((len(played), game.state_size), np.int64), len(played)
    turns = Turns(states, np.zeros(count, np.int64), seeds, played, teacher_moves, np.zeros(count))
    state, sets = np.zeros(game.state_size, np.int64), game.pieces.new_sets()
    replayer = _Replayer(game.rules, game.pieces.lister(), sets, state, turns, np.zeros(count))
    replay, first = bind(_replay, replayer), 0
    for episode in episodes:
        state[:], end = episode.start, first + len(episode.moves)
        others = rewards.discount, rewards.capture, rewards.capture_discount
        replay(first, end, np.array([*_terminal_rewards(episode, rewards), *others]))
        turns.returns[first:end][: episode.opening_plies], first = 0, end
    if rewards.baseline and count:
        turns.returns[:] -= turns.returns.mean()
    return turns


def _terminal_rewards(episode: Episode, rewards: Rewards) -> list[float]:
    """By side."""
    if episode.winner is None:
        return [rewards.draw + rewards.repetition * episode.repeated] * 2
    return [rewards.win if side == episode.winner else rewards.loss for side in (0, 1)]


@kernel
def _replay(replayer: _Replayer, first: int, end: int, rewards: Floats) -> None:
    turns, state, last_turns = replayer.turns, replayer.state, (NOTHING, NOTHING)
    for row in range(first, end):
        copy_words(turns.states[row], state)
        mover, before = state[MOVER], _count_pieces(replayer)
        turns.earlier[row] = last_turns[mover]
        last_turns = (last_turns[0], row) if mover else (row, last_turns[1])
        replayer.rules.play(state, turns.played[row])
        replayer.captures[row] = before - _count_pieces(replayer)
    discount, capture, capture_discount = rewards[2], rewards[3], rewards[4]
    share, shaping = 1.0, 0.0  # of the terminal reward; and the first side's return from captures
    for row in range(end - 1, first - 1, -1):
        mover = turns.states[row, MOVER]
        shaping = capture_discount * shaping + (1 - 2 * mover) * capture * replayer.captures[row]
        turns.returns[row] = share * rewards[mover] + (1 - 2 * mover) * shaping
        share *= discount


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
    order = in_each_sides_order(turns, np.arange(len(moves)))
    learn(copy.design, copy.weights, end.game, turns, order, Hyperparameters(brain.learning_rate))
    return copy

"""What games teach: each turn, with the reward that followed it."""

from collections.abc import Sequence
from copy import deepcopy
from typing import NamedTuple

import numpy as np

from plybreed.brains.policy.brain import PolicyBrain
from plybreed.brains.policy.learning import NOTHING, Steps, Turns, learn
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
    advised: Words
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
    seeds, played, advised = (
        np.concatenate([np.zeros(0, np.int64), *(getattr(each, name) for each in episodes)])
        for name in ("seeds", "moves", "advised")
    )
    states, count = np.zeros((len(played), game.state_size), np.int64), len(played)
    turns = Turns(states, np.zeros(count, np.int64), seeds, played, advised, np.zeros(count))
    state, pieces = np.zeros(game.state_size, np.int64), game.pieces
    replayer = _Replayer(
        game.rules, pieces.lister(), pieces.new_sets(), state, turns, np.zeros(count)
    )
    replay, first = bind(_replay, replayer), 0
    for episode in episodes:
        state[:], end = episode.start, first + len(episode.moves)
        sizes = rewards.discount, rewards.capture, rewards.capture_discount
        replay(first, end, np.array([*_final_rewards(episode, rewards), *sizes]))
        turns.rewards[first:end][: episode.opening_plies], first = 0, end
    if rewards.baseline and count:
        turns.rewards[:] -= turns.rewards.mean()
    return turns


def _final_rewards(episode: Episode, rewards: Rewards) -> list[float]:
    """By side."""
    if episode.winner is None:
        return [rewards.draw + rewards.repetition * episode.repeated] * 2
    return [rewards.win if side == episode.winner else rewards.loss for side in (0, 1)]


@kernel
def _replay(replayer: _Replayer, first: int, end: int, sizes: Floats) -> None:
    turns, state, last_turns = replayer.turns, replayer.state, (NOTHING, NOTHING)
    for row in range(first, end):
        copy_words(turns.states[row], state)
        mover, before = state[MOVER], _count_pieces(replayer)
        turns.earlier[row] = last_turns[mover]
        last_turns = (last_turns[0], row) if mover else (row, last_turns[1])
        replayer.rules.play(state, turns.played[row])
        replayer.captures[row] = before - _count_pieces(replayer)
    discount, capture, capture_discount = sizes[2], sizes[3], sizes[4]
    share, spoils = 1.0, 0.0  # of the final reward; and the first side's, from captures
    for row in range(end - 1, first - 1, -1):
        mover = turns.states[row, MOVER]
        spoils = capture_discount * spoils + (1 - 2 * mover) * capture * replayer.captures[row]
        turns.rewards[row] = share * sizes[mover] + (1 - 2 * mover) * spoils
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
    learn(copy.design, copy.weights, end.game, turns, order, Steps(brain.rate))
    return copy

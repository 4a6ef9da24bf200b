"""The positions that self-play learns from: the quiet ones of its games, each with a target."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from plybreed.arena.play.batches import Matchup
from plybreed.arena.play.results import Results
from plybreed.brains.seats import MAX_VALUE, NO_SCORE, UNIT
from plybreed.games.game import Game
from plybreed.games.rules import CHANCE, MOVER, Rules
from plybreed.games.symmetry_finding import symmetries_of
from plybreed.games.tactics import FORCING_MOVES, Tactics
from plybreed.native import (
    Floats,
    Singles,
    WordGrid,
    Words,
    bind,
    bind_all,
    copy_words,
    inline_kernel,
    kernel,
)

VCF_NODES = 100


class Shard(NamedTuple):
    """One generation's part of the replay buffer."""

    generation: int
    states: WordGrid
    """Each is a *sample*: for a brain that learns from moves, the one chosen follows the state."""
    targets: Singles
    """The mover's expected score, from 0 to 1."""


class Targets(NamedTuple):
    """How they are made, as `Learning` describes."""

    search_weight: float
    td_lambda: float
    scale: float
    horizon: float = 0.0

    def in_game_of(self, plies: int) -> "Targets":
        return self._replace(td_lambda=max(self.td_lambda, 1 - 1 / max(self.horizon * plies, 1)))


class _Sampler(NamedTuple):
    rules: Rules
    tactics: Tactics
    has_forcing_moves: bool
    has_chance: bool
    finds_wins: bool
    settings: Floats
    state: Words
    moves: Words
    ordering_scores: Words
    signs: Words
    """By ply: -1 if the second side is to move, or else 1."""
    quiet: Words
    """By ply: whether it is kept."""


def collect(
    game: Game,
    generation: int,
    results: Results,
    games: Sequence[Matchup],
    how: Targets,
    with_moves: bool = False,
) -> Shard:
    """Each matchup is one game, which A started. `results` have their moves and scores."""
    lengths, count = results.plies, 0
    sampler = _new_sampler(game, how, lengths.max(initial=0))
    keep_quiet, label = bind_all(sampler, _keep_quiet, _label)
    states = np.zeros((lengths.sum(), game.state_size + with_moves), np.int64)
    targets = np.zeros(len(states), np.float32)
    for result, played in zip(results, games, strict=True):
        game.rules.start(sampler.state, played.opening_seed(game))
        kept = keep_quiet(result.moves, result.scores, states[count:])
        sampler.settings[:] = how.in_game_of(len(result.scores))
        label(result.scores, result.points - 1, targets[count : count + kept])
        count += kept
    return Shard(generation, states[:count].copy(), targets[:count].copy())


def find_quiet(game: Game, states: WordGrid, best_moves: Words) -> Words:
    """The indices of those that are fit to learn from. A move that is unknown is NO_SCORE."""
    sampler = _new_sampler(game, Targets(0, 0, 1), len(states))
    bind(_mark_quiet, sampler)(states, best_moves)
    return np.flatnonzero(sampler.quiet)


def _new_sampler(game: Game, how: Targets, plies: int) -> _Sampler:
    sizes = game.state_size, game.max_moves, game.max_moves, plies, plies
    buffers = (np.zeros(size, np.int64) for size in sizes)
    tactics, facts = (
        game.new_tactics(),
        (game.facts.tactical, game.has_chance, game.facts.finds_wins),
    )
    return _Sampler(game.rules, tactics, *facts, np.array(how, float), *buffers)


@kernel
def _mark_quiet(sampler: _Sampler, states: WordGrid, best_moves: Words) -> None:
    for index in range(len(states)):
        copy_words(sampler.state, states[index])
        if sampler.state[MOVER] != CHANCE and sampler.rules.legal_moves(
            sampler.state, sampler.moves
        ):
            sampler.quiet[index] = _is_quiet(sampler, best_moves[index])


@kernel
def _keep_quiet(sampler: _Sampler, moves: Words, scores: Words, states: WordGrid) -> int:
    """From the start, which the sampler holds."""
    kept, opened = 0, False
    for ply in range(len(scores)):
        opened |= scores[ply] != NO_SCORE
        wanted = scores[ply] != NO_SCORE or (opened and _has_no_choice(sampler))
        sampler.signs[ply] = -1 if sampler.state[MOVER] == 1 else 1
        sampler.quiet[ply] = wanted and _is_quiet(sampler, moves[ply])
        if sampler.quiet[ply]:
            # A row with no room for the move has this overwritten.
            states[kept, -1] = moves[ply] if scores[ply] >= -MAX_VALUE else NO_SCORE
            copy_words(states[kept], sampler.state)
            kept += 1
        sampler.rules.play(sampler.state, moves[ply])
    return kept


@kernel
def _label(sampler: _Sampler, scores: Words, result: int, targets: Singles) -> None:
    """From the end back. `result` and the returns are the first side's, from -1 to 1."""
    search_weight, td_lambda, scale = sampler.settings[0], sampler.settings[1], sampler.settings[2]
    lambda_return, left = float(result), len(targets)
    for ply in range(len(scores) - 1, -1, -1):
        if scores[ply] != NO_SCORE:
            value = sampler.signs[ply] * math.tanh(scores[ply] / (2 * UNIT * scale))
            lambda_return += (1 - td_lambda) * (value - lambda_return)
        if sampler.quiet[ply]:
            left, target = left - 1, result + search_weight * (lambda_return - result)
            targets[left] = (1 + sampler.signs[ply] * target) / 2


@inline_kernel
def _has_no_choice(sampler: _Sampler) -> bool:
    """Dice often leave a side one move. No search is made there, but many searches end there."""
    if not sampler.has_chance or sampler.state[MOVER] == CHANCE:
        return False
    return sampler.rules.legal_moves(sampler.state, sampler.moves) == 1


@inline_kernel
def _is_quiet(sampler: _Sampler, best: int) -> bool:
    """A static evaluation cannot judge a check, or a capture or threat that is under way."""
    if not sampler.has_forcing_moves:
        return True
    if sampler.tactics.is_forced(sampler.state) or sampler.tactics.find_win(
        sampler.state, 0, VCF_NODES
    ):
        return False
    if sampler.finds_wins:  # then a search tries no other forcing move at its leaves
        return True
    forcing = sampler.tactics.candidates(
        sampler.state, sampler.moves, sampler.ordering_scores, FORCING_MOVES
    )
    return best not in sampler.moves[:forcing]


def draw(window: Sequence[Shard], count: int, seed: int) -> tuple[WordGrid, Singles]:
    """So many states and their targets, each from anywhere in the replay buffer."""
    random, sizes = np.random.default_rng(seed), np.array([len(it.targets) for it in window])
    shares = random.multinomial(count, sizes / sizes.sum())
    picks = [
        random.integers(size or 1, size=share) for size, share in zip(sizes, shares, strict=True)
    ]
    order = random.permutation(count)
    states = np.concatenate([shard.states[at] for shard, at in zip(window, picks, strict=True)])
    targets = np.concatenate([shard.targets[at] for shard, at in zip(window, picks, strict=True)])
    return states[order], targets[order]


def turn(game: Game, states: WordGrid) -> None:
    """Turn their boards in place, by each of the game's symmetries in rotation."""
    turns, cells = symmetries_of(game), states[:, game.cell_words.start : game.cell_words.stop]
    for number, sources in enumerate(turns[1:], 1):
        cells[number :: len(turns)] = cells[number :: len(turns), sources]

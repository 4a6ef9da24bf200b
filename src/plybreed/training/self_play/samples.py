"""The positions that self-play learns from: the quiet ones of its games, each with a target."""

import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
import safetensors.numpy

from plybreed.arena.loop import PLIES, POINTS, RESULT_FIELDS, TRAIL_FIELDS, TRAIL_MOVE, TRAIL_SCORE
from plybreed.brains.brain import NO_SCORE, UNIT
from plybreed.errors import InputError
from plybreed.files import replacing
from plybreed.games.game import Game
from plybreed.games.rules import MOVER, Rules
from plybreed.games.tactics import Device, Tactics
from plybreed.native import Singles, WordGrid, Words, bind, copy_words, inline_kernel, kernel


class Shard(NamedTuple):
    """One generation's."""

    generation: int
    states: WordGrid
    targets: Singles
    """The mover's expected score, from 0 to 1."""

    @property
    def checksum(self) -> int:
        return zlib.crc32(self.targets.data, zlib.crc32(self.states.data))


class _Sieve(NamedTuple):
    rules: Rules
    tactics: Tactics
    has_forcing_moves: bool
    state: Words
    moves: Words
    ranks: Words


def sift(game: Game, generation: int, results: WordGrid, trust: float, scale: float) -> Shard:
    """`results` have trails, and A started them all. A target is `trust` parts the search's score,
    and the rest the game's result."""
    keep_quiet, most, count = bind(_keep_quiet, _new_sieve(game)), results[:, PLIES].sum(), 0
    states = np.zeros((most, game.state_size), np.int64)
    scores, points = np.zeros((2, most), np.int64)
    for result in results:
        trail = result[RESULT_FIELDS + game.state_size :].reshape(-1, TRAIL_FIELDS)[: result[PLIES]]
        kept = keep_quiet(trail, states[count:], scores[count:])
        points[count : count + kept], count = result[POINTS], count + kept
    outcomes = np.abs(states[:count, MOVER] - points[:count] / 2)
    forecasts = 0.5 + 0.5 * np.tanh(scores[:count] / (2 * UNIT * scale))
    targets = trust * forecasts + (1 - trust) * outcomes
    return Shard(generation, states[:count].copy(), targets.astype(np.float32))


def _new_sieve(game: Game) -> _Sieve:
    state, (moves, ranks) = (
        np.zeros(game.state_size, np.int64),
        np.zeros((2, game.max_moves), np.int64),
    )
    forcing = Device.QUIESCENCE in game.devices
    return _Sieve(game.rules, game.new_tactics(game.devices), forcing, state, moves, ranks)


@kernel
def _keep_quiet(sieve: _Sieve, trail: WordGrid, states: WordGrid, scores: Words) -> int:
    sieve.rules.start(sieve.state, 0)
    kept = 0
    for ply in range(len(trail)):
        if trail[ply, TRAIL_SCORE] != NO_SCORE and _is_quiet(sieve, trail[ply, TRAIL_MOVE]):
            copy_words(states[kept], sieve.state)
            scores[kept] = trail[ply, TRAIL_SCORE]
            kept += 1
        sieve.rules.play(sieve.state, trail[ply, TRAIL_MOVE])
    return kept


@inline_kernel
def _is_quiet(sieve: _Sieve, best: int) -> bool:
    """Whether a search could end here: nothing is urgent, and the best move forces nothing."""
    if not sieve.has_forcing_moves:
        return True
    if sieve.tactics.is_urgent(sieve.state):
        return False
    forcing = sieve.tactics.candidates(sieve.state, sieve.moves, sieve.ranks, True)
    return best not in sieve.moves[:forcing]


def draw(window: Sequence[Shard], count: int, seed: int) -> tuple[WordGrid, Singles]:
    """So many states and their targets, each from anywhere in the window."""
    random, sizes = np.random.default_rng(seed), np.array([len(it.targets) for it in window])
    shares = random.multinomial(count, sizes / sizes.sum())
    picks = [
        random.integers(size or 1, size=share) for size, share in zip(sizes, shares, strict=True)
    ]
    order = random.permutation(count)
    states = np.concatenate([shard.states[at] for shard, at in zip(window, picks, strict=True)])
    targets = np.concatenate([shard.targets[at] for shard, at in zip(window, picks, strict=True)])
    return states[order], targets[order]


def shard_path(folder: Path, generation: int) -> Path:
    return folder / f"generation-{generation:06}.safetensors"


def write_shard(folder: Path, shard: Shard) -> None:
    with replacing(shard_path(folder, shard.generation)) as file:
        file.write(safetensors.numpy.save({"states": shard.states, "targets": shard.targets}))


def read_shard(folder: Path, generation: int, checksum: int) -> Shard:
    path = shard_path(folder, generation)
    with suppress(OSError, safetensors.SafetensorError, KeyError, TypeError):
        shard = Shard(generation, **safetensors.numpy.load_file(path))
        if shard.checksum == checksum:
            return shard
    raise InputError(
        f"{path} is missing or damaged, so the run cannot go on. Its champion still plays."
    )

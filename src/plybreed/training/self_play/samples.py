"""The positions that self-play learns from: the quiet ones of its games, each with a target."""

import math
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
import safetensors.numpy

from plybreed.arena.batches import Encounter
from plybreed.arena.loop import (
    PLIES,
    POINTS,
    TRAIL_MOVE,
    TRAIL_SCORE,
    opening_seed,
    trail_of,
)
from plybreed.brains.brain import NO_SCORE, UNIT
from plybreed.errors import InputError
from plybreed.files import replacing
from plybreed.games.game import Game
from plybreed.games.rules import MOVER, Rules
from plybreed.games.tactics import Device, Tactics
from plybreed.native import (
    Floats,
    Singles,
    WordGrid,
    Words,
    bind_all,
    copy_words,
    inline_kernel,
    kernel,
)


class Shard(NamedTuple):
    """One generation's."""

    generation: int
    states: WordGrid
    targets: Singles
    """The mover's expected score, from 0 to 1."""

    @property
    def checksum(self) -> int:
        return zlib.crc32(self.targets.data, zlib.crc32(self.states.data))


class Blend(NamedTuple):
    """What a target is made of."""

    trust: float
    """The share of the searches' scores, against the game's result."""
    foresight: float
    """The lambda of TD(lambda): the weight of each later search, over that of the one before."""
    scale: float


class _Sieve(NamedTuple):
    rules: Rules
    tactics: Tactics
    has_forcing_moves: bool
    blend: Floats
    state: Words
    moves: Words
    ranks: Words
    signs: Words
    """By ply: 1 if the first side is to move, or else -1."""
    quiet: Words
    """By ply: whether it is kept."""


def sift(
    game: Game, generation: int, results: WordGrid, games: Sequence[Encounter], blend: Blend
) -> Shard:
    """Each encounter is one game, which A started. `results` have trails."""
    sieve, most, count = _new_sieve(game, blend, results), results[:, PLIES].sum(), 0
    keep_quiet, label = bind_all(sieve, _keep_quiet, _label)
    states, targets = np.zeros((most, game.state_size), np.int64), np.zeros(most, np.float32)
    for result, played in zip(results, games, strict=True):
        game.rules.start(sieve.state, opening_seed(np.array([played.seed]), played.first_game))
        trail = trail_of(result, game.state_size)
        kept = keep_quiet(trail, states[count:])
        label(trail, result[POINTS] - 1, targets[count : count + kept])
        count += kept
    return Shard(generation, states[:count].copy(), targets[:count].copy())


def _new_sieve(game: Game, blend: Blend, results: WordGrid) -> _Sieve:
    plies, forcing = results[:, PLIES].max(initial=0), Device.QUIESCENCE in game.devices
    sizes = game.state_size, game.max_moves, game.max_moves, plies, plies
    buffers = (np.zeros(size, np.int64) for size in sizes)
    return _Sieve(
        game.rules, game.new_tactics(game.devices), forcing, np.array(blend, float), *buffers
    )


@kernel
def _keep_quiet(sieve: _Sieve, trail: WordGrid, states: WordGrid) -> int:
    """From the start, which the sieve holds."""
    kept = 0
    for ply in range(len(trail)):
        searched = trail[ply, TRAIL_SCORE] != NO_SCORE
        sieve.signs[ply] = 1 - 2 * sieve.state[MOVER]
        sieve.quiet[ply] = searched and _is_quiet(sieve, trail[ply, TRAIL_MOVE])
        if sieve.quiet[ply]:
            copy_words(states[kept], sieve.state)
            kept += 1
        sieve.rules.play(sieve.state, trail[ply, TRAIL_MOVE])
    return kept


@kernel
def _label(sieve: _Sieve, trail: WordGrid, result: int, targets: Singles) -> None:
    """From the end back. `result` and the outlook are the first side's, from -1 to 1."""
    trust, foresight, scale = sieve.blend[0], sieve.blend[1], sieve.blend[2]
    outlook, left = float(result), len(targets)
    for ply in range(len(trail) - 1, -1, -1):
        if trail[ply, TRAIL_SCORE] != NO_SCORE:
            forecast = math.tanh(trail[ply, TRAIL_SCORE] / (2 * UNIT * scale))
            outlook += (1 - foresight) * (sieve.signs[ply] * forecast - outlook)
        if sieve.quiet[ply]:
            left -= 1
            targets[left] = (1 + sieve.signs[ply] * (result + trust * (outlook - result))) / 2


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

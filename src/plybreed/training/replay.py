"""A replay buffer: what the latest generations gave to learn from, in memory and on disk."""

import math
import zlib
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import accumulate
from pathlib import Path
from typing import Any, Protocol, TypeVar

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from plybreed.support.errors import InputError
from plybreed.support.writing import discard, replacing
from plybreed.training.folder import RunFolder

SAMPLES_FOLDER = "samples"


class Shard(Protocol):
    """One generation's part: a NamedTuple whose other fields are C-contiguous arrays."""

    @property
    def generation(self) -> int: ...

    def _asdict(self) -> dict[str, Any]: ...


OwnShard = TypeVar("OwnShard", bound=Shard)


def joined(parts: Sequence[OwnShard]) -> OwnShard:
    """Their arrays end to end, under the first one's generation."""
    arrays = {
        name: np.concatenate([getattr(it, name) for it in parts]) for name in _arrays(parts[0])
    }
    kind: Callable[..., OwnShard] = type(parts[0])
    return kind(generation=parts[0].generation, **arrays)


def window_with(
    window: Sequence[OwnShard], newest: OwnShard, share: float, megabytes: float
) -> tuple[OwnShard, ...]:
    """The latest `share` of the generations so far, as many as fit, and always the newest."""
    recent = (*window, newest)[-math.ceil(share * newest.generation) :]
    sizes = accumulate(map(size_of, reversed(recent)))
    return recent[-max(sum(size <= megabytes * 1e6 for size in sizes), 1) :]


def size_of(shard: Shard) -> int:
    """In bytes."""
    return sum(it.nbytes for it in _arrays(shard).values())


def write_window(
    folder: RunFolder, window: Sequence[Shard], saved: Sequence[Shard]
) -> list[tuple[int, int]]:
    """Returns each shard's generation and checksum, for the checkpoint.

    `saved` is the last checkpoint's window. That checkpoint is kept, and so are its shards.
    """
    (folder.path / SAMPLES_FOLDER).mkdir(exist_ok=True)
    written = {_path(folder, shard.generation) for shard in saved}
    for shard in window:
        if (path := _path(folder, shard.generation)) not in written:
            with replacing(path) as file:
                file.write(safetensors.numpy.save(_arrays(shard)))
            written.add(path)
    for path in set((folder.path / SAMPLES_FOLDER).glob("generation-*")) - written:
        discard(path)
    return [(shard.generation, _checksum(shard)) for shard in window]


def read_window(
    folder: RunFolder, listed: Iterable[Sequence[int]], kind: Callable[..., OwnShard]
) -> tuple[OwnShard, ...]:
    """`listed` is what `write_window` returned, and `kind` is the shards' class."""
    return tuple(_read(folder, generation, checksum, kind) for generation, checksum in listed)


def _read(
    folder: RunFolder, generation: int, checksum: int, kind: Callable[..., OwnShard]
) -> OwnShard:
    path = _path(folder, generation)
    with suppress(OSError, safetensors.SafetensorError, KeyError, TypeError):
        shard = kind(generation=generation, **safetensors.numpy.load_file(path))
        if _checksum(shard) == checksum:
            return shard
    raise InputError(
        f"{path} is missing or damaged, so the run cannot go on. Its champion still plays."
    )


def _arrays(shard: Shard) -> dict[str, NDArray[Any]]:
    return {name: array for name, array in shard._asdict().items() if name != "generation"}


def _checksum(shard: Shard) -> int:
    checksum = 0
    for array in _arrays(shard).values():
        checksum = zlib.crc32(array.data, checksum)
    return checksum


def _path(folder: RunFolder, generation: int) -> Path:
    return folder.path / SAMPLES_FOLDER / f"generation-{generation:06}.safetensors"

"""What the brains that are stored as tensors share."""

from collections.abc import Hashable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, ClassVar, Self, cast

import numpy as np

from plybreed.brains.brain import Brain
from plybreed.games.game import Game
from plybreed.native import Floats
from plybreed.support.errors import InputError

Tensor = np.ndarray[Any, Any]


class InPlaceBrain(Brain):
    """Its seats read its weights in place, as they are too many to copy for each game."""

    weights: Sequence[Tensor]
    """A named tuple, whose names are among its fields."""
    scales: ClassVar[Mapping[str, int]] = MappingProxyType({})
    """For each tensor of whole numbers, the one that stands for a weight of 1."""

    def seating(self) -> Hashable:
        return self

    def size(self) -> int:
        return sum(tensor.size for tensor in self.weights)

    def flat_weights(self) -> Floats:
        scaled = (it.ravel() / self.scales.get(name, 1) for name, it in self._tensors().items())
        return np.concatenate(list(scaled), dtype=np.float64)

    def with_flat_weights(self, weights: Floats, game: Game) -> Self:
        tensors, start = {}, 0
        for name, old in self._tensors().items():
            new, start = weights[start : start + old.size].reshape(old.shape), start + old.size
            tensors[name] = _quantised(new, name, self.scales[name]) if name in self.scales else new
        return self.from_fields(self.fields() | tensors, game)

    def _tensors(self) -> dict[str, Tensor]:
        return cast(Any, self.weights)._asdict()


def _quantised(weights: Tensor, name: str, scale: int) -> Tensor:
    whole, limits = np.rint(weights * scale), np.iinfo(np.int16)
    if np.any(whole != whole.clip(limits.min, limits.max)):
        raise InputError(f"{name} has a weight that is not within {limits.max / scale:.1f} of 0.")
    return whole.astype(np.int16)


def read_tensor(
    fields: Mapping[str, Any], name: str, shape: tuple[int, ...], limit: float | None
) -> Tensor:
    """One that is fit for kernels: of float32 within `limit` of 0, or without a limit, of int16."""
    tensor, kind = fields[name], np.dtype(np.float32 if limit else np.int16)
    if not isinstance(tensor, np.ndarray) or not np.issubdtype(
        tensor.dtype, np.floating if limit else kind
    ):
        raise InputError(f"{name} must be a tensor of {kind}, in a .safetensors file.")
    if tensor.shape != shape:
        raise InputError(f"{name} has the shape {tensor.shape}, and this network needs {shape}.")
    if limit and not np.all(np.abs(tensor) <= np.float32(limit)):
        raise InputError(f"{name} has a weight that is NaN, or not within {limit:,.0f} of 0.")
    return np.require(tensor, kind, ["C", "W"])

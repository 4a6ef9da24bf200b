"""What the brains that are stored as tensors share."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np

from plybreed.brains.brain import Brain
from plybreed.errors import InputError

Tensor = np.ndarray[Any, Any]


class InPlaceBrain(Brain):
    """Its seats read its weights in place, as they are too many to copy for each game."""

    weights: Sequence[Tensor]

    def seating(self) -> Hashable:
        return self

    def size(self) -> int:
        return sum(tensor.size for tensor in self.weights)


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

"""The network's layers, and where their weights lie.

    stem:   x = relu(convolution(planes) + the mover's bias for each cell + dense(scalars))
    block:  x = relu(x + convolution(relu(convolution(x) + dense(mean(x)))))
    head:   h = relu(dense(mean(x), max(x)))

The values are linear in h, as are the outputs for a move's number and rank. The outputs
at a cell are linear in x there. As in KataGo, the means let each cell know of the whole board.
"""

import math
from typing import Any, Generic, NamedTuple, TypeVar

from pydantic import Field

from plybreed.brains.resnet.inputs import NUMBER, Inputs
from plybreed.native.lanes import LANES
from plybreed.support.errors import InputError
from plybreed.support.settings import Settings

HEAD = 64  # units
MAX_CHANNELS, MAX_WEIGHTS = 256, 8_000_000
USUAL_MOST_CHANNELS = 64

Matrix = TypeVar("Matrix")


class Size(Settings):
    """The residual network."""

    blocks: int = Field(default=3, ge=1, le=20)
    """Residual blocks, each of two 3x3 convolutions."""
    channels: int | None = Field(default=None, ge=LANES, le=MAX_CHANNELS, multiple_of=LANES)
    """A multiple of 16. Unless given, it is 16 on a large board and up to 64 on a small one, where
    a run starts with fewer."""


class Weights(NamedTuple, Generic[Matrix]):
    """Each has a row for each input, and a convolution's are by column, row and channel."""

    stem: Matrix
    cell_biases: Matrix
    scalars: Matrix
    convolutions: Matrix
    biases: Matrix
    pooling: Matrix
    """The blocks' rows follow each other in these three."""
    head: Matrix
    head_biases: Matrix
    value: Matrix
    cell_outputs: Matrix
    number_outputs: Matrix
    """These three have a row for each output."""


class Architecture(NamedTuple):
    inputs: Inputs
    blocks: int
    channels: int

    @classmethod
    def of(cls, size: Size, inputs: Inputs, share: float = 1) -> "Architecture":
        """Unless its width is given, it takes up to that share of the usual multiplications.

        Raises InputError if it is too large.
        """
        widths, most = range(USUAL_MOST_CHANNELS, 0, -LANES), share * inputs.usual_products
        fitting = (it for it in widths if cls(inputs, 3, it).products <= most)
        architecture = cls(inputs, size.blocks, size.channels or next(fitting, LANES))
        if (count := sum(architecture.sizes)) > MAX_WEIGHTS:
            raise InputError(
                f"A network has up to {MAX_WEIGHTS:,} weights, not {count:,}. "
                "Use fewer blocks or channels."
            )
        return architecture

    @property
    def window(self) -> tuple[int, int]:
        """The width and height of a convolution. A single row of cells needs no more than that."""
        return 3 if self.inputs.width > 1 else 1, 3 if self.inputs.height > 1 else 1

    @property
    def products(self) -> int:
        """About how many multiplications a position takes."""
        return 2 * self.blocks * self.inputs.cells * math.prod(self.window) * self.channels**2

    @property
    def shapes(self) -> Weights[tuple[int, int]]:
        inputs, blocks, channels, taps = *self, math.prod(self.window)
        return Weights(
            stem=(taps * inputs.planes, channels),
            cell_biases=(inputs.players, inputs.cells * channels),
            scalars=(inputs.scalars, channels),
            convolutions=(2 * blocks * taps * channels, channels),
            biases=(2 * blocks, channels),
            pooling=(blocks * channels, channels),
            head=(2 * channels, HEAD),
            head_biases=(1, HEAD),
            value=(inputs.values, HEAD),
            cell_outputs=(NUMBER, channels),
            number_outputs=(inputs.number_outputs, HEAD),
        )

    @property
    def sizes(self) -> list[int]:
        return list(map(math.prod, self.shapes))

    def split(self, vector: Any) -> Weights[Any]:
        """Views into all the weights, which lie end to end in an array or a tensor."""
        start, views = 0, []
        for size, shape in zip(self.sizes, self.shapes, strict=True):
            views.append(vector[start : start + size].reshape(shape))
            start += size
        return Weights._make(views)

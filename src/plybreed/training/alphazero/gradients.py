"""What fitting needs of a device: the gradient of the losses on a batch."""

from abc import ABC, abstractmethod
from typing import Generic, TypeVar

from plybreed.brains.resnet.weights import Architecture
from plybreed.native import Singles
from plybreed.training.alphazero.batches import Batch

VALUE_WEIGHT = 2.0  # of the value's loss, beside the policy's
LEAST_VARIANCE = 0.01  # of the returns, in their unit

Vector = TypeVar("Vector")


class Gradients(ABC, Generic[Vector]):
    """A vector is the device's own kind of array."""

    architecture: Architecture
    weights: Vector
    """All of them, end to end. The optimiser changes them in place."""

    @abstractmethod
    def placed(self, array: Singles) -> Vector:
        """A copy, on the device."""

    @abstractmethod
    def fetched(self, vector: Vector) -> Singles: ...

    @abstractmethod
    def of(self, batch: Batch) -> tuple[Vector, Vector]:
        """The gradient, and the mean losses of the policy and of the value.

        They are cross-entropies. Outside a plain duel, the value's is half of the squared error
        over the spread.
        """

    def spread_of(self, batch: Batch) -> float:
        """Points may outgrow their unit as play improves, so errors count beside their spread.

        It is 0 in a plain duel.
        """
        is_in_points = self.architecture.inputs.return_unit
        return float(batch.values.var()) + LEAST_VARIANCE if is_in_points else 0.0

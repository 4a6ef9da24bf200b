"""Fitting the network: with compiled gradients on the processor, and PyTorch's on a GPU."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from typing import Any

import numpy as np

from plybreed.brains.resnet.weights import Architecture
from plybreed.support.cancellation import Cancellation
from plybreed.support.errors import InputError, quote
from plybreed.training.alphazero.backward import Backpropagation
from plybreed.training.alphazero.batches import Batch
from plybreed.training.alphazero.gradients import Gradients
from plybreed.training.alphazero.model import Model
from plybreed.training.alphazero.recipe import Fitting

MOMENTUM, SQUARES_DECAY, EPSILON = 0.9, 0.99, 1e-8
WARM_UP_STEPS, MOST_AVERAGED_STEPS = 30, 1000
NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)  # the quintic of Jordan and others' Muon, 2024
MUON_SCALE = 0.2  # which gives its steps about the size of Adam's
FAINT = 1e-15  # added to each gradient, or an idle weight's moments would fade into slow subnormals


def check_device(device: str) -> None:
    if _is_processor(device):
        return
    if not find_spec("torch"):
        raise InputError(
            f"To fit on the device {quote(device)}, alphazero needs PyTorch. "
            'In the clone, run: pip install ".[deep]"'
        )
    from plybreed.training.alphazero import autograd

    autograd.check_device(device)


def fit(
    model: Model,
    architecture: Architecture,
    batches: Iterable[Batch],
    settings: Fitting,
    rate: float,
    device: str,
    cancellation: Cancellation,
) -> tuple[Model, list[float]]:
    """A step for each batch. Returns the mean losses too. `model` is left as it was."""
    with ThreadPoolExecutor(settings.threads) as pool, np.errstate(all="ignore"):
        gradients: Gradients[Any]
        if _is_processor(device):
            gradients = Backpropagation(architecture, model.weights, pool, settings.threads)
        else:
            from plybreed.training.alphazero.autograd import Autograd

            gradients = Autograd(architecture, model.weights, device)
        optimiser, losses = Optimiser(model, gradients, settings.weight_decay), []
        for batch in batches:
            cancellation.check()
            losses.append(optimiser.step(batch, rate))
        return optimiser.model(), [float(sum(it) / len(it)) for it in zip(*losses, strict=True)]


def _is_processor(device: str) -> bool:
    return device.partition(":")[0] == "cpu"


class Optimiser:
    """Muon for the blocks' convolutions, and AdamW for the rest, over one vector of weights.

    It uses only what NumPy's arrays and PyTorch's have in common.
    """

    def __init__(self, model: Model, gradients: Gradients[Any], decay: float) -> None:
        self._gradients, self._decay, self._steps = gradients, decay, model.steps
        self._vectors = gradients.weights, *map(gradients.placed, model[1:-1])

    def model(self) -> Model:
        return Model._make([*map(self._gradients.fetched, self._vectors), self._steps])

    def step(self, batch: Batch, rate: float) -> Any:
        """Returns the two losses."""
        (weights, averaged, momentum, squares), split = self._vectors, self._convolutions
        gradient, losses = self._gradients.of(batch)
        self._steps += 1
        gradient += FAINT
        _move_toward(momentum, gradient, 1 - MOMENTUM)
        _move_toward(squares, gradient * gradient, 1 - SQUARES_DECAY)
        _move_toward(gradient, momentum, MOMENTUM)  # Nesterov's
        update = gradient / ((squares / (1 - SQUARES_DECAY**self._steps)) ** 0.5 + EPSILON)
        split(update)[:] = _orthogonalised(split(gradient))
        rate *= min(self._steps / WARM_UP_STEPS, 1)
        weights *= 1 - rate * self._decay
        weights -= rate * update
        _move_toward(averaged, weights, 1 / min(1 + self._steps / 25, MOST_AVERAGED_STEPS))
        return losses

    def _convolutions(self, vector: Any) -> Any:
        _, blocks, channels = architecture = self._gradients.architecture
        return architecture.split(vector).convolutions.reshape(2 * blocks, -1, channels)


def _move_toward(vector: Any, target: Any, share: float) -> None:
    vector += share * (target - vector)


def _orthogonalised(matrices: Any) -> Any:
    """Each is at least as tall as it is wide."""
    x = matrices / ((matrices * matrices).sum((1, 2))[:, None, None] ** 0.5 + EPSILON)
    a, b, c = NEWTON_SCHULZ
    for _ in range(5):
        gram = x.mT @ x
        x = a * x + x @ (b * gram + c * (gram @ gram))
    return x * (MUON_SCALE * matrices.shape[1] ** 0.5)

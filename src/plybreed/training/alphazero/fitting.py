"""Fitting the network with PyTorch. Only this module imports it."""

from collections.abc import Iterable
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from plybreed.brains.resnet.inputs import NO_CELL, NUMBER
from plybreed.brains.resnet.novelty import novelty_matrices
from plybreed.brains.resnet.weights import Architecture, Weights
from plybreed.support.cancellation import Cancellation
from plybreed.support.errors import InputError, quote
from plybreed.training.alphazero.batches import Batch
from plybreed.training.alphazero.model import Model
from plybreed.training.alphazero.recipe import Fitting

MOMENTUM, SQUARES_DECAY, EPSILON = 0.9, 0.99, 1e-8
WARM_UP_STEPS, MOST_AVERAGED_STEPS = 30, 1000
VALUE_WEIGHT = 2.0  # of the value's loss, beside the policy's
LEAST_VARIANCE = 0.01  # of the returns, in their unit
NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)  # the quintic of Jordan and others' Muon, 2024
MUON_SCALE = 0.2  # which gives its steps about the size of Adam's
ILLEGAL = -1e9


class Losses(NamedTuple):
    """Mean cross-entropies. Outside a plain duel, `value` is half of the relative squared error."""

    policy: float
    value: float


def check_device(name: str) -> None:
    try:
        torch.ones(1, device=name).item()
    except Exception as error:  # each backend has errors of its own
        reason = str(error).strip().partition("\n")[0].partition(". ")[0]
        raise InputError(
            f"PyTorch cannot use the device {quote(name)}: {reason}. Try cpu, cuda or mps."
        ) from None


def fit(
    model: Model,
    architecture: Architecture,
    batches: Iterable[Batch],
    settings: Fitting,
    rate: float,
    device: str,
    cancellation: Cancellation,
) -> tuple[Model, Losses]:
    """A step for each batch. `model` is left as it was."""
    threads = torch.get_num_threads()
    torch.set_num_threads(settings.threads)
    try:
        optimiser = Optimiser(model, architecture, settings.weight_decay, device)
        losses = []
        for batch in batches:
            cancellation.check()
            losses.append(optimiser.step(batch, rate))
        return optimiser.model(), Losses(*torch.stack(losses).mean(0).tolist())
    finally:
        torch.set_num_threads(threads)


def forward(
    architecture: Architecture, weights: Weights[Tensor], planes: Tensor, scalars: Tensor
) -> tuple[Tensor, Tensor, Tensor]:
    """The values, the outputs by cell, and the outputs by a move's number or rank."""
    (inputs, blocks, channels), (width, height) = architecture, architecture.window

    def as_board(cells: Tensor) -> Tensor:
        return cells.view(len(cells), inputs.width, inputs.height, -1).permute(0, 3, 1, 2)

    def as_cells(board: Tensor) -> Tensor:
        return board.permute(0, 2, 3, 1).flatten(1, 2)

    def convolve(cells: Tensor, matrix: Tensor, bias: Tensor | None = None) -> Tensor:
        if inputs.cells == 1:
            return functional.linear(cells, matrix.T, bias)
        kernel = matrix.view(width, height, -1, channels).permute(3, 2, 0, 1)
        return as_cells(functional.conv2d(as_board(cells), kernel, bias, padding="same"))

    cell_biases = (scalars[:, : inputs.players] @ weights.cell_biases).view(
        len(planes), -1, channels
    )
    x = (
        convolve(planes, weights.stem) + cell_biases + (scalars @ weights.scalars)[:, None]
    ).relu_()
    matrices, biases = weights.convolutions.chunk(2 * blocks), weights.biases.unbind()
    for block, pooling in enumerate(weights.pooling.chunk(blocks)):
        bias = torch.addmm(biases[2 * block], x.sum(1) / inputs.cells, pooling)
        inner = (convolve(x, matrices[2 * block]) + bias[:, None]).relu_()
        x = (x + convolve(inner, matrices[2 * block + 1], biases[2 * block + 1])).relu_()
    pooled = torch.cat([x.sum(1) / inputs.cells, x.max(1).values], 1)
    head = torch.addmm(weights.head_biases, pooled, weights.head).relu_()
    return (
        (head @ weights.value.T).squeeze(1),
        x @ weights.cell_outputs.T,
        head @ weights.number_outputs.T,
    )


def move_logits(by_cell: Tensor, by_number: Tensor, terms: Tensor) -> Tensor:
    cells, others = torch.split(terms.clamp(min=0), NUMBER, 2)
    outputs = by_cell.gather(1, cells), by_number.gather(1, others.flatten(1)).view_as(others)
    logits = (torch.cat(outputs, 2) * (terms != NO_CELL)).sum(2)
    return logits.masked_fill(terms[:, :, NUMBER] == NO_CELL, ILLEGAL)


class Optimiser:
    """Muon for the blocks' convolutions, and AdamW for the rest, over one vector of weights."""

    def __init__(self, model: Model, architecture: Architecture, decay: float, device: str) -> None:
        self.architecture, self.decay, self.device = architecture, decay, device
        vectors = (torch.tensor(each, device=device) for each in model[:-1])
        self.weights, self.averaged, self.momentum, self.squares = vectors
        self.steps, inputs = model.steps, architecture.inputs
        self._novelty = (
            torch.tensor(novelty_matrices(inputs), device=device) if inputs.novelty else None
        )
        self.matrices: Weights[Tensor] = Weights._make(
            it.requires_grad_() for it in architecture.split(self.weights.data)
        )

    def model(self) -> Model:
        vectors = self.weights, self.averaged, self.momentum, self.squares
        return Model._make([*(each.cpu().numpy() for each in vectors), self.steps])

    def step(self, batch: Batch, rate: float) -> Tensor:
        """Returns the two losses."""
        planes, scalars, values, terms, policies = (
            torch.from_numpy(each).to(self.device) for each in batch
        )
        guesses, by_cell, by_number = forward(self.architecture, self.matrices, planes, scalars)
        policy_loss = functional.cross_entropy(
            move_logits(by_cell, by_number, terms.long()), policies
        )
        value_loss = self._value_loss(self._with_novelty(guesses, planes, scalars), values)
        gradients = torch.autograd.grad(policy_loss + VALUE_WEIGHT * value_loss, self.matrices)
        self._descend(torch.cat([each.flatten() for each in gradients]), rate)
        return torch.stack([policy_loss, value_loss]).detach()

    def _with_novelty(self, guesses: Tensor, planes: Tensor, scalars: Tensor) -> Tensor:
        if self._novelty is None:
            return guesses
        by_mover = torch.cat([planes.flatten(1), scalars], 1) @ self._novelty
        return guesses + (by_mover * scalars.T[: len(by_mover), :, None]).sum(0).view_as(guesses)

    def _value_loss(self, guesses: Tensor, targets: Tensor) -> Tensor:
        """Points may outgrow their unit as play improves, so errors count beside their spread."""
        if not self.architecture.inputs.return_unit:
            return functional.binary_cross_entropy_with_logits(guesses, targets)
        spread = targets.var(correction=0) + LEAST_VARIANCE
        return functional.mse_loss(guesses, targets.view_as(guesses)) / (2 * spread)

    def _descend(self, gradient: Tensor, rate: float) -> None:
        self.steps += 1
        self.momentum.lerp_(gradient, 1 - MOMENTUM)
        self.squares.lerp_(gradient * gradient, 1 - SQUARES_DECAY)
        ahead = gradient.lerp(self.momentum, MOMENTUM)  # Nesterov's
        update = ahead / ((self.squares / (1 - SQUARES_DECAY**self.steps)).sqrt() + EPSILON)
        shape = 2 * self.architecture.blocks, -1, self.architecture.channels
        matrices = self.architecture.split(ahead).convolutions.view(shape)
        self.architecture.split(update).convolutions.view(shape).copy_(_orthogonalised(matrices))
        rate *= min(self.steps / WARM_UP_STEPS, 1)
        self.weights.mul_(1 - rate * self.decay).sub_(update, alpha=rate)
        self.averaged.lerp_(self.weights, 1 / min(1 + self.steps / 25, MOST_AVERAGED_STEPS))


def _orthogonalised(matrices: Tensor) -> Tensor:
    """Each is at least as tall as it is wide."""
    x = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + EPSILON)
    a, b, c = NEWTON_SCHULZ
    for _ in range(5):
        gram = x.mT @ x
        x = torch.baddbmm(x, x, torch.baddbmm(gram, gram, gram, beta=b, alpha=c), beta=a)
    return x * (MUON_SCALE * matrices.shape[1] ** 0.5)

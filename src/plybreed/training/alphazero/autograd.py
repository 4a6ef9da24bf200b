"""The gradient of the losses on a GPU, by PyTorch. Only this module imports it."""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from plybreed.brains.resnet.inputs import NO_CELL, NUMBER
from plybreed.brains.resnet.novelty import novelty_matrices
from plybreed.brains.resnet.weights import Architecture, Weights
from plybreed.native import Singles
from plybreed.support.errors import InputError, quote
from plybreed.training.alphazero.batches import Batch
from plybreed.training.alphazero.gradients import VALUE_WEIGHT, Gradients

ILLEGAL = -1e9


def check_device(name: str) -> None:
    try:
        torch.ones(1, device=name).item()
    except Exception as error:  # each backend has errors of its own
        reason = str(error).strip().partition("\n")[0].partition(". ")[0]
        raise InputError(
            f"PyTorch cannot use the device {quote(name)}: {reason}. Try cpu, cuda or mps."
        ) from None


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


class Autograd(Gradients[Tensor]):
    def __init__(self, architecture: Architecture, weights: Singles, device: str) -> None:
        self.architecture, self._device, inputs = architecture, device, architecture.inputs
        self.weights = self.placed(weights)
        self._novelty = self.placed(novelty_matrices(inputs)) if inputs.novelty else None
        self._matrices: Weights[Tensor] = Weights._make(
            it.requires_grad_() for it in architecture.split(self.weights.data)
        )

    def placed(self, array: Any) -> Tensor:
        return torch.tensor(array, device=self._device)

    def fetched(self, vector: Tensor) -> Singles:
        return vector.cpu().numpy()

    def of(self, batch: Batch) -> tuple[Tensor, Tensor]:
        planes, scalars, values, terms, policies = map(self.placed, batch)
        guesses, by_cell, by_number = forward(self.architecture, self._matrices, planes, scalars)
        logits = move_logits(by_cell, by_number, terms.long())
        policy_loss = functional.cross_entropy(logits, policies)
        guesses = self._with_novelty(guesses, planes, scalars)
        if spread := self.spread_of(batch):
            value_loss = functional.mse_loss(guesses, values.view_as(guesses)) / (2 * spread)
        else:
            value_loss = functional.binary_cross_entropy_with_logits(guesses, values)
        gradients = torch.autograd.grad(policy_loss + VALUE_WEIGHT * value_loss, self._matrices)
        losses = torch.stack([policy_loss, value_loss]).detach()
        return torch.cat([each.flatten() for each in gradients]), losses

    def _with_novelty(self, guesses: Tensor, planes: Tensor, scalars: Tensor) -> Tensor:
        if self._novelty is None:
            return guesses
        by_mover = torch.cat([planes.flatten(1), scalars], 1) @ self._novelty
        return guesses + (by_mover * scalars.T[: len(by_mover), :, None]).sum(0).view_as(guesses)

"""The shared layers against NumPy, and their gradients against finite differences of NumPy."""

from typing import NamedTuple

import numpy as np
import pytest

from plybreed.brains import layers
from plybreed.native import Floats, Ints, SingleGrid, Singles, bind, kernel

PLAIN = {
    layers.RELU: lambda x: np.maximum(x, 0),
    layers.SIGMOID: lambda x: 1 / (1 + np.exp(-x)),
    layers.TANH: np.tanh,
    layers.SCRELU: lambda x: x.clip(0, 1) ** 2,
}


class Network(NamedTuple):
    """A sparse layer of 32 units, and one dense unit."""

    activation: int
    first: SingleGrid
    last: Singles
    rows: Ints
    amounts: Singles
    hidden: Singles
    gradient: Singles


@kernel
def forward_and_step(network: Network, output: Floats) -> None:
    """A step of SGD at a rate of 1 leaves each weight changed by its gradient."""
    layers.sparse_forward(network.hidden, network.first, network.rows, network.amounts)
    layers.activate(network.activation, network.hidden, network.hidden)
    output[0] = layers.dense_forward(network.last, network.hidden)
    layers.dense_backward(network.last, network.hidden, network.gradient, 1.0, 1.0)
    layers.activation_backward(network.activation, network.hidden, network.gradient)
    layers.sparse_backward(network.first, network.rows, network.amounts, network.gradient, 1.0)


def run(activation):
    """The weights before and after, the kernels' output, and NumPy's as a function of them."""
    random = np.random.default_rng(activation)
    first, last, amounts = (random.normal(size=it).astype(np.float32) for it in ((9, 32), 32, 4))
    rows, before = np.int32([7, 0, 3, 7]), np.append(first, last).astype(float)
    buffers, output = np.zeros((2, 32), np.float32), np.zeros(1)
    bind(forward_and_step, Network(activation, first, last, rows, amounts, *buffers))(output)

    def plain(weights):
        sums = np.bincount(rows, amounts, 9) @ weights[:-32].reshape(9, 32)
        return PLAIN[activation](sums) @ weights[-32:]

    return before, np.append(first, last), output[0], plain


@pytest.mark.parametrize("activation", PLAIN)
def test_the_forward_pass(activation):
    before, _, output, plain = run(activation)
    assert output == pytest.approx(plain(before), abs=1e-4)


@pytest.mark.parametrize("activation", [layers.RELU, layers.TANH, layers.SCRELU])
def test_the_backward_pass(activation):
    before, after, _, plain = run(activation)
    nudges = 1e-6 * np.eye(len(before))
    differences = [(plain(before + it) - plain(before - it)) / 2e-6 for it in nudges]
    assert np.count_nonzero(differences) > 20
    assert after - before == pytest.approx(differences, abs=1e-4)


class Optimiser(NamedTuple):
    weights: Singles
    squares: Singles


@kernel
def take_steps(optimiser: Optimiser, gradients: Floats) -> None:
    for gradient in gradients:
        layers.adagrad(optimiser.weights, optimiser.squares, 1, gradient, 0.1)


def test_adagrad():
    gradients = np.random.default_rng(1).normal(size=50)
    optimiser = Optimiser(np.zeros(2, np.float32), np.full(2, 0.25, np.float32))
    bind(take_steps, optimiser)(gradients)
    expected = -0.1 * np.sum(gradients / np.sqrt(0.25 + np.cumsum(gradients**2)))
    assert optimiser.weights.tolist() == [0, pytest.approx(expected, abs=1e-5)]

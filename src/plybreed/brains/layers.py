"""The layers that every network is built from: their forward and backward passes, and Adagrad.

A layer's weights are a float32 matrix whose rows are a whole number of lanes long. A *sparse* layer
has a row for each input, and skips the inputs that are 0. A *dense* layer has a row for each unit,
so that units which nobody asks for cost nothing.

Play has two faster paths beside these, `networks.packed` and `learned.nnue`. Each says what it
gains, as benchmarks/speed/networks.py measures it.
"""

import math

import numpy as np

from plybreed.native import (
    Floats,
    Ints,
    SingleGrid,
    Singles,
    inline_kernel,
    lanes,
    random_below,
    unsigned,
)
from plybreed.native.lanes import (
    LANES,
    Lanes,
    add_scaled,
    every_lane,
    load_lanes,
    multiply_add,
    store_lanes,
)

RELU, SIGMOID, TANH, SCRELU = range(4)
"""SCRELU is the squared clipped ReLU. SIGMOID and TANH are within 1e-5, and need no exponential."""
MAX_ACTIVATION = 1e20  # ReLU stops here, so that no later sum overflows
SAMPLING_STEPS = 1 << 30

# TANH is Lambert's continued fraction, cut at nine terms.
TANH_LIMIT = 6.29  # where it reaches 1
TANH_NUMERATOR = (1.0, 990.0, 135135.0, 4729725.0, 34459425.0)
TANH_DENOMINATOR = (45.0, 13860.0, 945945.0, 16216200.0, 34459425.0)


@inline_kernel
def add_input(sums: Singles, weights: SingleGrid, row: int, amount: float) -> None:
    """Change one input of a sparse layer, which is all that an incremental update needs."""
    add_scaled(sums, weights[unsigned(row)], amount)


@inline_kernel
def sparse_forward(sums: Singles, weights: SingleGrid, rows: Ints, amounts: Singles) -> None:
    """`rows` lists the inputs that are not 0. A bias is an input that is always 1."""
    sums.fill(0)
    for index in range(len(rows)):
        add_input(sums, weights, rows[index], amounts[index])


@inline_kernel
def sparse_backward(
    target: SingleGrid, rows: Ints, amounts: Singles, gradient: Singles, scale: float
) -> None:
    """Add `scale` times the weights' gradient to `target`, given the gradient of the sums.

    `target` is a batch's total, or for a step of SGD the weights themselves.
    """
    for index in range(len(rows)):
        add_scaled(target[unsigned(rows[index])], gradient, scale * amounts[index])


@inline_kernel
def dense_forward(weights: Singles, inputs: Singles) -> float:
    """One unit's sum, before any bias."""
    sums = every_lane(0.0)
    for at in range(0, len(inputs), LANES):
        sums = multiply_add(load_lanes(weights, at), load_lanes(inputs, at), sums)
    return lanes.sum_lanes(sums)


@inline_kernel
def dense_layer(sums: Singles, weights: SingleGrid, inputs: Singles) -> None:
    """`dense_forward` for a multiple of four units. Each four load the inputs once."""
    for unit in range(0, len(sums), 4):
        first = second = third = fourth = every_lane(0.0)
        for at in range(0, len(inputs), LANES):
            loaded = load_lanes(inputs, at)
            first = multiply_add(load_lanes(weights[unsigned(unit)], at), loaded, first)
            second = multiply_add(load_lanes(weights[unsigned(unit + 1)], at), loaded, second)
            third = multiply_add(load_lanes(weights[unsigned(unit + 2)], at), loaded, third)
            fourth = multiply_add(load_lanes(weights[unsigned(unit + 3)], at), loaded, fourth)
        for offset, total in enumerate((first, second, third, fourth)):
            sums[unsigned(unit + offset)] = lanes.sum_lanes(total)


@inline_kernel
def two_lane_layer(weights: SingleGrid, inputs: Singles, outputs: Singles) -> None:
    """One of twice LANES units, whose sums stay in registers. Its last row is the biases."""
    biases = weights[len(inputs)]
    first, second = load_lanes(biases, 0), load_lanes(biases, LANES)
    for index in range(len(inputs)):
        amount = every_lane(inputs[index])
        first = multiply_add(load_lanes(weights[index], 0), amount, first)
        second = multiply_add(load_lanes(weights[index], LANES), amount, second)
    store_lanes(outputs, 0, first)
    store_lanes(outputs, LANES, second)


@inline_kernel
def dense_backward(
    weights: Singles, inputs: Singles, input_gradient: Singles, gradient: float, scale: float
) -> None:
    """Pass the gradient of one unit's sum back to its inputs, and take a step of SGD."""
    add_scaled(input_gradient, weights, gradient)
    add_scaled(weights, inputs, scale * gradient)


@inline_kernel
def activate(activation: int, sums: Singles, outputs: Singles) -> None:
    """The two may be one array."""
    for at in range(0, len(sums), LANES):
        lanes.store_lanes(outputs, at, activate_lanes(activation, load_lanes(sums, at)))


@inline_kernel
def activation_backward(activation: int, outputs: Singles, gradient: Singles) -> None:
    """Turn the gradient of the outputs of RELU, TANH or SCRELU into that of their sums."""
    for unit in range(len(outputs)):
        output = outputs[unit]
        if activation == SCRELU:
            gradient[unit] *= np.sqrt(output) * np.float32(2 * (output < 1))
        else:
            gradient[unit] *= output > 0 if activation == RELU else 1 - output * output


@inline_kernel
def adagrad(weights: Singles, squares: Singles, at: int, gradient: float, rate: float) -> None:
    """One weight's step. `squares` has the sum of each weight's squared gradients."""
    single = np.float32(gradient)
    squares[at] += single * single
    weights[at] -= np.float32(rate) * single / np.sqrt(squares[at])


@inline_kernel
def step_layer(weights: SingleGrid, squares: SingleGrid, batch: SingleGrid, rate: float) -> None:
    """Adagrad's step for a batch's gradients, which it clears."""
    for row in range(len(batch)):
        row_weights, row_squares, gradients = weights[row], squares[row], batch[row]
        for unit in range(len(gradients)):
            adagrad(row_weights, row_squares, unit, gradients[unit], rate)
            gradients[unit] = 0


@inline_kernel
def sigmoid(value: float) -> float:
    return 1 / (1 + math.exp(min(-value, 80.0)))


@inline_kernel
def softmax(logits: Floats, probabilities: Floats) -> None:
    highest, total = logits[np.argmax(logits)], 0.0
    for index in range(len(logits)):
        probabilities[index] = math.exp(logits[index] - highest)
        total += probabilities[index]
    for index in range(len(logits)):
        probabilities[index] /= total


@inline_kernel
def draw(probabilities: Floats, seed: int) -> int:
    """An index, with those probabilities."""
    left = random_below(seed, SAMPLING_STEPS) / SAMPLING_STEPS
    for index in range(len(probabilities)):
        left -= probabilities[index]
        if left < 0:
            return index
    return len(probabilities) - 1


@inline_kernel
def activate_lanes(activation: int, sums: Lanes) -> Lanes:
    if activation == TANH:
        return _tanh(sums)
    if activation == RELU:
        return lanes.clamp_lanes(sums, every_lane(0.0), every_lane(MAX_ACTIVATION))
    if activation == SCRELU:
        clipped = lanes.clamp_lanes(sums, every_lane(0.0), every_lane(1.0))
        return clipped * clipped
    half = every_lane(0.5)
    return multiply_add(_tanh(sums * half), half, half)


@inline_kernel
def _tanh(sums: Lanes) -> Lanes:
    x = lanes.clamp_lanes(sums, every_lane(-TANH_LIMIT), every_lane(TANH_LIMIT))
    numerator, denominator = every_lane(TANH_NUMERATOR[0]), every_lane(TANH_DENOMINATOR[0])
    for term in range(1, len(TANH_NUMERATOR)):
        numerator = multiply_add(numerator, x * x, every_lane(TANH_NUMERATOR[term]))
        denominator = multiply_add(denominator, x * x, every_lane(TANH_DENOMINATOR[term]))
    return x * numerator / denominator

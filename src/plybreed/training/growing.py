"""Putting a saved network into a larger one, which then plays just as it did.

The larger one starts at random. Its new units keep those weights for their inputs, so that they
differ, and nothing that the old network worked out listens to them yet.
"""

import math
from copy import deepcopy
from typing import Any

import numpy as np

from plybreed.brains.brain import Brain
from plybreed.brains.networks.evolved import EvolvedNetwork
from plybreed.brains.policy.brain import PolicyBrain
from plybreed.brains.resnet.brain import ResNetBrain
from plybreed.brains.resnet.weights import Architecture
from plybreed.brains.scripts.brain import ScriptBrain
from plybreed.brains.tensors import Tensor
from plybreed.brains.weights import WeightsBrain
from plybreed.games.game import Game
from plybreed.native import Singles
from plybreed.training.starting import Start

EVOLVED_SHAPE = ("evaluation", "history", "hidden", "activation")


def grown_for_evolution(start: Start, blank: Brain, game: Game) -> Brain:
    """A network may gain units in its hidden layers, and an mlp may gain history."""
    old = start.as_kind(type(blank))
    if isinstance(old, ScriptBrain):
        return ScriptBrain(old.scripts)  # of a guide, those of its priors
    if old.seating() == blank.seating():
        return old
    if isinstance(old, WeightsBrain) and old.evaluation == blank.fields()["evaluation"]:
        return old.from_fields(_with_other_sensors(start, old, blank), game)
    shape = {key: it for key, it in old.fields().items() if key in EVOLVED_SHAPE}
    if not (isinstance(old, EvolvedNetwork) and isinstance(blank, EvolvedNetwork)):
        raise start.misfit(shape)
    fields, layers = blank.fields(), [layer.copy() for layer in blank.layers]
    alike = old.activation == blank.activation and len(old.layers) == len(layers)
    if not (alike and all(map(_holds, layers, old.layers))):
        raise start.misfit(shape)
    for number, (new, layer) in enumerate(zip(layers, old.layers, strict=True), 1):
        _put(new, layer)
        fields[f"layer_{number}"] = new
    return blank.from_fields(
        old.fields() | {key: it for key, it in fields.items() if key != "king"}, game
    )


def _with_other_sensors(start: Start, old: WeightsBrain, blank: Brain) -> dict[str, object]:
    """Those that it did not weigh start at 0."""
    if strays := [name for name in old.editable() if name not in blank.editable()]:
        raise start.misfit({f"bounds.{name}": [-1, 1] for name in strays})
    return old.fields() | {"weights": dict.fromkeys(blank.editable(), 0.0) | old.editable()}


def grown_policy(start: Start, blank: PolicyBrain, game: Game) -> PolicyBrain:
    """It may gain width."""
    old, design = start.as_kind(PolicyBrain), blank.design
    width = old.design.width
    if width > design.width or old.design != design.model_copy(update={"width": width}):
        raise start.misfit(old.design.model_dump())
    matrix, biases = weights = deepcopy(blank.weights)
    rows, inputs = design.rows(game), design.rows(game).bias + 1
    hidden = np.arange(inputs, rows.outputs).reshape(-1, design.width)[:, :width]
    kept = np.concatenate([np.arange(inputs), hidden.ravel(), np.arange(rows.outputs, rows.end)])
    matrix[kept[inputs:]] = 0  # these rows are units, and the first ones are inputs
    matrix[kept, :width], biases[kept] = old.weights
    return PolicyBrain(design, weights, blank.learning_rate)


def check_room(start: Start, architecture: Architecture) -> None:
    _, blocks, channels = start.as_kind(ResNetBrain).architecture
    if blocks > architecture.blocks or channels > architecture.channels:
        raise start.misfit({"blocks": blocks, "channels": channels})


def grow_resnet(brain: ResNetBrain, architecture: Architecture, vector: Singles) -> None:
    """It may gain inputs, channels and blocks. `vector` has the new weights, and is changed."""
    _, blocks, channels = brain.architecture
    new, old = (
        _by_channel(architecture, vector),
        _by_channel(brain.architecture, brain.flat_weights()),
    )
    for name in ("stem", "cell_biases", "movers", "scalars"):
        _put(new[name], old[name])
    for name in ("convolutions", "biases", "pooling"):
        _put(new[name][:blocks], old[name])
    new["convolutions"][blocks:, 1, ..., :channels] = 0  # so that a new block changes nothing
    for name in ("head", "head_biases", "value", "number_outputs"):
        _put(new[name], old[name])
    _put(new["cell_outputs"].T, old["cell_outputs"].T)


def _by_channel(architecture: Architecture, vector: Any) -> dict[str, Tensor]:
    """Views in which the block, the input channel and the output channel have an axis each."""
    weights, (inputs, blocks, channels) = architecture.split(vector), architecture
    taps, sides = math.prod(architecture.window), inputs.players
    of_planes, of_scalars = inputs.copies_of_inputs
    scalars = (inputs.scalars - sides) // of_scalars
    return weights._asdict() | {
        "stem": weights.stem.reshape(taps, of_planes, inputs.planes // of_planes, channels),
        "movers": weights.scalars[:sides],
        "scalars": weights.scalars[sides:].reshape(of_scalars, scalars, channels),
        "cell_biases": weights.cell_biases.reshape(sides, -1, channels),
        "convolutions": weights.convolutions.reshape(blocks, 2, -1, channels, channels),
        "biases": weights.biases.reshape(blocks, 2, channels),
        "pooling": weights.pooling.reshape(blocks, channels, channels),
        "head": weights.head.reshape(2, channels, -1),
    }


def _holds(new: Tensor, old: Tensor) -> bool:
    return all(np.greater_equal(new.shape, old.shape))


def _put(new: Tensor, old: Tensor) -> None:
    """The last axis is by unit. The old units get their weights, and none from any new input."""
    new[..., : old.shape[-1]] = 0
    new[tuple(map(slice, old.shape))] = old

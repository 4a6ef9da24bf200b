"""A brain of each kind, with random weights, which leave it few ties to hide behind."""

import numpy as np

from plybreed.brains.brain import Brain
from plybreed.brains.learned import brain as learned
from plybreed.brains.learned.evaluation import Weights
from plybreed.brains.learned.shape import Shape, calibrated, lay_out
from plybreed.brains.learned.td import brain as td
from plybreed.brains.learned.td.calibration import calibrate
from plybreed.brains.networks.mlp import MlpBrain
from plybreed.brains.networks.spatial import SpatialBrain
from plybreed.brains.policy.brain import PolicyBrain
from plybreed.brains.policy.network import Design
from plybreed.brains.resnet.brain import ResNetBrain, inputs_for
from plybreed.brains.resnet.weights import Architecture, Size
from plybreed.brains.scripts.brain import ScriptBrain
from plybreed.brains.scripts.syntax import ROLES
from plybreed.brains.weights import WeightsBrain
from plybreed.games.game import Game
from plybreed.games.sensors.survey import survey_sensors


def every_useful_sensor(game: Game) -> Brain:
    """A script that reads each sensor that varies in the game."""
    lines = ["", ""]
    for number, (key, arguments, is_rivals) in enumerate(survey_sensors(game), 1):
        call = key + (f"{','.join(map(str, arguments))})" if arguments else "")
        lines[is_rivals] += f"A+={call}*{number * 7919 % 101 + 1};"
    return ScriptBrain.from_fields(dict(zip(ROLES, [*lines, "A=U+O;"], strict=True)), game)


def random_brain(kind: str, game: Game) -> Brain:
    """Any other `kind` is a set of features, for a `weights` brain."""
    random = np.random.default_rng(1)
    if kind == "resnet":
        architecture = Architecture.of(Size(blocks=2, channels=16), inputs_for(game))
        return ResNetBrain(architecture, random.normal(0, 0.08, sum(architecture.sizes)))
    if kind == "script":
        return every_useful_sensor(game)
    if kind == "spatial":
        blank = SpatialBrain.blank(game, [8], 2.0)
        return blank.with_vector(np.append(random.normal(0, 0.2, blank.size()), 2))
    if kind == "mlp":
        layers = (random.normal(0, 0.2, it) for it in MlpBrain.shapes(game, 3, [8]))
        return MlpBrain(3, "tanh", [it.astype(np.float32) for it in layers])
    if kind == "policy":
        return PolicyBrain.at_random(Design(encoding="moves", recurrent_units=4), game, 0.3, 1)
    if kind == "td":
        calibration = calibrate(game, True, bool(game.cell_words))
        shapes = td.tensor_shapes(calibration, 16, game).values()
        weights = td.Weights._make(random.normal(0, 0.05, it).astype(np.float32) for it in shapes)
        return td.TdBrain(calibration, weights.copied(), np.array([-1, 1], np.float32))
    if kind != "learned":
        features = game.feature_sets[kind].features
        return WeightsBrain(kind, tuple((it, random.normal()) for it in features))
    shape = Shape(
        features="classic", ntuple_blocks=[[2, 2]], nnue_units=16, numbers=True, mlp_units=16
    )
    shape = calibrated(shape, game)
    tensors = [random.normal(0, 30, it) for it in learned.tensor_shapes(shape, game).values()]
    dense, *mlp = ((it / 100).astype(np.float32) for it in (tensors[0], *tensors[4:6]))
    weights = Weights(dense, *(it.astype(np.int16) for it in tensors[1:4]), *mlp)
    return learned.LearnedBrain(shape, weights, lay_out(game, shape).dense)

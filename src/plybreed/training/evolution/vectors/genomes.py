"""A recipe's `genome`: the shape of its brains, and the room that each weight has."""

from abc import abstractmethod
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from plybreed.brains.brain import VectorBrain
from plybreed.brains.networks import layers, spatial
from plybreed.brains.networks.mlp import MlpBrain
from plybreed.brains.networks.spatial import SpatialBrain
from plybreed.brains.weights import MAX_WEIGHT, WeightsBrain
from plybreed.errors import InputError, known_name, quote, suggest
from plybreed.games.game import Game
from plybreed.native import Floats
from plybreed.settings import Settings

KING_STRIDE = 0.1

Bounds = Annotated[
    list[Annotated[float, Field(ge=-MAX_WEIGHT, le=MAX_WEIGHT)]], Field(min_length=2, max_length=2)
]


class Space(NamedTuple):
    """Each array has an entry for each weight."""

    model: VectorBrain
    """Any brain of this shape."""
    centre: Floats
    reach: Floats
    """Founders' weights are uniform within this of the centre."""
    lowest: Floats
    highest: Floats
    strides: Floats
    """Above 0 for a weight that self-adaptation moves by whole strides."""

    @property
    def scale(self) -> Floats:
        """A fair unit for each weight's changes."""
        return np.where(self.reach > 0, self.reach, (self.highest - self.lowest) / 2)

    def brain(self, vector: Floats) -> VectorBrain:
        return self.model.with_vector(vector.clip(self.lowest, self.highest))


class Genome(Settings):
    @abstractmethod
    def space(self, game: Game) -> Space:
        """Raises InputError if these settings misfit the game."""


class WeightsGenome(Genome):
    evaluation: str = ""
    """Without one, the game's own features if it names any, and else pieces and squares."""
    others: Bounds = Field(default=[-1.0, 1.0])
    bounds: dict[str, Bounds] = Field(default_factory=dict)

    def space(self, game: Game) -> Space:
        name = known_name(self.evaluation or game.usual_features, game.feature_sets, "evaluation")
        features = game.feature_sets[name].features
        for feature in self.bounds.keys() - features:
            raise InputError(
                f"{game} has no feature {quote(feature)} to bound. {suggest(feature, features)}"
            )
        low, high = np.array([self.bounds.get(feature, self.others) for feature in features]).T
        if np.any(low > high):
            raise InputError("Bounds are [lowest, highest], in that order.")
        model = WeightsBrain(name, tuple((feature, 0.0) for feature in features))
        return Space(model, (low + high) / 2, (high - low) / 2, low, high, 0 * low)


class MlpGenome(Genome):
    history: int = 1
    hidden: list[int] = Field(default=[32])
    activation: str = "relu"
    start: float = Field(default=1.0, gt=0, le=1000)

    def space(self, game: Game) -> Space:
        matrices = [
            np.zeros(it, np.float32) for it in MlpBrain.shapes(game, self.history, self.hidden)
        ]
        activation = known_name(self.activation, layers.ACTIVATIONS, "activation")
        return _network_space(MlpBrain(self.history, activation, matrices), self.start)


class SpatialGenome(Genome):
    hidden: list[int] = Field(default=[40, 10])
    king: float = Field(default=2.0, ge=spatial.LIGHTEST_KING, le=spatial.HEAVIEST_KING)
    start: float = Field(default=0.2, gt=0, le=1000)

    def space(self, game: Game) -> Space:
        space = _network_space(SpatialBrain.blank(game, self.hidden, self.king), self.start)
        space.reach[-1], space.strides[-1] = 0, KING_STRIDE
        space.lowest[-1], space.highest[-1] = spatial.LIGHTEST_KING, spatial.HEAVIEST_KING
        return space


def _network_space(blank: VectorBrain, reach: float) -> Space:
    centre = blank.vector()
    arrays = (
        np.full(len(centre), it) for it in (reach, -layers.MAX_WEIGHT, layers.MAX_WEIGHT, 0.0)
    )
    return Space(blank, centre, *arrays)


GENOMES: dict[str, type[Genome]] = {
    WeightsBrain.kind: WeightsGenome,
    MlpBrain.kind: MlpGenome,
    SpatialBrain.kind: SpatialGenome,
}

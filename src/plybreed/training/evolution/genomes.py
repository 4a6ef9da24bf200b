"""A recipe's `genome`: the shape of its brains, and each weight's range."""

from abc import abstractmethod
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from plybreed.brains.brain import VectorBrain
from plybreed.brains.networks import spatial
from plybreed.brains.networks.mlp import MlpBrain
from plybreed.brains.networks.spatial import SpatialBrain
from plybreed.brains.weights import MAX_WEIGHT, WeightsBrain
from plybreed.games.features import NO_FEATURE, SENSORS
from plybreed.games.game import Game
from plybreed.games.sensors.fitting import starting_fit
from plybreed.native import Floats
from plybreed.support.errors import InputError, known_name, quote, suggest
from plybreed.support.settings import Settings

KING_STRIDE = 0.1
FIRST_SHARE = 0.2  # of an evaluation's deviation, which any one of its sensors may start with

Bounds = Annotated[
    list[Annotated[float, Field(ge=-MAX_WEIGHT, le=MAX_WEIGHT)]], Field(min_length=2, max_length=2)
]


class Space(NamedTuple):
    """Each array has an entry for each weight."""

    model: VectorBrain
    """Any brain of this shape."""
    centre: Floats
    init_range: Floats
    """Initial weights are uniform within this of the centre."""
    lowest: Floats
    highest: Floats
    strides: Floats
    """Above 0 for a weight that self-adaptation moves by whole strides."""

    @property
    def scale(self) -> Floats:
        """A fair unit for each weight's changes."""
        return np.where(self.init_range > 0, self.init_range, (self.highest - self.lowest) / 2)

    def brain(self, vector: Floats) -> VectorBrain:
        return self.model.with_vector(vector.clip(self.lowest, self.highest))


class Genome(Settings):
    @abstractmethod
    def space(self, game: Game) -> Space:
        """Raises InputError if these settings misfit the game."""

    def trial_space(self, game: Game) -> Space:
        """One like it, for checking a recipe without playing any game."""
        return self.space(game)


class WeightsGenome(Genome):
    """A linear evaluation: a weight for each feature, under search."""

    evaluation: str = ""
    """The features: `classic`, `squares` for piece-square tables, or `sensors` for the game's own
    features and the eight sensors that say the most about its random games. Without it, the game's
    own features if it names any, and else `squares`."""
    default_bounds: Bounds = Field(default=[-1.0, 1.0])
    """The lowest and highest weight of any feature that `bounds` does not name. With `sensors`
    these are found for each feature instead."""
    bounds: dict[str, Bounds] = Field(default_factory=dict)
    """Each feature's lowest and highest weight. Initial weights are uniform between them."""

    def space(self, game: Game) -> Space:
        space = self.trial_space(game)
        return self._fitted_space(game) if self.evaluation.strip().lower() == SENSORS else space

    def _fitted_space(self, game: Game) -> Space:
        fit, every = starting_fit(game), game.sensor_features.features
        names = [name for name in every if name in fit.weights or name in self.bounds]
        rows = []
        for name in names:
            if name in self.bounds:
                low, high = self.bounds[name]
                rows.append(((low + high) / 2, (high - low) / 2, low, high))
            else:
                weight = fit.weights[name]
                step = abs(weight) / 2 + FIRST_SHARE * fit.deviation / fit.deviations[name]
                rows.append((weight, step, -MAX_WEIGHT, MAX_WEIGHT))
        model = WeightsBrain(SENSORS, tuple((name, 0.0) for name in names))
        centre, steps, lowest, highest = np.array(rows).T
        return Space(model, centre, steps, lowest, highest, 0 * centre)

    def trial_space(self, game: Game) -> Space:
        name = known_name(self.evaluation or game.usual_features, game.feature_sets, "evaluation")
        features = game.feature_sets[name].features
        if list(features) == [NO_FEATURE]:
            raise InputError(
                f"{game} has no features to weigh. A class may give them as features(side), and "
                "the recipe weights needs none."
            )
        for feature in self.bounds.keys() - features:
            raise InputError(
                f"{game} has no feature {quote(feature)} to bound. {suggest(feature, features)}"
            )
        low, high = np.array([self.bounds.get(it, self.default_bounds) for it in features]).T
        if np.any(low > high):
            raise InputError("Bounds are [lowest, highest], in that order.")
        model = WeightsBrain(name, tuple((feature, 0.0) for feature in features))
        return Space(model, (low + high) / 2, (high - low) / 2, low, high, 0 * low)


class MlpGenome(Genome):
    """A multilayer perceptron that scores each move, without search."""

    history: int = 1
    """How many of the latest positions that it moved from are inputs, counting this one."""
    hidden: list[int] = Field(default=[32])
    """Units in each hidden layer."""
    activation: str = "relu"
    """That of the hidden units: `relu`, `sigmoid` or `tanh`."""
    init_range: float = Field(default=1.0, gt=0, le=1000)
    """Initial weights are uniform within this of 0. It is also the unit of a mutation's step."""

    def space(self, game: Game) -> Space:
        shapes = MlpBrain.shapes(game, self.history, self.hidden)
        blank = MlpBrain(self.history, self.activation, [np.zeros(it, np.float32) for it in shapes])
        return _network_space(blank, self.init_range)


class SpatialGenome(Genome):
    """Blondie24's network, which scores positions under search."""

    hidden: list[int] = Field(default=[40, 10])
    """Units in each hidden layer, after the first layer's one for each square sub-board."""
    king: float = Field(default=2.0, ge=spatial.LIGHTEST_KING, le=spatial.HEAVIEST_KING)
    """A king's initial value, in men. It evolves, from 1 to 3."""
    init_range: float = Field(default=0.2, gt=0, le=1000)
    """Initial weights are uniform within this of 0. It is also the unit of a mutation's step."""

    def space(self, game: Game) -> Space:
        space = _network_space(SpatialBrain.blank(game, self.hidden, self.king), self.init_range)
        space.init_range[-1], space.strides[-1] = 0, KING_STRIDE
        space.lowest[-1], space.highest[-1] = spatial.LIGHTEST_KING, spatial.HEAVIEST_KING
        return space


def _network_space(blank: VectorBrain, init_range: float) -> Space:
    centre = blank.vector()
    arrays = (np.full(len(centre), it) for it in (init_range, -MAX_WEIGHT, MAX_WEIGHT, 0.0))
    return Space(blank, centre, *arrays)


GENOMES: dict[str, type[Genome]] = {
    WeightsBrain.kind: WeightsGenome,
    MlpBrain.kind: MlpGenome,
    SpatialBrain.kind: SpatialGenome,
}

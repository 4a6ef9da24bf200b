"""The settings of self-play."""

from typing import Literal

from pydantic import Field

from plybreed.arena.play.adjudication import Adjudication
from plybreed.arena.play.hosting import Conditions
from plybreed.brains.learned.brain import LearnedBrain
from plybreed.brains.learned.shape import (
    CalibratedShape,
    Shape,
    calibrated,
    has_too_many_entries,
    lay_out,
)
from plybreed.brains.weights import WeightsBrain
from plybreed.games.features import SENSORS
from plybreed.games.game import Game
from plybreed.native import derive_seed
from plybreed.support.errors import InputError
from plybreed.support.settings import Settings
from plybreed.training.gradient import GradientRecipe
from plybreed.training.recipe import Fit
from plybreed.training.self_play import adapting
from plybreed.training.self_play.model import Model, as_learned, model_of, new_model
from plybreed.training.self_play.samples import Targets

MAX_GENERATION_BYTES = 200_000_000


class Learning(Settings):
    """The targets, and how the weights are fitted to them."""

    td_lambda: float = Field(default=0.8, ge=0, le=1)
    """The λ of TD(λ). At 0 a position's return is its own search score, and at 1 the result."""
    horizon: float | None = Field(default=None, gt=0, le=1)
    """In a long game λ is raised, so that a return looks ahead by about this share of its plies."""
    search_weight: float = Field(default=1.0, ge=0, le=1)
    """The share of a target that is the λ-return. The rest is the game's result."""
    initial_search_weight: float = Field(default=0.5, ge=0, le=1)
    """That share in the first generation. It is lower because the first scores are noise."""
    search_weight_generations: int = Field(default=5, ge=1)
    """Generations over which the share grows to `search_weight`."""
    scale: float = Field(default=1.0, gt=0, le=100)
    """Units of evaluation for each logit of the expected score. Choose it so that a man or pawn
    comes out near 1, which futility pruning expects."""
    learning_rate: float = Field(default=0.1, gt=0, le=1e6)
    """Adagrad's learning rate for piece values and named features."""
    table_learning_rate: float = Field(default=0.007, gt=0, le=1e6)
    """The same for piece-square tables and n-tuples. Tables that learn too fast absorb noise, and
    the piece values are then learned late."""
    nnue_learning_rate: float = Field(default=0.02, gt=0, le=1e6)
    """The same for the NNUE and the MLP."""
    replay_ratio: int = Field(default=4, ge=1, le=1000)
    """Positions drawn from the replay buffer and fitted, for each new one."""
    replay_window: float = Field(default=0.2, gt=0, le=1)
    """The share of the generations so far that the replay buffer holds. A long window steadies
    large tables, but its stale targets hold the piece values back."""
    replay_megabytes: int = Field(default=400, ge=1, le=1000)
    """The most memory that the replay buffer takes. The oldest generations go first."""
    average_window: float = Field(default=0.0, ge=0, le=1)
    """What plays is a moving average of the weights, over this share of the generations so far.
    That takes out the noise of the last steps. At 0 the latest weights play."""
    least_taper: float | None = Field(default=None, gt=0, le=1)
    """A named feature's weight in one phase is kept to at least this share of that in the other.
    One that decides a game only near its end would otherwise be fitted to harm at its start."""
    symmetries: bool | None = None
    """Whether a position is fitted in any of the forms that the board's symmetries give it. That is
    for a game of your own."""
    prior_positions: int = Field(default=20_000_000, ge=0, le=10**12)
    """A run that starts from a saved player's weights takes steps as small as if it had fitted so
    many positions. More keeps closer to that player."""

    @property
    def rates(self) -> tuple[float, float, float]:
        return self.learning_rate, self.table_learning_rate, self.nnue_learning_rate

    def targets_in(self, generation: int) -> Targets:
        grown = min((generation - 1) / self.search_weight_generations, 1)
        growth = grown * (self.search_weight - self.initial_search_weight)
        return Targets(
            self.initial_search_weight + growth, self.td_lambda, self.scale, self.horizon or 0
        )


class SelfPlayRecipe(GradientRecipe):
    data_trainer = "supervised"

    brain: Literal["learned"]
    """Self-play trains a `learned` brain."""
    max_plies: int = Field(default=300, ge=2, le=10_000)
    """A training game of this length is a draw."""
    resign: float = Field(default=0.0, ge=0, le=1000)
    """A game ends once two searches in a row give one side this lead; 0 plays all out. One game in
    six is always played out, so that endgames are learned too."""
    first_games: int | None = Field(default=None, ge=1, le=100_000)
    """The first generation has so many games, and each has so many more than the last, up to
    `games`. An evaluation that knows nothing plays long and aimless games."""
    opening_spread: int | None = Field(default=None, ge=0, le=10_000)
    """Up to so many more random moves open each game, so that it also learns the positions which
    its own play avoids."""
    adapt: bool | None = None
    """Whether a new run that is given a game suits itself to it. That may change `shape`,
    `learning`, `search`, `games`, `first_games`, `max_plies`, `opening_spread` and
    `measure.retest_games`."""
    balanced: bool = False
    """Whether the learner's own search picks a level opening from among a few random ones."""
    overlap: bool = False
    """Whether one worker fits while the rest play. The games are then one fit behind."""
    shape: Shape = Field(default_factory=Shape)
    learning: Learning = Field(default_factory=Learning)

    def targets_in(self, generation: int) -> Targets:
        """A saved player's scores are worth their full weight from the start."""
        head_start = self.learning.search_weight_generations * bool(self.start_from)
        return self.learning.targets_in(generation + head_start)

    def games_in(self, generation: int) -> int:
        return min(generation * (self.first_games or self.games), self.games)

    def first_model(self, game: Game) -> tuple[CalibratedShape, Model]:
        seed = derive_seed(self.seed, "first weights")
        if not (start := self.start(game)):
            shape = calibrated(self.shape, game)
            return shape, new_model(shape, game, seed)
        old = start.brain
        if isinstance(old, WeightsBrain) and old.evaluation != SENSORS:
            brain = as_learned(old, game)
        else:
            brain = start.as_kind(LearnedBrain)
        shape = calibrated(self.shape, game, brain.shape.calibration())
        if (model := model_of(brain, shape, game, self.learning.scale, seed)) is None:
            raise start.misfit(brain.shape.model_dump(exclude_none=True, exclude={"ramps"}))
        return shape, model

    def conditions(self) -> Conditions:
        resigning = Adjudication(round(self.resign, 3) or None, for_training=True)
        return Conditions((), resigning, last_states=True, plies_kept=self.max_plies)

    def concessions(self, game: Game) -> dict[str, object]:
        settings: dict[str, object] = {}
        games, max_plies = self.games, self.max_plies
        if self.adapt and not self.origin:
            games = min(games, adapting.affordable_games(game, self.search.nodes or 1))
            max_plies = max(max_plies, adapting.usual_lengths(game).most_plies)
            retest = min(self.measure.retest_games, adapting.RETEST_GENERATIONS * games)
            settings = adapting.suitable_settings(game)
            settings |= {"max_plies": max_plies, "measure.retest_games": 2 * (retest // 2)}
        settings["games"] = max(1, min(games, _most_games(game, max_plies)))
        if has_too_many_entries(game, self.shape):
            # On so large a board each square is seldom used, and its weight would learn noise.
            settings |= {"shape.weight_sharing": True, "shape.piece_square_tables": False}
        return settings

    def room_for_start(self, game: Game) -> dict[str, object]:
        start, own = self.start(game), self.shape.model_dump()
        if not (start and isinstance(start.brain, LearnedBrain)):
            return {}
        parts = start.brain.shape.model_dump(include=set(own))
        return {f"shape.{key}": it for key, it in parts.items() if _is_more(it, own[key])}

    def check_game(self, game: Game) -> None:
        super().check_game(game)
        self.check_methods(game)

    def fit(self, game: Game) -> Fit:
        return Fit.GOOD

    def check_methods(self, game: Game) -> None:
        if not suits_self_play(game):
            raise InputError(
                "A learned brain needs two opposed sides that win or lose, and a board or numbers "
                f"as the kit has them. Try `plybreed train {game}`, or the recipe td."
            )
        lay_out(game, self.shape)
        if self.games > _most_games(game, self.max_plies):
            raise InputError(
                f"A generation's positions could pass {MAX_GENERATION_BYTES // 10**6} MB. "
                "Lower games or max_plies."
            )


def suits_self_play(game: Game) -> bool:
    """Whether one chance of winning tells all, and a `learned` brain can read the position."""
    return game.is_plain_duel and bool(game.cell_words or not game.is_interpreted)


def _is_more(part: object, than: object) -> bool:
    """Whether it has more units, or is there where the other is not."""
    if isinstance(part, int) and isinstance(than, int):
        return part > than
    return bool(part and not than)


def _most_games(game: Game, max_plies: int) -> int:
    return MAX_GENERATION_BYTES // (8 * max_plies * (game.state_size + 4))

"""The settings of policy training."""

from typing import Literal

from pydantic import Field

from plybreed.arena.play.hosting import Conditions
from plybreed.brains.brain import Brain, Offer
from plybreed.brains.policy.learning import Hyperparameters
from plybreed.brains.policy.network import Design
from plybreed.games.game import Game
from plybreed.players.built_in import built_in_brain
from plybreed.support.errors import InputError
from plybreed.support.settings import Settings
from plybreed.training.gradient import GradientRecipe
from plybreed.training.recipe import Opponent

MAX_GENERATION_PLIES = 2_000_000


class Starts(Settings):
    """Exploring starts. The other games begin as usual, with `opening_plies`."""

    random: float = Field(default=0.25, ge=0, le=1)
    """The share of games that start from a position reached by random play."""
    mates: float = Field(default=0.25, ge=0, le=1)
    """The share that start with a mate in one or, a tenth of the time, in two. Such a game is
    drawn after 6 plies."""


class Rewards(Settings):
    win: float = Field(default=1.0, ge=-100, le=100)
    """The reward for a win. In a game with scores, that for the best score of random games."""
    draw: float = Field(default=0.0, ge=-100, le=100)
    """The reward for a draw."""
    loss: float = Field(default=-1.0, ge=-100, le=100)
    """The reward for a loss, or for the worst such score."""
    repetition: float = Field(default=0.0, ge=-100, le=100)
    """What is added to the reward for a draw, if it was by repetition."""
    discount: float = Field(default=0.95, ge=0, le=1)
    """The discount factor of those rewards, for each ply before the end."""
    capture: float = Field(default=0.0, ge=-100, le=100)
    """A shaping reward for each capture, and a like penalty for the other sides."""
    capture_discount: float = Field(default=0.5, ge=0, le=1)
    """The discount factor of that reward, for each ply before the capture."""
    capture_generations: int | None = Field(default=None, ge=0)
    """The last generation in which captures are rewarded. Without it they always are."""
    baseline: bool = False
    """Whether the generation's mean return is subtracted from each, to reduce variance."""

    def in_generation(self, generation: int) -> "Rewards":
        over = self.capture_generations is not None and generation > self.capture_generations
        return self.model_copy(update={"capture": 0.0}) if over else self


class Teacher(Settings):
    player: Opponent = "classic"
    """The built-in player whose search the network imitates."""
    nodes: int = Field(default=400, ge=1, le=10**7)
    """The positions that the teacher visits for one move."""
    weight: float = Field(default=0.0, ge=0, le=100)
    """The weight of the imitation loss, beside a return of 1. With 0 there is no teacher."""

    def brain(self, game: Game) -> Brain:
        if not (brain := built_in_brain(self.player, game)).offers & (Offer.VALUE | Offer.PLAYOUTS):
            raise InputError(f"teacher.player must search, as mcts does, not be {self.player}.")
        return brain


class Learning(Settings):
    learning_rate: float = Field(default=0.01, gt=0, le=1000)
    """The learning rate of SGD, which takes a step for each move."""
    decay_generations: int | None = Field(default=None, ge=1)
    """Inverse time decay: the learning rate is divided by `1 + generation / decay_generations`."""
    league_rate_ratio: float = Field(default=1.0, gt=0, le=1)
    """Each network's learning rate, over that of the one before it in the league."""
    activity_regularization: float = Field(default=0.0, ge=0, le=100)
    """The weight of a penalty that pulls the mean of the outputs' sigmoids toward a half, which
    keeps them from all saturating together."""
    clip: float | None = Field(default=None, gt=0, le=1)
    """As in PPO: a move earns no more once its probability has changed by this share within a
    generation. Without it, positions that recur in many games can push the weights without end."""
    entropy_weight: float | None = Field(default=None, ge=0, le=100)
    """The weight of a bonus for the policy's entropy, which keeps it trying other moves."""
    epochs: int = Field(default=1, ge=1, le=100)
    """How many times it goes through each generation's moves."""


class PolicyRecipe(GradientRecipe):
    brain: Literal["policy"]
    """This trainer trains a `policy` brain."""
    max_plies: int = Field(default=200, ge=2, le=10_000)
    """A training game of this length is a draw, or has its scores so far."""
    league: int = Field(default=1, ge=1, le=16)
    """Networks that play each other, each learning from its own moves."""
    design: Design
    starts: Starts = Field(default_factory=Starts)
    rewards: Rewards = Field(default_factory=Rewards)
    teacher: Teacher = Field(default_factory=Teacher)
    learning: Learning = Field(default_factory=Learning)

    def conditions(self) -> Conditions:
        return Conditions(last_states=True, plies_kept=self.max_plies)

    def hyperparameters(self, generation: int, network: int) -> Hyperparameters:
        learning = self.learning
        decay = 1 + generation / learning.decay_generations if learning.decay_generations else 1
        rate = learning.learning_rate * learning.league_rate_ratio**network / decay
        regularizers = (
            learning.activity_regularization,
            learning.clip or 0,
            learning.entropy_weight or 0,
        )
        return Hyperparameters(rate, self.teacher.weight, *regularizers)

    def reads_observations(self) -> bool:
        return True

    def check_game(self, game: Game) -> None:
        super().check_game(game)
        self.design.encoding_of(game)
        self.teacher.brain(game)
        if self.teacher.weight:
            game.require_guesses("A teacher searches, and so")
        if self.starts.mates and not game.is_plain_duel:
            raise InputError(f"Mates need a duel without scores. For {game}, set starts.mates=0.")
        if self.starts.random + self.starts.mates > 1:
            raise InputError("starts.random and starts.mates are shares, and add up to 1 at most.")
        if self.games * self.max_plies > MAX_GENERATION_PLIES:
            raise InputError(
                f"A generation has up to {MAX_GENERATION_PLIES:,} plies. Lower games or max_plies."
            )

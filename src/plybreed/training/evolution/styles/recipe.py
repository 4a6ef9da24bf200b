"""The settings of a cast."""

from typing import Literal, Self, cast

from pydantic import Field, PrivateAttr, model_validator

from plybreed.arena.play.hosting import Conditions
from plybreed.brains.scripts.brain import ScriptBrain
from plybreed.games.game import Game
from plybreed.support.errors import InputError
from plybreed.support.settings import Settings
from plybreed.training.evolution.pairing import Racing
from plybreed.training.evolution.recipe import EvolutionRecipe
from plybreed.training.evolution.selection import Best
from plybreed.training.evolution.styles.gauge import Gauge
from plybreed.training.evolution.styles.replays import PLIES_REPLAYED
from plybreed.training.evolution.styles.traits import OwnTraits, check_own_traits

MAX_PLAYERS, MAX_PLACES = 1000, 64


class Styles(Settings):
    """The cast, which is chosen from an archive that has `selection.parents` places."""

    count: int = Field(default=6, ge=2, le=16)
    """Styles in the cast."""
    traits: list[str] | None = None
    """The built-in traits to tell styles apart by. Without it, all that the game has."""
    margin: float = Field(default=0.6, gt=0, le=100)
    """How far a holder of the archive may be behind its leaders, in standard deviations of one
    game's payoff. Where games are won or lost, 0.6 is about 200 Elo."""
    least_score: float = Field(default=0.8, ge=0, le=1)
    """The share of the wins against the first fixed opponent that a style should have. It bears
    on the choice of the cast, and not on breeding."""
    games: int = Field(default=400, ge=2, le=10_000)
    """Games that each holder plays for the choice, and that each style then plays afresh."""


class StylesRecipe(EvolutionRecipe):
    styles: Styles = Field(default_factory=Styles)
    own_operators: list[Literal["traits", "fitness", "selection", "variation"]] | None = None  # type: ignore[assignment]
    """In a run's recipe: `traits`, if some were given from Python, as they must be to resume it."""
    _own_traits: OwnTraits = PrivateAttr(default_factory=dict)

    @model_validator(mode="after")
    def _check_archive_fits(self) -> Self:
        if self.brain != ScriptBrain.kind:
            raise InputError(f"Styles are scripts, and not {self.brain} brains.")
        selection = self.selection
        if not (
            isinstance(self.pairing, Racing) and isinstance(selection, Best) and selection.elitism
        ):
            raise InputError(
                'Styles need pairing.kind = "racing", and selection.kind = "best" with elitism.'
            )
        if not self.styles.count <= selection.parents <= MAX_PLACES:
            raise InputError(
                f"selection.parents is the size of the archive, from styles.count "
                f"({self.styles.count}) to {MAX_PLACES}, and not {selection.parents}."
            )
        if self.styles.traits == [] and not self.own_operators:
            raise InputError("styles.traits is empty, and no traits are given from Python.")
        if self.population > MAX_PLAYERS:
            raise InputError(f"Styles take a population of up to {MAX_PLAYERS:,}.")
        return self

    @property
    def places(self) -> int:
        """In the archive."""
        return cast(Best, self.selection).parents

    def with_traits(self, traits: OwnTraits) -> Self:
        check_own_traits(traits)
        (recipe := self.model_copy())._own_traits = traits
        return recipe

    def gauge(self, game: Game) -> Gauge:
        return Gauge(game, self.styles.traits, self._own_traits)

    def conditions(self) -> Conditions:
        return Conditions(last_states=True, plies_kept=PLIES_REPLAYED)

"""Script mutation, as a part of a recipe."""

from collections.abc import Sequence
from random import Random
from typing import Annotated, Literal, cast

from pydantic import Field

from plybreed.brains.brain import Brain
from plybreed.brains.scripts.brain import ScriptBrain
from plybreed.brains.scripts.syntax import MAX_LINES, ROLES, Script, script_size
from plybreed.errors import InputError
from plybreed.games.game import Game
from plybreed.training.evolution.scripts.changes import CHANGES
from plybreed.training.evolution.scripts.parts import Parts, count, pick
from plybreed.training.evolution.scripts.rates import HIGHEST, adapt, starting_rates
from plybreed.training.evolution.variation import (
    Generation,
    Heritage,
    Offspring,
    Species,
    Variation,
)

ATTEMPTS = 10  # at finding a change that has something to act on


class ScriptMutation(Variation):
    kind: Literal["script-mutation"] = "script-mutation"
    start: dict[str, str] = Field(default_factory=dict)
    max_terms: int = Field(default=200, ge=1, le=MAX_LINES)
    adaptation: float = Field(default=0.2, ge=0, le=10)
    min_mutations: float = Field(default=0.3, ge=0, le=HIGHEST)
    rates: dict[str, dict[str, Annotated[float, Field(ge=0, le=HIGHEST)]]] = Field(
        default_factory=dict
    )

    def founder(self, species: Species, random: Random) -> Heritage:
        if species.brain != ScriptBrain.kind:
            raise InputError(f"This variation breeds script brains, not {species.brain}.")
        game = species.game
        brain = ScriptBrain.from_fields(dict.fromkeys(ROLES, "") | self.start, game)
        return brain, starting_rates(game, CHANGES, self.rates)

    def offspring(self, generation: Generation, species: Species, random: Random) -> Offspring:
        mates = generation.mates
        children = [self.child(each, mates, species.game, random) for each in generation.parents]
        return Offspring(generation.brood, children, {})

    def child(
        self, parent: Heritage, mates: Sequence[Brain], game: Game, random: Random
    ) -> Heritage:
        scripts, rates = list(cast(ScriptBrain, parent[0]).scripts), parent[1]
        if self.adaptation:
            rates = adapt(rates, self.adaptation, self.min_mutations, random)
        mean = rates["amounts"]["mutations"]
        remaining = 1 + count(mean - 1, random) if mean >= 1 else int(random.random() < mean)
        for _ in range(ATTEMPTS * remaining):
            role = pick(rates["scripts"], random)
            parts = Parts(game, rates, role, cast(Sequence[ScriptBrain], mates), random)
            old = scripts[ROLES.index(role)]
            new = CHANGES[parts.pick("changes")](old, parts)
            if new is None or new == old or self._outgrows(old, new):
                continue
            scripts[ROLES.index(role)] = new
            remaining -= 1
            if not remaining:
                break
        return ScriptBrain(tuple(scripts)), rates

    def _outgrows(self, old: Script, new: Script) -> bool:
        """A starting script may be over the limit, and then may change but not grow."""
        size = script_size(new)
        return size > self.max_terms and size > script_size(old)

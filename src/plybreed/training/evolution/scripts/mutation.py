"""Script mutation, as a part of a recipe."""

from collections.abc import Sequence
from random import Random
from typing import Annotated, Literal, cast

from pydantic import Field

from plybreed.brains.brain import Brain
from plybreed.brains.scripts.brain import ScriptBrain
from plybreed.brains.scripts.syntax import MAX_LINES, ROLES, Script, script_size
from plybreed.games.game import Game
from plybreed.support.errors import InputError
from plybreed.training.evolution.scripts.changes import CHANGES
from plybreed.training.evolution.scripts.parts import Parts, count, pick
from plybreed.training.evolution.scripts.rates import HIGHEST, adapt, starting_rates
from plybreed.training.evolution.variation import GenomeType, Genotype, ScriptVariation

ATTEMPTS = 10  # at finding a change that has something to act on

Rate = Annotated[float, Field(ge=0, le=HIGHEST)]


class ScriptMutation(ScriptVariation):
    """Linear genetic programming: random edits to a parent's scripts."""

    kind: Literal["script-mutation"] = "script-mutation"
    start: dict[str, str] = Field(default_factory=dict)
    """The first generation's `attack`, `defence` and `combine` scripts, if they are not empty."""
    max_terms: int = Field(default=200, ge=1, le=MAX_LINES)
    """The most terms in one script. Without a cost or a low limit, scripts bloat."""
    adaptation: float = Field(default=0.2, ge=0, le=10)
    """Self-adaptation: each child moves three of its own rates by a log-normal factor with this
    sigma. 0 fixes them."""
    min_mutations: float = Field(default=0.3, ge=0, le=HIGHEST)
    """The floor on a player's self-adapted mean number of mutations. Most mutations do harm, so
    selection drives it down, and at 0 evolution stalls."""
    rates: dict[str, dict[str, Rate]] = Field(default_factory=dict)
    """The initial mutation rates, by group. Outside `amounts` they are relative weights: 1 unless
    given, up to 20, and 0 for never."""

    def initial(self, genome: GenomeType, random: Random) -> Genotype:
        if genome.brain != ScriptBrain.kind:
            raise InputError(f"This variation breeds script brains, not {genome.brain}.")
        game = genome.game
        brain = ScriptBrain.from_fields(dict.fromkeys(ROLES, "") | self.start, game)
        return Genotype(brain, starting_rates(game, CHANGES, self.rates))

    def child(
        self, parent: Genotype, mates: Sequence[Brain], game: Game, random: Random
    ) -> Genotype:
        scripts, rates = list(cast(ScriptBrain, parent.brain).scripts), parent.strategy_parameters
        if self.adaptation:
            rates = adapt(rates, self.adaptation, self.min_mutations, random)
        mean = rates["amounts"]["mutations"]
        remaining = 1 + count(mean - 1, random) if mean >= 1 else int(random.random() < mean)
        donors = cast("Sequence[ScriptBrain]", mates)
        for _ in range(ATTEMPTS * remaining):
            role = pick(rates["scripts"], random)
            parts = Parts(game, rates, role, donors, random)
            old = scripts[ROLES.index(role)]
            new = CHANGES[parts.pick("changes")](old, parts)
            if new is None or new == old or self._outgrows(old, new):
                continue
            scripts[ROLES.index(role)] = new
            remaining -= 1
            if not remaining:
                break
        return Genotype(ScriptBrain(tuple(scripts)), rates)

    def _outgrows(self, old: Script, new: Script) -> bool:
        """A starting script may be over the limit, and then may change but not grow."""
        size = script_size(new)
        return size > self.max_terms and size > script_size(old)

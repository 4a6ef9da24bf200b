"""Every way of training, by its name in a recipe."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from plybreed.errors import known_name
from plybreed.settings import validate
from plybreed.training.evolution.islands import Archipelago, IslandRecipe
from plybreed.training.evolution.recipe import EvolutionRecipe
from plybreed.training.evolution.trainer import Evolution
from plybreed.training.policy.recipe import PolicyRecipe
from plybreed.training.policy.trainer import League
from plybreed.training.recipe import Recipe
from plybreed.training.self_play.recipe import SelfPlayRecipe
from plybreed.training.self_play.trainer import SelfPlay
from plybreed.training.trainer import Trainer


class Method(NamedTuple):
    recipe: type[Recipe]
    trainer: type[Trainer[Any]]
    checkpoint_key: str


TRAINERS = {
    "evolution": Method(EvolutionRecipe, Evolution, "population"),
    "islands": Method(IslandRecipe, Archipelago, "archipelago"),
    "self-play": Method(SelfPlayRecipe, SelfPlay, "learner"),
    "policy": Method(PolicyRecipe, League, "league"),
}


def validate_recipe(table: Mapping[str, Any]) -> Recipe:
    name = known_name(str(table.get("trainer")), TRAINERS, "trainer")
    name = "islands" if name == "evolution" and "islands" in table else name
    return validate(TRAINERS[name].recipe, {**table, "trainer": name})

"""Every way of training, by its name in a recipe."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from plybreed.support.errors import InputError
from plybreed.support.registry import Registry
from plybreed.support.settings import Settings, validate
from plybreed.training.alphazero.recipe import AlphaZeroRecipe
from plybreed.training.alphazero.trainer import AlphaZero
from plybreed.training.auto.recipe import AutoRecipe
from plybreed.training.auto.trainer import Auto
from plybreed.training.cfr.recipe import CfrRecipe
from plybreed.training.cfr.trainer import Cfr
from plybreed.training.evolution.islands import Archipelago, IslandRecipe
from plybreed.training.evolution.recipe import EvolutionRecipe
from plybreed.training.evolution.styles.recipe import StylesRecipe
from plybreed.training.evolution.styles.trainer import Styling
from plybreed.training.evolution.trainer import Evolution
from plybreed.training.guide.recipe import GuideRecipe
from plybreed.training.guide.trainer import GuideBreeder
from plybreed.training.policy.recipe import PolicyRecipe
from plybreed.training.policy.trainer import League
from plybreed.training.recipe import Recipe
from plybreed.training.self_play.recipe import SelfPlayRecipe
from plybreed.training.self_play.td.recipe import TdRecipe
from plybreed.training.self_play.td.trainer import Td
from plybreed.training.self_play.trainer import SelfPlay
from plybreed.training.supervised.trainer import Supervised, SupervisedRecipe
from plybreed.training.trainer import Trainer


class Method(NamedTuple):
    recipe: type[Recipe]
    trainer: type[Trainer[Any]]
    checkpoint_key: str


OWN_TRAINERS = {
    "evolution": Method(EvolutionRecipe, Evolution, "population"),
    "islands": Method(IslandRecipe, Archipelago, "archipelago"),
    "styles": Method(StylesRecipe, Styling, "population"),
    "self-play": Method(SelfPlayRecipe, SelfPlay, "learner"),
    "td": Method(TdRecipe, Td, "learner"),
    "supervised": Method(SupervisedRecipe, Supervised, "fitter"),
    "policy": Method(PolicyRecipe, League, "league"),
    "alphazero": Method(AlphaZeroRecipe, AlphaZero, "learner"),
    "cfr": Method(CfrRecipe, Cfr, "learner"),
    "guide": Method(GuideRecipe, GuideBreeder, "learner"),
    "auto": Method(AutoRecipe, Auto, "methods"),
}
TRAINERS = Registry("trainer", Method, OWN_TRAINERS)


def validate_recipe(table: Mapping[str, Any]) -> Recipe:
    name = _trainer_of(table)
    return validate(TRAINERS[name].recipe, {**table, "trainer": name})


def setting_owner(key: str, table: Mapping[str, Any]) -> type[Settings] | None:
    """None if the key is unknown, or the table too faulty to tell. Validation says which."""
    with suppress(InputError):
        return TRAINERS[_trainer_of(table)].recipe.owner(key, table)
    return None


def _trainer_of(table: Mapping[str, Any]) -> str:
    name = TRAINERS.name(str(table.get("trainer")))
    if "data" in table and "data" not in (recipe := TRAINERS[name].recipe).model_fields:
        if recipe.data_trainer:
            return recipe.data_trainer
        raise InputError(
            f"Only a learned or resnet brain learns from data, and this recipe trains by {name}. "
            "Use a game's own recipe, such as chess, or else any-game or alphazero."
        )
    return "islands" if name == "evolution" and "islands" in table else name

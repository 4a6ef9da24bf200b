"""Starting or resuming a run."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from types import MappingProxyType
from typing import NamedTuple

from plybreed.arena.arena import open_arena
from plybreed.errors import ClusterError, InputError
from plybreed.files import Location, locked_folder
from plybreed.games.catalogue import load_game, stored_game
from plybreed.games.game import Game
from plybreed.players.player import Player
from plybreed.training.evolution.own_operators import Operators, with_operators
from plybreed.training.folder import RunFolder
from plybreed.training.recipe import LIMITS, Recipe
from plybreed.training.recipe_files import RecipeSource, find_recipe, read_recipe_table
from plybreed.training.resuming import (
    choose_folder,
    fingerprint,
    new_folder,
    settle_recipe,
    store_recipe,
)
from plybreed.training.run_loop import Resumption
from plybreed.training.supervised.trainer import USUAL_PASSES
from plybreed.training.trainer import TrainingFailedError
from plybreed.training.trainers import TRAINERS, validate_recipe


class Own(NamedTuple):
    """What a caller in Python brings to a run."""

    operators: Operators = MappingProxyType({})
    opponents: Callable[[Game], Sequence[Player]] | None = None
    """Loads those to measure against, in place of the recipe's."""


NOTHING_OWN = Own()


def gather_settings(settings: Mapping[str, object], /, **options: object) -> dict[str, object]:
    """Join the settings that have options of their own to the rest."""
    given = {key.lower() if "." not in key else key: value for key, value in settings.items()}
    for key, value in options.items():
        if value is None:
            continue
        if key in given:
            raise InputError(f"{key} is given twice, as {value} and as {given[key]}.")
        given[key] = value
    return given


class Plan(NamedTuple):
    folder: RunFolder | None
    settings: Mapping[str, object]
    game: Game
    recipe: Recipe


def plan_run(source: RecipeSource, out: Location | None, settings: Mapping[str, object]) -> Plan:
    """Check a request to train, and write nothing."""
    settings = gather_settings(settings, game=source.game)
    if "data" in settings and not settings.keys() & LIMITS and source.shipped:
        settings = {**settings, "generations": USUAL_PASSES}
    folder, named = choose_folder(source, out), settings.get("game")
    own = named if named is None or isinstance(named, Game) else load_game(str(named))
    settings = {**settings, "game": own.title} if own else settings
    recipe = validate_recipe(settle_recipe(folder, source, settings, own))
    game = stored_game(recipe.game, own)
    if not (folder and folder.recipe.exists()):
        TRAINERS[recipe.trainer].trainer.start(recipe, game)  # which reads any files that it names
    return Plan(folder, settings, game, recipe)


@contextmanager
def open_run(
    recipe: Location,
    out: Location | None,
    settings: Mapping[str, object],
    workers: int | None,
    scheduler: str | None = None,
    own: Own = NOTHING_OWN,
) -> Iterator[Resumption]:
    """Lock the run and load it. Nothing is written until all the input has passed."""
    source = find_recipe(recipe)
    if own.operators:
        settings = {**settings, "own_operators": _roles_for(source, own.operators, settings)}
    folder, settings, game, planned = plan_run(source, out, settings)
    equipped = partial(with_operators, operators=own.operators, on_cluster=bool(scheduler))
    equipped(planned)
    opponents = own.opponents(game) if own.opponents else ()
    with (
        open_arena(game, workers, planned.conditions(), scheduler=scheduler) as arena,
        locked_folder((folder := folder or new_folder(source)).path, "training"),
    ):
        table = settle_recipe(folder, source, settings, game)  # another writer may have come first
        settled = equipped(validate_recipe(table))
        resumption = Resumption(folder, settled, fingerprint(table), arena, opponents)
        store_recipe(folder, table)
        try:
            yield resumption
        except KeyboardInterrupt:
            resumption.save()
            raise
        except ClusterError as error:
            resumption.save()
            raise ClusterError(
                f"{error} The run in {folder.path} is saved at generation "
                f"{resumption.generation:,}, and resumes with or without a cluster."
            ) from None
        except TrainingFailedError as error:
            if not resumption.generation:
                raise
            run = resumption.finish()
            raise TrainingFailedError(
                f"{error} The champion of generation {run.generations:,} is kept: {run.champion}"
            ) from None


def _roles_for(
    source: RecipeSource, operators: Operators, settings: Mapping[str, object]
) -> list[str]:
    trainer = str({**read_recipe_table(source.path), **settings}.get("trainer"))
    if "own_operators" not in TRAINERS[TRAINERS.name(trainer)].recipe.model_fields:
        raise InputError(
            f"{source.label} trains by {trainer}, and only evolution takes a {min(operators)}. "
            "Try a recipe such as checkers-weights, with any game."
        )
    return sorted(operators)

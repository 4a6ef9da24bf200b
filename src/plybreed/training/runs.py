"""Starting or resuming a run."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from types import MappingProxyType
from typing import NamedTuple

from plybreed.arena.play.arena import open_arena
from plybreed.games.catalogue import load_game, stored_game
from plybreed.games.game import Game
from plybreed.players.player import Player
from plybreed.support.errors import ClusterError, InputError
from plybreed.support.files import Location
from plybreed.support.inputs.record import Inputs
from plybreed.training.evolution.own_operators import Operators, with_operators
from plybreed.training.folder import RunFolder
from plybreed.training.inputs import run_inputs, way_on
from plybreed.training.recipe import LIMITS, Recipe
from plybreed.training.recipe_files import RecipeSource, find_recipe, migrated, read_recipe_table
from plybreed.training.resuming import (
    FILES,
    choose_folder,
    fingerprint,
    new_folder,
    settle_recipe,
    store_recipe,
)
from plybreed.training.run_loop import Resumption
from plybreed.training.suitability import naming_alternatives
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


class RunPlan(NamedTuple):
    folder: RunFolder | None
    settings: Mapping[str, object]
    game: Game
    recipe: Recipe
    opponents: Sequence[Player]
    inputs: Inputs


def plan_run(
    source: RecipeSource,
    out: Location | None,
    settings: Mapping[str, object],
    own: Own = NOTHING_OWN,
    on_cluster: bool = False,
) -> RunPlan:
    """Check a request to train, and write nothing."""
    settings = gather_settings(settings, game=source.game)
    if own.operators:
        settings["own_operators"] = _roles_for(source, own.operators, settings)
    if "data" in settings and source.shipped and not settings.keys() & LIMITS:
        settings |= _limit_with_data(source)
    folder, named = choose_folder(source, out), settings.get("game")
    loaded = named if named is None or isinstance(named, Game) else load_game(str(named))
    settings = {**settings, "game": loaded.title} if loaded else settings
    with naming_alternatives(source.name, loaded) if source.shipped and loaded else nullcontext():
        recipe = validate_recipe(migrated(settle_recipe(folder, source, settings, loaded)))
    game = stored_game(recipe.game, loaded)
    if not (folder and folder.recipe.exists()):
        TRAINERS[recipe.trainer].trainer.start(recipe, game)  # which reads any files that it names
    with_operators(recipe, own.operators, on_cluster)
    opponents = own.opponents(game) if own.opponents else ()
    files = _files_named(source, folder, settings)
    inputs = run_inputs(recipe.model_copy(update=files), game, own.operators, opponents)
    plan = RunPlan(folder, settings, game, recipe, opponents, inputs)
    if folder:
        _check_inputs(source, folder, plan)
    return plan


def _limit_with_data(source: RecipeSource) -> dict[str, object]:
    """A recipe's limit does not suit another trainer that takes its place."""
    other = TRAINERS[read_recipe_table(source.path)["trainer"]].recipe.data_trainer
    return {"generations": TRAINERS[other].recipe.usual_generations} if other else {}


def _files_named(
    source: RecipeSource, folder: RunFolder | None, settings: Mapping[str, object]
) -> dict[str, object]:
    """Where a resumed run's files are now. The players that it started from may have been trained
    on since, so they are its inputs only if the request names them again."""
    if not (folder and folder.has_record):
        return {}
    asked = {**({} if source.run else read_recipe_table(source.path)), **settings}
    return {"start_from": []} | {key: asked[key] for key in FILES if key in asked}


def _check_inputs(source: RecipeSource, folder: RunFolder, plan: RunPlan) -> None:
    def check_start(start: Mapping[str, object]) -> None:
        recipe = validate_recipe(settle_recipe(None, source, {**plan.settings, **start}, plan.game))
        TRAINERS[recipe.trainer].trainer.start(recipe, plan.game)

    folder.check_inputs(plan.inputs, partial(way_on, folder, check_start))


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
    plan = plan_run(source, out, settings, own, bool(scheduler))
    with (
        open_arena(plan.game, workers, plan.recipe.conditions(), scheduler=scheduler) as arena,
        (folder := plan.folder or new_folder(source)).locked("training"),
    ):
        # Another writer may have come first.
        table = settle_recipe(folder, source, plan.settings, plan.game)
        _check_inputs(source, folder, plan)
        folder.inputs = plan.inputs
        settled = with_operators(validate_recipe(migrated(table)), own.operators, bool(scheduler))
        resumption = Resumption(folder, settled, fingerprint(table), arena, plan.opponents)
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
    if "traits" in operators and TRAINERS.name(trainer) != "styles":
        raise InputError(f"{source.label} trains by {trainer}, and only styles have traits.")
    if "own_operators" not in TRAINERS[TRAINERS.name(trainer)].recipe.model_fields:
        raise InputError(
            f"{source.label} trains by {trainer}, and only evolution takes a {min(operators)}. "
            "Try the recipe weights, which suits any game."
        )
    return sorted(operators)

"""Starting or resuming a run."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from plybreed.arena.arena import open_arena
from plybreed.errors import ClusterError, InputError
from plybreed.files import locked_folder
from plybreed.games.catalogue import load_game, stored_game
from plybreed.games.game import Game
from plybreed.training.folder import RunFolder
from plybreed.training.recipe import Recipe
from plybreed.training.recipe_files import RecipeSource, find_recipe
from plybreed.training.resuming import (
    choose_folder,
    fingerprint,
    new_folder,
    settle_recipe,
    store_recipe,
)
from plybreed.training.run_loop import Resumption, Run
from plybreed.training.trainer import TrainingFailedError
from plybreed.training.trainers import TRAINERS, validate_recipe

Location = str | os.PathLike[str]


def train(
    recipe: Location,
    *,
    game: Game | str | None = None,
    out: Location | None = None,
    seed: int | None = None,
    workers: int | None = None,
    generations: int | None = None,
    minutes: float | None = None,
    settings: Mapping[str, object] | None = None,
    scheduler: str | None = None,
) -> Run:
    """Train a recipe into the folder `out`, resuming the run there if it holds one.

    `generations` and `minutes` are totals over all resumptions. `settings` replaces the recipe's
    own by dotted key. `scheduler` is the address of a Dask cluster to play on. A KeyboardInterrupt
    saves the run before it is passed on.
    """
    given = gather_settings(
        settings or {}, game=game, seed=seed, generations=generations, minutes=minutes
    )
    with open_run(recipe, out, given, workers, scheduler) as resumption:
        resumption.warm_up()
        for _ in resumption.generations():
            pass
        return resumption.finish()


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
) -> Iterator[Resumption]:
    """Lock the run and load it. Nothing is written until all the input has passed."""
    source = find_recipe(recipe)
    folder, settings, game, planned = plan_run(source, out, settings)
    with (
        open_arena(game, workers, planned.conditions(), scheduler=scheduler) as arena,
        locked_folder((folder := folder or new_folder(source)).path, "training"),
    ):
        table = settle_recipe(folder, source, settings, game)  # another writer may have come first
        resumption = Resumption(folder, validate_recipe(table), fingerprint(table), arena)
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

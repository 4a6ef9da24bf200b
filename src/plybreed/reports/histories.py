"""Runs as columns of figures, in groups that differ only by their seeds."""

import json
import math
import sys
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from plybreed.native import Floats
from plybreed.support.errors import InputError, quote
from plybreed.support.files import find_path
from plybreed.training.folder import RECIPE_FILE, RunFolder
from plybreed.training.recipe import Recipe
from plybreed.training.recipe_files import flatten, read_recipe_table
from plybreed.training.resuming import FREE_TO_CHANGE
from plybreed.training.sweeps import MAX_RUNS
from plybreed.training.trainers import validate_recipe


class History(NamedTuple):
    folder: RunFolder
    recipe: Recipe
    columns: dict[str, Floats]
    """By metric, with NaN where a generation lacks it."""
    result: dict[str, Any] | None
    """What `train` last reported, if it has finished."""

    @property
    def settings(self) -> dict[str, Any]:
        return dict(flatten(self.recipe.model_dump(exclude={"seed", *FREE_TO_CHANGE})))


class Group(NamedTuple):
    label: str
    runs: list[History]


def read_groups(texts: Sequence[str]) -> list[Group]:
    """Each text names a run, or a folder of them such as a sweep's."""
    paths = list({path.resolve(): path for text in texts for path in _find_runs(text)}.values())
    if len(paths) > MAX_RUNS:
        raise InputError(f"A report takes up to {MAX_RUNS:,} runs, not {len(paths):,}.")
    return in_groups(Follower(path).history() for path in paths)


def in_groups(histories: Iterable[History]) -> list[Group]:
    alike: dict[tuple[str, int], list[History]] = defaultdict(list)
    repeats = Counter[tuple[str, int]]()  # a seed's second run is no second sample
    for history in histories:
        settings, seed = json.dumps(history.settings, sort_keys=True), history.recipe.seed
        repeats[settings, seed] += 1
        alike[settings, repeats[settings, seed]].append(history)
    groups = [sorted(runs, key=lambda run: run.recipe.seed) for runs in alike.values()]
    return list(map(Group, _labels([runs[0] for runs in groups]), groups))


def _find_runs(text: str) -> Iterator[Path]:
    folder = find_path(text)
    patterns = (("*/" * depth) + RECIPE_FILE for depth in range(3))
    found = (sorted(folder.glob(each)) for each in patterns if folder and folder.is_dir())
    if not (recipes := next(filter(None, found), None)):
        raise InputError(f"{quote(text)} is no run, or folder of runs. `plybreed train` makes one.")
    return (recipe.parent for recipe in recipes)


class Follower:
    """Reads a run again and again, and each time only the generations that are new."""

    def __init__(self, path: Path) -> None:
        self.folder = RunFolder(path)
        self._start_over()

    def history(self) -> History:
        folder, columns = self.folder, self._catch_up()
        if not self._count or any(
            len(columns[it]) < self._count for it in ("generation", "seconds")
        ):
            raise InputError(f"The run in {folder.path} has saved no generation yet.")
        figures = {
            key: np.pad(it, (0, self._count - len(it)), constant_values=math.nan)
            for key, it in columns.items()
        }
        try:
            recipe = validate_recipe(read_recipe_table(folder.recipe))
        except InputError as error:
            raise InputError(f"{folder.recipe}: {error}") from None
        return History(folder, recipe, figures, folder.result() or None)

    def _start_over(self) -> None:
        self._columns = defaultdict[str, Any](lambda: array("d"))
        self._count, self._end, self._last = 0, 0, b""

    def _catch_up(self) -> dict[str, Any]:
        if next(self.folder.metrics_lines(self._end - len(self._last)), b"") != self._last:
            self._start_over()  # resuming has cut the metrics back
        for line in self.folder.metrics_lines(self._end):
            for key, value in self.folder.read_metrics(self._count + 1, line).items():
                if isinstance(value, int | float) and abs(value) <= sys.float_info.max:
                    column = self._columns[key]
                    if len(column) < self._count:
                        column.extend([math.nan] * (self._count - len(column)))
                    column.append(value)
            self._count, self._end, self._last = self._count + 1, self._end + len(line), line
        return self._columns


def _labels(runs: Sequence[History]) -> list[str]:
    """By recipe where that tells them apart, or else by the settings that do, or else by folder."""
    names = [
        (run.recipe.origin and run.recipe.origin.shipped) or run.folder.path.resolve().name
        for run in runs
    ]
    given = [run.recipe.origin.settings if run.recipe.origin else {} for run in runs]
    keys = [
        key
        for key in dict.fromkeys(key for each in given for key in each)
        if key not in ("seed", *FREE_TO_CHANGE)
        and any(each.get(key) != given[0].get(key) for each in given)
    ]
    mixed = len({run.recipe.origin and run.recipe.origin.shipped for run in runs}) > 1
    by_settings = [
        ", ".join([name] * mixed + [f"{key}={each[key]}" for key in keys if key in each]) or name
        for name, each in zip(names, given, strict=True)
    ]
    for labels in (by_settings, names):
        if len(set(labels)) == len(runs):
            return labels
    return [str(run.folder.path) for run in runs]

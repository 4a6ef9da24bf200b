"""A sweep: one recipe, trained from several seeds under each mix of some settings."""

import hashlib
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from itertools import product
from pathlib import Path
from typing import NamedTuple

from plybreed.native import MAX_SEED
from plybreed.support.errors import InputError, check_range, quote
from plybreed.support.folders import is_locked, locked_folder
from plybreed.support.old_names import OLD_SETTINGS
from plybreed.training.folder import RECIPE_FILE, RunFolder
from plybreed.training.recipe_files import RecipeSource, find_recipe, read_setting
from plybreed.training.resuming import default_folders
from plybreed.training.runs import gather_settings, plan_run

MAX_RUNS = 1000
LONGEST_NAME = 80


class Trial(NamedTuple):
    folder: Path
    settings: dict[str, object]


def read_seeds(text: str) -> list[int]:
    """Such as `1-5` or `1,4,10-12`."""
    seeds: list[int] = []
    for part in text.split(","):
        found = re.fullmatch(r"\s*([0-9]{1,19})\s*(?:(?:-|\u2013|\.\.)\s*([0-9]{1,19})\s*)?", part)
        if not found or int(found[1]) > int(found[2] or found[1]):
            raise InputError(
                f"--seeds takes numbers and ranges, as in 1-5 or 1,3, not {quote(text)}."
            )
        first, last = int(found[1]), check_range("A seed", int(found[2] or found[1]), 0, MAX_SEED)
        _check_size(len(seeds) + last - first + 1)
        seeds += range(first, last + 1)
    return list(dict.fromkeys(seeds))


def read_variation(text: str) -> tuple[str, list[object]]:
    """`KEY=A,B`. Values that hold commas themselves are written as TOML: `[16,8],[32]`."""
    key, equals, values = text.partition("=")
    if not equals or not values.strip():
        raise InputError(f"--vary takes KEY=A,B, such as population=32,64, not {quote(text)}.")
    key, listed = read_setting(f"{key}=[{values}]")
    if not isinstance(listed, list):
        listed = [read_setting(f"{key}={each}")[1] for each in values.split(",")]
    return key, listed


@contextmanager
def open_sweep(
    recipe: str,
    out: Path | None,
    seeds: Sequence[int],
    varied: Sequence[tuple[str, list[object]]],
    settings: Mapping[str, object],
) -> Iterator[tuple[Path, list[Trial]]]:
    """The sweep's folder and its trials. Without `out`, it holds the first folder that no other
    sweep is holding, so a command that is repeated resumes, and two that run together stay apart.
    """
    source = find_recipe(recipe)
    if out:
        folder = out.expanduser()
        yield folder, _plan_trials(source, folder, seeds, varied, settings)
        return
    with ExitStack() as held:
        for folder in default_folders(f"{source.folder_name}-sweep"):
            try:
                trials = _plan_trials(source, folder, seeds, varied, settings)
                held.enter_context(locked_folder(folder, "training"))
                break
            except InputError:
                if not is_locked(folder):
                    raise
        yield folder, trials


def _plan_trials(
    source: RecipeSource,
    folder: Path,
    seeds: Sequence[int],
    varied: Sequence[tuple[str, list[object]]],
    settings: Mapping[str, object],
) -> list[Trial]:
    """Seed by seed. All are checked before any is trained."""
    if folder.is_file() or (folder / RECIPE_FILE).exists():
        raise InputError(f"{folder} is a file or a single run. Choose another --out.")
    if len(dict(varied)) < len(varied):
        raise InputError("A setting is varied twice. List all its values in one --vary.")
    _check_size(len(seeds) * math.prod(len(values) for _, values in varied))
    mixes = [dict(zip(dict(varied), it, strict=True)) for it in product(*dict(varied).values())]
    trials = {
        (path := _folder_for(folder, mix) / f"seed-{seed}"): Trial(
            path, gather_settings(gather_settings(settings, **mix), seed=seed)
        )
        for seed in seeds
        for mix in mixes
    }
    for trial in trials.values():
        check_trial(source, trial)
    return list(trials.values())


def check_trial(source: RecipeSource, trial: Trial) -> None:
    """Runs that differ only in their seeds are averaged, so they must have the same inputs."""
    inputs = plan_run(source, trial.folder, trial.settings).inputs
    seeds = map(RunFolder, sorted(trial.folder.parent.glob("seed-*")))
    if other := next((it for it in seeds if it.has_record), None):
        other.check_inputs(inputs, lambda: "start the sweep afresh with another --out")


def _check_size(runs: int) -> None:
    if runs > MAX_RUNS:
        raise InputError(f"A sweep has up to {MAX_RUNS:,} runs, not {runs:,}.")


def _folder_for(sweep: Path, mix: Mapping[str, object]) -> Path:
    """A sweep that began under settings' old names goes on in the folders that have them."""
    spellings = product(*(dict.fromkeys([key, OLD_SETTINGS.get(key, key)]) for key in mix))
    paths = [sweep / _folder_name(dict(zip(it, mix.values(), strict=True))) for it in spellings]
    return next(filter(Path.exists, paths), paths[0])


def _folder_name(mix: Mapping[str, object]) -> str:
    """A name that had to be changed to suit a file system ends in a hash, so it stays unique."""
    text = "+".join(f"{key}={value}" for key, value in mix.items())
    safe = re.sub(r"[^A-Za-z0-9=+_.-]+", "_", text)[:LONGEST_NAME].rstrip(".")
    return safe if safe == text else f"{safe}-{hashlib.sha256(text.encode()).hexdigest()[:6]}"

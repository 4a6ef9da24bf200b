"""Routes for runs: recipes to start from, starting and stopping, and live charts."""

import json
from collections.abc import Iterator
from functools import lru_cache
from itertools import count
from pathlib import Path
from threading import Lock
from typing import Annotated, Any

from fastapi import APIRouter
from pydantic import Field

from plybreed.errors import InputError, known_name, quote, suggest
from plybreed.files import is_locked, names_python_file
from plybreed.reports.histories import Follower, History, in_groups
from plybreed.reports.trends import charts_of
from plybreed.training.folder import RunFolder
from plybreed.training.recipe import LIMITS
from plybreed.training.recipe_files import (
    SHIPPED,
    find_recipe,
    flatten,
    read_recipe_table,
    read_setting,
)
from plybreed.training.runs import plan_run
from plybreed.training.trainers import find_setting
from plybreed.web.choices import Choice, save_player
from plybreed.web.lines import Body, Data, Text
from plybreed.web.workshop import Shop, Workshop

MAX_CHARTED, FOLLOWERS_KEPT = 12, 32
LAST_LINE_BYTES = 50_000
TEXT_SETTINGS = (
    *LIMITS,
    *("genome.activation", "design.activation", "shape.features"),
    *("variation.start", "measure.opponents"),
)

routes, _following = APIRouter(), Lock()


class NewRun(Body):
    recipe: Text
    game: Text | None = None
    name: Annotated[str, Field(max_length=60, pattern=r"^(\w[\w .-]*)?$")] = ""
    settings: dict[Text, Text] = Field(default={}, max_length=200)
    """As they are typed after --set."""


class NamedRun(Body):
    run: Text


class Resumption(NamedRun):
    minutes: float | None = Field(default=None, gt=0, le=100_000)
    """Further ones, in place of the run's own limit."""


class Generation(NamedRun):
    generation: int


class Charted(Body):
    runs: list[Text] = Field(min_length=1, max_length=MAX_CHARTED)
    everything: bool = False


@routes.get("/recipes")
def list_recipes() -> Data:
    tables = {name: read_recipe_table(path) for name, path in SHIPPED.items()}
    return {
        "recipes": [
            {
                "name": name,
                "summary": table["summary"],
                "game": table["game"],
                "settings": list(_open_settings(table)),
            }
            for name, table in tables.items()
        ]
    }


def _open_settings(table: dict[str, Any]) -> Iterator[dict[str, str]]:
    """Those that the page may change. Other text than TEXT_SETTINGS might name a file."""
    for key, value in (dict.fromkeys(LIMITS, "") | dict(flatten(table))).items():
        setting = find_setting(key, table) if key != "format" else None
        if setting and (
            setting.key in TEXT_SETTINGS or (setting.key == key and _is_numeric(value))
        ):
            yield {
                "key": key,
                "alias": setting.alias if setting.key == key else key,
                "value": value if isinstance(value, str) else json.dumps(value),
                "meaning": setting.description.replace("`", ""),
            }


def _is_numeric(value: object) -> bool:
    if isinstance(value, list):
        return bool(value) and all(map(_is_numeric, value))
    return isinstance(value, int | float)


@routes.post("/runs")
def start_run(shop: Shop, wanted: NewRun) -> Data:
    source = find_recipe(known_name(wanted.recipe, SHIPPED, "recipe"))
    offered = list(_open_settings(read_recipe_table(source.path)))
    keys, aliases = ([it[name] for it in offered] for name in ("key", "alias"))
    for key in wanted.settings:
        if key not in keys + aliases:
            raise InputError(f"The page cannot set {quote(key)}. {suggest(key, keys)}")
    changes = [f"{key}={value}" for key, value in wanted.settings.items()]
    games = {"game": shop.game(wanted.game)} if wanted.game else {}
    run = _unused_folder(shop, wanted.name.strip() or source.name)
    plan_run(source, run, dict(map(read_setting, changes)) | games)
    options = [*(f"--set={it}" for it in changes), *(f"--game={it}" for it in games.values())]
    shop.trainers.start(run, [source.name, *options])
    return {"run": shop.name(run)}


def _unused_folder(shop: Workshop, name: str) -> Path:
    """It goes where `plybreed train` would have put it, if that is inside the served folder."""
    home = "runs/" if (shop.folder / "runs").is_dir() else ""
    paths = (shop.path(home + name + f"-{number}" * (number > 1)) for number in count(1))
    return next(it for it in paths if not it.exists() and it not in shop.trainers.running())


@routes.post("/resume")
def resume_run(shop: Shop, wanted: Resumption) -> Data:
    folder = _run_folder(shop, wanted.run)
    if is_locked(folder.path):
        raise InputError(f"{wanted.run} is training already.")
    game = shop.game(str(read_recipe_table(folder.recipe).get("game")))
    options = [f"--game={game}"] if names_python_file(game.title) else []
    if wanted.minutes:
        options.append(f"--minutes={_last_record(folder).get('seconds', 0) / 60 + wanted.minutes}")
    shop.trainers.start(folder.path, [str(folder.path), *options])
    return {"run": wanted.run}


@routes.post("/stop")
def stop_run(shop: Shop, wanted: NamedRun) -> Data:
    shop.trainers.stop(shop.path(wanted.run))
    return {"run": wanted.run}


@routes.post("/generation")
def keep_generation(shop: Shop, wanted: Generation) -> Data:
    """Copy a player out of a run's hall, which changes as it trains. The nearest kept stands in."""
    folder = _run_folder(shop, wanted.run)
    game = shop.game(str(read_recipe_table(folder.recipe).get("game")))
    if not (hall := folder.hall()):
        raise InputError(f"{wanted.run} has kept no generation yet.")
    number = min(hall, key=lambda kept: abs(kept - wanted.generation))
    brain = Choice(source=shop.name(hall[number])).brain(shop, game)
    return {"source": save_player(shop, f"{folder.path.name}-generation-{number}", game, brain)}


@routes.get("/runs")
def list_runs(shop: Shop) -> Data:
    paths = dict.fromkeys([*shop.trainers.known(), *shop.runs()])
    return {"runs": [_describe_run(shop, RunFolder(path)) for path in paths]}


def _describe_run(shop: Workshop, folder: RunFolder) -> Data:
    ours = folder.path in shop.trainers.running()
    facts: Data = {"run": shop.name(folder.path), "error": shop.trainers.failure(folder.path)}
    try:
        last = _last_record(folder)
        game = read_recipe_table(folder.recipe).get("game") if folder.recipe.exists() else None
        result = folder.result()
    except InputError as error:
        return facts | {"status": "damaged", "error": str(error), "hall": [], "retest": {}}
    finished = bool(last) and result.get("generations") == last.get("generation")
    resting = "finished" if finished else "stopped"
    status = "training" if ours else "training elsewhere" if is_locked(folder.path) else resting
    return facts | {
        "status": status,
        "game": game,
        **{key: last.get(key, 0) for key in ("generation", "games", "seconds")},
        "retest": {name: it["score"] for name, it in result.get("retest", {}).items() if finished},
        "hall": list(folder.hall()),
    }


def _last_record(folder: RunFolder) -> dict[str, Any]:
    size = folder.metrics.stat().st_size if folder.metrics.exists() else 0
    lines = list(folder.metrics_lines(max(size - LAST_LINE_BYTES, 0)))
    return folder.read_metrics(len(lines), lines[-1]) if lines else {}


@routes.post("/charts")
def draw_charts(shop: Shop, wanted: Charted) -> Data:
    """Those of `plybreed report`. A run with no generation yet has no line."""
    folders = [RunFolder(shop.path(name)) for name in dict.fromkeys(wanted.runs)]
    histories = [_history(folder.path) for folder in folders if _last_record(folder)]
    if not histories:
        return {"charts": []}
    groups = [
        group._replace(label=", ".join(shop.name(run.folder.path) for run in group.runs))
        for group in in_groups(histories)
    ]
    charts = charts_of(groups)
    shown = [it for it in charts if wanted.everything or it.name.startswith("strength")]
    return {"charts": [{"name": chart.name, "svg": chart.svg()} for chart in shown]}


def _history(path: Path) -> History:
    with _following:
        return _follower(path).history()


_follower = lru_cache(FOLLOWERS_KEPT)(Follower)


def _run_folder(shop: Workshop, name: str) -> RunFolder:
    if not (folder := RunFolder(shop.path(name))).recipe.is_file():
        raise InputError(f"{quote(name)} is no run.")
    return folder

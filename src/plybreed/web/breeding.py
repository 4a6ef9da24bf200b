"""Routes for runs: starting, stopping and deleting them, and their live charts."""

import json
import shutil
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import count
from pathlib import Path
from threading import Lock
from typing import Any

from fastapi import APIRouter
from pydantic import Field

from plybreed.games.game import Game
from plybreed.games.titles import names_own_game
from plybreed.players.loading import load_player
from plybreed.players.storage import find_champion
from plybreed.reports.histories import Follower, Group, History
from plybreed.reports.trends import charts_of
from plybreed.support.errors import InputError, known_name, quote, suggest
from plybreed.support.folders import is_locked
from plybreed.support.writing import patiently
from plybreed.training.folder import RECIPE_FILE, RunFolder
from plybreed.training.meetings import describe_retests
from plybreed.training.recipe import LIMITS
from plybreed.training.recipe_files import (
    find_recipe,
    flatten,
    read_recipe_table,
    read_setting,
)
from plybreed.training.resuming import RUNS
from plybreed.training.run_loop import seconds_spent
from plybreed.training.runs import plan_run
from plybreed.training.shipped import SHIPPED
from plybreed.training.status import CHOOSING
from plybreed.web.choices import PLAYERS_FOLDER, PlayerChoice, roles_in, save_player, unique_name
from plybreed.web.file_names import FileName
from plybreed.web.lines import Body, Data, Text
from plybreed.web.profiles import PROFILES_FOLDER
from plybreed.web.recipes import open_settings
from plybreed.web.workspace import Served, Workspace

MAX_CHARTED, FOLLOWERS_KEPT = 12, 32
LAST_LINE_BYTES = 50_000
FURTHEST = "generations=1000000000"  # for a run that is to have no limit

routes, _following = APIRouter(), Lock()


class NewRun(Body):
    recipe: Text
    game: Text | None = None
    name: FileName = ""
    settings: dict[Text, Text] = Field(default={}, max_length=200)
    """As they are typed after --set."""
    asks: bool = False
    """Whether a name that is taken is reported, and not given a number."""


class NamedRun(Body):
    run: Text


class TimedRun(NamedRun):
    minutes: float | None = Field(default=None, gt=0, le=100_000)
    """Further ones, in place of the run's own limit."""


class NamedGeneration(NamedRun):
    generation: int


class Charted(Body):
    runs: list[Text] = Field(min_length=1, max_length=MAX_CHARTED)
    everything: bool = False


@routes.post("/runs")
def start_run(workspace: Served, wanted: NewRun) -> Data:
    source = find_recipe(known_name(wanted.recipe, SHIPPED, "recipe"))
    changes = _changes(wanted.settings, list(open_settings(read_recipe_table(source.path))))
    games = {"game": workspace.game(wanted.game)} if wanted.game else {}
    usual_name = source._replace(game=wanted.game).folder_name
    named, run = _folders_for(workspace, wanted.name or usual_name)
    plan_run(source, run, dict(map(read_setting, changes)) | games)
    if wanted.asks and run != named:
        return {"taken": workspace.name(named), "free": run.name}
    options = [*(f"--set={it}" for it in changes), *(f"--game={it}" for it in games.values())]
    workspace.trainers.start(run, [source.name, *options])
    return {"run": workspace.name(run)}


def _changes(settings: dict[str, str], offered: list[dict[str, str]]) -> list[str]:
    """As --set takes them. A limit that is blank is none."""
    keys = [it["key"] for it in offered]
    for key in settings.keys() - keys:
        raise InputError(f"The page cannot set {quote(key)}. {suggest(key, keys)}")
    blank = {key for key in LIMITS if not settings.get(key, "?").strip()}
    changes = [f"{key}={value}" for key, value in settings.items() if key not in blank]
    return changes + [FURTHEST] * (blank == set(LIMITS))


def _folders_for(workspace: Workspace, name: str) -> tuple[Path, Path]:
    """The one with that name, and the first like it that is free.

    They lie where `plybreed train` would have put them, if that is inside the served folder.
    """
    has_home = (workspace.folder / RUNS).is_dir() and not (
        workspace.folder / RUNS / RECIPE_FILE
    ).exists()
    is_reserved = name.lower() in (RUNS.name, PLAYERS_FOLDER, PROFILES_FOLDER)
    stem = f"{RUNS}/{name}" if has_home or is_reserved else name
    paths = (workspace.path(stem + f"-{number}" * (number > 1)) for number in count(1))
    free = next(it for it in paths if not it.exists() and it not in workspace.trainers.running())
    return workspace.path(stem), free


@routes.post("/resume")
def resume_run(workspace: Served, wanted: TimedRun) -> Data:
    folder = _run_folder(workspace, wanted.run)
    _check_idle(folder, wanted.run)
    spent = seconds_spent(folder.load_checkpoint() or {"seconds": 0}) / 60
    limits = [f"--minutes={spent + wanted.minutes}"] if wanted.minutes else []
    workspace.trainers.start(folder.path, [*_to_train_on(workspace, folder), *limits])
    return {"run": wanted.run}


@routes.post("/finish")
def finish_run(workspace: Served, wanted: NamedRun) -> Data:
    """Its limit becomes the generation that it has reached, so it goes on to choose a champion.

    One that has finished, or is about to, is left as it is.
    """
    folder = _run_folder(workspace, wanted.run)
    if not _last_record(folder):
        raise InputError(f"{wanted.run} has saved no generation yet.")
    run, arguments = _describe_run(workspace, folder), _to_train_on(workspace, folder)
    if run["status"] == "training elsewhere":
        raise _elsewhere(wanted.run)
    if run["status"] != "finished" and run["activity"] != CHOOSING:
        workspace.trainers.finish(
            folder.path, lambda: [*arguments, f"--generations={_last_record(folder)['generation']}"]
        )
    return {"run": wanted.run}


def _to_train_on(workspace: Workspace, folder: RunFolder) -> list[str]:
    game = _game_of(workspace, folder)
    return [str(folder.path), *[f"--game={game}"] * names_own_game(game.title)]


def _elsewhere(name: str) -> InputError:
    return InputError(f"{name} was not started here. Stop it where it was, with Ctrl-C.")


@routes.post("/delete")
def delete_run(workspace: Served, wanted: NamedRun) -> Data:
    """One that failed before it had a folder is only forgotten."""
    if (path := workspace.path(wanted.run)) in workspace.trainers.running():
        raise InputError(f"{wanted.run} is training. Stop it first.")
    if path not in workspace.trainers.known() or (path / RECIPE_FILE).exists():
        _check_idle(_run_folder(workspace, wanted.run), wanted.run)
        if any(path.glob(f"*/{RECIPE_FILE}")):
            raise InputError(f"{wanted.run} has other runs inside it. Delete those first.")
        patiently(shutil.rmtree, path)
    workspace.trainers.forget(path)
    return {"run": wanted.run}


@routes.get("/settings")
def show_settings(workspace: Served, run: Text) -> Data:
    table = read_recipe_table(_run_folder(workspace, run).recipe)
    settings = flatten({key: it for key, it in table.items() if key != "origin"})
    return {"settings": {key: json.dumps(it, ensure_ascii=False) for key, it in settings}}


@routes.post("/stop")
def stop_run(workspace: Served, wanted: NamedRun) -> Data:
    path = workspace.path(wanted.run)
    if path not in workspace.trainers.running() and is_locked(path):
        raise _elsewhere(wanted.run)
    workspace.trainers.stop(path)
    return {"run": wanted.run}


@routes.post("/generation")
def keep_generation(workspace: Served, wanted: NamedGeneration) -> Data:
    """Copy a player out of a run's hall, which changes as it trains. The nearest kept stands in."""
    folder = _run_folder(workspace, wanted.run)
    game = _game_of(workspace, folder)
    if not (hall := folder.hall()):
        raise InputError(f"{wanted.run} has kept no generation yet.")
    number = min(hall, key=lambda kept: abs(kept - wanted.generation))
    brain = PlayerChoice(source=workspace.name(hall[number])).brain(workspace, game)
    name = unique_name(f"{folder.path.name}-generation-{number}", brain)
    return {"source": save_player(workspace, name, game, brain)}


@routes.post("/export")
def export_page(workspace: Served, wanted: NamedRun) -> Data:
    """The champion as one page, as `plybreed export` writes it."""
    from plybreed.interop.export.page_files import page_text

    folder = _run_folder(workspace, wanted.run)
    if not (champion := find_champion(folder.path)):
        raise InputError(f"{wanted.run} has no champion yet.")
    player = load_player(workspace.path(workspace.name(champion)), _game_of(workspace, folder))
    cast = (it.style(player.game) for it in roles_in(workspace, folder.path))
    with workspace.search_slot():
        text = page_text(replace(player, name=folder.path.name, cast=tuple(cast)))
    return {"name": f"{folder.path.name}.html", "text": text}


@routes.get("/runs")
def list_runs(workspace: Served) -> Data:
    paths = dict.fromkeys([*workspace.trainers.known(), *workspace.runs()])
    runs = [_describe_run(workspace, RunFolder(path)) for path in paths]
    return {"runs": runs, "most_charted": MAX_CHARTED}


def _describe_run(workspace: Workspace, folder: RunFolder) -> Data:
    ours = folder.path in workspace.trainers.running()
    facts: Data = {
        "run": workspace.name(folder.path),
        **workspace.trainers.status(folder.path)._asdict(),
    }
    try:
        last = _last_record(folder)
        game = read_recipe_table(folder.recipe).get("game") if folder.recipe.exists() else None
        result, stamp = folder.result(), _stamp(folder)
    except InputError as error:
        return facts | {"status": "damaged", "error": str(error), "hall": []}
    finished = bool(last) and result.get("generations") == last.get("generation")
    resting = "finished" if finished else "stopped"
    status = "training" if ours else "training elsewhere" if is_locked(folder.path) else resting
    return facts | {
        "status": status,
        "champion": find_champion(folder.path) is not None,
        "game": game,
        **{key: last.get(key, 0) for key in ("generation", "games", "seconds")},
        "verdict": result.get("verdict"),
        "retest": describe_retests(result),
        "stamp": stamp,
        "hall": list(folder.hall()),
    }


def _stamp(folder: RunFolder) -> str:
    """It changes with the run's settings, and so tells it from an earlier run of the same name."""
    with suppress(OSError):
        return str(folder.recipe.stat().st_mtime_ns)
    return ""


def _last_record(folder: RunFolder) -> dict[str, Any]:
    size = folder.metrics.stat().st_size if folder.metrics.exists() else 0
    lines = list(folder.metrics_lines(max(size - LAST_LINE_BYTES, 0)))
    return folder.read_metrics(len(lines), lines[-1]) if lines else {}


@routes.post("/charts")
def draw_charts(workspace: Served, wanted: Charted) -> Data:
    """Those of `plybreed report`, but with a line for each run that has a generation."""
    folders = [RunFolder(workspace.path(name)) for name in dict.fromkeys(wanted.runs)]
    histories = [_history(folder.path) for folder in folders if _last_record(folder)]
    if not histories:
        return {"charts": []}
    charts = charts_of([Group(workspace.name(run.folder.path), [run]) for run in histories])
    telling = [it for it in charts if it.name.startswith(("strength", "returns"))]
    shown = charts if wanted.everything or not telling else telling
    return {"charts": [{"name": chart.name, "svg": chart.svg()} for chart in shown]}


def _history(path: Path) -> History:
    with _following:
        return _follower(path, _stamp(RunFolder(path))).history()


@lru_cache(FOLLOWERS_KEPT)
def _follower(path: Path, stamp: str) -> Follower:
    return Follower(path)


def _run_folder(workspace: Workspace, name: str) -> RunFolder:
    if not (folder := RunFolder(workspace.path(name))).recipe.is_file():
        raise InputError(f"{quote(name)} is no run.")
    return folder


def _game_of(workspace: Workspace, folder: RunFolder) -> Game:
    return workspace.game(str(read_recipe_table(folder.recipe).get("game")))


def _check_idle(folder: RunFolder, name: str) -> None:
    if is_locked(folder.path):
        raise InputError(f"{name} is training already.")

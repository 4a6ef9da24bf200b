"""Recipes, commands and runs that use the first release's names for settings and metrics.

`recipes.jsonl` is what that release made of its own recipes, and `settings.jsonl` what it made of
changes that between them use every setting that it had.
"""

import csv
import json
import shutil
from pathlib import Path

import pytest
import tomli_w

import plybreed
from plybreed.support.settings import Settings
from plybreed.training import recipe_files
from plybreed.training.recipe import Origin, Recipe
from plybreed.training.recipe_files import SHIPPED, flatten, read_recipe_table
from plybreed.training.trainers import find_setting, validate_recipe
from tests.helpers import ROOT

STORED = ROOT / "tests/stored/format-1"
NEWER = {"balanced", "measure.balanced", "overlap", "start_from"}
NEWER |= {"learning.average_window", "learning.prior_positions"}
QUICK = ["--generations=1", "--set=games=4", "--set=measure.retest_games=2"]


def cases(name):
    found = list(map(json.loads, (STORED / name).read_text("utf-8").splitlines()))
    return pytest.mark.parametrize("case", found, ids=[it["name"] for it in found])


def extended(path, case, settings):
    """Dotted keys are written as they are typed, which `flatten` leaves alone."""
    path.write_text(tomli_w.dumps({"format": 1, "extends": case["name"], **settings}), "utf-8")
    return validate_recipe(read_recipe_table(path))


def assert_same(recipe, released):
    assert recipe == validate_recipe(released)
    unnamed = {"search.without": None}  # search features have aliases of their own
    now, then = (dict(flatten(it)) | unnamed for it in (recipe.by_alias(), released))
    assert now.items() >= then.items() and now.keys() - then.keys() <= NEWER


@pytest.fixture
def released_recipes(monkeypatch):
    paths = {path.stem: path for path in (STORED / "recipes").glob("*.toml")}
    monkeypatch.setattr(recipe_files, "SHIPPED", paths)
    return paths


@cases("recipes.jsonl")
def test_released_recipes_load_as_they_did(released_recipes, case):
    recipe = validate_recipe(read_recipe_table(released_recipes[case["name"]]))
    assert_same(recipe, case["recipe"])
    assert case["name"] in SHIPPED


@cases("settings.jsonl")
def test_either_name_of_each_setting_overrides_the_released_one(tmp_path, released_recipes, case):
    settings = case["settings"]
    assert_same(extended(tmp_path / "old.toml", case, settings), case["recipe"])
    found = {key: find_setting(key, case["recipe"]) for key in settings}
    renamed = {it.key if key == it.alias else key: settings[key] for key, it in found.items()}
    assert_same(extended(tmp_path / "new.toml", case, renamed), case["recipe"])


@cases("settings.jsonl")
def test_released_names_override_a_shipped_recipe(tmp_path, case):
    recipe = extended(tmp_path / "mine.toml", case, case["settings"])
    assert dict(flatten(recipe.by_alias())).items() >= case["settings"].items()


def test_both_names_at_once_are_refused(cli):
    both = "[learning]\nforesight = 0.5\ntd_lambda = 0.5\n"
    Path("a.toml").write_text(f'format = 1\nextends = "tictactoe"\n{both}')
    Path("b.toml").write_text(
        SHIPPED["gomoku"]
        .read_text("utf-8")
        .replace("[learning]\n", "[learning]\nforesight = 0.5\n")
    )
    for command in (
        ["train", "a.toml"],
        ["train", "b.toml"],
        ["train", "tictactoe", "--set=learning.foresight=0.5", "--set=learning.td_lambda=0.5"],
        ["sweep", "tictactoe", "--vary=learning.foresight=0,1", "--set=learning.td_lambda=0.5"],
    ):
        assert "td_lambda is given twice: foresight is its older name" in cli(*command).refusal
    assert not list(Path().rglob("recipe.toml"))


def test_a_sweep_keeps_the_names_that_it_was_given(cli):
    command = "sweep", "tictactoe", "--seeds=1", *QUICK, "--json"
    old, new = (
        cli(*command, f"--vary=learning.{name}=0,1").json["runs"]
        for name in ("foresight", "td_lambda")
    )
    assert [Path(it["folder"]).parent.name for it in old] == [
        f"learning.foresight={n}" for n in "01"
    ]
    assert [it["settings"]["learning.foresight"] for it in old] == [0, 1]
    assert [it["champion_id"] for it in old] == [it["champion_id"] for it in new]
    assert old[0]["champion_id"] != old[1]["champion_id"]


def test_a_stored_run_resumes_under_either_name_and_has_both_metrics(cli):
    shutil.copytree(STORED / "self-play-run", "run")
    mine = STORED / "self-play-run/recipe.toml"
    for total, (recipe, name) in enumerate(
        [("run", "nnue_units"), (mine, "hidden"), (mine, "nnue_units"), ("tictactoe", "hidden")], 3
    ):
        run = plybreed.train(recipe, out="run", generations=total, settings={f"shape.{name}": 16})
        assert run.resumed_from == total - 1
    assert "nnue_units = 16" in cli("train", "run", "--set=shape.hidden=32").refusal
    assert [it["benchmark_score"] for it in run.metrics] == [it["fitness"] for it in run.metrics]
    written = json.loads(Path("run/metrics.jsonl").read_text().splitlines()[-1])
    assert written["fitness"] == written["benchmark_score"] == 1000 * written["score_classic"]
    assert cli("report", "run", "--csv", "a.csv").code == 0
    first = next(csv.DictReader(Path("a.csv").read_text().splitlines()))
    assert first["fitness"] == first["benchmark_score"] == "600"


def test_show_gives_a_whole_recipe_under_each_set_of_names(cli):
    shown = cli("show", "chess", "--json").json
    assert shown["recipe"]["shape"]["hidden"] == shown["settings"]["shape"]["nnue_units"] == 96
    assert validate_recipe(shown["recipe"]) == validate_recipe(shown["settings"])


def test_every_setting_is_described():
    def sections(kind):
        for child in kind.__subclasses__():
            yield from (child, *sections(child))

    ours = ("plybreed.training", "plybreed.brains")
    kinds = {it for it in sections(Settings) if it.__module__.startswith(ours)} - {Origin}
    kinds -= {it for it in kinds if it.__module__.endswith("own_operators")}  # in no recipe
    tables = {"search", "measure", "origin", "genome", "scoring", "pairing", "selection"}
    tables |= {"variation", "playoff", "islands", "shape", "design", "learning", "starts"}
    tables |= {"rewards", "teacher", "kind", "network", "gumbel", "alphazero"}
    bare = [
        (kind.__name__, name)
        for kind in kinds
        for name in kind.model_fields
        if not kind.describe(name) and name not in tables
    ]
    assert Recipe in kinds and bare == []

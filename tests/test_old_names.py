"""What a release stored under old names opens whole. An old name that is typed is refused.

`recipes.jsonl` is what the first release made of its own recipes, and `settings.jsonl` what it
made of changes that between them use every setting that it had.
"""

import csv
import json
import shutil
from pathlib import Path
from typing import Literal

import pytest
import tomli_w

import plybreed
from plybreed.support.old_names import OLD_NAMES, OLD_SETTINGS, migrate_feature, migrate_player
from plybreed.training import recipe_files
from plybreed.training.evolution.recipe import VARIATIONS
from plybreed.training.evolution.vectors.variations import CrossAndMutate
from plybreed.training.recipe_files import SHIPPED, flatten, read_recipe_table, resolve
from plybreed.training.trainers import validate_recipe
from tests.helpers import ROOT

STORED, TYPED = ROOT / "tests/stored/format-1", ROOT / "tests/stored/old-names"
NEWER = {"balanced", "measure.balanced", "measure.fitted", "overlap", "start_from"}
NEWER |= {"learning.average_window", "learning.prior_positions"}


def cases(name):
    found = list(map(json.loads, (STORED / name).read_text("utf-8").splitlines()))
    return pytest.mark.parametrize("case", found, ids=[it["name"] for it in found])


def from_file(path, table):
    path.write_text(tomli_w.dumps(table), "utf-8")
    return validate_recipe(read_recipe_table(path))


def under_old_names(recipe):
    settings = flatten(recipe.model_dump(exclude_none=True))
    return {OLD_SETTINGS.get(key, key): it for key, it in settings}


def assert_same(recipe, released):
    now, then = under_old_names(recipe), dict(flatten(released))
    then["search.without"] = list(map(migrate_feature, then["search.without"]))
    assert now.items() >= then.items() and now.keys() - then.keys() <= NEWER


@pytest.fixture
def released_recipes(monkeypatch):
    paths = {path.stem: path for path in (STORED / "recipes").glob("*.toml")}
    monkeypatch.setattr(recipe_files, "SHIPPED", paths)
    return paths


@cases("recipes.jsonl")
def test_released_recipes_load_as_they_did(released_recipes, case):
    assert_same(validate_recipe(read_recipe_table(released_recipes[case["name"]])), case["recipe"])
    assert case["name"] in SHIPPED


@cases("settings.jsonl")
def test_a_users_recipe_loads_as_it_did(tmp_path, released_recipes, case):
    for table in (case["recipe"], {"format": 1, "extends": case["name"], **case["settings"]}):
        assert_same(from_file(tmp_path / "mine.toml", table), case["recipe"])


@cases("settings.jsonl")
def test_old_names_in_a_file_override_a_shipped_recipe(tmp_path, case):
    table = {"format": 1, "extends": case["name"], **case["settings"]}
    assert (
        under_old_names(from_file(tmp_path / "a.toml", table)).items() >= case["settings"].items()
    )


@cases("settings.jsonl")
def test_an_old_setting_that_is_typed_is_refused_with_its_new_name(tmp_path, case):
    table = from_file(tmp_path / "a.toml", case["recipe"]).model_dump(exclude_none=True)
    for old in case["settings"].keys() & OLD_NAMES["setting"].keys():
        new = OLD_NAMES["setting"][old].rpartition(".")[2]
        with pytest.raises(plybreed.InputError, match=f"It is now called '{new}'"):
            resolve(table, {old: case["settings"][old]}, "mine")


@pytest.mark.parametrize(
    ("command", "new"),
    [
        ("analyse tictactoe classic,table=4", "hash"),
        ("analyse tictactoe classic,Table=4,depth=2", "hash"),
        ("analyse chess uci:absent,patience=4", "timeout"),
        ("analyse tictactoe classic,without=futility+passing", "null-move"),
        ("analyse tictactoe classic,without=table", "tt-cutoffs"),
        ("tune tictactoe classic --vary table=1..9", "hash"),
        ("train tictactoe --set search.without=['reductions']", "lmr"),
        ("train tictactoe --set shape.hidden=16", "nnue_units"),
        ("sweep tictactoe --vary learning.foresight=0,1", "td_lambda"),
    ],
)
def test_a_command_with_an_old_name_is_told_the_new_one(cli, command, new):
    assert f"It is now called '{new}'." in cli(*command.split()).refusal
    assert not list(Path().rglob("recipe.toml"))


def test_both_names_in_one_file_are_refused(cli):
    both = "[learning]\nforesight = 0.5\ntd_lambda = 0.5\n"
    Path("a.toml").write_text(f'format = 1\nextends = "tictactoe"\n{both}')
    whole = SHIPPED["gomoku"].read_text("utf-8")
    Path("b.toml").write_text(whole.replace("[learning]\n", "[learning]\nforesight = 0.5\n"))
    for name in ("a.toml", "b.toml"):
        assert "learning.td_lambda is given twice" in cli("train", name).refusal


def test_an_installed_operator_keeps_a_name_that_ours_gave_up(tmp_path, monkeypatch):
    class Theirs(CrossAndMutate):
        kind: Literal["theirs"] = "theirs"
        rate: float = 0.0

    monkeypatch.setitem(VARIATIONS.built_in, "theirs", Theirs)
    table = {"format": 1, "extends": "draughts-mlp", "variation": {"kind": "theirs", "rate": 0.9}}
    variation = from_file(tmp_path / "a.toml", table).variation
    assert (variation.rate, variation.mutation_rate) == (0.9, Theirs().mutation_rate)


@pytest.mark.parametrize("name", ["run", "network-run", "self-play-run", "data-run"])
def test_a_stored_champion_keeps_its_id(cli, name):
    result = json.loads((STORED / name / "result.jsonl").read_text())
    assert cli("show", STORED / name, "--games=0", "--json").json["id"] == result["champion_id"]


def test_a_stored_run_resumes_under_the_new_names(cli):
    shutil.copytree(STORED / "self-play-run", "run")
    for total, recipe in enumerate(["run", STORED / "self-play-run/recipe.toml", "tictactoe"], 3):
        run = plybreed.train(
            recipe, out="run", generations=total, settings={"shape.nnue_units": 16}
        )
        assert run.resumed_from == total - 1
    assert "nnue_units = 16" in cli("train", "run", "--set=shape.nnue_units=32").refusal
    assert "fitness" not in Path("run/metrics.jsonl").read_text().splitlines()[-1]
    assert cli("report", "run", "--csv", "a.csv").code == 0
    rows = list(csv.DictReader(Path("a.csv").read_text().splitlines()))
    assert len(rows) == 5 and "fitness" not in rows[0] and rows[0]["benchmark_score"] == "600"
    assert all(
        int(it["benchmark_score"]) == round(1000 * float(it["score_classic"])) for it in rows
    )


def test_a_stored_sweep_goes_on_in_its_folders(cli):
    shutil.copytree(STORED / "self-play-run", folder := Path("sweep/shape.hidden=16/seed-1"))
    varied = "--vary=shape.nnue_units=16", "--seeds=1", "--generations=3"
    [run] = cli("sweep", "tictactoe", *varied, "--out=sweep", "--json").json["runs"]
    assert (Path(run["folder"]), run["resumed_from"]) == (folder, 2)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            "classic,table=4,without=table+PASSING+see",
            "classic,hash=4,without=tt-cutoffs+null-move+see",
        ),
        ("uci:a,patience=2,option.table=1,[clock=1]", "uci:a,timeout=2,option.table=1,[clock=1]"),
        ("a,table=4/b.toml,name=passing", "a,table=4/b.toml,name=passing"),
    ],
)
def test_only_a_players_options_are_migrated(old, new):
    assert migrate_player(old) == new


def test_a_run_that_was_started_with_old_names_goes_on(cli):
    """Its recipe has the new names, and its origin the old ones that were typed."""
    shutil.copytree(TYPED / "run", "run")
    changes = "--set=learning.td_lambda=0.5", "--set=search.without=['tt-cutoffs']"
    run = cli("train", "tictactoe", *changes, "--generations=2", "--out=run", "--json").json
    assert run["resumed_from"] == 1 and "foresight" not in Path("run/recipe.toml").read_text()


def test_a_stored_tournament_goes_on_under_its_players_new_options(cli):
    shutil.copytree(TYPED / "tournament", "event")
    command = "tournament", "tictactoe", "--games=2", "--out=event", "--json", "random"
    assert "cannot go on" in cli(*command, "classic,hash=2,without=lmr+tt-cutoffs").refusal
    assert cli(*command, "classic,hash=1,without=lmr+tt-cutoffs").json["resumed_from"] == 2


def test_a_stored_tuning_goes_on_under_its_players_new_options(cli):
    shutil.copytree(TYPED / "tuning", "tuning")
    command = "tune", "tictactoe", "classic,without=null-move", "--vary=hash=1..3", "--games=4"
    assert cli(*command, "--out=tuning", "--json").json["resumed_from"] == 4

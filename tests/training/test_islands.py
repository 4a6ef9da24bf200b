import json
import shutil

import pytest

import plybreed
from plybreed import InputError
from plybreed.training.folder import RunFolder
from tests.helpers import ROOT
from tests.small_runs import PLAYOFF

SMALL = PLAYOFF | {"population": 12, "islands.interval": 3, "islands.count": 3}


def train(out, generations, settings=(), recipe="gomoku-scripts", **options):
    settings = SMALL | dict(settings)
    return plybreed.train(recipe, out=out, generations=generations, settings=settings, **options)


def archipelago(run):
    return RunFolder(run.folder).load_checkpoint()["archipelago"]


def numbers(run):
    """Of each island's members."""
    return [[it["lineage"][-1] for it in each["members"]] for each in archipelago(run)["islands"]]


def home(number):
    return number // 12 % 3


@pytest.mark.parametrize("recipe", ["gomoku-scripts", "tictactoe-weights"])
@pytest.mark.parametrize("pause", [3, 4])
def test_workers_and_resumptions_change_nothing(tmp_path, recipe, pause):
    fewer = {"selection.parents": 4}
    whole = train(tmp_path / "whole", 8, fewer, recipe, workers=1)
    train(tmp_path / "parts", pause, fewer, recipe, workers=2)
    parts = train(tmp_path / "parts", 8, fewer, recipe, workers=5)
    assert (parts.resumed_from, parts.champion_id) == (pause, whole.champion_id)
    assert archipelago(parts) == archipelago(whole)
    assert [record["generation"] for record in whole.metrics] == [3, 6, 8]


def test_the_best_of_each_island_replace_the_last_of_the_next(tmp_path):
    before = numbers(train(tmp_path / "run", 2))
    assert [set(map(home, island)) for island in before] == [{0}, {1}, {2}]
    apart = numbers(train(tmp_path / "apart", 3, {"islands.migrants": 0}))
    after = numbers(train(tmp_path / "run", 3))
    assert after == [apart[at][:10] + apart[at - 1][:2] for at in range(3)]


@pytest.mark.long
def test_islands_learn_and_the_lineage_reaches_the_first_generation(tmp_path):
    brief = {"playoff.entrants": 4, "measure.retest_games": 300}
    run = plybreed.train("gomoku-islands", out=tmp_path, generations=60, settings=brief)
    assert run.retest["reference"].score > 0.6  # with parents chosen at random it is 0.25 to 0.5
    assert run.games > 60 * 4 * 64 * 2
    assert json.loads((tmp_path / "lineage.jsonl").read_text().splitlines()[0])["parent"] is None


def test_a_run_of_islands_can_be_reported(cli):
    train("run", 6)
    assert cli("report", "run", "--json").json["groups"]


@pytest.mark.parametrize(
    ("recipe", "settings", "cause"),
    [
        ("gomoku-scripts", {"islands.migrants": 7}, "half the population"),
        ("gomoku-scripts", {"islands.count": 1000, "population": 100}, "50,000 players"),
        ("checkers-blondie", {"islands.count": 100, "population": 30}, "not 3,000 of"),
        ("tictactoe-weights", {"variation.kind": "cma-es", "selection.parents": 4}, "migrants=0"),
        ("tictactoe", {}, "Unknown setting"),
    ],
)
def test_islands_that_cannot_work_are_refused(tmp_path, recipe, settings, cause):
    with pytest.raises(InputError, match=cause):
        train(tmp_path / "run", 2, settings, recipe)
    assert not (tmp_path / "run").exists()


def test_a_stored_run_resumes(tmp_path):
    shutil.copytree(ROOT / "tests/stored/format-1/islands-run", tmp_path / "run")
    assert plybreed.train(tmp_path / "run", generations=4).resumed_from == 3

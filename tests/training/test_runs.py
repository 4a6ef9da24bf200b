import json
import shutil
import signal
import subprocess
import time
from random import Random

import pytest

import plybreed
from plybreed import InputError
from plybreed.training import recipe_files, run_loop
from plybreed.training.folder import RunFolder
from tests.helpers import PLYBREED, ROOT, folder_contents

RECIPES = ["gomoku-scripts", "gomoku-scripts-classic"]
RULES = {"variation.kind": "rule-mutation"}
SMALL = {"population": 16, "playoff.games": 2, "measure.retest_games": 20}


def train(out, generations=6, recipe=RECIPES[0], settings=None, **options):
    return plybreed.train(
        recipe, out=out, generations=generations, settings=SMALL | (settings or {}), **options
    )


def history(run):
    """All that should repeat: the champion, the metrics but for their times, and the population."""
    metrics = [record | {"seconds": 0} for record in run.metrics]
    return (
        run.champion_id,
        run.games,
        metrics,
        RunFolder(run.folder).load_checkpoint()["population"],
    )


def test_evolution_learns_from_nothing(tmp_path, gomoku):
    brief = {"playoff.entrants": 4, "playoff.games": 20, "measure.retest_games": 300}
    run = plybreed.train("gomoku-scripts", out=tmp_path, generations=100, settings=brief)
    assert run.metrics[0]["benchmark_score"] < 100
    assert run.retest["reference"].score > 0.6  # with parents chosen at random it is about 0.1
    champion = plybreed.load_player(run.folder, gomoku)
    assert champion.brain.identity() == run.champion_id
    best = tmp_path / "hall" / f"generation-{run.champion_generation:06}.toml"
    assert plybreed.load_player(best, gomoku).brain == champion.brain
    lineage = list(map(json.loads, (tmp_path / "lineage.jsonl").read_text().splitlines()))
    assert (lineage[0]["parent"], lineage[0]["attack"], lineage[0]["defence"]) == (None, "", "")
    assert lineage[-1]["combine"] == champion.brain.fields()["combine"]


@pytest.mark.parametrize("recipe", RECIPES)
def test_workers_and_resumptions_change_nothing(tmp_path, recipe):
    whole = train(tmp_path / "whole", 12, recipe, workers=1)
    train(tmp_path / "parts", 5, recipe, workers=2)
    parts = plybreed.train(recipe, out=tmp_path / "parts", generations=12, workers=3)
    assert (whole.resumed_from, parts.resumed_from) == (0, 5)
    assert history(whole) == history(parts)
    assert history(whole) != history(train(tmp_path / "other", 12, recipe, seed=2))


def test_the_fixed_opponents_steer_nothing(tmp_path):
    usual = train(tmp_path / "a", 20)
    other = train(
        tmp_path / "b", 20, settings={"measure.opponents": ["random"], "measure.games": 4}
    )
    assert usual.champion_id == other.champion_id
    assert history(usual)[3] == history(other)[3]


@pytest.mark.parametrize("pairing", ["knockout", "racing"])
@pytest.mark.parametrize("selection", ["by-round", "By-Round-And-Cost", "best"])
def test_any_pairing_mixes_with_any_selection(tmp_path, pairing, selection):
    parts = {"pairing.kind": pairing, "selection.kind": selection, "population": 13}
    run = train(tmp_path, 4, RECIPES[1], parts, game="tictactoe")
    assert len(history(run)[3]["members"]) == 13
    assert list(run.retest) == ["random"]


def test_the_other_starting_scripts(tmp_path, gomoku):
    start = {"attack": "A=T*T;", "defence": "A=T*T;", "combine": "A=O*U+O+U;"}
    run = train(tmp_path, 1, RECIPES[1], {"variation.start": start, "measure.retest_games": 2000})
    assert plybreed.load_player(run.champion, gomoku).brain.fields() == start
    assert run.retest["reference"].score == pytest.approx(0.04, abs=0.02)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"seed": 2}, "seed = 1, and cannot go on with 2"),
        ({"game": "gomoku"}, "game"),
        ({"settings": {"population": 20}}, "population = 16"),
        ({"recipe": RECIPES[1]}, "cannot go on"),
    ],
)
def test_a_contradiction_changes_nothing(tmp_path, options, cause):
    train(tmp_path, 2)
    before = folder_contents(tmp_path)
    with pytest.raises(InputError, match=cause):
        train(tmp_path, 4, **options)
    assert folder_contents(tmp_path) == before


def test_a_run_follows_its_own_recipe_whatever_the_shipped_one_became(tmp_path, monkeypatch):
    expected = history(train(tmp_path / "whole"))
    train(tmp_path / "run", 3)
    monkeypatch.setitem(recipe_files.SHIPPED, RECIPES[0], recipe_files.SHIPPED[RECIPES[1]])
    assert history(train(tmp_path / "run")) == expected


def test_a_recipe_file_resumes_until_it_is_changed(tmp_path):
    recipe = shutil.copy(recipe_files.SHIPPED[RECIPES[1]], tmp_path / "mine.toml")
    train(tmp_path / "run", 2, recipe, seed=7)
    assert plybreed.train(recipe, out=tmp_path / "run", generations=3).resumed_from == 2
    recipe.write_text(recipe.read_text().replace("games = 3", "games = 5"))
    with pytest.raises(InputError, match=r"pairing\.games = 3"):
        plybreed.train(recipe, out=tmp_path / "run")


def test_editing_the_stored_recipe_is_noticed(tmp_path):
    train(tmp_path, 2)
    stored = tmp_path / "recipe.toml"
    stored.write_text(stored.read_text().replace("seed = 1", "seed = 5"))
    with pytest.raises(InputError, match="has been edited"):
        plybreed.train(tmp_path, generations=3)


@pytest.mark.parametrize("name", ["notes.txt", "recipe.toml"])
def test_a_folder_of_other_files_is_left_alone(tmp_path, name):
    shutil.copy(recipe_files.SHIPPED[RECIPES[0]], tmp_path / name)
    before = folder_contents(tmp_path)
    for out in (tmp_path, tmp_path / name, tmp_path / name / "below"):
        with pytest.raises(InputError):
            train(out)
    assert folder_contents(tmp_path) == before


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"populaton": 5}, "Did you mean 'population'"),
        ({"population": 10**9}, "population: It must be at most 10,000"),
        ({"population": "many"}, "population: It must be a whole number"),
        ({"population.size": 4}, "single value"),
        ({"population": 4}, "below the population"),
        ({"pairing.kind": "knock-out"}, "Did you mean 'knockout'"),
        ({"pairing.size_penalty": float("nan")}, "finite"),
        ({"variation.start.attack": "A=Z;"}, "attack script, at character 3"),
        ({"variation.rates.attack.Q": 1}, "the sensor 'Q', which gomoku,size=10 lacks"),
        ({"variation.rates.terms": {"sensor": 0, "number": 0, "variable": 0}}, "above 0"),
        (
            RULES | {"variation.sensors": ["bridge"]},
            "'bridge', which gomoku,size=10 lacks.*'bridges'",
        ),
        ({"measure.opponents": ["uci:rm"]}, "Unknown built-in player"),
        ({"game": "tictactoe", "measure.opponents": ["reference"]}, "does not play"),
    ],
)
def test_a_bad_recipe_makes_no_folder(tmp_path, settings, cause):
    with pytest.raises(InputError, match=cause):
        train(tmp_path / "run", settings=settings)
    assert not (tmp_path / "run").exists()


def test_a_damaged_checkpoint_falls_back_and_metrics_are_cut(tmp_path, caplog):
    expected = history(train(tmp_path / "whole"))
    train(tmp_path / "run", 2)
    folder = RunFolder(train(tmp_path / "run", 4).folder)
    folder.checkpoint.write_bytes(folder.checkpoint.read_bytes()[:-50])
    resumed = train(folder.path)
    assert (resumed.resumed_from, history(resumed)) == (2, expected)
    assert "damaged" in caplog.text
    for path in (folder.checkpoint, folder.previous_checkpoint):
        path.write_text("")
    with pytest.raises(InputError, match="damaged"):
        train(folder.path)


def test_truncated_metrics_lose_only_what_was_cut(tmp_path):
    folder = RunFolder(train(tmp_path, 3).folder)
    folder.metrics.write_bytes(folder.metrics.read_bytes()[:-9])
    assert [record["generation"] for record in train(tmp_path, 5).metrics] == [1, 2, 4, 5]


@pytest.mark.parametrize("crash_at", range(1, 12))
def test_a_crash_at_any_write_resumes_to_the_same_run(tmp_path, monkeypatch, crash_at):
    expected = history(train(tmp_path / "whole", 3))
    writes = iter(range(1, 100))

    def fsync(descriptor):
        if next(writes) == crash_at:
            raise OSError("power cut")

    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", fsync)
        patch.setattr(run_loop, "CHECKPOINT_SECONDS", 0)
        patch.setattr(run_loop, "MAX_SHARE_SPENT_SAVING", float("inf"))
        with pytest.raises(OSError, match="power cut"):
            train(tmp_path / "run", 3)
    assert history(train(tmp_path / "run", 3)) == expected


def start_process(out, generations):
    command = [*PLYBREED, "train", RECIPES[0], f"--out={out}", f"--generations={generations}"]
    command += [f"--set={key}={value}" for key, value in SMALL.items()]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def wait_for_checkpoint(out, process):
    folder = RunFolder(out)
    before = folder.load_checkpoint()
    while folder.load_checkpoint() == before:
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.05)


@pytest.mark.process
def test_kills_and_ctrl_c_resume_to_the_unbroken_run(tmp_path):
    out = tmp_path / "my run"
    for stop in (signal.SIGKILL, signal.SIGINT, signal.SIGKILL):
        with start_process(out, 10**6) as process:
            wait_for_checkpoint(out, process)
            with pytest.raises(InputError, match="Another plybreed is training"):
                train(out)
            time.sleep(Random(stop).random() / 2)
            process.send_signal(stop)
            _, errors = process.communicate()
        if stop == signal.SIGINT:
            saved = RunFolder(out).load_checkpoint()["population"]["generations"]
            assert process.returncode == 130
            assert f"Saved at generation {saved:,}. To resume:\n  plybreed train '{out}'" in errors
    generations = RunFolder(out).load_checkpoint()["population"]["generations"] + 5
    assert history(train(out, generations)) == history(train(tmp_path / "whole", generations))


def test_format_1_still_opens(tmp_path, gomoku):
    stored = ROOT / "tests" / "stored" / "format-1"
    result = json.loads((stored / "run" / "result.jsonl").read_text())
    assert plybreed.load_player(stored / "run", gomoku).brain.identity() == result["champion_id"]
    run = plybreed.train(shutil.copytree(stored / "run", tmp_path / "run"), generations=5)
    assert run.resumed_from == 3
    assert [record["generation"] for record in run.metrics] == [1, 2, 3, 4, 5]
    fresh = plybreed.train(stored / "run" / "recipe.toml", out=tmp_path / "fresh", generations=5)
    assert fresh.champion_id == run.champion_id


@pytest.mark.long
def test_checkers_scripts_learn_to_beat_random_play(tmp_path):
    brief = {"playoff.entrants": 4, "measure.retest_games": 1000}
    run = plybreed.train("checkers-scripts", out=tmp_path, generations=20, settings=brief)
    assert run.retest["random"].score > 0.99  # with parents chosen at random it is under 0.98

import csv
import json
import re
import shutil
from pathlib import Path
from statistics import median
from xml.etree import ElementTree

import numpy as np
import pytest

from plybreed.reports.charts import LineChart, Series
from plybreed.reports.histories import read_groups
from plybreed.reports.trends import charts_of
from tests.helpers import ROOT
from tests.training.test_vectors import FEW_PARENTS, options

QUICK = [*options(FEW_PARENTS), "--generations", 3]


def titles(page):
    text = Path(page).read_text("utf-8")
    assert not re.search(r"<script|<link|<img|src=|href=|url\(|\bnan\b", text)
    drawings = re.findall(r"<svg.*?</svg>", text, re.DOTALL)
    return [ElementTree.fromstring(each).get("aria-label") for each in drawings]


@pytest.mark.parametrize(
    ("recipe", "expected"),
    [
        (
            "checkers-weights",
            ["The best player's weights", "Its weights", "Ancestors' distance from the champion"],
        ),
        ("checkers-blondie", ["The best player's mutation rates", "One of its kings here"]),
        (
            "draughts-mlp",
            ["A move that ends here", "Diversity: the spread of the weights, over their scale"],
        ),
        ("gomoku-scripts", ["Size: terms or weights", "Ancestors' size"]),
    ],
)
def test_one_run(cli, recipe, expected):
    cli("train", recipe, *QUICK, "--generations", 8, "--out", "a")
    result = cli("report", "a", "--svg", "charts", "--json").json
    shown = titles(result["report"])
    assert shown[0].endswith("by generation") and shown[1].endswith("by time")
    assert set(expected) <= set(shown) and len(list(Path("charts").iterdir())) == len(shown)


def test_a_sweep_is_its_single_runs_and_resumes(cli):
    command = (
        "sweep",
        "tictactoe-weights",
        *QUICK,
        "--seeds",
        "1-2,7",
        "--vary",
        "pairing.kind=swiss,knockout",
        "--json",
    )
    result = cli(*command).json
    assert [it["label"] for it in result["groups"]] == [
        "pairing.kind=swiss",
        "pairing.kind=knockout",
    ]
    alone = cli(
        "train",
        "tictactoe-weights",
        *QUICK,
        "--seed",
        7,
        "--set",
        "pairing.kind=knockout",
        "--json",
    ).json
    assert len(result["runs"]) == 6 and result["runs"][-1]["champion_id"] == alone["champion_id"]
    scores = [run["retest"]["random"]["score"] for run in result["runs"][::2]]
    assert result["groups"][0]["scores"]["random"] == {
        "median": median(scores),
        "lowest": min(scores),
        "highest": max(scores),
    }
    assert {run["resumed_from"] for run in cli(*command).json["runs"]} == {3}

    assert cli("report", "runs/tictactoe-weights-sweep", "--csv", "a.csv").code == 0
    with Path("a.csv").open() as file:
        rows = [
            it
            for it in csv.DictReader(file)
            if it["group"].endswith("swiss") and it["generation"] == "2"
        ]
    costs = [float(row["mean_cost"]) for row in rows]
    assert [row["seed"] or row["run"] for row in rows] == [
        "1",
        "2",
        "7",
        "median",
        "lowest",
        "highest",
    ]
    assert costs[3:] == [median(costs[:3]), min(costs[:3]), max(costs[:3])]
    assert "--force" in cli("report", "runs/tictactoe-weights-sweep", "--csv", "a.csv").refusal


def test_values_that_hold_commas(cli):
    command = (
        "sweep",
        "draughts-mlp",
        *QUICK,
        "--seeds",
        1,
        "--vary",
        "genome.hidden=[4,2],[3]",
        "--json",
    )
    assert [run["settings"]["genome.hidden"] for run in cli(*command).json["runs"]] == [[4, 2], [3]]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--seeds", "5-1"], "numbers and ranges"),
        (["--seeds", "1-999999999999"], "up to 1,000 runs"),
        (["--vary", "population"], "KEY=A,B"),
        (["--vary", "population=30,1"], "population"),
        (["--vary", "seed=1,2"], "given twice"),
        (["--vary", "settings=1,2"], "Unknown setting"),
        (["--vary", "population=30", "--vary", "population=40"], "varied twice"),
    ],
)
def test_a_bad_sweep_trains_nothing(cli, arguments, said):
    assert said in cli("sweep", "tictactoe-weights", *arguments).refusal
    assert not Path("runs").exists()


def with_metrics(folder, seed, scores):
    shutil.copytree(ROOT / "tests/stored/format-1/run", folder)
    recipe = folder / "recipe.toml"
    recipe.write_text(re.sub(r"(?m)^seed = \d+", f"seed = {seed}", recipe.read_text()))
    records = (
        {"format": 1, "generation": at, "games": at, "seconds": at / 2, "score_x": score}
        for at, score in enumerate(scores, 1)
    )
    (folder / "metrics.jsonl").write_text("".join(f"{json.dumps(it)}\n" for it in records))


def test_seeds_give_a_median_and_a_range_as_far_as_the_shortest(tmp_path):
    for seed, (score, generations) in enumerate([(0.2, 300), (0.9, 200), (0.3, 900)]):
        with_metrics(tmp_path / str(seed), seed, [score] * generations)
    by_generation, by_time = (chart.series[0] for chart in charts_of(read_groups([str(tmp_path)])))
    assert np.allclose([by_generation.y, *by_generation.band], [[0.3], [0.2], [0.9]])
    assert (by_generation.x[-1], by_time.x[-1]) == pytest.approx((198.5, 198.5 / 2 / 60))


def test_a_long_run_makes_a_small_page_whose_band_covers_the_truth(cli, tmp_path):
    with_metrics(
        tmp_path / "a", 1, (np.random.default_rng(1).binomial(10, 0.7, 100_000) / 10).tolist()
    )
    low, high = charts_of(read_groups(["a"]))[0].series[0].band
    assert np.mean((low < 0.7) & (high > 0.7)) >= 0.88 and np.all(high - low < 0.05)
    assert Path(cli("report", "a", "--json").json["report"]).stat().st_size < 100_000


def test_names_stay_text(cli, tmp_path):
    name = "=1+1<script>"
    with_metrics(tmp_path / name, 1, [0.5])
    recipe = Path(name, "recipe.toml")
    recipe.write_text(re.sub(r'shipped = ".*"', 'shipped = ""', recipe.read_text()))
    assert titles(cli("report", name, "--csv", "a.csv", "--json").json["report"])
    assert Path("a.csv").read_text().splitlines()[1].startswith(f"'{name},'{name},1,")


def test_unfinished_damaged_and_missing_runs(cli, tmp_path):
    with_metrics(tmp_path / "a", 1, [0.5, 0.6])
    for name in ("champion.toml", "result.jsonl", "lineage.jsonl"):
        Path("a", name).unlink()
    assert "unfinished" in cli("report", "a").out
    Path("a/metrics.jsonl").write_text("{oops\n")
    assert "Line 1 of" in cli("report", "a").refusal
    Path("a/metrics.jsonl").unlink()
    assert "no generation yet" in cli("report", "a").refusal
    assert "is no run" in cli("report", "b").refusal


def test_one_seed_twice_is_two_groups(tmp_path):
    for name in "ab":
        with_metrics(tmp_path / name, 1, [0.5])
    assert [len(group.runs) for group in read_groups([str(tmp_path)])] == [1, 1]


@pytest.mark.parametrize(("peak", "labels"), [(25, ["0", "5", "10"]), (900, ["1", "10", "100"])])
def test_a_peak_makes_an_axis_logarithmic(peak, labels):
    series = Series("a", np.arange(6.0), np.array([0, 9, 9, 9, 9, peak]))
    drawing = LineChart("cost", "Cost", "x", [series], may_be_logarithmic=True).svg()
    assert re.findall(r'"end">(.*?)<', drawing)[:3] == labels

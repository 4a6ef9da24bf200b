import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from plybreed.arena.events.tuning import runs, spsa
from plybreed.arena.events.tuning.parameters import Parameters
from tests.helpers import ROOT, engine_text, folder_contents, load_game, peer

SMALL = ["tune", "tictactoe", "mcts,nodes=20", "--vary=exploration=0..3", "--games=48", "--json"]


@pytest.mark.parametrize("seed", range(3))
def test_spsa_finds_a_known_best_through_the_noise_of_games(seed):
    game, random = load_game("chess"), np.random.default_rng(seed)
    best = {"futility_margin": 1.0, "aspiration_margin": 3.0, "hash": 40}
    ranges = ["futility_margin=0..4", "Aspiration_Margin = 0 .. 4", "hash=1..101"]
    parameters = Parameters(game, "classic,futility_margin=4,hash=1", ranges, {})

    def elo(values):
        return -400 * sum(
            ((values[it.option] - best[it.option]) / (it.high - it.low)) ** 2
            for it in parameters.each
        )

    def leads(copies, numbers):
        chances = [1 / (1 + 10 ** ((elo(b) - elo(a)) / 400)) for a, b in copies]
        return 2 * random.binomial(2, chances) - 2

    start = spsa.TuningState(0, parameters.start.tolist(), parameters.start.tolist())
    *_, last = spsa.rounds(leads, seed, parameters, start, 2000)
    assert (
        elo(parameters.values(parameters.start))
        < -400
        < -20
        < elo(parameters.values(np.array(last.mean)))
    )


def test_it_recovers_an_option_that_was_set_badly(cli):
    arguments = [
        "connect-four",
        "mcts,nodes=100,exploration=0",
        "--vary=exploration=0..2",
        "--games=600",
    ]
    facts = cli("tune", *arguments, "--json").json
    assert facts["options"]["exploration"] > 0.2 and facts["match"]["elo_low"] > 0
    assert facts["score"] == facts["match"]["score"] and facts["match"]["games"] == 150


def test_workers_and_an_interruption_change_nothing(cli, monkeypatch):
    whole = cli(*SMALL, "--workers=1").json

    def broken(*arguments):
        yield next(spsa.rounds(*arguments))
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(runs, "rounds", broken)
        assert "repeat the command" in cli(*SMALL, "--out=t").err
    before = folder_contents("t")
    assert (
        "has seed = 1" in cli(*SMALL, "--out=t", "--seed=2").refusal
        and folder_contents("t") == before
    )
    resumed = cli(*SMALL, "--out=t", "--workers=3").json
    assert (resumed["resumed_from"], resumed["options"], resumed["score"]) == (
        8,
        whole["options"],
        whole["score"],
    )
    state = json.loads(Path("t/tuning.json").read_text())
    Path("t/tuning.json").write_text(json.dumps(state | {"progress": {"pairs": 3}}))
    assert "damaged" in cli(*SMALL, "--out=t").refusal


def test_a_stored_tuning_goes_on(cli):
    shutil.copytree(ROOT / "tests/stored/format-1/tuning", "t")
    assert cli(*SMALL, "--out=t").json["resumed_from"] == 8


def test_an_engines_own_option_is_tuned_in_whole_numbers(cli):
    engine = engine_text("uci", peer("stockfish")) + ",depth=1,option.Skill Level=3"
    facts = cli(
        "tune", "chess", engine, "--vary=Skill Level=0..20", "--games=4", "--max-plies=20", "--json"
    ).json
    [(name, level)] = facts["options"].items()
    assert (name, type(level), facts["match"]["forfeits"]) == ("option.Skill Level", int, 0)
    assert facts["player"].endswith(f"depth=1,option.Skill Level={level}")


@pytest.mark.parametrize(
    ("ranges", "message"),
    [
        (["exploration"], "OPTION=LOW..HIGH"),
        (["exploration=0,5..2"], "OPTION=LOW..HIGH"),
        (["exploration=2..1"], "lower first"),
        (["explorations=0..1"], "Did you mean 'exploration'"),
        (["nodes=1.5..9"], "whole numbers"),
        (["exploration=0..500"], "from 0 to 100"),
        (["futility_margin=0..1"], "takes no"),
        (["nodes=1..9", "Nodes=1..8"], "once for each"),
    ],
)
def test_a_bad_range_is_refused_before_anything_is_written(cli, ranges, message):
    varied = (f"--vary={it}" for it in ranges)
    assert message in cli("tune", "tictactoe", "mcts", *varied, "--out=t").refusal
    assert not Path("t").exists()


@pytest.mark.parametrize(
    ("low", "high"),
    [
        ("1.0001", "1.0009"),
        ("0.00001", "0.00002"),
        ("-0.33333333", "0.66666666"),
        ("123456.5", "123457.5"),
        ("0.001", "99999.9"),
        ("999999999990", "999999999999"),
    ],
)
def test_values_stay_in_their_range_and_keep_enough_digits(low, high):
    engine = engine_text("uci", "never-started")
    parameters = Parameters(load_game("chess"), engine, [f"Scale={low}..{high}"], {})
    low, high, whole = float(low), float(high), "." not in low
    for share in np.linspace(-0.1, 1.1, 241):
        values = parameters.values(np.array([share]), 1 - 1e-9)
        value, written = values["option.Scale"], parameters.text(values).rpartition("=")[2]
        assert low <= value <= high and float(written) == value and "e" not in written
        wanted = low + np.clip(share, 0, 1) * (high - low)
        assert abs(value - wanted) <= (1 if whole else (high - low) / 1000)

"""The cfr recipe, and the player that it makes."""

import shutil
from collections import Counter

import numpy as np
import pytest

import plybreed
from plybreed import InputError
from plybreed.brains.mixed.brain import MixedBrain
from plybreed.training.auto.methods import methods_for
from tests.bluffing_games import Glimpse, ShuffledGlimpse
from tests.helpers import ROOT, load_game, play_moves

STORED = ROOT / "tests" / "stored" / "format-1" / "cfr-run"
FEW_TESTS = {"measure.games": 2, "measure.retest_games": 4}


def train(game, out, recipe="cfr", settings=None, **limits):
    settings = FEW_TESTS | (settings or {})
    return plybreed.train(
        recipe, game=load_game(game), out=out, workers=1, settings=settings, **limits
    )


@pytest.fixture(scope="module")
def kuhn(tmp_path_factory):
    return train("kuhn-poker", tmp_path_factory.mktemp("kuhn"))


def test_a_timed_run_ends_once_it_is_safe(kuhn):
    curve = [it["exploitability"] for it in kuhn.metrics]
    assert kuhn.exploitability == curve[-1] <= 1e-5 < min(curve[:-1])
    found = plybreed.exploitability("kuhn-poker", kuhn)
    assert found.exploitability == pytest.approx(kuhn.exploitability, abs=1e-7)


def test_its_moves_are_drawn_by_its_policy(kuhn):
    player = plybreed.load_player(kuhn, game := load_game("kuhn-poker"))
    position = play_moves(game.position(), "K J pass")
    analyses = [player.analyse(position, seed=seed) for seed in range(300)]
    assert analyses[0].policy == pytest.approx({"pass": 2 / 3, "bet": 1 / 3}, abs=0.001)
    assert Counter(it.best for it in analyses)["bet"] == pytest.approx(100, abs=25)
    other_deal = play_moves(game.position(), "Q J pass")
    assert all(player.analyse(other_deal, seed=it).best == analyses[it].best for it in range(50))


def test_in_the_game_loop_it_gets_what_the_tree_says(kuhn):
    """It makes 1/6 against random as the second side, and 1/9 and a little more as the first."""
    own = plybreed.match(load_game("kuhn-poker"), kuhn, "random", games=40_000, workers=1).returns[
        0
    ]
    assert 0.12 < own.low < own.high < 0.18


def test_show_and_analyse_give_its_strategy(kuhn, cli):
    assert "B holds J, and has staked 1.  pass 67%, bet 33%" in cli("show", kuhn.folder).out
    assert len(cli("show", kuhn.folder, "--json").json["strategy"]) == 12
    asked = "analyse", "kuhn-poker", f"{kuhn.folder},level=3", "--moves", "J K bet"
    assert cli(*asked, "--json").json["policy"]["bet"] > 0.999
    assert "100.0%" in cli(*asked).out
    assert cli("report", kuhn.folder).code == 0


def test_as_open_spiels_bot_it_gives_its_policy(tmp_path):
    theirs = pytest.importorskip("pyspiel").load_game("kuhn_poker")
    run = train(name := "openspiel:kuhn_poker", tmp_path)
    bot = plybreed.openspiel_bot(plybreed.load_player(run, load_game(name)))
    state = theirs.new_initial_state().child(2).child(0).child(0)
    assert dict(bot.get_policy(state)) == pytest.approx({0: 2 / 3, 1: 1 / 3}, abs=0.001)


@pytest.mark.parametrize("game", [Glimpse, ShuffledGlimpse])
def test_it_recalls_in_the_loop_through_a_host_and_in_an_analysis(game, tmp_path):
    run = train(game, tmp_path, generations=6)
    assert (run.exploitability is None) == (game is ShuffledGlimpse)
    player = plybreed.load_player(run, game := load_game(game))
    assert plybreed.match(game, player, "random", games=60, workers=1).returns[0].mean > 0.7
    for seed in range(8):
        position = game.position(seed=seed).rolled(seed)
        coin = position.view(0).split()[-1]
        assert player.analyse(position.play("pass")).policy[coin] > 0.99
    forgetful = game.position(seed=0).rolled(0).play("pass")
    forgetful = plybreed.Position(game, forgetful.state())
    assert player.analyse(forgetful).policy["heads"] == pytest.approx(0.5, abs=0.1)
    assert "the coin shows heads" in player.brain.explain(game).text


@pytest.mark.parametrize("sampling", [False, True])
def test_a_resumed_run_is_an_unbroken_one(sampling, tmp_path):
    settings = {"cfr.sampling": sampling}
    whole = train("leduc-poker", tmp_path / "whole", settings=settings, generations=4)
    half = train("leduc-poker", tmp_path / "parts", settings=settings, generations=2)
    resumed = train("leduc-poker", tmp_path / "parts", settings=settings, generations=4)
    assert half.champion_id != whole.champion_id == resumed.champion_id
    assert (resumed.resumed_from, resumed.exploitability) == (2, whole.exploitability)


def test_a_tree_that_does_not_fit_is_sampled_unless_that_is_forbidden(tmp_path):
    run = train("liars-dice", tmp_path / "a", settings={"cfr.memory": 8}, generations=1)
    assert run.exploitability is None
    with pytest.raises(InputError, match="8 MB"):
        train("liars-dice", tmp_path / "b", settings={"cfr.memory": 8, "cfr.sampling": False})


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--game=checkers"], "far too large"),
        (["--from=random"], "holds no regrets"),
        (["--set=opening_plies=2"], "must be 0"),
    ],
)
def test_what_it_cannot_do_is_refused(cli, arguments, said):
    assert said in cli("train", "cfr", *arguments).refusal


def test_the_stored_run_plays_and_resumes(tmp_path):
    found = plybreed.exploitability(load_game("kuhn-poker"), STORED)
    assert found.exploitability < 0.01
    resumed = plybreed.train(shutil.copytree(STORED, tmp_path / "run"), generations=12, workers=1)
    assert resumed.resumed_from == 6
    assert resumed.exploitability < found.exploitability


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("keys", lambda it: it[::-1]),
        ("keys", lambda it: it.astype(float)),
        ("firsts", lambda it: it + 1),
        ("firsts", lambda it: np.where(it == 2, 1000, it)),
        ("probabilities", lambda it: it * np.nan),
        ("probabilities", lambda it: it * 2),
        ("information_sets", str),
    ],
)
def test_a_damaged_table_is_refused(name, change):
    fields = plybreed.load_player(STORED, game := load_game("kuhn-poker")).brain.fields()
    with pytest.raises(InputError, match=name):
        MixedBrain.from_fields(fields | {name: change(fields[name])}, game)


def test_train_game_hands_over_an_equilibrium_without_a_play_off(cli):
    run = cli("train", "kuhn-poker", "--set=measure.retest_games=4", "--workers=1", "--json").json
    assert (run["method"], run["trained_won"]) == ("cfr", True)
    assert run["exploitability"] <= 1e-5
    assert "equilibrium" in run["verdict"]


def test_train_game_samples_a_game_that_nothing_else_can_learn(tmp_path):
    run = train(ShuffledGlimpse, tmp_path, "auto", generations=2)
    assert (run.method, run.exploitability) == ("cfr", None)


@pytest.mark.parametrize(
    ("game", "methods"),
    [
        ("leduc-poker", ["cfr"]),
        ("openspiel:kuhn_poker(players=3)", ["alphazero", "td", "cfr"]),
        ("goofspiel", ["alphazero", "self-play"]),
    ],
)
def test_train_game_tries_it_where_it_suits(game, methods):
    pytest.importorskip("pyspiel")
    assert methods_for(load_game(game)) == methods


def test_train_game_races_it_if_the_tree_proves_too_large(tmp_path):
    settings = {"cfr.memory": 1, "td.hidden_units": 16}
    first = train("liars-dice", tmp_path, "auto", settings, generations=2)
    resumed = train("liars-dice", tmp_path, "auto", settings, generations=3)
    assert {"td_error", "iterations"} <= {key for it in first.metrics for key in it}
    assert resumed.resumed_from == 2

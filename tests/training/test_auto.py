from dataclasses import replace

import pytest

import plybreed
from plybreed.arena.arena import open_arena
from plybreed.training.alphazero import trainer as alphazero
from plybreed.training.auto import play_off
from plybreed.training.auto.trainer import Auto, Race
from plybreed.training.recipe_files import find_recipe
from plybreed.training.runs import plan_run
from tests.helpers import CONNECT_FOUR

SMALL = {
    "games": 20,
    "alphazero.games": 10,
    "alphazero.network.channels": 16,
    "alphazero.network.blocks": 1,
    "measure.games": 2,
}
FLAGS = [word for key, it in SMALL.items() for word in ("--set", f"{key}={it}")]


@pytest.fixture(autouse=True)
def short_matches(monkeypatch):
    monkeypatch.setattr(play_off, "UNTIMED_GAMES", 8)


def test_it_tries_both_methods_and_repeats(tmp_path):
    def train(out, generations, workers):
        options = {"generations": generations, "workers": workers, "settings": SMALL}
        return plybreed.train(CONNECT_FOUR, out=tmp_path / out, **options)

    one, two = train("one", 6, 1), train("two", 6, 2)
    assert {"loss", "policy_loss"} <= {key for record in one.metrics for key in record}
    assert (one.champion_id, one.method) == (two.champion_id, two.method)
    assert one.score_against_mcts == two.score_against_mcts
    assert train("one", 8, 2).resumed_from == 6


@pytest.mark.parametrize(("score", "least", "most"), [(0.9, 9, 10), (0.0, 1, 3)])
def test_the_winner_of_a_trial_gets_most_of_the_generations(score, least, most):
    plan = plan_run(find_recipe("connect-four"), None, SMALL | {"generations": 1000})
    learner = replace(Auto.start(plan.recipe, plan.game), race=Race(network_score=score))
    with open_arena(plan.game, 1, plan.recipe.conditions()) as arena:
        for _ in range(10):
            learner, _ = learner.step(arena)
    assert least <= learner.learners["alphazero"].generations <= most
    assert learner.best.kind == ("resnet" if score else "learned")


def test_mcts_is_shipped_while_nothing_beats_it(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(play_off, "NETWORK_NODES", 1)
    monkeypatch.setattr(play_off, "ALPHA_BETA_NODES", 1)
    monkeypatch.setattr(play_off, "PLAYOUT_NODES", 1000)
    start = "train", "connect-four", "--generations", 1, *FLAGS
    assert "Chosen: mcts" in cli(*start).out
    assert cli("analyse", "connect-four", "runs/connect-four", "--json").json["visits"]
    monkeypatch.setattr(play_off, "NETWORK_NODES", 1000)
    monkeypatch.setattr(play_off, "PLAYOUT_NODES", 1)
    run = cli("train", "runs/connect-four", "--json").json
    assert (run["method"], run["score_against_mcts"]) == (
        "alphazero",
        run["retest"]["mcts"]["score"],
    )
    assert run["score_against_mcts"] > 0.8
    champions = (tmp_path / "runs" / "connect-four").glob("champion.*")
    assert [it.suffix for it in champions] == [".safetensors"]


def test_without_pytorch_it_does_its_best_and_says_so(cli, monkeypatch, caplog):
    monkeypatch.setattr(alphazero, "find_spec", lambda name: None)
    done = cli("train", CONNECT_FOUR, "--minutes", 0.02, *FLAGS)
    assert "mcts scored" in done.out
    assert "self-play under tree search scored" in done.out
    assert ".[deep]" in caplog.text + done.err


def test_a_run_of_any_game_resumes_by_its_game_s_name(tmp_path):
    options = {"out": tmp_path, "settings": {"games": 10, "measure.retest_games": 2}}
    plybreed.train("any-game", game=CONNECT_FOUR, generations=1, **options)
    resumed = plybreed.train(CONNECT_FOUR, generations=2, **options)
    assert (resumed.resumed_from, resumed.method) == (1, None)

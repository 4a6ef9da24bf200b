from random import Random

import numpy as np
import pytest

import plybreed
from plybreed.brains.scripts.brain import ScriptBrain
from plybreed.brains.scripts.guide import SCALE
from plybreed.games.sensors.survey import Reading, SensorReader
from plybreed.training.auto.race import GUIDE_SHARE, Race
from plybreed.training.guide.breeding import Fit, Prices, Syllabus, evolve
from plybreed.training.guide.lessons import Lessons
from plybreed.training.guide.rules import Condition, Rule, write_scripts
from plybreed.training.recipe_files import find_recipe
from plybreed.training.runs import plan_run
from tests.helpers import ROOT, load_game, random_line
from tests.interop.test_export_entries import Kernels

SMALL = {"games": 4, "guide.simulations": 100, "measure.retest_games": 2}
PLANTED = {Rule((0,)): 0.5, Rule((1, 2)): -0.2, Rule((), Condition(3, "=", 2)): 1.5}


@pytest.fixture(autouse=True)
def short_matches(monkeypatch):
    monkeypatch.setattr("plybreed.training.effort.PLAYOUT_PLIES", 1000)


def bred(costs):
    """From choices that follow the planted rules. The last reading is nearly the first."""
    random = np.random.default_rng(1)
    values = random.integers(0, 5, (1500, 6, 6)).astype(np.int16)
    values[..., 5] = values[..., 0] + (random.random((1500, 6)) < 0.1)
    odds = np.exp(
        0.5 * values[..., 0] - 0.2 * values[..., 1] * values[..., 2] + 1.5 * (values[..., 3] == 2)
    )
    targets = (odds / odds.sum(axis=1, keepdims=True)).astype(np.float32)
    lessons = Lessons(1, values, targets, np.ones_like(targets))
    fit, breeding = Fit(Syllabus(lessons, [Reading("", (), False)] * 6), {}), Random(1)
    for _ in range(8):
        fit = evolve(fit, Prices(8, 0.05, 30, costs), breeding)
    return fit.weights


def test_it_finds_planted_rules_and_their_weights():
    assert bred([1] * 6) == pytest.approx(PLANTED, rel=0.02)


def test_a_cheap_sensor_takes_the_place_of_a_dear_one():
    weights = bred([300, 1, 1, 1, 1, 1])
    assert Rule((5,)) in weights and not any(0 in it.readings for it in weights)


def test_the_scripts_score_what_the_rules_say():
    game = load_game("connect-four")
    readings = [Reading("[line]", (), False), Reading("[lines]", (4, 1), False)]
    readings += [Reading("[neighbours]", (), True)]
    weights = {Rule((0, 1)): 0.25, Rule((0,), Condition(1, ">", 1)): -1.5}
    weights[Rule((), Condition(2, "<", 2))] = 0.75
    brain = ScriptBrain(write_scripts(weights, readings))
    for position in random_line(game, Random(1))[:-1]:
        (a, b, c), _ = SensorReader(game, readings).read(position.state(), position.move_codes())
        expected = 0.25 * a * b - 1.5 * a * (b > 1) + 0.75 * (c < 2)
        assert brain.policy(game)(position) == (SCALE * expected).tolist()


def test_it_learns_repeats_resumes_and_exports(tmp_path, cli, monkeypatch):
    monkeypatch.setattr("plybreed.training.guide.trainer.OVERLAP_FROM", 2)

    def train(out, generations, workers):
        options = {"generations": generations, "workers": workers, "settings": SMALL}
        return plybreed.train("guide", game=game, out=tmp_path / out, **options)

    game = load_game("connect-four")
    whole, _, resumed = train("whole", 3, 1), train("parts", 2, 2), train("parts", 3, 2)
    assert (resumed.resumed_from, resumed.champion_id) == (2, whole.champion_id)
    assert whole.method == "guide" and "mcts" in whole.retest
    player = f"{whole.champion},nodes=10"
    assert plybreed.match(game, player, "mcts,nodes=10", games=200, workers=1).elo_low > 0
    assert "In playouts" in cli("show", whole.folder, "--games=4").out
    bot, loaded = Kernels(player, game), plybreed.load_player(player, game)
    bot.start(0)
    for seed in range(5):
        best = loaded.analyse(game.position(), seed=seed).best
        assert bot.name(bot.choose(0, 0, 0, 0, seed)) == best


def test_it_learns_with_hidden_cards(tmp_path):
    run = plybreed.train("guide", game="schnapsen", generations=1, out=tmp_path, settings=SMALL)
    assert run.metrics[0]["priors_loss"] < run.metrics[0]["even_loss"]


def test_a_stored_guide_keeps_its_id(cli):
    shown = cli("show", ROOT / "tests/stored/format-1/guide.toml", "--games=0", "--json").json
    assert (shown["brain"], shown["id"]) == ("guide", "23676092129073b5")


def test_train_gives_it_a_share_of_any_run_that_is_long_enough(tmp_path):
    def methods(**limit):
        plan = plan_run(find_recipe("connect-four"), None, limit)
        return plan.recipe.methods_to_try(plan.game)

    assert "guide" in methods(minutes=2) and "guide" not in methods(generations=9)
    racing = ["td", "td-ntuples", "guide"]
    before, after = Race().shares(racing), Race({"td": 0.9}).shares(racing)
    assert (before["guide"], after["guide"]) == pytest.approx((GUIDE_SHARE, 0.05))
    assert after["td"] > 0.75
    settings = {"methods": ["guide"], "measure.retest_games": 2, "measure.games": 2}
    run = plybreed.train("connect-four", generations=1, out=tmp_path, settings=settings)
    assert "priors_loss" in run.metrics[0]

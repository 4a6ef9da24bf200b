import shutil
import signal
import subprocess
import sys
import time
from random import Random

import numpy as np
import pytest

import plybreed
from plybreed.brains.resnet.brain import ResNetBrain
from plybreed.native import bind
from plybreed.search.limits import Limits
from plybreed.search.mcts import gumbel
from plybreed.search.mcts.memory import search_for
from plybreed.support.cancellation import Cancellation
from plybreed.training.alphazero import trainer
from plybreed.training.alphazero.autograd import Autograd
from plybreed.training.alphazero.fitting import Optimiser, _orthogonalised, fit
from plybreed.training.alphazero.games import lambda_returns
from plybreed.training.recipe_files import find_recipe
from plybreed.training.runs import plan_run
from tests.brains.test_resnet import CASES, encoded
from tests.helpers import PLYBREED, ROOT, load_game, play_moves, random_line

SMALL = {
    "games": 12,
    "network.channels": 16,
    "network.blocks": 1,
    "learning.batch_size": 32,
    "measure.games": 2,
    "measure.retest_games": 2,
}
FLAGS = [word for key, it in SMALL.items() for word in ("--set", f"{key}={it}")]
STORED = ROOT / "tests" / "stored" / "format-1" / "alphazero-run"


def train(game, out, generations, workers=1, **settings):
    options = {"generations": generations, "workers": workers, "settings": SMALL | settings}
    return plybreed.train("alphazero", game=game, out=out, **options)


def fresh(game):
    plan = plan_run(find_recipe("alphazero"), None, SMALL | {"game": game})
    return trainer.AlphaZero.start(plan.recipe, plan.game)


@pytest.mark.parametrize(
    "game",
    ["tictactoe", "pig", "schnapsen", str(CASES / "team_race.py"), "openspiel:tic_tac_toe"],
)
def test_workers_and_resumptions_change_nothing(tmp_path, game):
    whole = train(game, tmp_path / "whole", 4)
    halfway = train(game, tmp_path / "parts", 2, workers=2)
    assert halfway.champion_id != whole.champion_id
    assert train(game, tmp_path / "parts", 4, workers=3).champion_id == whole.champion_id


@pytest.mark.process
@pytest.mark.skipif(sys.platform == "win32", reason="it has no SIGKILL")
def test_a_killed_run_resumes_to_the_same_champion(tmp_path):
    command = [*PLYBREED, "train", "alphazero", "--game", "tictactoe", "--out", tmp_path / "run"]
    with subprocess.Popen([*command, *FLAGS, "--generations", "100000"]) as process:
        while not (tmp_path / "run" / "checkpoint.jsonl").exists():
            assert process.poll() is None
            time.sleep(0.05)
        time.sleep(0.3)
        process.send_signal(signal.SIGKILL)
    limit = len((tmp_path / "run" / "metrics.jsonl").read_text().splitlines()) + 3
    resumed = plybreed.train(tmp_path / "run", generations=limit)
    assert resumed.resumed_from > 0
    assert resumed.champion_id == train("tictactoe", tmp_path / "whole", limit).champion_id


def test_a_network_widens_as_it_plays_and_resumes_at_either_width(tmp_path, monkeypatch):
    monkeypatch.setattr(trainer, "WIDENING", 3)
    settings = {key: it for key, it in SMALL.items() if key != "network.channels"}
    game = load_game("connect-four")

    def champion(out, generations):
        options = {"game": game, "generations": generations, "workers": 1, "settings": settings}
        run = plybreed.train("alphazero", out=tmp_path / out, **options)
        return plybreed.load_player(run.champion, game).brain

    brains = [champion("parts", it) for it in (2, 3, 4)]
    assert [it.architecture.channels for it in brains] == [16, 32, 32]
    assert champion("whole", 4).identity() == brains[-1].identity()
    monkeypatch.setattr(trainer, "WIDENING", 100)
    narrow, wide = (it.policy(game)(game.position()) for it in (champion("narrow", 3), brains[1]))
    assert wide == pytest.approx(narrow, abs=1e-5)


def test_generations_grow_to_the_recipe_s_games():
    recipe, game = plan_run(find_recipe("alphazero"), None, {}).recipe, load_game("connect-four")
    first, middle, *last = (recipe.games_in(it, game) for it in (1, 51, 101, 1000))
    assert 4 * first < recipe.games
    assert (middle, last) == (pytest.approx((first + recipe.games) / 2, abs=1), [recipe.games] * 2)


def test_a_stored_run_resumes(tmp_path):
    shutil.copytree(STORED, tmp_path / "run")
    assert plybreed.train(tmp_path / "run", generations=3).resumed_from == 2


@pytest.mark.process
def test_training_and_playing_need_no_pytorch(tmp_path):
    script = (
        "import sys; sys.modules['torch'] = None; import plybreed\n"
        "game = plybreed.load_game('tictactoe')\n"
        "plybreed.train(sys.argv[1], generations=3, workers=1)\n"
        "position = game.position().play('a1').play('b1').play('a2').play('b2')\n"
        "print(plybreed.load_player(sys.argv[1], game).analyse(position).best)"
    )
    run = shutil.copytree(STORED, tmp_path / "run")
    done = subprocess.run([sys.executable, "-c", script, run], capture_output=True, text=True)
    assert done.stdout == "a3\n", done.stderr


def test_it_plays_under_every_searcher_and_can_be_read(cli):
    for options in (
        "",
        ",level=2",
        ",depth=2",
        ",search=none",
        ",search=engine",
        ",search=minimax",
    ):
        assert cli("analyse", "tictactoe", f"{STORED}{options}", "--json").json["best"]
    assert "residual policy and value network" in cli("show", STORED).out
    shutil.copytree(STORED, "run")
    assert cli("report", "run").code == 0


def test_lambda_returns_stay_within_a_game_and_pass_over_forced_moves():
    values, games = np.array([0.2, np.nan, 0.6, 0.4]), np.array([0, 0, 0, 1])
    given = values, games, np.array([1.0, 0.0]), 0.75, np.array([0, 0.2, 0.5, 0.3])
    assert lambda_returns(*given, 0) == pytest.approx([0.725, 0.9, 0.9, 0.1])
    assert lambda_returns(*given, 0.5) == pytest.approx([0.19375, 0.45, 0.7, 0.2])


@pytest.mark.parametrize(
    ("name", "expected"),
    [("three_claims.py", [18, 15, 12]), ("knapsack.py", [16]), ("share_or_spoil.py", [4, 4])],
)
def test_it_learns_each_side_s_return(tmp_path, name, expected):
    """The policy alone then plays as well as is possible."""
    game = load_game(str(CASES / name))
    run = train(str(game), tmp_path, 14, games=120, opening_plies=2, **{"search.nodes": 48})
    player, position = plybreed.load_player(f"{run.folder},search=none", game), game.position()
    predictor, priors = player.brain.predictor(game), np.zeros(game.max_moves, np.float32)
    predictor.predict(position.state(), position.move_codes(), priors)
    assert predictor.returns == pytest.approx(expected, rel=0.15)
    while not position.outcome:
        position = position.play(player.analyse(position).best)
    assert list(position.outcome.returns) == expected


def test_gumbel_search_improves_on_a_policy_that_knows_nothing():
    learner = fresh("connect-four")
    brain = ResNetBrain(learner.architecture, np.zeros_like(learner.model.weights))
    search = search_for(learner.game, brain, Limits(nodes=200), Cancellation())
    choose = bind(gumbel.choose, root := gumbel.new_gumbel(search, 8))

    def choices(position):
        given = position.state(), position.history(), position.move_codes()
        return [position.legal_moves()[choose(*given, seed)] for seed in range(140)]

    assert set(choices(play_moves(learner.game.position(), "a g a g a g"))) == {"a"}
    assert choices(play_moves(learner.game.position(), "a g a g a")).count("a") > 125
    assert root.policy[0] > 0.9
    counts = np.unique(choices(learner.game.position()), return_counts=True)[1]
    assert (len(counts), counts.max() < 35) == (7, True)
    assert root.policy[:7] == pytest.approx(1 / 7)


def test_muon_s_steps_are_nearly_orthogonal():
    matrices = np.random.default_rng(1).normal(size=(2, 144, 16)) * np.logspace(0, -1.5, 16)
    singular = np.linalg.svdvals(_orthogonalised(matrices))
    assert singular.max() / singular.min() < 2


def test_a_step_stays_on_its_device():
    """`meta` holds no numbers, but it refuses a tensor from the processor, as a GPU does."""
    learner = fresh("kalah")
    positions = random_line(learner.game, Random(1))[:8]
    batch = encoded(positions)
    gradients = Autograd(learner.architecture, learner.model.weights, "meta")
    assert Optimiser(learner.model, gradients, 0.01).step(batch, 0.01).device.type == "meta"


def test_pytorch_takes_the_same_steps():
    learner = fresh("kalah")
    model, architecture = learner.model, learner.architecture
    batches = [encoded(random_line(learner.game, Random(seed))[:8]) for seed in range(4)]
    settings = learner.recipe.learning
    ours = fit(model, architecture, batches, settings, 0.01, "cpu", Cancellation())[0]
    gradients = Autograd(architecture, model.weights, "cpu")
    optimiser = Optimiser(model, gradients, settings.weight_decay)
    for batch in batches:
        optimiser.step(batch, 0.01)
    moved = np.linalg.norm(ours.averaged - model.weights)
    assert np.linalg.norm(optimiser.model().averaged - ours.averaged) < 0.02 * moved


def test_a_run_may_change_its_device(cli):
    start = "train", "alphazero", "--game", "tictactoe", *FLAGS, "--json"
    whole = cli(*start, "--generations", 3, "--out", "whole").json
    assert cli(*start, "--generations", 2, "--out", "parts").code == 0
    resumed = cli("train", "parts", "--generations", 3, "--device", "cpu:0", "--json").json
    assert resumed["champion_id"] == whole["champion_id"]
    assert "cannot use the device" in cli("train", "parts", "--device", "cuda:99").refusal
    assert cli("train", "parts").code == 0


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--device", "gpu"], "cannot use the device 'gpu'"),
        (["--device", "cuda:99"], "cannot use the device 'cuda:99'"),
        (["--set", "network.channels=20"], "multiple of 16"),
        (["--set", "network.channels=256", "--set", "network.blocks=20"], "fewer blocks"),
        (["--set", "games=100000"], "Lower games"),
    ],
)
def test_bad_settings_make_no_folder(cli, tmp_path, flags, said):
    assert said in cli("train", "alphazero", "--game", "hex", *flags).refusal
    assert not any(tmp_path.iterdir())


def test_without_pytorch_a_gpu_is_refused_with_what_to_install(cli, monkeypatch):
    monkeypatch.setattr("plybreed.training.alphazero.fitting.find_spec", lambda name: None)
    assert ".[deep]" in cli("train", "alphazero", "--device", "cuda").refusal


@pytest.mark.long
def test_it_learns_connect_four_from_zero(tmp_path):
    game, settings = load_game("connect-four"), {"games": 120, "learning.batch_size": 64}
    run = train("connect-four", tmp_path, 12, 2, **settings)
    players = (plybreed.load_player(f"{it},nodes=40", game) for it in (run.folder, "mcts"))
    assert plybreed.match(game, *players, games=100).elo_low > 50


@pytest.mark.long
def test_novelty_leads_a_race_that_random_play_never_wins():
    """The network is untrained, so only its novelty can tell the way to the far corner."""
    learner = fresh("openspiel:chinese_checkers(players=3)")
    game, random = learner.game, Random(1)
    predictor, priors = learner.best.predictor(game), np.zeros(game.max_moves, np.float32)

    def worth(position):
        if position.outcome:
            return position.outcome.returns[0]
        predictor.predict(position.state(), position.move_codes(), priors)
        return predictor.returns[0] + random.gauss(0, 0.002)

    position = game.position()
    while not position.outcome:
        moves = position.move_codes().tolist()
        options = moves if position.mover == 0 else [random.choice(moves)]
        position = max(map(position.after, options), key=worth)
    own_cells = np.flatnonzero(position.array_for(0).ravel()[:121])
    assert (own_cells >= 111).sum() >= 9


def test_a_game_that_random_play_wins_has_no_novelty():
    assert not fresh("connect-four").architecture.inputs.novelty

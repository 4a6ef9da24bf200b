from dataclasses import replace
from pathlib import Path

import pytest

import plybreed
from plybreed.arena.play.arena import open_arena
from plybreed.players.storage import write_player
from plybreed.training import effort
from plybreed.training.auto.race import Race
from plybreed.training.auto.trainer import Auto
from plybreed.training.recipe_files import find_recipe
from plybreed.training.runs import plan_run
from tests.helpers import CONNECT_FOUR, ROOT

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
    set_efforts(monkeypatch, network=50, alpha_beta=1000, playouts=2000)


def set_efforts(monkeypatch, network, alpha_beta, playouts):
    monkeypatch.setattr(effort, "NETWORK_NODES", network)
    monkeypatch.setattr(effort, "ALPHA_BETA_NODES", alpha_beta)
    monkeypatch.setattr(effort, "PLAYOUT_PLIES", playouts)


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
    learner = replace(Auto.start(plan.recipe, plan.game), race=Race({"alphazero": score}))
    with open_arena(plan.game, 1, plan.recipe.conditions()) as arena:
        for _ in range(10):
            learner, _ = learner.step(arena)
    assert least <= learner.learners["alphazero"].generations <= most
    assert learner.best.kind == ("resnet" if score else "learned")


@pytest.mark.parametrize(
    ("game", "minutes", "is_tried"),
    [("hex", 5, True), ("hex", 0.5, False), ("kalah", 5, False), ("einstein", 5, False)],
)
def test_shared_ntuples_are_tried_in_a_long_run_on_a_board_of_stones(game, minutes, is_tried):
    plan = plan_run(find_recipe(game), None, {"minutes": minutes})
    assert ("shared-ntuples" in plan.recipe.methods_to_try(plan.game)) == is_tried


def test_shared_ntuples_resume_and_go_on_from_their_own_champion(tmp_path, monkeypatch):
    set_efforts(monkeypatch, network=1, alpha_beta=2000, playouts=1)

    def train(out, generations, **settings):
        options = {"generations": generations, "settings": SMALL | settings}
        return plybreed.train("connect-four", out=tmp_path / out, **options)

    whole = train("whole", 2, methods=["shared-ntuples"])
    train("parts", 1, methods=["shared-ntuples"])
    parts = train("parts", 2, methods=["shared-ntuples"])
    assert parts.resumed_from == 1 and parts.metrics[-1]["loss"] == whole.metrics[-1]["loss"]
    plan = plan_run(find_recipe("connect-four"), None, SMALL | {"methods": ["shared-ntuples"]})
    brain = Auto.start(plan.recipe, plan.game).best
    assert (brain.shape.weight_sharing, brain.shape.nnue_units) == (True, 0)
    write_player(saved := tmp_path / "start.safetensors", plan.game, brain)
    assert "shared-ntuples_share" in train("next", 1, start_from=[str(saved)]).metrics[0]


def test_the_winner_of_the_last_trial_takes_nearly_all_with_no_head_start():
    methods, race = ["alphazero", "self-play"], Race({"alphazero": 0.45})
    assert race.shares(methods)["alphazero"] == pytest.approx(0.65)
    settled = Race.read(race._replace(is_settled=True).stored())
    assert settled.shares(methods)["alphazero"] == pytest.approx(0.05)


def test_mcts_is_shipped_while_nothing_beats_it(cli, tmp_path, monkeypatch):
    set_efforts(monkeypatch, network=1, alpha_beta=1, playouts=20_000)
    start = "train", "connect-four", "--generations", 1, *FLAGS
    assert cli(*start).out.startswith("Nothing that was trained beat mcts")
    assert cli(*start, "--from", "runs/connect-four", "--out", "next").code == 0
    assert cli("analyse", "connect-four", "runs/connect-four", "--json").json["visits"]
    set_efforts(monkeypatch, network=1000, alpha_beta=1, playouts=1)
    run = cli("train", "runs/connect-four", "--json").json
    assert (run["method"], run["score_against_mcts"]) == (
        "alphazero",
        run["retest"]["mcts"]["score"],
    )
    assert run["score_against_mcts"] > 0.8 and run["trained_won"]
    champions = (tmp_path / "runs" / "connect-four").glob("champion.*")
    assert [it.suffix for it in champions] == [".safetensors"]


def test_the_game_s_own_evaluation_is_handed_over_while_it_is_the_best(cli, monkeypatch):
    """Counting boxes is far better than what one generation of two games can teach."""
    set_efforts(monkeypatch, network=1, alpha_beta=2000, playouts=20)
    dots, tiny = ROOT / "tests/cases/dots.py", ["--set=games=2", "--set=alphazero.games=2"]
    run = cli("train", dots, "--generations=1", *tiny, "--out=run", "--json").json
    assert list(run)[:2] == ["verdict", "trained_won"]
    assert run["verdict"].startswith("Nothing that was trained beat classic")
    assert (run["method"], run["trained_won"], list(run["retest"])) == ("classic", False, ["mcts"])
    assert run["champion_id"] == cli("show", "classic", "--game", dots, "--json").json["id"]
    cli("report", "run", "--game", dots)
    assert run["verdict"] in Path("run/report.html").read_text("utf-8")
    assert cli("train", dots, "--generations=1", *tiny, "--from=run", "--out=next").code == 0


@pytest.mark.long
def test_a_short_run_of_dots_and_boxes_is_not_below_classic(monkeypatch, tmp_path):
    monkeypatch.undo()
    game = plybreed.load_game(ROOT / "tests/cases/dots.py")
    run = plybreed.train("auto", game=game, generations=24, out=tmp_path)
    result = plybreed.match(game, f"{run.champion},nodes=2000", "classic,nodes=2000", games=200)
    assert result.elo_high > 0 and result.score > 0.45


def test_the_last_champion_defends_its_title(cli, monkeypatch):
    set_efforts(monkeypatch, network=200, alpha_beta=1, playouts=1)
    first = cli("train", "connect-four", "--generations=1", *FLAGS, "--out=run", "--json").json
    assert first["method"] == "alphazero"
    assert "the last champion" in cli("train", "run", "--generations=3").out


def test_a_brain_that_races_no_network_is_also_tried_under_tree_search(cli):
    done = cli("train", CONNECT_FOUR, "--minutes", 0.02, *FLAGS, '--set=methods=["self-play"]')
    play_off = done.out.partition("The play-off, at")[2].partition("\n\n")[0]
    assert all(name in play_off for name in ("mcts", "classic", "self-play under tree search"))


def test_a_run_of_any_game_resumes_by_its_game_s_name(tmp_path):
    options = {"out": tmp_path, "settings": {"games": 10, "measure.retest_games": 2}}
    plybreed.train("any-game", game=CONNECT_FOUR, generations=1, **options)
    resumed = plybreed.train(CONNECT_FOUR, generations=2, **options)
    assert (resumed.resumed_from, resumed.method) == (1, None)


def test_a_large_game_that_cannot_guess_is_learned_without_search(tmp_path):
    game = plybreed.load_game("openspiel:dark_hex(board_size=4)")
    run = plybreed.train("auto", game=game, generations=8, workers=1, out=tmp_path)
    assert run.method == "policy"
    assert plybreed.match(game, run.champion, "random", games=200, workers=1).elo_low > 0
    with pytest.raises(plybreed.InputError, match="alphazero searches as it learns"):
        plybreed.train("alphazero", game=game, generations=1, out=tmp_path / "refused")

"""`train --from`: a saved player goes into the same shape or a larger one, and plays as it did."""

from random import Random

import numpy as np
import pytest

import plybreed
from plybreed.training.recipe_files import find_recipe
from plybreed.training.runs import plan_run
from plybreed.training.self_play.recipe import Learning
from plybreed.training.trainers import TRAINERS
from tests.helpers import load_game, random_line

QUICK = {"measure.retest_games": 2, "measure.games": 2}
FEW_GAMES = QUICK | {"games": 6, "search.nodes": 30}
FEW_PLAYERS = QUICK | {"playoff.entrants": 1}


def first_brain(recipe, settings):
    plan = plan_run(find_recipe(recipe), None, settings)
    return TRAINERS[plan.recipe.trainer].trainer.start(plan.recipe, plan.game).best, plan.game


def opinions(brain, game):
    positions = [it for it in random_line(game, Random(1))[:-1][:40] if it.mover >= 0]
    judge = (
        brain.policy(game)
        if brain.kind in ("mlp", "policy", "resnet")
        else brain.value_function(game)
    )
    return np.hstack([judge(it) for it in positions])


@pytest.mark.parametrize(
    ("recipe", "settings", "larger"),
    [
        ("chess", FEW_GAMES | {"shape.nnue_units": 16}, {"shape.nnue_units": 48}),
        (
            "gomoku",
            FEW_GAMES | {"shape.ntuple_blocks": [[3, 3]], "shape.line_network": False},
            {"shape.ntuple_lines": [5], "shape.nnue_units": 16, "shape.line_network": True},
        ),
        (
            "gomoku",
            FEW_GAMES | {"shape.features": "details", "shape.mlp_units": 16},
            {"shape.features": "contests", "shape.mlp_units": 48},
        ),
        (
            "chess",
            FEW_GAMES | {"shape.nnue_units": 0, "shape.mlp_units": 0},
            {"shape.mlp_units": 16},
        ),
        (
            "draughts",
            FEW_GAMES | {"shape.features": ""},
            {"shape.features": "details", "shape.piece_square_tables": True},
        ),
        (
            "any-game",
            FEW_GAMES | {"game": "einstein", "shape.nnue_units": 16},
            {"shape.nnue_units": 32},
        ),
        (
            "draughts-mlp",
            FEW_PLAYERS | {"genome.hidden": [4, 3]},
            {"genome.hidden": [9, 5], "genome.history": 9},
        ),
        (
            "checkers-blondie",
            FEW_PLAYERS | {"genome.hidden": [4, 3], "search.depth": 1},
            {"genome.hidden": [6, 3]},
        ),
        (
            "chess-policy",
            QUICK | {"games": 4, "design.width": 16, "design.layers": 2},
            {"design.width": 48},
        ),
        (
            "alphazero",
            FEW_GAMES | {"network.blocks": 1, "network.channels": 16},
            {"network.blocks": 2, "network.channels": 32},
        ),
    ],
)
def test_a_grown_brain_plays_as_it_did_and_trains_on(tmp_path, recipe, settings, larger):
    small = plybreed.train(recipe, out=tmp_path / "small", generations=2, settings=settings)
    grown, game = first_brain(recipe, settings | larger | {"start_from": [str(small.folder)]})
    old = plybreed.load_player(small.champion, game).brain
    assert grown.size() > old.size() and np.ptp(opinions(old, game)) > 0
    assert opinions(grown, game) == pytest.approx(opinions(old, game), abs=1e-4)
    large = plybreed.train(
        recipe,
        out=tmp_path / "large",
        generations=2,
        settings=settings | larger,
        start_from=small.folder,
    )
    assert large.started_from == [f"the player small (id {small.champion_id})"]
    with pytest.raises(plybreed.InputError, match="all of its parts, and none smaller"):
        plybreed.train(recipe, out=tmp_path / "no", settings=settings, start_from=large.folder)


@pytest.mark.parametrize(
    "recipe",
    [
        *("chess", "chess-long", "gomoku", "gomoku-long"),
        *("checkers", "checkers-long", "draughts", "draughts-long", "schnapsen"),
    ],
)
def test_each_champion_can_be_trained_on_by_its_recipe(recipe):
    brain, game = first_brain(recipe, {"start_from": ["champion"]})
    champion = plybreed.load_player("champion", game).brain
    assert opinions(brain, game) == pytest.approx(opinions(champion, game), abs=2e-3)


def test_a_shipped_recipe_takes_on_the_parts_of_its_start(tmp_path):
    settings = FEW_GAMES | {"game": "connect-four"}
    parts = {"shape.ntuple_lines": [4], "shape.nnue_units": 16}
    first = plybreed.train("any-game", out=tmp_path / "a", generations=1, settings=settings | parts)
    settings |= {"start_from": [str(first.folder)]}
    shape = first_brain("any-game", settings | {"shape.nnue_units": 32})[0].shape
    assert (shape.ntuple_lines, shape.nnue_units) == ([4], 32)
    for generations in (1, 2):
        run = plybreed.train(
            "any-game", out=tmp_path / "b", generations=generations, settings=settings
        )
    assert run.resumed_from == 1


def test_a_recipe_file_keeps_its_shape(tmp_path):
    (path := tmp_path / "mine.toml").write_text('format = 1\nextends = "chess"')
    with pytest.raises(plybreed.InputError, match="nnue_units = 128"):
        first_brain(path, {"start_from": ["champion"]})


def test_an_mlp_of_no_units_is_the_same_as_none():
    brains = (first_brain("checkers", it)[0] for it in ({}, {"shape.mlp_units": 0}))
    assert next(brains).fields()["shape"] == next(brains).fields()["shape"]


def test_a_hand_set_evaluation_can_be_a_start():
    brain, game = first_brain("chess", {"start_from": ["classic"], "shape.features": "classic"})
    classic = plybreed.load_player("classic", game).brain
    assert opinions(brain, game) == pytest.approx(opinions(classic, game), abs=0.002)


def test_the_first_steps_keep_what_it_knew(tmp_path):
    def score(prior):
        settings = QUICK | {"games": 30, "learning.prior_positions": prior}
        run = plybreed.train(
            "checkers",
            out=tmp_path / str(prior),
            generations=1,
            settings=settings,
            start_from="champion",
        )
        return plybreed.match(
            "checkers", f"{run.champion},nodes=100", "champion,nodes=100", games=400
        ).score

    assert score(0) + 0.1 < score(Learning().prior_positions) > 0.43


def test_what_it_started_from_is_told_and_handed_down(cli, tmp_path):
    quick = "--generations=1", "--set=measure.retest_games=2"
    first = cli("train", "tictactoe", "--out=a", *quick, "--json").json
    assert "started_from" not in first
    assert "started from" not in cli("show", "a").out
    said = f"It started from the player a (id {first['champion_id']})"
    assert said in cli("train", "tictactoe", "--from=a", "--out=b", *quick).out
    (tmp_path / "a").rename(tmp_path / "gone")
    cli("train", "b", "--generations=2")
    assert said in cli("show", "b/hall/generation-000002.safetensors").out
    cli("train", "tictactoe", "--from=b", "--out=c", *quick)
    assert len(cli("show", "c", "--json").json["started_from"]) == 2
    player = plybreed.load_player(tmp_path / "c", load_game("tictactoe"))
    player.with_weights(player.weights / 2).save(tmp_path / "d.safetensors")
    assert said in cli("show", "d.safetensors").out


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["chess", "--from=nobody"], "is no player file, run or built-in"),
        (["gomoku", "--from=reference"], "it is script, not learned"),
        (["chess", "--from=champion", "--from=classic"], "Only evolution starts from several"),
    ],
)
def test_a_start_that_cannot_be_is_refused_before_anything_is_written(
    cli, tmp_path, arguments, said
):
    assert said in cli("train", *arguments).refusal
    assert not list(tmp_path.iterdir())

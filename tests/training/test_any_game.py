"""Training on games with dice, extra numbers and counts."""

import shutil

import numpy as np
import pytest

import plybreed
from plybreed.arena.play.arena import open_arena
from plybreed.arena.play.batches import Matchup
from plybreed.arena.play.hosting import Conditions
from plybreed.brains.seats import NO_SCORE, UNIT
from plybreed.training.recipe_files import SHIPPED, read_recipe_table, resolve
from plybreed.training.self_play.model import limit_taper
from plybreed.training.self_play.samples import Targets, collect, turn
from tests.helpers import ROOT, load_game

QUICK = {"games": 6, "search.nodes": 20, "measure.games": 2, "measure.retest_games": 2}
SCRIPTS = {"brain": "script", "variation.kind": "script-mutation"}


def train(game, out, generations, recipe="any-game", **settings):
    settings = {"game": game} | QUICK | settings
    return plybreed.train(recipe, out=out, generations=generations, workers=1, settings=settings)


def adapted(name):
    return resolve(read_recipe_table(SHIPPED["any-game"]), {"game": name}, name, load_game(name))


def test_returns_run_through_dice_and_forced_moves_are_kept():
    game = load_game("einstein")
    player = plybreed.load_player("classic,depth=1", game).strategy
    with open_arena(game, 1, Conditions(last_states=True, plies_kept=200)) as arena:
        results = arena.play(games := [Matchup(player, player, 1, n, 0) for n in range(8)])
    expected = []
    for result in results:
        line = [game.position()]
        for move in result.moves[:-1]:
            line.append(line[-1].after(move))
        first_side, own = result.points / 2, []
        for ply, position in reversed(list(enumerate(line))):
            if result.scores[ply] != NO_SCORE:
                chance = (1 + np.tanh(result.scores[ply] / (2 * UNIT))) / 2
                first_side = (first_side + (1 - chance if position.mover else chance)) / 2
            if position.mover != plybreed.CHANCE and (result.scores[: ply + 1] != NO_SCORE).any():
                own.append(1 - first_side if position.mover else first_side)
        expected += reversed(own)
    assert len(expected) > sum((it.scores != NO_SCORE).sum() for it in results)
    targets = collect(game, 1, results, games, Targets(1, 0.5, 1)).targets
    assert targets.tolist() == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("name", ["pig", "kalah"])
def test_a_resumed_run_has_the_same_champion(tmp_path, name):
    whole = train(name, tmp_path / "a", 4)
    train(name, tmp_path / "b", 2)
    resumed = train(name, tmp_path / "b", 4)
    assert (resumed.resumed_from, resumed.champion_id) == (2, whole.champion_id)


def test_pig_is_learned_from_its_numbers_alone(tmp_path):
    game = load_game("pig")
    run = train("pig", tmp_path, 10, games=200, **{"search.nodes": 8})
    player = plybreed.load_player(f"{run.champion},depth=2", game)
    for position, best in {
        "X 20 20 6 0": "roll",
        "X 40 20 40 0": "hold",
        "O 20 40 40 1": "hold",
    }.items():
        assert player.analyse(game.position(f"1 {position}")).best == best
    behind, ahead = (
        player.analyse(game.position(f"1 {it}")) for it in ("X 20 70 4 0", "O 20 70 4 1")
    )
    assert behind.score < 0.3 and ahead.score > 0.8


def test_the_recipe_suits_itself_to_the_game():
    pig, kalah, cubes, hexes, plain = map(adapted, ["pig", "kalah", "einstein", "hex", "mnk"])
    assert all(it.shape.nnue_units for it in (pig, kalah, cubes, hexes))
    assert [bool(it.shape.ntuple_blocks) for it in (pig, kalah, cubes)] == [False, False, True]
    assert pig.max_plies > plain.max_plies and pig.opening_spread > kalah.opening_spread
    assert hexes.games < kalah.games and not plain.shape.nnue_units
    assert [kalah.games_in(it) for it in (1, 3, 1000)] == [8, 24, kalah.games]
    assert pig.games_in(1) == pig.games


def test_a_long_game_s_returns_look_further_ahead():
    how = Targets(1, 0.6, 1, horizon=0.1)
    assert [how.in_game_of(it).td_lambda for it in (0, 20, 200)] == pytest.approx([0.6, 0.6, 0.95])


def test_a_feature_keeps_its_sign_through_the_phases():
    limit_taper(weights := np.array([[8, -4], [-1, -8], [4, 3], [0, 0]], np.float32), 0.25)
    assert weights.tolist() == [[8, 2], [-2, -8], [4, 3], [0, 0]]


def test_positions_are_fitted_in_each_of_their_forms():
    game = load_game("connect-four")
    left, right = (game.position().play(it).state() for it in "ag")
    turn(game, states := np.array([left] * 4))
    assert np.array_equal(states, [left, right, left, right])


def test_a_stored_run_of_a_game_with_extra_goes_on_as_it_would_have(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "tests/stored/format-1/extra-run", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    run = plybreed.train("nim.py", out="run", generations=3)
    assert (run.resumed_from, run.champion_id) == (2, "e279923df50b6f7a")


@pytest.mark.parametrize(
    ("recipe", "name", "settings", "said"),
    [
        ("any-game", "pig", {"shape.numbers": False}, "without shape.numbers=true, the brain"),
        ("tictactoe-weights", "pig", {}, "the weights brain cannot see all of pig: not its extra"),
        ("tictactoe-weights", "kalah", {}, "not the counts in its cells, except through FEATURES"),
        (
            "draughts-mlp",
            "einstein",
            {"scoring.kind": "result", "population": 16},
            "the mlp brain cannot see all of einstein",
        ),
        ("tictactoe-weights", "pig", SCRIPTS, "the script brain cannot see all of pig"),
    ],
)
def test_other_brains_train_and_say_what_they_cannot_see(
    tmp_path, caplog, recipe, name, settings, said
):
    settings = {"game": name, "measure.retest_games": 2, "search.depth": 1, **settings}
    assert plybreed.train(recipe, out=tmp_path, generations=1, settings=settings).generations == 1
    assert caplog.text.count(said) == 1


def test_a_policy_network_refuses_a_game_with_dice(cli):
    assert "pig" in cli("train", "chess-policy", "--game", "pig").refusal

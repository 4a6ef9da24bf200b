"""A learned evaluation's inputs for extra numbers and counts."""

import re
from copy import deepcopy
from pathlib import Path

import numpy as np
import pytest

import plybreed
from plybreed.brains.learned import ramps
from plybreed.brains.learned.shape import Shape, calibrated, lay_out
from plybreed.brains.seats import UNIT
from plybreed.games.random_play import random_states
from plybreed.players.storage import write_player
from plybreed.training.self_play.fitting import fit
from plybreed.training.self_play.model import as_brain, new_model
from tests.helpers import BLUFF, load_game

GAMES = ["pig", "kalah", "einstein", BLUFF]


def shape_for(game, units=16):
    return calibrated(Shape(numbers=True, piece_square_tables=False, nnue_units=units), game)


def random_model(shape, game):
    model, random = new_model(shape, game, 1), np.random.default_rng(1)
    for tensor in model.weights:
        tensor += random.uniform(-0.03, 0.03, tensor.shape)
    return model


def some_states(game, count):
    states = random_states(game)
    return np.random.default_rng(1).choice(states[states[:, 0] >= 0], count)


@pytest.mark.parametrize("name", GAMES)
def test_play_agrees_with_fitting_in_any_order(name):
    shape = shape_for(game := load_game(name))
    model, states = random_model(shape, game), some_states(game, 30)
    brain = as_brain(model, shape, game, 1)
    values = list(map(brain.evaluator(game).evaluate, states))
    assert values == [brain.evaluator(game).evaluate(state) for state in states]
    for state, value in zip(states, values, strict=True):
        losses = [
            fit(deepcopy(model), shape, game, state[None], np.float32([target]), (0, 0, 0))
            for target in (0, 1)
        ]
        assert value / UNIT == pytest.approx(losses[0] - losses[1], abs=0.01)


def test_each_side_has_its_own_piecewise_linear_worths():
    shape = shape_for(game := load_game("pig"), units=0)
    model, rows = new_model(shape, game, 1), np.array(shape.ramps)
    weights = np.random.default_rng(1).uniform(-1, 1, (2, len(rows)))
    model.weights.tables[:] = weights.reshape(-1, 1)
    evaluate = as_brain(model, shape, game, 1).evaluator(game).evaluate
    for state in some_states(game, 30):
        heights = ((state[1 + rows[:, 0]] - rows[:, 1]) / rows[:, 2]).clip(0, 1)
        assert evaluate(state) / UNIT == pytest.approx(heights @ weights[state[0]], abs=0.01)


@pytest.mark.parametrize("name", ["kalah", "einstein"])
def test_the_ramps_gradients_match_finite_differences(name):
    shape = shape_for(game := load_game(name))
    model, state, random = random_model(shape, game), some_states(game, 1), np.random.default_rng(1)

    def loss(model, rate=0.0):
        return fit(model, shape, game, state, np.float32([0.3]), (rate,) * 3)

    stepped = deepcopy(model)
    for squares in stepped.squares:
        squares.fill(1e12)  # so that the step is the gradient itself
    loss(stepped, rate=1e6)
    for part in ("tables", "inputs"):
        gradient = getattr(model.weights, part) - getattr(stepped.weights, part)
        gradient[: -2 * len(shape.ramps)] = 0
        assert gradient.any()
        for at in map(tuple, random.permutation(np.argwhere(gradient))[:15]):
            up, down = deepcopy(model), deepcopy(model)
            getattr(up.weights, part)[at] += 1e-3
            getattr(down.weights, part)[at] -= 1e-3
            assert (loss(up) - loss(down)) / 2e-3 == pytest.approx(gradient[at], rel=0.02, abs=1e-4)


def test_joined_ramps_leave_no_gap(monkeypatch):
    monkeypatch.setattr(ramps, "USUAL_MOST_RAMPS", 12)
    rows = np.array(ramps.calibrate(load_game("pig")))
    lows, spans = rows[rows[:, 0] == 0, 1:].T
    assert len(lows) <= 4 and lows[0] == 0 and lows[1:].tolist() == (lows + spans)[:-1].tolist()


def test_a_player_keeps_its_own_ramps_and_needs_their_numbers(tmp_path, monkeypatch):
    shape = shape_for(game := load_game("pig"))
    brain = as_brain(random_model(shape, game), shape, game, 1)
    write_player(path := tmp_path / "a.safetensors", game, brain)
    monkeypatch.setattr(ramps, "fit_ramps", pytest.fail)
    assert plybreed.load_player(path, game).brain.identity() == brain.identity()
    with pytest.raises(plybreed.InputError, match="numbers and counts are not those"):
        lay_out(load_game("kalah"), shape)


def test_show_gives_each_number_s_worth_to_each_side(cli):
    for name in ("pig", "kalah"):
        shape = shape_for(game := load_game(name), units=0)
        model, (number, _, span) = new_model(shape, game, 1), np.array(shape.ramps).T
        slopes = [0.05 * span * (number == 2), -0.02 * span * (number == 2)]
        model.weights.tables[:] = np.concatenate(slopes)[:, None]
        write_player(Path(f"{name}.safetensors"), game, as_brain(model, shape, game, 1))
    shown = cli("show", "pig.safetensors").out
    assert re.search(r"extra\[2\] +\+0.050 for X +-0.020 for O", shown) and "piece" not in shown
    south, north = cli("show", "kalah.safetensors", "--json").json["maps"].values()
    assert [south["b1"], north["b1"], south["c1"]] == pytest.approx([0.05, -0.02, 0], abs=1e-3)

"""The line network, against a plain reading of the board."""

from copy import deepcopy
from functools import cache
from itertools import product
from random import Random

import numpy as np
import pytest

import plybreed
from plybreed.brains.learned.line_network import POOLING, ROW_ONE, THRESHOLD
from plybreed.brains.learned.lines import EDGE, ROWS, row_contents
from plybreed.brains.learned.shape import Shape
from plybreed.brains.seats import UNIT
from plybreed.games.move_patterns import LOGIT
from plybreed.training.self_play.fitting import fit
from plybreed.training.self_play.line_factors import rows_from
from plybreed.training.self_play.line_fitting import MOVE_SHARE
from plybreed.training.self_play.model import as_brain, new_model
from tests.helpers import ROOT, load_game, play_moves, random_line

SHAPE = Shape(piece_square_tables=False, line_network=True)
GAME = load_game("gomoku,size=9")
QUICK = {"game": "gomoku,size=9", "games": 20, "measure.games": 2, "measure.retest_games": 2}


def random_model():
    model, random = new_model(SHAPE, GAME, 1), np.random.default_rng(1)
    for name, reach in ("lines", 0.05), ("line_value", 0.3), ("line_query", 0.3):
        tensor = getattr(model.weights, name)
        tensor += random.uniform(-reach, reach, tensor.shape)
    return model


@cache
def rows_by_contents():
    lines = list(enumerate(map(tuple, row_contents().tolist())))[1:]
    return {it: row for row, line in lines for it in (line, line[::-1])}


def plain_rows(position):
    """By empty cell that sees a stone, perspective and axis."""
    size, stones, found = position.game.width, position.board().pieces, {}

    def content(x, y, side):
        if not (0 <= x < size and 0 <= y < size):
            return EDGE
        return 1 + (stones[x, y].side != side) if (x, y) in stones else 0

    for x, y in set(product(range(size), repeat=2)) - set(stones):
        lines = [
            tuple(content(x + n * dx, y + n * dy, side) for n in range(-4, 5))
            for side in (position.mover, 1 - position.mover)
            for dx, dy in [(1, 0), (0, 1), (1, 1), (1, -1)]
        ]
        if any(rows := [rows_by_contents().get(it, 0) for it in lines]):
            found[y * size + x] = np.reshape(rows, (2, 4))
    return found


def plain_network(rows, table, weights):
    """The value, and each cell's logit."""
    sums = table.astype(float)[np.array([*rows.values()])].sum(axis=2)
    units = (sums - THRESHOLD).clip(0).reshape(len(rows), -1)
    hidden = (np.append(POOLING * units.sum(axis=0), 1) @ weights.line_hidden).clip(0)
    logits = units @ (np.append(hidden, 1) @ weights.line_query)
    return hidden @ weights.line_value[0], dict(zip(rows, logits, strict=True))


def test_each_line_has_one_row_with_its_mirror_image():
    halves = sum(3**room for room in range(5))
    assert len(rows_by_contents()) == halves**2 - 5**2
    assert len(set(rows_by_contents().values())) == ROWS - 1


@pytest.mark.parametrize("game", [GAME, load_game("gomoku,size=20")], ids=str)
def test_values_and_orders_are_as_the_board_reads_in_any_order(game):
    brain = as_brain(random_model(), SHAPE, game, 1)
    evaluator, tactics = brain.evaluator_and_order(game)
    moves, scores = np.zeros((2, game.max_moves), np.int64)
    line = random_line(game, Random(1))[1:-1]
    for position in line[:8] + Random(1).sample(line + random_line(game, Random(2))[1:30], 12):
        table = brain.weights.lines / ROW_ONE
        value, logits = plain_network(plain_rows(position), table, brain.weights)
        assert evaluator.evaluate(position.state()) == pytest.approx(UNIT * value, abs=0.6)
        count = tactics.candidates(position.state(), moves, scores, 0)
        expected = LOGIT * np.array([logits.get(it, 0) for it in moves[:count]])
        assert scores[:count] == pytest.approx(expected - expected.max(), abs=2.1)


def test_gradients_match_finite_differences_of_a_value_and_a_move():
    model, position, target = random_model(), random_line(GAME, Random(2))[15], 0.3
    rows = plain_rows(position)
    move = min(rows)

    def loss(weights):
        value, logits = plain_network(rows, rows_from(weights.lines), weights)
        surprise = np.logaddexp.reduce([*logits.values()]) - logits[move]
        return np.logaddexp(0, value) - target * value + MOVE_SHARE * surprise

    stepped, sample = deepcopy(model), np.append(position.state(), move)
    for squares in stepped.squares:
        squares.fill(1e12)  # so that the step is the gradient itself
    fit(stepped, SHAPE, GAME, sample[None], np.float32([target]), (1e6,) * 3)
    exact = model.weights._make(it.astype(float) for it in model.weights)
    for name in ("lines", "line_hidden", "line_value", "line_query"):
        weights = getattr(exact, name).ravel()
        gradient = weights - getattr(stepped.weights, name).ravel()
        for at in np.random.default_rng(1).choice(np.flatnonzero(gradient), 8):
            before = loss(exact)
            weights[at] += 1e-7
            assert (loss(exact) - before) / 1e-7 == pytest.approx(gradient[at], rel=1e-3, abs=1e-6)


def test_data_teaches_an_order_only_if_it_has_moves(tmp_path):
    def order_from(data):
        settings = QUICK | {"data": [str(tmp_path / data)]}
        run = plybreed.train(
            "gomoku", out=tmp_path / f"{data}-fit", generations=1, settings=settings
        )
        return plybreed.load_player(run.champion, GAME).brain.evaluator_and_order(GAME)[1]

    plybreed.train("gomoku", out=tmp_path / "run", generations=1, settings=QUICK)
    plybreed.match(GAME, *["classic,nodes=50"] * 2, games=10, save=tmp_path / "games.pgn")
    positions = [it for seed in range(3) for it in random_line(GAME, Random(seed))[:20]]
    (tmp_path / "scores.txt").write_text("".join(f"{it} | 30 | 1\n" for it in positions))
    assert order_from("run") and order_from("games.pgn") and not order_from("scores.txt")


def test_a_stored_player_has_its_line_network():
    player = plybreed.load_player(ROOT / "tests/stored/format-3/line-network.safetensors", GAME)
    position = play_moves(GAME.position(), "e5 f6 e6 d4")
    assert player.brain.value_function(GAME)(position) == pytest.approx(0.029, abs=0.001)


def test_it_shows_the_lines_that_draw_a_move(cli):
    assert "*" in cli("show", "champion", "--game", "gomoku").out.partition("two stones")[2]


def test_another_game_refuses_it(cli):
    assert "for gomoku" in cli("train", "checkers", "--set=shape.line_network=true").refusal

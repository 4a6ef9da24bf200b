"""The `td` brain, against plain calculations."""

import numpy as np
import pytest

import plybreed
from plybreed.brains.learned.td import ntuples
from plybreed.brains.learned.td.afterstates import OVER, read_afterstate
from plybreed.brains.learned.td.brain import TdBrain, Weights, tensor_shapes
from plybreed.brains.learned.td.calibration import _count_edges, calibrate
from plybreed.brains.learned.td.network import BIT, CHOICE
from plybreed.games.random_play import random_games
from plybreed.games.rules import CHANCE, MOVER
from plybreed.games.symmetries import SYMMETRIES, combinations
from plybreed.native import bind
from plybreed.players.storage import read_player, write_player
from plybreed.support.errors import InputError
from tests.helpers import ROOT, load_game

CLAIMS, KNAPSACK = (str(ROOT / f"tests/cases/{name}.py") for name in ("three_claims", "knapsack"))


def random_brain(game, units, has_ntuples):
    calibration, random = calibrate(game, units > 0, has_ntuples), np.random.default_rng(1)
    shapes = tensor_shapes(calibration, units, game).values()
    weights = Weights._make(random.normal(0, 0.1, it).astype(np.float32) for it in shapes)
    return TdBrain(calibration, weights, np.zeros(2, np.float32))


def heights(ramps, numbers):
    number, low, span = numbers[ramps[:, 0]], ramps[:, 1], ramps[:, 2]
    rises = np.clip((number - low) / np.maximum(span, 1), 0, 1)
    return np.select([span == CHOICE, span == BIT], [number == low, number >> low % 64 & 1], rises)


def points_to_come(brain, numbers, viewer):
    (_, ramps, usual, members, edges), (tables, inputs, outputs, biases) = (
        brain.calibration,
        brain.weights,
    )
    sides = len(tables)
    values = np.zeros(sides)
    if len(ramps):
        coded = heights(ramps, numbers) - heights(ramps, usual)
        hidden = np.tanh(coded @ inputs[: len(ramps)] + inputs[len(ramps) + viewer])
        values += (outputs @ hidden + biases).reshape(sides, sides)[viewer]
    for table, *cells in members:
        digits = [np.count_nonzero(numbers[1 + cell] >= edges) for cell in cells]
        entry = np.polyval([table, *digits[::-1]], len(edges) + 1)
        values += tables[viewer].reshape(-1, sides)[entry]
    return values


@pytest.mark.parametrize(
    ("name", "units", "has_ntuples"),
    [(CLAIMS, 16, True), (KNAPSACK, 32, False), ("2048", 0, True), ("backgammon", 16, False)],
)
def test_an_afterstate_is_worth_its_points_so_far_and_those_to_come(name, units, has_ntuples):
    game = load_game(name)
    brain = random_brain(game, units, has_ntuples)
    valuer, evaluator, checked = brain.valuer(game), brain.evaluator(game), 0
    read = bind(read_afterstate, valuer)
    for states, moves in random_games(game)[:3]:
        evaluator.focus(states[0])
        for state, move, after in zip(states, moves.tolist(), states[1:], strict=False):
            if state[MOVER] != CHANCE and (viewer := read(state, move)) != OVER:
                evaluator.evaluate(after)
                expected = valuer.returns + points_to_come(brain, valuer.numbers, viewer)
                assert evaluator.returns == pytest.approx(expected, abs=1e-3)
                checked += 1
    assert checked >= 3


def test_after_the_dice_a_position_is_worth_its_best_move():
    game = load_game("2048")
    brain, position = random_brain(game, 0, True), game.position().rolled(3)
    scores = brain.policy(game)(position)
    assert len(set(scores)) > 1
    assert brain.value_function(game)(position) == pytest.approx(max(scores), abs=1e-3)


def test_ntuples_value_a_turned_board_alike():
    game = load_game("2048")
    evaluator, values = random_brain(game, 0, True).evaluator(game), []
    state = next(it for it in random_games(game)[0].states[100:] if it[MOVER] == CHANCE)
    for sources in combinations(SYMMETRIES.values(), 4, 4):
        turned = state.copy()
        turned[game.cell_words] = state[game.cell_words][sources]
        evaluator.evaluate(turned)
        values.append(evaluator.returns[0])
    assert values == pytest.approx([values[0]] * 8, abs=1e-4)


@pytest.mark.parametrize(
    ("width", "height", "base", "sides"),
    [(4, 4, 16, 1), (1, 2, 2, 1), (12, 1, 16, 2), (2, 2, 3, 2), (3, 3, 9, 8), (9, 7, 3, 2)],
)
def test_ntuples_cover_any_board_within_their_room(width, height, base, sides):
    chosen = ntuples.choose(width, height, combinations([], width, height), base, sides)
    assert set(chosen[:, 1:].ravel()) == set(range(width * height))
    assert all(len(set(cells)) == len(cells) for cells in chosen[:, 1:].tolist())
    assert sides * ntuples.table_size(chosen, np.arange(1, base), sides) <= ntuples.MOST_WEIGHTS


def test_digits_go_on_past_the_counts_that_random_play_reaches():
    assert _count_edges(np.arange(9)).tolist() == list(range(1, 16))
    assert _count_edges(np.array([0, *2 ** np.arange(1, 9)])).tolist() == [
        2**it for it in range(1, 16)
    ]


def test_no_score_depends_on_the_cards_of_others():
    game = load_game("hearts")
    policy, position = random_brain(game, 16, False).policy(game), game.position(seed=5)
    for _ in range(20):
        guesses = [position.determinized(seed) for seed in range(3)]
        assert len(set(guesses)) > 1
        for guess in guesses:
            assert policy(guess) == pytest.approx(policy(position), abs=1e-5)
        position = position.play(position.legal_moves()[0])


def test_no_estimate_outbids_a_win():
    game = load_game(str(ROOT / "tests/cases/three_nim.py"))
    brain = random_brain(game, 16, False)
    brain.weights.biases[:], brain.bounds[:] = 5, (-0.5, 1)
    position = game.position().play("2").play("2").play("1")
    assert brain.policy(game)(position)[1] == 1 > brain.policy(game)(position)[0]


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("ntuples", lambda it: it + 9),
        ("ntuples", lambda it: -it),
        ("edges", lambda it: it[::-1]),
        ("ramps", lambda it: it[::-1]),
        ("ramps", lambda it: it.ravel()),
        ("usual", lambda it: it[1:]),
        ("inputs", lambda it: it[:, 1:]),
        ("tables", lambda it: it * np.nan),
        ("scales", lambda it: "none"),
    ],
)
def test_a_damaged_file_is_refused(name, damage):
    fields = random_brain(game := load_game(CLAIMS), 16, True).fields()
    with pytest.raises(InputError):
        TdBrain.from_fields(fields | {name: damage(fields[name])}, game)


def test_it_is_saved_whole_and_fits_no_other_game(tmp_path):
    brain = random_brain(game := load_game(CLAIMS), 16, True)
    write_player(path := tmp_path / "td.safetensors", game, brain)
    assert read_player(path, game).brain.identity() == brain.identity()
    assert plybreed.load_player(f"{path},search=none", game).analyse(game.position()).best
    with pytest.raises(InputError, match="not the cells and numbers"):
        TdBrain.from_fields(brain.fields(), load_game(KNAPSACK))

from copy import deepcopy
from random import Random

import chess
import numpy as np
import pytest

import plybreed
from plybreed import InputError
from plybreed.brains.policy.brain import PolicyBrain
from plybreed.brains.policy.learning import NOTHING, Hyperparameters, Turns, learn
from plybreed.brains.policy.network import Design
from plybreed.games.encodings import MAX_TERMS, RECENT_TURNS
from plybreed.players.storage import write_player
from tests.helpers import ROOT, load_game, random_line

CHESS = load_game("chess")
PROMOTING = "r3k3/1P6/8/3p4/4P3/8/8/4K2R b K - 0 37"
PUBLISHED = Design(encoding="published", width=16, activation="tanh", recurrent_units=50)
DESIGNS = [
    PUBLISHED,
    Design(encoding="published", width=16, layers=3, activation="tanh", random_bits=True),
    Design(encoding="moves", width=32, layers=2),
]


def chances(brain, position, seed=0):
    seat, moves = brain.seat(CHESS, 0), position.move_codes()
    seat.choose(position.state(), position.history(), moves, seed)
    return seat.scores[: len(moves)].copy()


def published_outputs(brain, board, memory):
    """The report's network, over python-chess's board."""
    inputs = np.zeros(256 + 8 + 50 + 1)
    for square, piece in board.piece_map().items():
        code = piece.piece_type + 8 * (piece.color != board.turn)
        inputs[4 * square : 4 * square + 4] = [code >> place & 1 for place in range(4)]
    inputs[256:264] = [board.fullmove_number >> place & 1 for place in range(8)]
    inputs[264:] = [*memory, 1]
    matrix, biases = brain.weights
    sums = matrix[len(inputs) :] @ np.tanh(inputs @ matrix[: len(inputs)]) + biases[len(inputs) :]
    return 1 / (1 + np.exp(-sums))


def test_the_published_network_plays_the_largest_product_and_remembers():
    brain = PolicyBrain.at_random(PUBLISHED, CHESS, 0.1, 1)
    brain.weights.matrix[:] *= 4
    seat, memory = brain.seat(CHESS, 0), np.zeros(50)
    for position in [*random_line(CHESS, Random(1))[:40:2], CHESS.position(PROMOTING).play("Kd8")]:
        outputs = published_outputs(brain, chess.Board(str(position)), memory)
        assert len(outputs) == 180
        moves = list(map(chess.Move.from_uci, position.legal_moves()))
        wanted = chess.KNIGHT + (outputs[128] > 0.5) + 2 * (outputs[129] > 0.5)
        plain = [at for at, it in enumerate(moves) if it.promotion in (None, wanted)]
        products = np.array([outputs[it.from_square] * outputs[64 + it.to_square] for it in moves])
        chosen = seat.choose(position.state(), position.history(), position.move_codes(), 0)
        assert chosen == max(plain, key=products.__getitem__)
        shares = seat.scores[plain] / seat.scores[plain].sum()
        assert shares == pytest.approx(products[plain] / products[plain].sum(), rel=1e-4)
        memory = outputs[:129:-1]


def one_turn(position, played, taught, reward):
    fields = ([NOTHING], [7], [position.move_codes()[played]], [taught])
    return Turns(position.state()[None], *map(np.array, fields), np.array([reward]))


def check_gradient(brain, turns, steps, objective):
    after = deepcopy(brain)
    learn(after.design, after.weights, CHESS, turns, np.array([0]), steps)
    random = np.random.default_rng(0)
    for tensor, stepped in zip(brain.weights, after.weights, strict=True):
        gradient = ((stepped - tensor) / steps.learning_rate).ravel()
        places = [*random.choice(np.flatnonzero(gradient), 25), *random.choice(tensor.size, 5)]
        for place in places:
            weight, ends = tensor.flat[place], []
            for change in (0.002, -0.002):
                tensor.flat[place] = weight + change
                ends.append(objective())
            tensor.flat[place] = weight
            assert gradient[place] == pytest.approx((ends[0] - ends[1]) / 0.004, abs=2e-3, rel=0.02)
        assert np.abs(gradient).max() > 0.02


@pytest.mark.parametrize("design", DESIGNS)
def test_gradients_match_finite_differences(design):
    brain, position = (
        PolicyBrain.at_random(design, CHESS, 0.1, 2),
        CHESS.position(PROMOTING).play("Kd8"),
    )
    brain.weights.matrix[:] *= 3
    played, taught = (position.legal_moves().index(move) for move in ("b7a8n", "b7b8q"))

    def objective():
        logarithms = np.log(chances(brain, position, 7))
        return -0.7 * logarithms[played] + 0.4 * logarithms[taught]

    check_gradient(
        brain, one_turn(position, played, taught, -0.7), Hyperparameters(0.01, 0.4), objective
    )


def test_activity_regularization_pulls_the_sum_of_the_outputs_toward_half_their_number():
    brain, position = PolicyBrain.at_random(PUBLISHED, CHESS, 0.1, 3), CHESS.position()
    brain.weights.biases[:] = 1

    def objective():
        return -((published_outputs(brain, chess.Board(), np.zeros(50)).sum() - 90) ** 2) / 360

    check_gradient(
        brain, one_turn(position, 0, NOTHING, 0.0), Hyperparameters(0.01, 0, 1), objective
    )


def test_the_moves_encoding_is_the_same_for_either_colour():
    brain = PolicyBrain.at_random(DESIGNS[2], CHESS, 0.1, 4)
    for position in random_line(CHESS, Random(2))[:-1:7]:
        mirror = CHESS.position(chess.Board(str(position)).mirror().fen())
        turned = [
            it.translate(str.maketrans("12345678", "87654321")) for it in mirror.legal_moves()
        ]
        assert dict(zip(turned, chances(brain, mirror), strict=True)) == pytest.approx(
            dict(zip(position.legal_moves(), chances(brain, position), strict=True)), rel=1e-4
        )


@pytest.mark.parametrize("name", CHESS.encodings)
def test_a_view_keeps_to_its_inputs_and_outputs(name):
    view, recent = CHESS.encodings[name], np.zeros((RECENT_TURNS, CHESS.state_size), np.int64)
    see, inputs = view.encoder(), np.zeros(view.inputs, np.int32)
    for position in (it for seed in range(8) for it in random_line(CHESS, Random(seed))[:-1]):
        terms = np.zeros((len(position.move_codes()), MAX_TERMS), np.int32)
        count = see(position.state(), recent, position.move_codes(), inputs, terms)
        assert inputs[:count].min() >= 0 and inputs[:count].max() < view.inputs
        assert terms.min() >= -1 and terms.max() < 4 * view.outputs
        recent[0] = position.state()


def test_sampling_follows_the_chances():
    brain, position = PolicyBrain.at_random(DESIGNS[2], CHESS, 0.1, 5), CHESS.position()
    brain.weights.biases[:] = np.random.default_rng(1).normal(size=len(brain.weights.biases))
    seat, picks = brain.seat(CHESS, 0, sampling=True), []
    for seed in np.random.default_rng(2).integers(2**63, size=4000).tolist():
        seat.begin(brain.parameters())
        picks.append(seat.choose(position.state(), position.history(), position.move_codes(), seed))
    assert np.bincount(picks, minlength=20) / 4000 == pytest.approx(
        chances(brain, position), abs=0.025
    )


def test_a_stored_network_opens_and_a_damaged_one_is_refused(tmp_path):
    player = plybreed.load_player(ROOT / "tests/stored/format-1/policy-run", CHESS)
    assert player.analyse(CHESS.position()).best in CHESS.position().legal_moves()
    player.brain.weights.matrix[3, 3] = np.nan
    write_player(tmp_path / "nan.safetensors", CHESS, player.brain)
    with pytest.raises(InputError, match="NaN"):
        plybreed.load_player(tmp_path / "nan.safetensors", CHESS)

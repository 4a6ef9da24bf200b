"""The kernels against networks written out in plain NumPy, from the boards as people see them."""

import tomllib
from pathlib import Path
from random import Random

import numpy as np
import pytest
import safetensors.numpy
import tomli_w

import plybreed
from plybreed.brains.networks.mlp import MlpBrain
from plybreed.brains.networks.spatial import SpatialBrain
from plybreed.brains.seats import UNIT
from plybreed.brains.weights import WeightsBrain
from plybreed.players.searchers import strategy_for
from plybreed.players.storage import read_player, write_player
from tests.helpers import OTHELLO, ROOT, load_game, random_line

SQUASH = {
    "relu": lambda x: np.maximum(x, 0),
    "sigmoid": lambda x: 1 / (1 + np.exp(-x)),
    "tanh": np.tanh,
}


def forward(layers, activation, inputs):
    signal = np.array(inputs, float)
    for layer in layers:
        sums = layer[0] + signal @ layer[1:]
        signal = SQUASH[activation](sums)
    return sums[0]


def seen_by(side, pieces, squares, king):
    """A draughts board by square number, which is read backwards for the second side."""
    board = np.zeros(squares)
    for owner, sign in ((side, 1), (1 - side, -1)):
        for square, symbol in pieces(owner).items():
            board[int(square) - 1] = sign * (king if symbol.isupper() else 1)
    return board[:: -1 if side else 1]


def random_mlp(game, history=1, hidden=(5,), activation="relu"):
    random = np.random.default_rng(1)
    shapes = MlpBrain.shapes(game, history, hidden)
    return MlpBrain(
        history, activation, [random.uniform(-1, 1, it).astype(np.float32) for it in shapes]
    )


def random_spatial(game, hidden=(40, 10), reach=0.2):
    blank = SpatialBrain.blank(game, hidden, 2)
    return blank.with_vector(
        np.append(np.random.default_rng(1).uniform(-reach, reach, blank.size()), 1.7)
    )


@pytest.mark.parametrize("activation", SQUASH)
@pytest.mark.parametrize(
    ("history", "hidden"), [(1, []), (1, [32]), (3, [17, 100, 3]), (2, [48, 48])]
)
def test_the_move_scorer(activation, history, hidden):
    game = load_game("draughts")
    brain = random_mlp(game, history, hidden, activation)
    line = random_line(game, Random(history))
    for ply in range(0, len(line) - 1, 5):
        position, side = line[ply], line[ply].mover
        boards = [seen_by(side, each.pieces, 50, king=2) for each in line[ply::-2][:history]]
        boards += [np.zeros(50)] * (history - len(boards))
        for move, score in (
            strategy_for(brain, position.game).analyse(position, True, 1).moves.items()
        ):
            squares, mark = move.replace("x", "-").split("-"), np.zeros(50)
            mark[int(squares[0]) - 1] -= 1
            mark[int(squares[-1]) - 1] += 1
            inputs = np.concatenate([mark[:: -1 if side else 1], *boards])
            assert score == pytest.approx(
                forward(brain.layers, activation, inputs), rel=1e-4, abs=2e-3
            )


def test_the_policy_function_remembers_earlier_turns_as_play_does():
    game = load_game("draughts")
    brain = random_mlp(game, history=3)
    policy = brain.policy(game)
    for position in random_line(game, Random(3))[8::-1]:
        played = strategy_for(brain, game).analyse(position, True, 1).moves
        assert dict(zip(position.legal_moves(), policy(position), strict=True)) == played


def test_the_spatial_network_has_the_published_shape():
    brain = random_spatial(load_game("checkers"))
    assert (brain.size(), brain.links[1:].sum(), len(brain.links.T)) == (5046, 854, 91)
    assert np.flatnonzero(brain.links[1:, 0]).tolist() == [20, 21, 24, 28, 29]  # 21, 22, 25, 29, 30


@pytest.mark.parametrize(
    ("name", "squares", "reach"),
    [("checkers", 32, 0.2), ("checkers", 32, 3), ("draughts", 50, 0.2)],
)
def test_the_spatial_network_in_any_order(name, squares, reach):
    game, random = load_game(name), Random(1)
    brain = random_spatial(game, reach=reach)
    evaluator, positions = (
        brain.evaluator(game),
        [it for _ in range(8) for it in random_line(game, random)],
    )
    evaluator.begin(brain.parameters())
    for root in positions[:4]:
        evaluator.focus(root.state())
        for position in random.choices(positions, k=500):
            inputs = seen_by(root.mover, position.pieces, squares, brain.king)
            value = forward(brain.layers, "tanh", inputs) + inputs.sum()
            expected = value if position.mover == root.mover else -value
            assert evaluator.evaluate(position.state()) / UNIT == pytest.approx(
                expected, abs=0.005 * reach
            )


def test_tanh_is_within_a_ten_thousandth():
    game, pass_on = load_game("tictactoe"), np.array([[0], [1]], np.float32)
    first = np.zeros((19, 1), np.float32)
    for value in [*np.linspace(-9, 9, 181), 1e6, -1e6]:
        first[0] = value
        found = strategy_for(MlpBrain(1, "tanh", [first, pass_on]), game).analyse(
            game.position(), False, 1
        )
        assert found.score == pytest.approx(np.tanh(value), abs=1e-5)


@pytest.mark.parametrize("name", ["chess", "checkers", "gomoku,size=9", OTHELLO])
def test_square_weights_count_the_board(name):
    game = load_game(name)
    names = game.feature_sets["squares"].features
    brain = WeightsBrain("squares", tuple((it, 1.0) for it in names))
    for position in random_line(game, Random(1))[::7]:
        terms = {term.feature: term.lead for term in brain.terms(position)}
        lead = len(position.pieces(position.mover)) - len(position.pieces(1 - position.mover))
        assert sum(terms[kind] for kind in game.pieces.kinds) == lead == sum(terms.values()) / 2
    if name == "chess":
        terms = {it.feature: it.lead for it in brain.terms(game.position().play("e4")) if it.lead}
        assert terms == {"pawns_e2": 1, "pawns_e4": -1}


@pytest.mark.parametrize("make", [random_mlp, random_spatial])
def test_a_network_survives_its_file_and_shows_itself(cli, make):
    game = load_game("checkers")
    brain = make(game)
    brain.layers[1] = np.asfortranarray(brain.layers[1])
    write_player(Path("a.SafeTensors"), game, brain)
    assert read_player(Path("a.SafeTensors"), game).brain == brain
    shown = cli("show", "a.SafeTensors", "--json").json
    assert shown["id"] == brain.identity() and all(len(it) == 32 for it in shown["maps"].values())
    assert "plays" in cli("analyse", "checkers", "a.SafeTensors").out


@pytest.mark.parametrize(("name", "best"), [("mlp", "b3"), ("spatial", "b1")])
def test_stored_networks_play_as_they_did(name, best):
    game = load_game("tictactoe")
    player = plybreed.load_player(ROOT / f"tests/stored/format-1/{name}.safetensors", game)
    assert player.analyse(game.position().play("a1")).best == best


@pytest.mark.parametrize(
    ("make", "header", "tensors", "said"),
    [
        (
            random_mlp,
            {},
            {"layer_2": np.zeros((5, 1), np.float32)},
            "shape (5, 1), and this network needs (6, 1)",
        ),
        (random_mlp, {}, {"layer_2": np.full((6, 1), np.nan, np.float32)}, "NaN"),
        (random_mlp, {}, {"layer_2": np.full((6, 1), 1e300)}, "not within 1,000,000"),
        (random_mlp, {}, {"layer_2": np.zeros((6, 1), np.int8)}, "tensor of float32"),
        (random_mlp, {}, {"layer_3": np.zeros(1)}, "Unknown key 'layer_3'"),
        (random_mlp, {}, {"game": np.zeros(1)}, "not a plybreed player"),
        (random_mlp, {"hidden": [5, 5]}, {}, "missing: layer_3"),
        (random_mlp, {"hidden": [10**9]}, {}, "1 to 4,096 units"),
        (random_mlp, {"hidden": [4096] * 3}, {}, "up to 4,000,000 weights"),
        (random_mlp, {"hidden": "5"}, {}, "a list"),
        (random_mlp, {"history": 10**9}, {}, "history must be"),
        (random_mlp, {"activation": "gelu"}, {}, "Did you mean 'relu'"),
        (random_spatial, {"king": float("nan")}, {}, "from 1 to 3"),
        (random_spatial, {}, {"layer_1": np.ones((33, 91), np.float32)}, "outside its sub-board"),
    ],
)
def test_bad_weights_files(cli, make, header, tensors, said):
    game, path = load_game("checkers"), Path("a.safetensors")
    write_player(path, game, make(game))
    with safetensors.safe_open(path, "numpy") as file:
        text = tomli_w.dumps(tomllib.loads(file.metadata()["plybreed"]) | header)
    path.write_bytes(
        safetensors.numpy.save(
            safetensors.numpy.load(path.read_bytes()) | tensors, {"plybreed": text}
        )
    )
    assert said in cli("match", "checkers", path, "random").refusal


def test_truncated_foreign_and_misfit_files(cli):
    game, path = load_game("gomoku,size=7"), Path("a.safetensors")
    write_player(path, game, random_mlp(game))
    assert "this network needs" in cli("analyse", "gomoku", path).refusal
    whole = path.read_bytes()
    for length in (0, 5, 100, len(whole) - 1):
        path.write_bytes(whole[:length])
        assert "cut short" in cli("show", path).refusal
    safetensors.numpy.save_file({"w": np.zeros(3)}, path)
    assert "not a plybreed player" in cli("show", path).refusal

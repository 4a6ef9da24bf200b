from concurrent.futures import ThreadPoolExecutor
from random import Random

import numpy as np
import pytest
import safetensors.numpy
import torch

import plybreed
from plybreed import InputError
from plybreed.brains.resnet.brain import ResNetBrain, inputs_for
from plybreed.brains.resnet.inputs import CAPTURED, FILLED, NO_CELL, NUMBER, REPLACED, VACATED
from plybreed.brains.resnet.layouts import ArrayReader
from plybreed.brains.resnet.weights import Architecture, Size
from plybreed.games.symmetry_finding import second_side_view, symmetries_of
from plybreed.players.storage import read_player, write_player
from plybreed.training.alphazero.autograd import Autograd, forward, move_logits
from plybreed.training.alphazero.backward import Backpropagation
from plybreed.training.alphazero.batches import batches_for
from plybreed.training.alphazero.shards import Shard
from tests.helpers import ROOT, load_game, play_moves, random_line

EXTRA_TURNS = str(ROOT / "tests" / "games" / "extra_turns.py")
CASES = ROOT / "tests" / "cases"


def random_brain(game, **size):
    architecture = Architecture.of(Size(**size), inputs_for(game))
    weights = np.random.default_rng(1).normal(0, 0.08, sum(architecture.sizes))
    return ResNetBrain(architecture, weights.astype(np.float32))


def turns_of(game, seed):
    return [it for it in random_line(game, Random(seed))[:-1] if it.mover != plybreed.CHANCE]


def encoded(positions, turn=0):
    game, states = positions[0].game, np.array([it.state() for it in positions])
    return encoded_states(game, states, [it.move_codes() for it in positions], turn)


def encoded_states(game, states, moves, turn=0):
    counts, inputs = np.array(list(map(len, moves))), inputs_for(game)
    values = np.zeros((len(states), inputs.values), np.float32).squeeze()
    shard = Shard(1, states, values, counts, np.zeros(counts.sum()))
    if game.array_size:
        arrays = [ArrayReader(game).array(it, it[0]) for it in states]
        shard = shard._replace(arrays=np.array(arrays), moves=np.concatenate(moves))
    return batches_for(inputs, game).encode(shard, np.full(len(states), turn))


def check_gradients(brain, batch):
    """The compiled ones are PyTorch's, for random targets. The first position has no policy."""
    random, architecture = np.random.default_rng(1), brain.architecture
    policies = random.random(batch.policies.shape, np.float32) * (batch.terms[..., NUMBER] >= 0)
    policies /= policies.sum(axis=1, keepdims=True)
    policies[0] = 0
    batch = batch._replace(values=random.random(batch.values.shape, np.float32), policies=policies)
    weights = np.concatenate(brain.weights, axis=None)
    expected, losses = (it.numpy() for it in Autograd(architecture, weights, "cpu").of(batch))
    with ThreadPoolExecutor() as pool:
        found = Backpropagation(architecture, weights, pool, threads=3).of(batch)
    assert found[1] == pytest.approx(losses, rel=1e-4)
    for ours, theirs in zip(*map(architecture.split, (found[0], expected)), strict=True):
        assert np.linalg.norm(ours - theirs) <= 0.01 * np.linalg.norm(theirs) + 1e-6


@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("hex", {}),
        ("kalah", {"blocks": 1}),
        ("pig", {}),
        ("checkers", {"channels": 32, "blocks": 2}),
        ("schnapsen", {"channels": 16}),
        (EXTRA_TURNS, {}),
        ("openspiel:pentago", {"channels": 16}),
        ("openspiel:oware", {}),
    ],
)
def test_the_compiled_network_is_pytorch_s(name, size):
    game = load_game(name)
    brain, positions = random_brain(game, **size), turns_of(game, 2)[:40]
    batch, architecture = encoded(positions), brain.architecture
    weights = architecture.split(torch.from_numpy(np.concatenate(brain.weights, axis=None)))
    values, *outputs = forward(architecture, weights, *map(torch.from_numpy, batch[:2]))
    policies = move_logits(*outputs, torch.from_numpy(batch.terms).long()).softmax(1).numpy()
    evaluate, policy = brain.value_function(game), brain.policy(game)
    assert values.std() > 0.001
    check_gradients(brain, batch)
    for position, value, expected in [*zip(positions, values, policies, strict=True)] * 2:
        assert evaluate(position) == pytest.approx(float(value), abs=0.001)
        own = policy(position)
        assert own == pytest.approx(expected[: len(own)], abs=1e-4)


@pytest.mark.parametrize(
    "name", [CASES / "three_claims.py", CASES / "knapsack.py", "openspiel:pig(players=3)"]
)
def test_a_side_s_value_is_its_score_and_pytorch_s_output_for_it(name):
    game = load_game(str(name))
    brain, positions = random_brain(game), turns_of(game, 2)[:20]
    weights = brain.architecture.split(torch.from_numpy(np.concatenate(brain.weights, axis=None)))
    values = forward(brain.architecture, weights, *map(torch.from_numpy, encoded(positions)[:2]))[0]
    to_come = brain.architecture.inputs.return_unit * values.numpy().reshape(-1, game.players)
    predictor, priors = brain.predictor(game), np.zeros(game.max_moves, np.float32)
    assert to_come.std() > 0.001
    check_gradients(brain, encoded(positions))
    for position, own in [*zip(positions, to_come, strict=True)] * 2:
        predictor.predict(position.state(), position.move_codes(), priors)
        game.rules.stakes.scores(position.state(), scores := np.zeros(game.players))
        assert predictor.returns == pytest.approx(scores + np.roll(own, position.mover), abs=0.001)


def test_each_of_three_sides_sees_its_own_pieces_first():
    start = load_game(str(CASES / "three_claims.py")).position()
    planes = encoded([play_moves(start, it) for it in ("a1 a2 a3", "a1 a2 a3 b1")]).planes
    assert planes[0, :3].argmax(axis=1).tolist() == [0, 1, 2]
    assert planes[1, :4].argmax(axis=1).tolist() == [2, 0, 1, 2]


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("pentago", 8),
        ("go(board_size=5)", 8),
        ("connect_four", 2),
        ("hex(board_size=5)", 1),
        ("oware", 1),
    ],
)
def test_symmetries_are_found_from_arrays(name, count):
    game = load_game(f"openspiel:{name}")
    assert batches_for(inputs_for(game), game).turns == count


def test_a_turned_array_has_its_moves_turned_with_it():
    start = load_game("openspiel:connect_four").position()
    plain = encoded([play_moves(start, "x0 o0 x2")], turn=1)
    mirrored = encoded([play_moves(start, "x6 o6 x4")])
    assert np.array_equal(plain.planes, mirrored.planes)
    assert np.array_equal(plain.terms[0], mirrored.terms[0, ::-1])


def test_a_numbered_move_is_known_by_the_cells_that_it_changed_in_random_games():
    position = load_game("openspiel:breakthrough").position()
    terms = dict(zip(position.legal_moves(), encoded([position]).terms[0], strict=True))
    assert terms["b7c6"][[VACATED, FILLED]].tolist() == [8 * 1 + 1, 8 * 2 + 2]


@pytest.mark.parametrize(
    ("name", "count", "sides_alike"),
    [
        ("connect-four", 2, True),
        ("othello", 8, True),
        ("breakthrough", 2, True),
        ("hex", 2, True),
        ("kalah", 1, True),
        ("pig", 1, False),
        (EXTRA_TURNS, 1, True),
    ],
)
def test_symmetries_are_found_from_the_rules(name, count, sides_alike, monkeypatch):
    game = plybreed.load_game(name)
    monkeypatch.setattr(game, "symmetries", None)
    assert len(symmetries_of.__wrapped__(game)) == count
    assert (second_side_view(game) is not None) == sides_alike


def test_the_second_side_sees_hex_as_the_first_does():
    first = load_game("hex").position("9/9/9/9/9/9/9/1O7/2X6 X")
    second = load_game("hex").position("9/9/9/9/9/9/O8/1X7/9 O")
    planes = encoded([first, second]).planes
    assert planes[0].sum() == 2
    assert np.array_equal(planes[0], planes[1])


def test_a_turned_board_has_its_moves_turned_with_it():
    start = load_game("connect-four").position()
    plain = encoded([play_moves(start, "a a c")], turn=1)
    mirrored = encoded([play_moves(start, "g g e")])
    assert np.array_equal(plain.planes, mirrored.planes)
    assert np.array_equal(plain.terms[0], mirrored.terms[0, ::-1])


def test_a_move_is_known_by_the_cells_that_it_changes():
    position = play_moves(load_game("chess").position(), "e4 a6 e5 d5 Bc4 f5")
    terms = dict(zip(position.legal_moves(), encoded([position]).terms[0], strict=True))
    cell = {f"{x}{y + 1}": 8 * column + y for column, x in enumerate("abcdefgh") for y in range(8)}
    kinds = [VACATED, FILLED, REPLACED, CAPTURED]
    assert terms["e5f6"][kinds].tolist() == [cell["e5"], cell["f6"], NO_CELL, cell["f5"]]
    assert terms["c4d5"][kinds].tolist() == [cell["c4"], NO_CELL, cell["d5"], NO_CELL]


def test_it_sees_extra_beyond_what_random_games_reach():
    game = load_game("pig")
    scalars = encoded([game.position(f"1 X 0 0 {total} 0") for total in (2, 20, 50, 90)]).scalars
    assert len(np.unique(scalars, axis=0)) == 4


def test_a_player_file_holds_it_whole_and_is_checked(tmp_path):
    game, path = load_game("tictactoe"), tmp_path / "net.safetensors"
    write_player(path, game, brain := random_brain(game))
    assert read_player(path, game).brain.identity() == brain.identity()
    with safetensors.safe_open(path, "numpy") as file:
        header = file.metadata()["plybreed"]
    tensors = safetensors.numpy.load_file(path)
    for changes, old, new, said in [
        ({"head": tensors["head"] * np.nan}, "", "", "head has a weight that is NaN"),
        ({}, "blocks = 3", "blocks = 2", "convolutions has the shape"),
        ({}, "width = 3", "width = 4", "for a board of 4x3"),
        ({}, "    8,", "    80,", "for a board of 3x3"),
        ({}, "extra_ramps = []", "extra_ramps = [[99, 0, 1]]", "extra numbers"),
    ]:
        safetensors.numpy.save_file(tensors | changes, path, {"plybreed": header.replace(old, new)})
        with pytest.raises(InputError, match=said):
            read_player(path, game)


def test_a_stored_network_over_arrays_plays_as_it_did():
    game = load_game("openspiel:catch(rows=3,columns=3)")
    brain = read_player(ROOT / "tests/stored/format-1/array-network.safetensors", game).brain
    position = game.position().after(1)
    assert brain.identity() == "fe07be66ce670bb8"
    assert brain.policy(game)(position) == pytest.approx([0.37368, 0.36131, 0.265], abs=1e-4)
    assert brain.value_function(game)(position) == pytest.approx(0.481, abs=0.0011)

"""The learned evaluation and its gradients, against sums written out from the board."""

import shutil
from copy import deepcopy
from itertools import product
from pathlib import Path
from random import Random

import chess
import numpy as np
import pytest
import safetensors.numpy

import plybreed
from plybreed.brains.learned.brain import LearnedBrain
from plybreed.brains.learned.shape import Shape, lay_out
from plybreed.brains.seats import UNIT
from plybreed.players.storage import write_player
from plybreed.training.self_play.fitting import fit
from plybreed.training.self_play.model import as_brain, new_model
from tests.helpers import CONNECT_FOUR, OTHELLO, ROOT, load_game, random_line

SHAPES = {
    "draughts": Shape(ntuple_blocks=[[4, 4, 2], [2, 3]], ntuple_lines=[3], nnue_units=16),
    "chess": Shape(features="classic", ntuple_blocks=[[2, 2]], nnue_units=32),
    "gomoku,size=9": Shape(
        piece_square_tables=False, ntuple_lines=[5, 6], ntuple_blocks=[[2, 2]], weight_sharing=True
    ),
    OTHELLO: Shape(features="classic", ntuple_blocks=[[3, 2]], nnue_units=16, mlp_units=16),
    "gomoku,size=7": Shape(features="contests", piece_square_tables=False, mlp_units=32),
}


def random_model(name, reach=0.05):
    model, random = new_model(SHAPES[name], load_game(name), 1), np.random.default_rng(1)
    for tensor in model.weights:
        tensor += random.uniform(-reach, reach, tensor.shape)
    return model


@pytest.mark.parametrize("name", SHAPES)
def test_incremental_sums_equal_fresh_ones(name):
    game, random = load_game(name), Random(1)
    brain = as_brain(random_model(name), SHAPES[name], game, 1)
    states = [position.state() for _ in range(2) for position in random_line(game, random)[:150]]
    running, order = brain.evaluator(game), states + random.choices(states, k=100)
    values = [running.evaluate(state) for state in order]
    assert values == [brain.evaluator(game).evaluate(state) for state in order]
    assert len(set(values)) > len(states) / 2


def test_lines_add_up_as_the_board_reads():
    game, shape = (
        load_game("gomoku,size=7"),
        Shape(piece_square_tables=False, ntuple_lines=[4], weight_sharing=True),
    )
    model = new_model(shape, game, 1)
    model.weights.tables[:] = np.random.default_rng(1).integers(-99, 99, (81, 2)) / UNIT
    evaluator = as_brain(model, shape, game, 1).evaluator(game)
    for position in random_line(game, Random(1)):
        digits = {at: 1 + (it.side != position.mover) for at, it in position.board().pieces.items()}
        total = np.zeros(2)
        for x, y, (dx, dy) in product(range(7), range(7), [(1, 0), (0, 1), (1, 1), (1, -1)]):
            if 0 <= x + 3 * dx < 7 and 0 <= y + 3 * dy < 7:
                line = (digits.get((x + n * dx, y + n * dy), 0) * 3**n for n in range(4))
                total += model.weights.tables[sum(line)]
        expected = UNIT * total @ [len(digits) / 64, 1 - len(digits) / 64]
        assert evaluator.evaluate(position.state()) == pytest.approx(expected, abs=0.51)


def test_blocks_lie_a_step_apart():
    ntuples = lay_out(
        load_game("gomoku,size=7"), Shape(piece_square_tables=False, ntuple_blocks=[[3, 2, 4]])
    ).ntuples
    assert [(it.squares[0], len(it.squares)) for it in ntuples] == [
        (corner, 6) for corner in product((0, 4), repeat=2)
    ]


def test_a_shape_of_too_many_ntuples_is_refused():
    with pytest.raises(plybreed.InputError, match="up to 4,000 squares, blocks and lines"):
        lay_out(load_game("gomoku,size=20"), Shape(ntuple_lines=[3, 4, 5], weight_sharing=True))


def plain_activations(board, colour, inputs):
    """The board is turned so that the side plays upward, with its king on the left."""
    flip = 56 * (not colour) + 7 * (chess.square_file(board.king(colour)) > 3)
    rows = [
        1 + 64 * (6 * (piece.color != colour) + piece.piece_type - 1) + (square ^ flip)
        for square, piece in board.piece_map().items()
    ]
    return (inputs[[0, *rows]].sum(axis=0) / 255).clip(0, 1) ** 2


def test_the_network_sums_both_perspectives_as_the_board_reads():
    game, shape, wings = load_game("chess"), Shape(piece_square_tables=False, nnue_units=16), set()
    model = new_model(shape, game, 1)
    for tensor in (model.weights.inputs, model.weights.outputs):
        tensor += np.random.default_rng(1).uniform(-0.2, 0.2, tensor.shape)
    brain = as_brain(model, shape, game, 1)
    evaluate, (inputs, outputs) = brain.evaluator(game).evaluate, brain.weights[2:4]
    for position in (it for seed in range(3) for it in random_line(game, Random(seed))[:200:3]):
        board = chess.Board(str(position))
        activations = [plain_activations(board, it, inputs) for it in (board.turn, not board.turn)]
        material = sum((0, 0, 1, 1, 2, 4, 0)[it.piece_type] for it in board.piece_map().values())
        phase = min(material / 24, 1)
        expected = outputs @ np.concatenate(activations) @ [phase, 1 - phase]
        assert evaluate(position.state()) == pytest.approx(expected, abs=4)
        wings.add(tuple(chess.square_file(board.king(it)) > 3 for it in chess.COLORS))
    assert len(wings) == 4


@pytest.mark.parametrize(
    ("name", "first", "second"),
    [
        ("draughts", "W:W31,33,K4:B7,19,20", "B:W31,32,44:B18,20,K47"),
        ("chess", "4k3/p7/8/8/8/2N5/1PP5/6K1 w", "6k1/1pp5/2n5/8/8/8/P7/4K3 b"),
    ],
)
def test_the_sides_share_their_weights(name, first, second):
    game = load_game(name)
    evaluate = as_brain(random_model(name), SHAPES[name], game, 1).evaluator(game).evaluate
    assert evaluate(game.position(first).state()) == evaluate(game.position(second).state()) != 0


@pytest.mark.parametrize("name", SHAPES)
def test_a_fit_is_that_of_its_batches_in_turn_on_any_workers(name):
    game, random, rates = load_game(name), np.random.default_rng(1), (0.1, 0.02, 0.05)
    states = np.array([it.state() for it in random_line(game, Random(2))])[np.arange(1100) % 15]
    targets, order = random.random(len(states), np.float32), random.permutation(len(states))
    whole, by_batch = deepcopy(random_model(name)), deepcopy(random_model(name))
    fit(whole, SHAPES[name], game, states, targets, rates, order, workers=2)
    for rows in np.split(order, [76, 588]):
        fit(by_batch, SHAPES[name], game, states[rows], targets[rows], rates)
    assert all(map(np.array_equal, whole.weights, by_batch.weights))


@pytest.mark.parametrize("name", SHAPES)
def test_gradients_match_finite_differences_of_the_value_that_plays(name):
    game, model, random = load_game(name), random_model(name, reach=0.01), np.random.default_rng(1)
    state = random_line(game, Random(2))[15].state()

    def loss(model, rate=0.0, target=0.3):
        return fit(model, SHAPES[name], game, state[None], np.float32([target]), (rate,) * 3)

    logit = loss(deepcopy(model), target=0) - loss(deepcopy(model), target=1)
    played = as_brain(model, SHAPES[name], game, 2).evaluator(game).evaluate(state)
    assert played / UNIT / 2 == pytest.approx(logit, abs=0.015)

    stepped = deepcopy(model)
    for squares in stepped.squares:
        squares.fill(1e12)  # so that the step is the gradient itself
    loss(stepped, rate=1e6)
    stepped.weights.dense[:] = (
        model.weights.dense
        + (stepped.weights.dense - model.weights.dense) * stepped.largest[:, None] / 8
    )
    stepped.largest.resize(stepped.weights.mlp_inputs.shape[1:], refcheck=False)
    stepped.weights.mlp_inputs[:] = (
        model.weights.mlp_inputs
        + (stepped.weights.mlp_inputs - model.weights.mlp_inputs) * stepped.largest / 8
    )
    for index, (before, after) in enumerate(zip(model.weights, stepped.weights, strict=True)):
        gradient = (before - after).ravel()
        assert gradient.any() or not gradient.size
        for at in random.permutation(np.flatnonzero(gradient))[:15]:
            losses = []
            for nudge in (1e-3, -1e-3):
                nudged = deepcopy(model)
                nudged.weights[index].ravel()[at] += nudge
                losses.append(loss(nudged))
            assert (losses[0] - losses[1]) / 2e-3 == pytest.approx(gradient[at], rel=0.01, abs=1e-4)


def test_its_terms_add_up_and_its_lines_suit_any_board(cli):
    name = "gomoku,size=9"
    brain = as_brain(random_model(name), SHAPES[name], load_game(name), 1)
    write_player(Path("a.safetensors"), load_game(name), brain)
    assert cli("analyse", "gomoku,size=20", "a.safetensors,depth=1", "--json").json["best"] == "k11"
    assert "The best patterns" in cli("show", "a.safetensors").out
    assert "from " not in cli("show", "a.safetensors").out.partition("patterns")[2]
    game = load_game("chess")
    brain, position = (
        as_brain(random_model("chess"), SHAPES["chess"], game, 1),
        random_line(game, Random(1))[60],
    )
    terms = brain.terms(position)
    assert len({term.feature for term in terms}) == len(terms)
    assert sum(term.score for term in terms) == pytest.approx(
        brain.evaluator(game).evaluate(position.state()) / UNIT
    )


def test_a_feature_s_worth_includes_what_it_adds_through_the_mlp():
    name = "gomoku,size=7"
    game, model = load_game(name), new_model(SHAPES[name], load_game(name), 1)
    row = lay_out(game, SHAPES[name]).dense.index("own_four")
    inputs, outputs = model.weights.mlp_inputs, model.weights.mlp_outputs
    inputs[:], outputs[:] = 0, 0.5
    inputs[0, [0, row]], inputs[1, [0, row]] = (1, 3), (-1, -7)  # always on, and never on
    model.weights.dense[row] = 0.25
    worths = as_brain(model, SHAPES[name], game, 2).worths(game)
    assert {name: it for name, it in worths.items() if it} == {"own_four": 2 * (0.25 + 3 * 0.5)}


def test_a_file_has_an_mlp_only_if_its_shape_does():
    game = load_game(name := "gomoku,size=7")
    fields = as_brain(random_model(name), SHAPES[name], game, 1).fields()
    with pytest.raises(plybreed.InputError, match="mlp_inputs"):
        LearnedBrain.from_fields(fields | {"shape": fields["shape"] | {"mlp_units": 0}}, game)
    del fields["mlp_outputs"]
    with pytest.raises(plybreed.InputError, match="mlp_outputs"):
        LearnedBrain.from_fields(fields, game)


@pytest.mark.parametrize(
    ("tensors", "said"),
    [
        ({"tables": np.zeros((3, 2), np.int16)}, "has the shape (3, 2)"),
        ({"dense": np.zeros((2, 2), np.int16)}, "float32"),
        ({"dense": np.full((2, 2), np.nan, np.float32)}, "NaN"),
    ],
)
def test_bad_files(cli, tensors, said):
    path = shutil.copy(ROOT / "tests/stored/format-1/self-play-run/champion.safetensors", ".")
    assert plybreed.load_player(path, load_game("tictactoe")).brain.kind == "learned"
    with safetensors.safe_open(path, "numpy") as file:
        metadata = file.metadata()
    safetensors.numpy.save_file(
        safetensors.numpy.load(Path(path).read_bytes()) | tensors, path, metadata
    )
    assert said in cli("show", path).refusal


def test_a_game_that_is_edited_and_loaded_again_gets_new_tables(tmp_path):
    def entries(width):
        (tmp_path / "a.py").write_text(source.replace('"width", 7', f'"width", {width}'))
        return lay_out(plybreed.load_game(tmp_path / "a.py"), Shape()).entries

    source = Path(CONNECT_FOUR).read_text()
    assert (entries(7), entries(5)) == (2 * 3 * 7 * 6, 2 * 3 * 5 * 6)

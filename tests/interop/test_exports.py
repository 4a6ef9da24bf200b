import json
from pathlib import Path
from random import Random

import numpy as np
import onnx
import onnxruntime
import pytest

import plybreed
from benchmarks.exports.brains import random_brain
from plybreed import CHANCE
from plybreed.brains.learned.brain import LearnedBrain, tensor_shapes
from plybreed.brains.learned.evaluation import Weights
from plybreed.brains.learned.shape import Shape, lay_out
from plybreed.brains.policy import network
from plybreed.brains.policy.brain import PolicyBrain
from plybreed.native import bind
from plybreed.players.loading import home_game
from plybreed.players.player import Player
from plybreed.players.searchers import strategy_for
from tests.helpers import BLUFF, ROOT, load_game, random_line

STORED = ROOT / "tests/stored/format-1"
BITS = """\
from plybreed import kit

WIDTH, HEIGHT, EXTRA, OPENING_PLIES = 9, 1, 2, 1


def legal_moves(state):
    return [it for it in range(9) if state.board[it, 0] == kit.EMPTY]


def play(state, move):
    state.board[move, 0] = state.side + 1
    state.extra[state.side] |= 1 << (7 * move + 3)
    return 1 - state.side


def winner(state):
    return kit.ONGOING if (state.board == 0).any() else int(state.board[4, 0]) - 1
"""


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    (path := tmp_path_factory.mktemp("game") / "bits.py").write_text(BITS, "utf-8")
    return lambda name: load_game(str(path) if name == "bits" else name)


def as_player(brain, game):
    return Player("it", game, brain, strategy_for(brain, game))


def turns(game):
    lines = (random_line(game, Random(seed))[:-1] for seed in range(2))
    return [it for line in lines for it in line[:60] if it.mover != CHANCE]


def run_onnx(player, path, feed):
    """`feed` gives an input from its name and the model's metadata."""
    onnx.checker.check_model(plybreed.export(player, path), full_check=True)
    session = onnxruntime.InferenceSession(path)
    about = json.loads(session.get_modelmeta().custom_metadata_map["plybreed"])
    kinds = {it.name: np.int64 if "int" in it.type else np.float32 for it in session.get_inputs()}
    outputs = session.run(
        None, {it: np.array(feed(it, about), kinds[it]) for it in about["inputs"]}
    )
    return dict(zip(about["outputs"], outputs, strict=True))


def feeding(positions):
    def one(position, name, about):
        game = position.game
        if name == "features":
            count = game.feature_sets[about["feature_set"]].counter()
            count(position.state(), counts := np.zeros(len(about["features"])))
            return counts
        if name == "planes" and game.hides_information:
            return game.board_planes.of(position.state(), position.mover)
        numbers = position.state()[about.get("number_words", [])]
        return {"planes": position.to_array(), "side": [position.mover], "numbers": numbers}[name]

    return lambda name, about: [one(it, name, about) for it in positions]


@pytest.mark.parametrize(
    "name",
    [
        *(
            str(ROOT / "tests/cases" / it)
            for it in ("three_claims.py", "knapsack.py", "three_nim.py")
        ),
        *(f"openspiel:{it}" for it in ("2048", "pig(players=3)", "breakthrough", "oware")),
    ],
)
def test_onnxruntime_gives_a_network_s_returns_and_reads_arrays(name, games, tmp_path):
    brain, positions = random_brain("resnet", game := games(name)), turns(game)
    outputs = run_onnx(as_player(brain, game), tmp_path / "it.onnx", feeding(positions))
    predictor, priors = brain.predictor(game), np.zeros(game.max_moves, np.float32)
    for at, position in enumerate(positions):
        score = predictor.predict(position.state(), moves := position.move_codes(), priors)
        if game.is_plain_duel:
            assert outputs["value"][at] == pytest.approx(score / 1000, abs=0.001)
        else:
            game.rules.stakes.scores(position.state(), scores := np.zeros(game.players))
            gains = np.roll(outputs["gains"][at], position.mover)
            assert gains == pytest.approx(predictor.returns - scores, rel=0.001, abs=0.001)
        if game.array_size:
            odds = np.exp(outputs["logits"][at][moves])
            assert odds / odds.sum() == pytest.approx(priors[: len(moves)], abs=1e-4)


OWN_GAMES = ["connect-four", "hex", "kalah", "pig", "einstein", "bits", BLUFF]
CASES = [(kind, name) for kind in ("resnet", "learned") for name in OWN_GAMES]
CASES += [("resnet", str(ROOT / "tests/brains/random_effects.py"))]
CASES += [("squares", "breakthrough"), ("material", "einstein"), ("classic", "othello")]
CASES += [("spatial", "othello")]
BUILT_IN_CASES = [
    (kind, name) for kind in ("resnet", "learned") for name in ("chess", "checkers", "schnapsen")
]


@pytest.mark.parametrize(("kind", "name"), [*CASES, *BUILT_IN_CASES, ("squares", "draughts")])
def test_onnxruntime_gives_our_values(kind, name, games, tmp_path):
    brain, positions = random_brain(kind, game := games(name)), turns(game)
    values = run_onnx(as_player(brain, game), tmp_path / "it.onnx", feeding(positions))["value"]
    expected = list(map(brain.value_function(game), positions))
    assert np.ptp(expected) > 0.01
    np.testing.assert_allclose(values, expected, atol=0.001, rtol=1e-5)


@pytest.mark.parametrize(
    "name", ["chess", "draughts", "gomoku", str(STORED / "spatial.safetensors")]
)
def test_onnxruntime_gives_the_values_of_trained_players(name, tmp_path):
    game = home_game(name) if "." in name else load_game(name)
    player, positions = plybreed.load_player(name if "." in name else "champion", game), turns(game)
    values = run_onnx(player, tmp_path / "it.onnx", feeding(positions))["value"]
    np.testing.assert_allclose(
        values, [*map(player.brain.value_function(game), positions)], atol=0.001
    )


def test_onnxruntime_gives_an_mlps_scores(tmp_path):
    player = plybreed.load_player(path := STORED / "mlp.safetensors", game := home_game(str(path)))
    start, moves = game.position(), game.position().legal_moves()

    def boards(name, about):
        own, enemy = (np.isin(about["squares"], [*start.pieces(side)]) * 1 for side in (0, 1))
        arrived = [np.isin(about["squares"], [*start.play(it).pieces(0)]) - own for it in moves]
        return [[it, own - enemy, *[0 * own] * (player.brain.history - 1)] for it in arrived]

    scores = run_onnx(player, tmp_path / "it.onnx", boards)["score"]
    np.testing.assert_allclose(scores, player.brain.policy(game)(start), atol=1e-3, rtol=1e-4)


@pytest.mark.parametrize(
    "design",
    [
        {"encoding": "published", "layers": 3, "activation": "tanh"},
        {"encoding": "moves", "recurrent_units": 4},
    ],
)
def test_onnxruntime_gives_a_policys_outputs(design, tmp_path):
    game = load_game("chess")
    policy = PolicyBrain.at_random(network.Design(**design), game, 0.01, 1)
    policy.weights.biases[:] = np.random.default_rng(1).normal(size=len(policy.weights.biases))
    ours, position = network.new_network(policy.design, policy.weights, game), turns(game)[20]
    bind(network.score_moves, ours)(position.state(), position.move_codes(), 0)
    on, inputs = ours.counts[network.INPUTS_ON], np.zeros(ours.rows.bias + 1)
    np.add.at(inputs, ours.inputs[:on], ours.amounts[:on])
    [outputs] = run_onnx(as_player(policy, game), tmp_path / "it.onnx", lambda *_: [inputs[:-1]])[
        "outputs"
    ]
    used = ours.used[: ours.counts[network.OUTPUTS_USED]]
    assert len(used) > 10
    np.testing.assert_allclose(outputs[used], ours.outputs[used], atol=1e-4)


@pytest.mark.parametrize("name", ["checkers", "connect-four"])
def test_json_tables_evaluate_as_the_manual_says(name, tmp_path):
    game, shape = load_game(name), Shape(ntuple_blocks=[[3, 3]], ntuple_lines=[3])
    dense, tables, *rest = (
        np.random.default_rng(1).normal(0, 99, it) for it in tensor_shapes(shape, game).values()
    )
    weights = Weights(
        (dense / 99).astype(np.float32), *(it.astype(np.int16) for it in (tables, *rest[:2]))
    )
    brain = LearnedBrain(shape, weights, lay_out(game, shape).dense)
    data = json.loads(plybreed.export(as_player(brain, game), tmp_path / "it.json").read_text())
    layout, kinds = data["layout"], len(data["layout"]["kinds"])
    for position in turns(game):
        mover, seen = position.mover, {}
        sees = dict(
            zip(layout["squares"], layout["second_side_sees" if mover else "squares"], strict=True)
        )
        for side in (0, 1):
            for square, symbol in position.pieces(side).items():
                seen[sees[square]] = int(kinds > 1 and symbol.isupper()), side != mover
        total = np.array(data["dense"][0])
        for kind, enemy in seen.values():
            total += np.multiply(data["dense"][1 + kind], -1 if enemy else 1)
        for it in layout["ntuples"]:
            contents = (seen.get(square, (99, 0)) for square in it["squares"])
            digits = [(1 + 2 * kind + enemy) * (kind < it["kinds"]) for kind, enemy in contents]
            entry = sum(
                digit * (1 + 2 * it["kinds"]) ** place for place, digit in enumerate(digits)
            )
            total += np.divide(data["tables"][it["first_entries"][mover] + entry], 1000)
        phase = min(
            sum(layout["phase_weights"][kind] for kind, _ in seen.values()) / layout["full_phase"],
            1,
        )
        assert total @ [phase, 1 - phase] == pytest.approx(
            brain.value_function(game)(position), abs=0.001
        )


def test_a_game_for_three_exports_what_it_can_and_says_why_not_the_rest(cli, games):
    game = games(str(ROOT / "tests/cases/three_claims.py"))
    brain, positions = random_brain("squares", game), turns(game)
    values = run_onnx(as_player(brain, game), Path("it.onnx"), feeding(positions))["value"]
    np.testing.assert_allclose(values, [*map(brain.value_function(game), positions)], atol=0.001)
    assert (
        "cannot be written as a network" in cli("export", "mcts", "a.onnx", "--game", game).refusal
    )
    assert not Path("a.onnx").exists()


def test_the_command_and_its_refusals(cli):
    assert cli("export", "classic", "a.JSON", "--game=checkers", "--json").json == {
        "file": "a.JSON"
    }
    classic = plybreed.load_player("classic", "checkers")
    assert json.loads(Path("a.JSON").read_text())["weights"] == dict(
        zip(classic.weight_names, classic.weights, strict=True)
    )
    Path("game.py").write_text(BITS, "utf-8")
    for arguments, message in [
        (["classic", "a.JSON", "--game=checkers"], "--force"),
        (["classic", "b.pt", "--game=checkers"], ".py, .onnx, .json"),
        (["random", "b.onnx"], "cannot be written as a network"),
        (["mcts", "game.py", "--game=game.py", "--force"], "the game itself"),
        ([ROOT / "examples/greedy.py", "b.json"], "cannot be exported"),
    ]:
        assert message in cli("export", *arguments).refusal
    assert not list(Path().glob("b.*")) and Path("game.py").read_text("utf-8") == BITS

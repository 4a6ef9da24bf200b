"""A network tells apart any two moves, and any two positions, that the rules do."""

from itertools import combinations

import numpy as np
import pytest

import plybreed
from plybreed.brains.resnet.boards import BoardInputs
from plybreed.brains.resnet.brain import ResNetBrain, inputs_for
from plybreed.brains.resnet.inputs import NO_CELL, RANK
from plybreed.brains.resnet.weights import Architecture, Size
from plybreed.games.number_encoding import SPAN, fit_ramps
from plybreed.games.position import Position
from plybreed.games.rules import MOVER
from plybreed.players.storage import read_player, write_player
from plybreed.training.alphazero.trainer import AlphaZero
from plybreed.training.recipe_files import find_recipe
from plybreed.training.runs import plan_run
from tests.brains import random_effects
from tests.brains.test_resnet import encoded, encoded_states, random_brain, turns_of
from tests.helpers import ROOT, load_game
from tests.variants import load_variant

CASES = ROOT / "tests" / "cases"
CALL = str(CASES / "call.py")
SMALL = {
    "network.channels": 16,
    "network.blocks": 1,
    "learning.batch_size": 32,
    "games": 400,
    "measure.retest_games": 2,
}


@pytest.fixture(scope="module")
def generated():
    return [load_variant(random_effects.__file__, it) for it in range(random_effects.VARIANTS)]


def seen(game, states):
    """All that the network is given of each state."""
    batch = encoded_states(game, states, [[1]] * len(states))
    return np.hstack([batch.planes.reshape(len(states), -1), batch.scalars])


def assert_told_apart(game, states):
    states = np.unique(states, axis=0)
    assert len(np.unique(seen(game, states), axis=0)) == len(states) > 20


def with_each_bit_flipped(state, words, bits):
    states = np.repeat([state], len(words) * bits, axis=0)
    for index, word in enumerate(words):
        states[index * bits : (index + 1) * bits, word] ^= 1 << np.arange(bits)
    return states


def test_moves_have_one_prior_just_where_they_lead_to_one_position(generated):
    for game in generated:
        positions = [it for seed in range(4) for it in turns_of(game, seed)]
        policy, terms = random_brain(game).policy(game), encoded(positions).terms
        assert terms[:, :, RANK].max() != NO_CELL
        for position, rows in zip(positions, terms, strict=True):
            after = [str(position.play(move)) for move in position.legal_moves()]
            priors = policy(position)
            for a, b in combinations(range(len(after)), 2):
                alike = np.array_equal(rows[a], rows[b])
                assert alike == (after[a] == after[b]) == (priors[a] == priors[b])


def test_a_turned_position_is_learned_just_as_its_image_is_played(generated):
    for game in generated[::2]:
        positions = [it for seed in range(4) for it in turns_of(game, seed)]
        states = np.array([it.state() for it in positions])
        states[:, game.cell_words] = states[:, game.cell_words][:, ::-1]
        turned, images = encoded(positions, 1), encoded([Position(game, it) for it in states])
        assert np.array_equal(turned.planes, images.planes)
        for position, own, image in zip(positions, turned.terms, images.terms, strict=True):
            count = len(position.legal_moves())
            assert np.array_equal(own[:count], image[:count][::-1])


def test_every_bit_of_extra_is_seen_whatever_random_games_reach(generated):
    for game in generated:
        played = np.array([it.state() for seed in range(8) for it in turns_of(game, seed)])
        flipped = with_each_bit_flipped(played[-1], game.extra_words[1:], 64)
        movers = with_each_bit_flipped(played[-1], [MOVER], 1)
        assert_told_apart(game, np.vstack([played, flipped, movers]))


@pytest.mark.parametrize(
    ("steps", "is_set"),
    [([1] * 30, False), ([4] * 30, False), (range(2, 7), False), (1 << np.arange(9), True)],
)
def test_a_small_set_is_read_by_its_bits_and_a_count_by_ramps(steps, is_set):
    random = np.random.default_rng(1)
    values = np.concatenate([np.cumsum([0, *random.permutation(steps)]) for _ in range(64)])
    assert (fit_ramps(values)[:, SPAN] == 0).all() == is_set


def test_counts_are_seen_beyond_what_random_games_reach():
    game = load_game("kalah")
    assert_told_apart(game, with_each_bit_flipped(game.position().state(), game.cell_words, 16))


@pytest.mark.parametrize("name", ["chess", "draughts", "checkers", "schnapsen"])
def test_a_built_in_game_is_seen_whole(name):
    """Any word but a chess move's number, and what Schnapsen's players remember of the past."""
    game = load_game(name)
    counters = {"chess": [-1], "schnapsen": []}.get(name, [-2, -1])
    words = [*range(game.rules.identity_words), *counters]
    states = np.array([it.state() for seed in range(12) for it in turns_of(game, seed)])
    beyond_pieces = {"chess": [9, -1], "schnapsen": range(3, 12)}.get(name, counters)
    states = np.vstack([states, with_each_bit_flipped(states[3], beyond_pieces, 2)])
    assert_told_apart(game, states[np.unique(states[:, words], axis=0, return_index=True)[1]])


def test_chess_positions_with_other_rights_or_clocks_have_other_values():
    game, board = load_game("chess"), "r3k2r/8/8/3pP3/8/8/8/R3K2R w"
    rest = ["KQkq - 0", "KQk - 0", "Qkq - 0", "- - 0", "KQkq d6 0", "KQkq - 98"]
    positions = [game.position(f"{board} {each} 60") for each in rest]
    brain = random_brain(game)
    brain.weights.value[:] *= 100  # so that no difference is rounded away
    predict, priors = brain.predictor(game).predict, np.zeros(game.max_moves, np.float32)
    values = [predict(it.state(), it.move_codes(), priors) for it in positions]
    assert len(set(values)) == len(rest)
    assert [*map(brain.value_function(game), positions)] == pytest.approx(np.divide(values, 1000))


def test_black_sees_its_rights_as_white_does():
    game = load_game("chess")
    white = game.position("r3k2r/8/8/3pP3/8/8/8/R3K2R w Kq d6 0 9")
    black = game.position("r3k2r/8/8/8/3Pp3/8/8/R3K2R b Qk d3 0 9")
    planes = encoded([white, black]).planes
    assert planes[0, :, -1].sum() == 3
    assert np.array_equal(planes[0], planes[1])


def learned_policy(game, out):
    run = plybreed.train("alphazero", game=game, out=out, generations=12, workers=1, settings=SMALL)
    game = load_game(game)
    policy = plybreed.load_player(run.folder, game).brain.policy(game)(game.position())
    return dict(zip(game.position().legal_moves(), policy, strict=True))


@pytest.mark.parametrize("rail", [True, False])
def test_it_learns_the_one_call_that_wins(rail, tmp_path):
    (path := tmp_path / "call.py").write_text(
        (CASES / "call.py").read_text().replace("def start", "def start" if rail else "def unused")
    )
    policy = learned_policy(CALL if rail else str(path), tmp_path / "run")
    assert sum(share for move, share in policy.items() if move.endswith("-3")) > 0.8


def test_it_learns_where_a_loaded_die_falls(tmp_path):
    assert learned_policy(str(CASES / "loaded_die.py"), tmp_path)["f1"] > 0.8


@pytest.mark.parametrize(
    ("name", "text", "own", "expected"),
    [
        (
            CALL,
            None,
            {"width": 3, "height": 2, "kinds": 1, "symmetric": True, "extra_ramps": [[1, 0, 4]]},
            ("b64a8d14bbbc5adb", 0.329, 5.713),
        ),
        (
            "chess",
            "r3k2r/1P6/8/3pP3/8/8/8/R3K2R w KQkq d6 0 30",
            {"width": 8, "height": 8, "kinds": 6, "second_side_view": [it ^ 7 for it in range(64)]},
            ("f39ebc585d6bae79", -0.739, 16.1191),
        ),
    ],
)
def test_a_released_network_has_the_id_and_outputs_that_it_had(name, text, own, expected):
    plain = {"second_side_view": [], "symmetric": False, "count_ramps": [], "extra_ramps": []}
    game, architecture = load_game(name), Architecture(BoardInputs(**plain | own), 1, 16)
    brain = ResNetBrain(architecture, (np.arange(sum(architecture.sizes)) ** 2 % 1009 - 504) / 2048)
    policy, value = brain.policy(game)(position := game.position(text)), brain.value_function(game)
    assert brain.identity() == expected[0]
    outputs = value(position), np.dot(policy, range(len(policy)))
    assert outputs == pytest.approx(expected[1:], abs=0.0011)


def test_a_stored_network_with_ranks_plays_as_it_did():
    game = load_game(CALL)
    brain = read_player(ROOT / "tests/stored/format-1/ranked-moves.safetensors", game).brain
    assert brain.identity() == "cdb8ba99feccf8dd"
    expected = [0.07349, 0.02736, 0.2036, 0.02745]
    assert brain.policy(game)(game.position())[:4] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("name", ["chess", "pig", "kalah", CALL])
def test_a_network_that_saw_less_grows_to_see_all_and_plays_the_same(name, tmp_path):
    game, path = load_game(name), tmp_path / "old.safetensors"
    whole = inputs_for(game)
    fewer = {
        key: [ramp for ramp in getattr(whole, key) if ramp[2] > 0 and not game.other_words]
        for key in ("count_ramps", "extra_ramps")
    }
    released = {key for key, it in BoardInputs.model_fields.items() if it.is_required()}
    old = Architecture.of(
        Size(channels=16), BoardInputs(**whole.model_dump(include=released) | fewer)
    )
    write_player(
        path, game, ResNetBrain(old, np.random.default_rng(1).normal(0, 0.1, sum(old.sizes)))
    )
    brain = read_player(path, game).brain
    plan = plan_run(find_recipe("alphazero"), None, {"game": name, "start_from": [str(path)]})
    grown = AlphaZero.start(plan.recipe, plan.game).best
    inputs = grown.architecture.inputs
    assert (inputs.planes, inputs.scalars, inputs.ranks) == (
        whole.planes,
        whole.scalars,
        whole.ranks,
    )
    values, policies = zip(
        *((it.value_function(game), it.policy(game)) for it in (brain, grown)), strict=True
    )
    for position in turns_of(game, 1)[:20]:
        assert values[1](position) == pytest.approx(values[0](position), abs=0.0011)
        assert policies[1](position) == pytest.approx(policies[0](position), abs=1e-5)

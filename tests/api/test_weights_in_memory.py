import pickle

import numpy as np
import pytest

import plybreed
from plybreed import InputError
from plybreed.players.loading import home_game
from tests.helpers import ROOT

STORED = ROOT / "tests/stored/format-1"
FILES = "weights.toml mlp.safetensors spatial.safetensors self-play-run policy-run alphazero-run"


@pytest.mark.parametrize("name", FILES.split())
def test_weights_go_out_and_back_and_through_a_file(name, tmp_path):
    player = plybreed.load_player(STORED / name, game := home_game(str(STORED / name)))
    weights = player.weights
    assert (
        weights.ndim == 1
        and player.with_weights(weights.tolist()).brain.identity() == player.brain.identity()
    )
    changed = weights + np.random.default_rng(1).uniform(0, 0.05, len(weights))
    other = player.with_weights(changed)
    assert np.array_equal(player.weights, weights)
    np.testing.assert_allclose(other.weights, changed, atol=0.002)
    assert (type(other.strategy), other.brain.searcher) == (
        type(player.strategy),
        player.brain.searcher,
    )
    path = other.save(tmp_path / ("it.toml" if name.endswith("toml") else "it.safetensors"))
    assert np.array_equal(plybreed.load_player(path, game).weights, other.weights)
    for wrong, message in [
        (weights[1:], "shape"),
        (weights * np.nan, "finite"),
        (weights + 1e300, "within"),
    ]:
        with pytest.raises(InputError, match=message):
            player.with_weights(wrong)


def test_new_weights_keep_the_search_and_are_the_features_own():
    base = plybreed.load_player("classic,depth=1,search=minimax", "checkers")
    weights = np.random.default_rng(1).normal(size=len(base.weights))
    player = pickle.loads(pickle.dumps(base.with_weights(weights).with_weights(weights)))
    position = base.game.position("W:W18,21,K30:B1,6,K12,3")
    found = player.analyse(position)
    features = position.play(found.best).features()
    assert list(features) == base.weight_names and np.array_equal(player.weights, weights)
    assert (found.depth, found.score) == (
        1,
        pytest.approx(-weights @ [*features.values()], abs=1e-3),
    )


def test_saving_loses_nothing_and_says_what_cannot_be_saved(tmp_path):
    player = plybreed.load_player("classic", "checkers")
    (notes := tmp_path / "notes.toml").write_text("mine = true")
    for path, message in [
        (notes, "is kept"),
        (tmp_path / "a.npy", "a.toml"),
        (tmp_path / "x/a.toml", "folder"),
    ]:
        with pytest.raises(InputError, match=message):
            player.save(path)
    assert notes.read_text() == "mine = true"
    assert player.save(tmp_path / "a.toml") == player.save(str(tmp_path / "a.toml"))
    for other in ("random", "mcts", lambda position: ""):
        with pytest.raises(InputError, match="no weights"):
            _ = plybreed.load_player(other, "checkers").weights

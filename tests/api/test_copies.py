"""Whatever the API hands out can be copied and pickled, and the copy stands on its own."""

import copy
import gc
import pickle
from pathlib import Path

import numpy as np
import pytest

import plybreed
from plybreed.games.rules import never
from plybreed.native import Nothing, bind
from tests.helpers import CONNECT_FOUR

gymnasium = pytest.importorskip("gymnasium")


def pickled(value):
    return pickle.loads(pickle.dumps(value))


@pytest.fixture(params=[copy.deepcopy, pickled])
def copied(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return request.param


class Alternating:
    """Takes the first move and the last in turn."""

    moves = 0

    def choose(self, position):
        self.moves += 1
        return position.legal_moves()[-(self.moves % 2)]


def rest_of_episode(env):
    positions, over = [], False
    while not over:
        _, _, over, _, _ = env.step(max(env.legal_actions().values()))
        positions.append(str(env.position))
    return positions


@pytest.mark.parametrize(
    ("game", "opponent"),
    [
        ("tictactoe", "mcts,nodes=20"),
        ("tictactoe", "classic"),
        ("gomoku,size=10", "mcts,nodes=200"),
        ("gomoku,size=10", "classic,nodes=300"),
        ("gomoku,size=10", Alternating),
        ("tictactoe", "counting.py"),
    ],
)
def test_a_copied_environment_goes_on_as_the_original_did(copied, game, opponent):
    Path("counting.py").write_text(
        "def choose(position): return position.legal_moves()[len(position.past()) % 2 - 1]"
    )
    env = plybreed.gymnasium_env(game, opponent() if callable(opponent) else opponent, side=1)
    unstarted = copied(env)
    env.reset(seed=3)
    first = str(env.position)
    env.step(min(env.legal_actions().values()))
    twin = copied(env)
    expected = rest_of_episode(env)
    env.close()
    del env
    gc.collect()
    assert rest_of_episode(twin) == expected
    unstarted.reset(seed=3)
    assert str(unstarted.position) == first


def test_a_copied_pettingzoo_environment_rolls_the_same_dice(copied):
    env = plybreed.pettingzoo_env("pig")
    env.reset(seed=1)
    twin = copied(env)
    for each in (env, twin):
        for _ in range(12):
            each.step(each.legal_actions()["roll"])
    assert list(map(str, twin.position.past())) == list(map(str, env.position.past()))


@pytest.mark.process
def test_a_spawned_process_takes_an_environment():
    env = plybreed.gymnasium_env("tictactoe", "mcts,nodes=20", side=1)
    vector = gymnasium.vector.AsyncVectorEnv([lambda: copy.deepcopy(env)], context="spawn")
    seen, _ = env.reset(seed=5)
    assert np.array_equal(vector.reset(seed=5)[0]["observation"][0], seen["observation"])
    action = int(seen["action_mask"].argmax())
    after = vector.step([action])[0]["observation"][0]
    vector.close()
    assert np.array_equal(after, env.step(action)[0]["observation"])


def test_a_position_keeps_a_long_past(copied):
    position = plybreed.load_game("pig").position()
    for _ in range(1500):
        position = position.play("roll").play("1")
    twin = copied(position)
    assert [it.last_move_name for it in twin.past()] == ["", *["roll", "1"] * 1500]
    assert twin.play("roll") == position.play("roll") and twin.board() == copied(position.board())


def test_a_users_game_outlasts_an_edit_of_its_file(copied):
    source = Path(CONNECT_FOUR).read_text()
    Path("connect_four.py").write_text(source)
    position = plybreed.load_game("connect_four.py").position().play("d")
    Path("connect_four.py").write_text(source.replace('"width", 7', '"width", 5'))
    assert str(copied(position).play("g")) == "7/7/7/7/7/3X2O X"


def test_players_and_results_are_copied_after_use(copied):
    game = plybreed.load_game("tictactoe")
    for text in ("mcts,nodes=50", "classic,depth=3", "random"):
        analysis = (player := plybreed.load_player(text, game)).analyse(game.position())
        assert copied(player).analyse(game.position()).pv == copied(analysis).pv == analysis.pv
    result = plybreed.match(game, player, "classic,depth=1", games=2, workers=1)
    assert str(copied(result)) == str(result)


@pytest.mark.skipif(not hasattr(never, "py_func"), reason="nothing is compiled")
def test_an_address_is_never_copied(copied):
    with pytest.raises(TypeError, match="cannot be copied"):
        copied(bind(never, Nothing()))

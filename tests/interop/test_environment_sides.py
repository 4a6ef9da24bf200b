"""The environments with one side or many, scores, and sides that choose at once."""

from functools import partial
from random import Random

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, parallel_api_test, seed_test

import plybreed
from plybreed import InputError
from tests.helpers import ROOT, load_game

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")  # the checkers' advice
NAMES = "knapsack", "three_nim", "three_claims", "team_race", "odd_one_out"


def case(name):
    return load_game(ROOT / "tests" / "cases" / f"{name}.py")


def any_action(seen, random):
    return random.choice(np.flatnonzero(seen["action_mask"]).tolist())


@pytest.mark.parametrize("name", NAMES)
def test_the_libraries_own_checkers_pass(name):
    make = partial(plybreed.pettingzoo_env, case(name), render_mode="ansi")
    api_test(make(), num_cycles=100)
    seed_test(make, num_cycles=20)
    parallel_api_test(make(parallel=True), num_cycles=100)
    check_env(plybreed.gymnasium_env(case(name), render_mode="ansi"))


@pytest.mark.parametrize("name", NAMES)
def test_an_agents_rewards_add_up_to_its_return(name):
    env, alone, random = (
        plybreed.pettingzoo_env(case(name)),
        plybreed.gymnasium_env(case(name)),
        Random(1),
    )
    for seed in range(10):
        env.reset(seed=seed)
        totals = dict.fromkeys(env.agents, 0)
        for agent in env.agent_iter():
            seen, reward, over, _, _ = env.last()
            totals[agent] += reward
            env.step(None if over else any_action(seen, random))
        assert tuple(totals.values()) == env.position.outcome.returns
        (seen, info), over, total = alone.reset(seed=seed), False, 0
        while not over:
            seen, reward, over, _, _ = alone.step(any_action(seen, random))
            total += reward
        assert total == alone.position.outcome.returns[info["side"]]


def test_scores_are_paid_as_they_are_made_and_an_illegal_action_never_pays():
    env = plybreed.gymnasium_env(case("knapsack"))
    env.reset(seed=1)
    b = env.legal_actions()["b"]
    assert env.step(b)[1:3] == (8, False)
    _, reward, over, _, info = env.step(b)
    assert over and info["illegal_action"] and 8 + reward < 0


def test_no_agent_sees_a_choice_before_all_have_chosen():
    views = []
    for action in (0, 1):
        (env := plybreed.pettingzoo_env(case("odd_one_out"), render_mode="ansi")).step(action)
        views.append(
            [env.render(), *(env.observe(it)["observation"].tolist() for it in env.agents[1:])]
        )
    assert views[0] == views[1]


def test_sides_that_choose_at_once_share_a_parallel_step():
    env = plybreed.pettingzoo_env(case("odd_one_out"), parallel=True)
    seen, _ = env.reset(seed=1)
    assert [it["action_mask"].tolist() for it in seen.values()] == [[1, 1]] * 3
    with pytest.raises(InputError, match="needs an action for player_1, player_2"):
        env.step({"player_0": 0})
    for over in (False, True):
        _, rewards, terminations, _, _ = env.step({"player_0": 0, "player_1": 1, "player_2": 0})
        assert ([*rewards.values()], {*terminations.values()}) == ([0, 1, 0], {over})
    assert env.agents == []


def test_each_other_side_may_have_its_own_player():
    first, last = (lambda it, end=end: it.legal_moves()[end] for end in (0, -1))
    env = plybreed.gymnasium_env(case("three_nim"), [first, last], side=2)
    env.reset(seed=1)
    assert [it.last_move_name for it in env.position.past()[1:]] == ["1", "2"]
    with pytest.raises(InputError, match=r"lists 1 players, and .* needs 2"):
        plybreed.gymnasium_env(case("three_nim"), ["random"])

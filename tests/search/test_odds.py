"""The search features that rest on an evaluation in log odds, in a game of one's own."""

from random import Random

import pytest

import plybreed
from tests.helpers import load_game, random_line

GAME = load_game("connect-four")
FEATURES = "odds-pruning", "odds-reductions"


@pytest.fixture(scope="module")
def learned(tmp_path_factory):
    out, settings = tmp_path_factory.mktemp("odds") / "run", {"measure.retest_games": 2}
    return plybreed.train(
        "any-game", game=GAME, generations=12, out=out, settings=settings
    ).champion


def analyse(player, position):
    return plybreed.load_player(player, GAME).analyse(position)


@pytest.mark.parametrize("feature", FEATURES)
def test_each_saves_nodes_for_a_learned_brain_alone(learned, feature):
    [other] = set(FEATURES) - {feature}
    ours, plain, classic, plain_classic = (
        analyse(f"{brain},depth=8,without={without}", GAME.position()).nodes
        for brain in (learned, "classic")
        for without in (other, f"{other}+{feature}")
    )
    assert ours < plain and classic == plain_classic


def test_a_result_that_it_reports_is_true_and_a_short_one_is_found(learned):
    random, results = Random(2), 0
    for position in (it for _ in range(10) for it in random_line(GAME, random)[:-1][-6:]):
        found = analyse(f"{learned},nodes=20000", position).mate
        if found is None or abs(found) <= 3:
            depth = 3 if found is None else 2 * abs(found)
            assert analyse(f"classic,depth={depth},selective=false", position).mate == found
            results += found is not None
    assert results > 20

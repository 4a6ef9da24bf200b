"""Whatever a user's function does to its arguments, a run is as if it had been given copies."""

import numpy as np
import pytest

import plybreed
from plybreed import InputError
from tests.api.test_own_operators import train


def merit(player):
    return -abs(player.weights[1] - 0.7)


def merits(players):
    return list(map(merit, players))


def sorts_first(players):
    players.sort(key=merit, reverse=True)
    return merits(players)


def sorts_last(players):
    scores = merits(players)
    players.sort(key=merit)
    return scores


def empties(players):
    return [merit(players.pop(0)) for _ in range(len(players))]


def scribbles(players):
    scores = merits(players)
    players[0].weights[:] = 0
    return scores


def history(run):
    return run.champion_id, [(it["best"], it.get("best_fitness")) for it in run.metrics]


@pytest.mark.parametrize("fitness", [sorts_first, sorts_last, empties, scribbles])
def test_a_fitness_may_change_its_list(tmp_path, fitness):
    tidy = train(tmp_path / "tidy", fitness=merits)
    assert history(train(tmp_path / "run", fitness=fitness)) == history(tidy)


def best_after_sorting(scores, count, rng):
    scores.sort()
    return [count - 1] * count


def best_before_sorting(scores, count, rng):
    best = np.argmax(scores)
    scores[::-1].sort()
    return [best] * count


def best_by_negating(scores, count, rng):
    scores *= -1
    return [np.argmin(scores)] * count


@pytest.mark.parametrize("selection", [best_after_sorting, best_before_sorting, best_by_negating])
def test_a_selection_may_change_its_scores(tmp_path, selection):
    def without_ties(players):
        return merits(players) + np.arange(len(players)) / 1e6

    def run(name, selection):
        return history(train(tmp_path / name, fitness=without_ties, selection=selection))

    assert run("run", selection) == run("tidy", lambda scores, n, rng: [np.argmax(scores)] * n)


def test_a_variation_and_a_callback_may_overwrite_theirs(tmp_path):
    def in_place(weights, rng, mate):
        weights += rng.normal(0, 0.1, weights.shape)
        mate[:] = 0
        return weights

    tidy = train(tmp_path / "a", variation=lambda it, rng: it + rng.normal(0, 0.1, it.shape))
    assert history(train(tmp_path / "b", variation=in_place, on_generation=dict.clear)) == history(
        tidy
    )


@pytest.mark.parametrize(
    "own",
    [
        {"fitness": lambda players: players.reverse() or merits(players)},
        {"fitness": merits, "selection": lambda it, count, rng: rng.shuffle(it) or [0] * count},
    ],
)
def test_an_order_that_never_settles_is_refused(tmp_path, own):
    with pytest.raises(InputError, match="reorders its argument"):
        train(tmp_path, **own)


def test_an_evaluation_of_many_may_sort_them():
    def values(positions):
        return [sum(i * ord(c) for i, c in enumerate(str(it))) % 97 / 97 for it in positions]

    def sorting(positions):
        positions.sort(key=str)
        return values(positions)

    start = plybreed.load_game("tictactoe").position()
    tidy, other = (
        plybreed.make_player("tictactoe", evaluate_many=it).analyse(start, all_moves=True).moves
        for it in (values, sorting)
    )
    assert other == tidy

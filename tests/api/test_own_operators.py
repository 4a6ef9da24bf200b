import numpy as np
import pandas as pd
import pytest

import plybreed
from plybreed import InputError
from tests.helpers import folder_contents

SMALL = {"population": 12, "search.depth": 1, "measure.games": 2, "measure.retest_games": 4}
SMALL |= {"selection.parents": 3, "playoff.entrants": 2, "playoff.games": 2}


def train(out, generations=4, settings=None, recipe="checkers-weights", **own):
    settings = SMALL | (settings or {})
    return plybreed.train(recipe, out=out, generations=generations, settings=settings, **own)


def roulette_wheel(scores, count, rng):
    return rng.choice(len(scores), count, p=np.exp(scores) / np.exp(scores).sum())


def gaussian_nudge(weights, rng):
    return weights + rng.normal(0, 0.1, weights.shape)


OWN = {"selection": roulette_wheel, "variation": gaussian_nudge}


def test_a_run_repeats_and_resumes_with_the_same_objects_and_names_no_code(tmp_path, cli):
    whole = train(tmp_path / "whole", workers=1, **OWN)
    stopped = train(out := tmp_path / "part", on_generation=lambda it: it["generation"] == 2, **OWN)
    before = folder_contents(out)
    assert not any(
        word in it
        for it in before.values()
        for word in (b"roulette", b"nudge", b"test_own_operators.")
    )
    assert "Give the same" in cli("train", out).refusal
    for fewer in ({}, {"selection": roulette_wheel}):
        with pytest.raises(InputError, match=r"selection.*variation"):
            train(out, **fewer)
    assert folder_contents(out) == before
    resumed = plybreed.train(out, **OWN)
    assert (stopped.generations, resumed.resumed_from, resumed.champion_id) == (
        2,
        2,
        whole.champion_id,
    )
    assert (
        len(
            {
                whole.champion_id,
                train(tmp_path / "a").champion_id,
                train(tmp_path / "b", seed=2, **OWN).champion_id,
            }
        )
        == 3
    )
    assert len(cli("report", "whole", "a", "b", "--json").json["groups"]) == 2


def test_a_fitness_alone_decides_what_evolves(tmp_path):
    def fitness(players):
        return [-abs(it.weights[1] - 0.7) for it in players]

    def blend(weights, rng, mate):
        return gaussian_nudge((weights + mate) / 2, rng)

    run = train(tmp_path, 25, fitness=fitness, variation=blend)
    champion, metrics = plybreed.load_player(run, "checkers"), pd.DataFrame(run.metrics)
    assert (
        fitness([champion]) == [metrics.best_fitness.max()] and metrics.best_fitness.max() > -0.01
    )
    assert run.games == 25 * 2 * len(run.retest) + 4 * len(run.retest)
    assert "Your fitness" in run._repr_html_()


@pytest.mark.parametrize("pairing", ["knockout", "racing", "swiss"])
def test_the_highest_score_is_the_generations_best(tmp_path, pairing):
    tops = []

    def keep_best(scores, count, rng):
        tops.append(set(np.flatnonzero(scores == scores.max())))
        return np.repeat(np.argmax(scores), count)

    run = train(tmp_path, settings={"pairing.kind": pairing}, selection=keep_best)
    assert all(it["best"] % 12 in top for it, top in zip(run.metrics, tops, strict=True))


def test_scripts_and_islands_take_a_selection(tmp_path):
    settings = {
        "population": 16,
        "islands.count": 2,
        "islands.interval": 2,
        "measure.retest_games": 2,
    }
    runs = [
        plybreed.train(
            "gomoku-islands",
            out=tmp_path / str(n),
            workers=n,
            generations=4,
            settings=settings,
            selection=roulette_wheel,
        )
        for n in (1, 2)
    ]
    assert runs[0].champion_id == runs[1].champion_id


@pytest.mark.parametrize("failure", [ZeroDivisionError, KeyboardInterrupt])
def test_an_exception_or_an_interrupt_saves_the_run(tmp_path, failure):
    calls = []

    def fragile(scores, count, rng):
        calls.append(count)
        if len(calls) == 3:
            raise failure
        return roulette_wheel(scores, count, rng)

    with pytest.raises(failure) as caught:
        train(tmp_path / "run", selection=fragile)
    assert "saved at generation 2" in caught.value.__notes__[0]
    resumed = train(tmp_path / "run", selection=fragile)
    whole = train(tmp_path / "whole", selection=roulette_wheel)
    assert (resumed.resumed_from, resumed.champion_id) == (2, whole.champion_id)


def test_any_player_can_be_the_measure_and_changes_no_champion(tmp_path):
    def first(position):
        return position.legal_moves()[0]

    plain = train(tmp_path / "plain", np.int64(2))
    given = train(tmp_path / "given", 2, opponents=[first, "classic,depth=1"])
    setting = train(tmp_path / "setting", 2, {"measure.opponents": [first, "classic,depth=1"]})
    assert list(given.retest) == list(setting.retest) == ["first", "classic,depth=1"]
    assert {"score_first", "score_classic,depth=1"} < given.metrics[0].keys()
    assert plain.champion_id == given.champion_id and "against first" in given._repr_html_()


@pytest.mark.parametrize(
    ("own", "message"),
    [
        ({"selection": lambda scores, count, rng: [0]}, r"shape \(12,\)"),
        ({"selection": lambda scores, count, rng: [12] * count}, "from 0 to 11, not 12"),
        ({"selection": lambda scores, count, rng: [-1] * count}, "not -1"),
        ({"selection": lambda scores, count, rng: scores * 0 + 0.5}, "not 0.5"),
        ({"selection": lambda scores: scores}, r"takes \(scores, count, rng\)"),
        ({"selection": "best"}, "must be a function"),
        ({"variation": lambda weights, rng: None}, "weights, not None"),
        ({"variation": lambda weights, rng: weights * np.nan}, "finite"),
        ({"fitness": lambda players: 1.0}, "for each player"),
        ({"fitness": lambda players: players}, "for each player"),
        ({"on_generation": lambda: None}, r"takes \(record\)"),
        ({"opponents": "random"}, "must be a list"),
        ({"selection": roulette_wheel, "settings": {"variation.kind": "cma-es"}}, "would ignore"),
        ({"selection": roulette_wheel, "recipe": "checkers"}, "only evolution"),
    ],
)
def test_a_wrong_operator_says_what_was_expected(tmp_path, own, message):
    with pytest.raises(InputError, match=message):
        train(tmp_path, **own)


def test_scripts_have_no_weights_to_vary(tmp_path):
    with pytest.raises(InputError, match="script brain has none"):
        plybreed.train("gomoku-scripts", out=tmp_path / "run", variation=gaussian_nudge)
    assert not (tmp_path / "run").exists()

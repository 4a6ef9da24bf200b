"""Casts: their traits against plain counts, the archive, the choice, the names and the run."""

import shutil
from random import Random
from statistics import fmean

import numpy as np
import pytest

import plybreed
from plybreed.arena.play.arena import open_arena
from plybreed.players.casts import list_cast
from plybreed.training.evolution.styles.archive import thinned
from plybreed.training.evolution.styles.casting import choose_cast
from plybreed.training.evolution.styles.naming import name_styles
from plybreed.training.evolution.styles.tallies import Tallies, distances
from plybreed.training.evolution.styles.traits import own_trait
from plybreed.training.recipe_files import find_recipe
from plybreed.training.runs import plan_run
from tests.helpers import ROOT, load_game

STORED = ROOT / "tests/stored/format-1/styles-run"
SMALL = {"population": 20, "selection.parents": 8, "pairing.finalists": 6, "styles.games": 24}
SMALL |= {"measure.retest_games": 4}


def train(out, game="tictactoe", generations=3, settings=None, **more):
    settings = SMALL | (settings or {})
    more = {"workers": 1} | more
    return plybreed.train(
        "styles", game=game, out=out, generations=generations, settings=settings, **more
    )


def tallied(means, games=200, noise=1.0):
    """`means` is by player and figure."""
    means, rng = np.array(means, float), np.random.default_rng(1)
    figures = means[:, None] + noise * rng.normal(size=(len(means), games, means.shape[1]))
    (tallies := Tallies.blank(*means.shape)).add(list(range(len(means))), figures)
    return tallies


def on_edge(position, move):
    return move != "b2"


def holds(position, move):
    return move == "hold"


@pytest.mark.parametrize(
    ("title", "sensed", "plain"), [("tictactoe", "edge", on_edge), ("pig", "plays_hold", holds)]
)
def test_a_trait_is_the_mean_over_the_players_own_choices(title, sensed, plain):
    game = load_game(title)
    plan = plan_run(find_recipe("styles"), None, {"game": game, "opening_plies": 1})
    recipe, random = plan.recipe.with_traits({"plain": plain}), plybreed.load_player("random", game)
    with open_arena(game, 1, recipe.conditions()) as arena:
        played = recipe.contest(arena, [random.brain], Random(1)).play_against(
            [0], [random.brain], 8
        )
        gauge = recipe.gauge(game)
        found = dict(
            zip((it.name for it in gauge.traits), gauge.measure(arena, played).T, strict=True)
        )
    counted = []
    for result in played.results:
        position, own = game.position(), []
        for ply, move in enumerate(result.moves.tolist()):
            is_own = position.mover >= 0 and result.players[position.mover] == 0
            if ply and is_own and len(position.legal_moves()) > 1:
                own.append(plain(position, position.name(move)))
            position = position.after(move)
        counted.append(fmean(own))
    assert len(set(counted)) > 1
    assert found[sensed] == pytest.approx(counted) and found["plain"] == pytest.approx(counted)


def test_a_figure_counts_by_how_well_it_tells_players_apart_and_not_by_its_unit():
    tallies = tallied([[0, 0, 0], [5, 0, 0.1], [10, 0, 0.2], [15, 0, 0.3]])
    plain, luck, faint = tallies.points(np.ones(3)).std(axis=0)
    assert plain > 0.95 and luck < 0.02 and faint < 0.25
    larger = Tallies(tallies.games, 1000 * tallies.sums, 1e6 * tallies.squares)
    assert larger.points(np.ones(3)) == pytest.approx(tallies.points(np.ones(3)))


def test_the_archive_keeps_its_leaders_the_best_of_each_niche_and_none_that_is_far_behind():
    apart = distances(np.array([[0], [0.01], [0.1], [5], [5.2], [9], [20]]))
    scores = np.array([1, 1, 0.9, 0.6, 0.7, 0.5, 0])
    assert thinned(range(7), scores, scores, apart, 4, margin=0.6) == [0, 1, 4, 5]
    assert thinned(range(7), scores, -scores, apart, 4, margin=0.6) == [0, 1, 5, 3]
    assert thinned(range(7), scores, scores, apart, 4, margin=0.01) == [0, 1, 2, 4]


def test_luck_makes_no_player_odd():
    tallies, weights = tallied([[3 * (it % 2)] * 8 for it in range(400)], games=2), np.ones(8)
    points, odd = tallies.points(weights), tallies.oddities(weights, list(range(400)))
    truth = (points[::2].mean(axis=0) ** 2).sum()
    assert (odd**2).mean() == pytest.approx(truth, rel=0.03)
    assert (points**2).sum(axis=1).mean() > 1.15 * truth


def test_a_cast_is_far_apart_but_not_at_the_price_of_strength():
    points = np.array([[0], [0.1], [1], [1.1], [2], [9], [-9]])
    leads = np.repeat([[0], [0], [0], [0], [0], [-1.0], [0]], 7, axis=1)
    scores = np.array([0.9] * 6 + [0.6])
    assert choose_cast(points, leads, scores, 3, least_score=0.8) == [0, 2, 4]
    assert 6 in choose_cast(points, leads, scores, 3, least_score=0.5)


def test_a_name_and_a_sentence_say_only_what_the_games_showed():
    traits = [own_trait(it) for it in ("greed", "haste", "luck")]
    tallies = tallied([[9, 5, 0], [1, 5, 0], [5, 9, 0], [5, 1, 0], [5, 5, 0]])
    named = name_styles(traits, tallies, np.ones(3))
    names = ["High Greed", "Low Greed", "High Haste", "Low Haste", "All-rounder"]
    assert [name for name, _ in named] == names
    own, others = tallies.means[0, 0], tallies.means[1:, 0].mean()
    assert named[0][1] == f"Has high greed ({own:.3g} on average, to the others' {others:.3g})."
    assert named[4][1].startswith("Stands out in no trait") and "luck" not in str(named)
    alike = name_styles(traits, tallied(np.zeros((6, 3)), games=3), np.ones(3))
    assert len(dict(alike)) == 6 and all(name.startswith("All-rounder") for name, _ in alike)


def test_a_resumed_run_has_the_same_cast_and_its_files_play(tmp_path, cli):
    whole = train(tmp_path / "whole", workers=2)
    early = train(tmp_path / "parts", generations=2)
    resumed = train(tmp_path / "parts")
    assert [it | {"file": 0} for it in whole.styles] == [it | {"file": 0} for it in resumed.styles]
    assert early.styles != resumed.styles
    files = sorted(map(str, (tmp_path / "parts/styles").iterdir()))
    assert files == sorted(it["file"] for it in resumed.styles) and len(files) == 6
    game = load_game("tictactoe")
    ids = [plybreed.load_player(it["file"], game).brain.identity() for it in resumed.styles]
    assert len(set(ids)) == 6 and ids[0] == resumed.champion_id
    assert cli("report", resumed.folder).code == 0
    page = (resumed.folder / "report.html").read_text("utf-8")
    assert "The archive, by two traits" in page and all(it["name"] in page for it in whole.styles)


def test_a_class_for_three_gets_a_cast_by_a_trait_of_ones_own(tmp_path):
    traits = {"<b>haste": lambda position, move: move == "take"}
    settings = {"styles.traits": [], "population": 6, "selection.parents": 3, "styles.count": 2}
    settings |= {"styles.games": 3, "pairing.first_opponents": 1}
    run = train(tmp_path, "no-thanks", 1, settings, traits=traits)
    assert [[*it["traits"]] for it in run.styles] == [["<b>haste"]] * 2
    assert all("elo" not in it and "mean_return" in it for it in run.styles)
    assert "<b>haste" not in run._repr_html_().lower()
    with pytest.raises(plybreed.InputError, match="has traits of its own"):
        plybreed.train(tmp_path)


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ({"traits": {"odd": lambda move: 1}}, "takes .position, move."),
        ({"traits": {"odd": lambda position, move: move}}, "odd must return None or a number"),
        ({"traits": [len]}, "a dict of up to"),
        ({"fitness": len}, "take no fitness"),
        ({"settings": {"styles.traits": ["egde"]}}, "edge"),
        ({"settings": {"styles.traits": []}}, "is empty"),
        ({"settings": {"styles.count": 9}}, "size of the archive"),
        ({"settings": {"pairing.kind": "swiss"}}, "racing|Unknown setting"),
    ],
)
def test_bad_requests_are_refused(tmp_path, given, said):
    with pytest.raises(plybreed.InputError, match=said):
        train(tmp_path / "run", generations=1, **given)


def test_only_styles_take_traits():
    with pytest.raises(plybreed.InputError, match="only styles have traits"):
        plybreed.train("scripts", traits={"edge": on_edge})


def test_the_stored_run_opens_and_goes_on(tmp_path):
    folder = shutil.copytree(STORED, tmp_path / "run")
    assert len(plybreed.load_player(folder, load_game("pig")).cast) == 3
    assert plybreed.train(folder, generations=21, workers=1).resumed_from == 20


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("styles = 3", "needs a list"),
        ('[[styles]]\nname = "A"', "needs a name, a description and a file"),
        ('[[styles]]\nname = "A"\ndescription = ""\nfile = "../a.toml"', "must be inside"),
        ('[[styles]]\nname = "A"\ndescription = ""\nfile = "a.toml"\n' * 2, "the same name"),
    ],
)
def test_a_miswritten_cast_is_refused(tmp_path, text, said):
    (tmp_path / "cast.toml").write_text(f"format = 1\n{text}")
    with pytest.raises(plybreed.InputError, match=said):
        list_cast(tmp_path)

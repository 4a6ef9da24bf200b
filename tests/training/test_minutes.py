"""Runs against a clock that moves only as games are played, so nothing here is really timed."""

import re
from importlib import import_module

import pytest

import plybreed
from plybreed.arena.play import progress
from plybreed.arena.play.arena import Arena
from plybreed.cli import progress as display
from plybreed.training.folder import RunFolder

SMALL_NETWORK = {"alphazero.network.channels": 16, "alphazero.network.blocks": 1}
SHORT_ENDING = {"playoff.entrants": 3, "measure.retest_games": 40}


class Clock:
    now, seconds_per_game = 0.0, 0.0

    def taken_by(self, recipe, out, minutes, **options):
        started = self.now
        run = plybreed.train(recipe, out=out, minutes=minutes, workers=2, **options)
        return run, self.now - started


@pytest.fixture
def clock(monkeypatch):
    clock, count = Clock(), Arena._count

    def count_slowly(arena, games):
        clock.now += games * clock.seconds_per_game
        count(arena, games)

    monkeypatch.setattr(Arena, "_count", count_slowly)
    pauses = import_module("plybreed.native.working_time").pause
    monkeypatch.setattr(pauses, "time", lambda: clock.now)
    return clock


@pytest.mark.parametrize("seconds_per_game", [0.004, 0.02, 0.06, 0.11, 0.2])
def test_the_minutes_cover_the_play_off_and_the_retest(clock, tmp_path, seconds_per_game):
    """Unhurried, this recipe's retest alone has 2,000 games."""
    clock.seconds_per_game = seconds_per_game
    run, seconds = clock.taken_by("tictactoe-weights", tmp_path, 1)
    assert seconds == pytest.approx(60, rel=0.1)
    assert all(it.games >= 4 and it.games % 2 == 0 for it in run.retest.values())
    assert list(run.retest) == ["classic", "random"]

    again, seconds = clock.taken_by("tictactoe-weights", tmp_path, 1)
    assert again.generations == run.generations and seconds < 15

    further, seconds = clock.taken_by("tictactoe-weights", tmp_path, 3)
    assert further.resumed_from == run.generations
    assert seconds == pytest.approx(120, rel=0.1)


def test_an_ending_that_fits_is_that_of_a_run_without_minutes(clock, tmp_path):
    clock.seconds_per_game = 0.002
    small = {"settings": SHORT_ENDING}
    timed, _ = clock.taken_by("tictactoe-weights", tmp_path / "timed", 0.15, **small)
    assert timed.ladder
    clock.seconds_per_game, generations = 0, timed.generations
    counted = plybreed.train(
        "tictactoe-weights", out=tmp_path / "n", generations=generations, **small
    )
    assert counted.ladder is None
    assert timed.champion_id == counted.champion_id
    assert [it.pairs for it in timed.retest.values()] == [
        it.pairs for it in counted.retest.values()
    ]


@pytest.mark.parametrize("seconds_per_game", [0.1, 0.25])
def test_choosing_a_method_keeps_to_the_minutes(clock, tmp_path, seconds_per_game):
    """At the slower pace, one generation of the recipe's size would take the whole run."""
    clock.seconds_per_game = seconds_per_game
    settings = SMALL_NETWORK | {"games": 300, "alphazero.games": 300}
    run, seconds = clock.taken_by("auto", tmp_path, 1, game="tictactoe", settings=settings)
    assert seconds == pytest.approx(60, rel=0.1)
    assert {"loss", "policy_loss"} <= {key for it in run.metrics for key in it if it[key]}


def test_each_method_learns_something_however_slow_the_game(clock, tmp_path):
    clock.seconds_per_game = 100
    run, _ = clock.taken_by("auto", tmp_path, 1, game="tictactoe", settings=SMALL_NETWORK)
    assert run.generations == 4
    assert {"loss", "policy_loss"} <= {key for it in run.metrics for key in it if it[key]}


def test_each_long_phase_shows_how_far_it_has_come(cli, monkeypatch):
    monkeypatch.setattr(display, "PLAIN_SECONDS", 0)
    monkeypatch.setattr(progress, "SLOW_SECONDS", -1)
    lines = cli("train", "tictactoe-weights", "--generations=3", "--minutes=10").err
    for line in (
        r"Generation 1: 192 games, \d+:\d\d left",
        r"The play-off: (\d+) of \1 games",
        r"The retest against classic: 1,000 of 1,000 games",
    ):
        assert re.search(line, lines), lines


def test_a_run_measures_its_levels_once_and_stores_them(clock, tmp_path, cli, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    clock.seconds_per_game = 0.002
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("plybreed.training.ladders.play_until", interrupt)
        clock.taken_by("tictactoe-weights", tmp_path, 0.3, settings=SHORT_ENDING)
    kept = RunFolder(tmp_path).result()
    assert plybreed.load_player(tmp_path, "tictactoe").brain.identity() == kept["champion_id"]

    run = plybreed.train(tmp_path, workers=2)
    assert run.champion_id == kept["champion_id"] and run.ladder
    shown = cli("show", run.champion, "--json").json
    assert (shown["id"], shown["ladder"]) == (run.champion_id, run.ladder)
    limits = plybreed.load_player(f"{tmp_path},level=2", "tictactoe").strategy.limits
    assert [limits.nodes, limits.oversight] == [run.ladder[it][1] for it in ("nodes", "oversight")]

    monkeypatch.setattr("plybreed.training.ladders.play_until", interrupt)
    assert plybreed.train(tmp_path).ladder == run.ladder


def test_a_new_champion_never_has_the_last_one_s_score(tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    folder = RunFolder(tmp_path)
    first = plybreed.train("tictactoe-weights", out=tmp_path, generations=2)
    with pytest.raises(KeyboardInterrupt):
        plybreed.train(tmp_path, generations=9, on_generation=interrupt)
    assert folder.result()["champion_id"] == first.champion_id
    monkeypatch.setattr("plybreed.training.run_loop.retest", interrupt)
    with pytest.raises(KeyboardInterrupt):
        plybreed.train(tmp_path)
    assert folder.result() == {}

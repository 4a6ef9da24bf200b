"""Timed searches in the compiled game loop, against a clock that ticks when it is read."""

from typing import NamedTuple

import numpy as np
import pytest

import plybreed
from plybreed.arena.play.batches import Matchup, Worker
from plybreed.arena.play.hosting import Conditions
from plybreed.brains.seats import Seat
from plybreed.native import Words, bind, kernel
from plybreed.players.strategy import Choice, Host, Strategy
from plybreed.search.clocks import Clock
from plybreed.support.cancellation import Cancellation
from tests.helpers import load_game

SEARCHES = [("checkers", "classic"), ("tictactoe", "mcts,solver=false"), ("schnapsen", "classic")]


class Ticks(NamedTuple):
    now: Words
    nanoseconds: int


@kernel
def tick(ticks: Ticks) -> int:
    ticks.now[0] += ticks.nanoseconds
    return ticks.now[0]


def tick_by(monkeypatch, seconds):
    ticks = Ticks(np.zeros(1, np.int64), round(seconds * 1e9))
    monkeypatch.setattr("plybreed.search.stopwatch.bind", lambda *_: bind(tick, ticks))
    return ticks


def first_move(name, text):
    position = load_game(name).position()
    strategy = plybreed.load_player(text, position.game).strategy
    seat = strategy.seat(position.game, len(strategy.parameters()), Cancellation())
    assert isinstance(seat, Seat)
    seat.begin(strategy.parameters())
    index = seat.choose(position.state(), position.history(), position.move_codes(), 1)
    return seat, position.legal_moves()[index]


@pytest.mark.parametrize(("name", "player"), SEARCHES)
def test_a_move_takes_its_time(name, player, monkeypatch):
    ticks = tick_by(monkeypatch, 0.001)
    first_move(name, f"{player},time=3")
    assert 3 <= ticks.now[0] / 1e9 < 3.1


@pytest.mark.parametrize(("name", "player"), SEARCHES)
def test_a_move_takes_a_share_of_the_clock_and_is_charged_for_it(name, player, monkeypatch):
    ticks = tick_by(monkeypatch, 0.001)
    seat, _ = first_move(name, f"{player},clock=40/100+1")
    spent = ticks.now[0] / 1e9 - 0.001
    assert 100 / 50 < spent < 100 / 8
    assert seat.clock.tolist() == pytest.approx([100 - spent + 1, 1, 39])


@pytest.mark.parametrize(("name", "player"), SEARCHES)
def test_without_a_time_the_clock_is_never_read_and_python_finds_the_same(
    name, player, monkeypatch
):
    ticks = tick_by(monkeypatch, 1)
    seat, move = first_move(name, text := f"{player},nodes=3000")
    assert ticks.now[0] == 0
    game = load_game(name)
    found = plybreed.load_player(text, game).strategy.analyse(game.position(), False, 1)
    assert (found.best, found.nodes) == (move, seat.work[0])


def test_running_out_of_time_is_a_forfeit(monkeypatch, caplog):
    game = load_game("checkers")
    tick_by(monkeypatch, 40)
    a, b = (plybreed.load_player(text, game) for text in ("classic,clock=100+1,depth=2", "random"))
    result = plybreed.match(game, a, b, games=2, workers=1)
    assert (result.losses, result.forfeits, result.forfeits_by) == (2, 2, [2, 0])
    assert "ran out of time" in caplog.text


class Watcher(Strategy, Host):
    """Plays the first move, and notes its opponent's clock."""

    analyse = None

    def __init__(self):
        self.seen = []

    def host(self, game, cancellation):
        return self

    def choose(self, turn):
        self.seen.append(turn.request.other_clock)
        return Choice(int(turn.position.move_codes()[0]))


def test_a_host_is_told_its_compiled_opponents_clock_which_is_new_for_each_game(monkeypatch):
    game, watcher = load_game("checkers"), Watcher()
    tick_by(monkeypatch, 0)
    timed = plybreed.load_player("classic,clock=10+1,depth=2", game).strategy
    Worker(game, Cancellation(), Conditions()).play([Matchup(watcher, timed, 2, 1, 0, max_plies=6)])
    assert watcher.seen == [Clock(base, 1) for base in (10, 11, 12, 11, 12, 13)]

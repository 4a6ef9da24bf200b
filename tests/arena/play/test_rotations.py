from collections import Counter
from itertools import permutations

import numpy as np
import pytest

from plybreed import load_player
from plybreed.arena.play.arena import open_arena
from plybreed.arena.play.batches import Matchup
from plybreed.arena.play.hosting import Conditions
from plybreed.arena.play.rotations import Rotation, Seating, assign_seats, player_in
from plybreed.players.strategy import Choice, Host, Strategy
from tests.helpers import ROOT, load_game


def case(name):
    return load_game(str(ROOT / "tests/cases" / name))


def recorded(game, players, games):
    with open_arena(game, 1, Conditions(recorded=True)) as arena:
        batches = list(arena.stream([Matchup.among(game, players, games, 1, 0)]))
    return [report for _, reports in batches for report in reports.values()]


def seatings(rotation, deal):
    seats = np.zeros((rotation.games, len(rotation.parties)), np.int64)
    for turn, row in enumerate(seats):
        assign_seats(rotation, deal, turn, row)
    assert all(len(set(row)) == len(row) for row in seats.tolist())
    return [tuple(player_in(rotation, seat) for seat in row) for row in seats.tolist()]


@pytest.mark.parametrize(
    ("teams", "players", "seating", "expected"),
    [
        ((0, 1), 2, Seating.BY_TEAM, [(0, 1), (1, 0)]),
        ((0, 1, 2), 2, Seating.BY_TEAM, [(0, 1, 1), (1, 0, 1), (1, 1, 0)]),
        ((0, 1, 0, 1), 2, Seating.BY_TEAM, [(0, 1, 0, 1), (1, 0, 1, 0)]),
        ((0, 1, 1), 2, Seating.BY_TEAM, [(0, 1, 1), (1, 0, 0)]),
        ((0, 0), 2, Seating.BY_SIDE, [(0, 1), (1, 0)]),
        ((0, 0), 2, Seating.ONE_AT_A_TIME, [(0, 0), (1, 1)]),
        ((0,), 2, Seating.BY_TEAM, [(0,)]),
    ],
)
def test_who_sits_where(teams, players, seating, expected):
    assert seatings(Rotation.of(teams, players, seating), 7) == expected


def test_every_player_has_every_side_on_each_deal_and_all_orders_are_as_likely():
    rotation, seen = Rotation.of(range(4), 4), Counter()
    for deal in range(1200):
        games = seatings(rotation, deal)
        assert all(set(side) == {0, 1, 2, 3} for side in zip(*games, strict=True))
        seen.update(games)
    assert set(seen) == set(permutations(range(4)))
    assert 150 < min(seen.values()) <= max(seen.values()) < 250


@pytest.mark.parametrize(
    "name", ["three_claims.py", "team_race.py", "knapsack.py", "odd_one_out.py"]
)
def test_results_have_the_returns_of_the_rules(name):
    game = case(name)
    random = load_player("random", game).strategy
    matchup = Matchup(random, random, 24, 1, 0)
    with open_arena(game, 2) as arena:
        results = arena.play([matchup])
    reports = recorded(game, [random] * results.table.players, 24)
    for result, report in zip(results, reports, strict=True):
        outcome = report.course(game).position.outcome
        assert tuple(result.returns) == outcome.returns == report.returns
        assert report.played(game).winner == outcome.winner


def test_a_rotation_shares_each_side_s_dice():
    game = case("team_race.py")
    last = load_player(lambda position: position.legal_moves()[-1], game).strategy
    lines = [it.moves.tobytes() for it in recorded(game, [last] * 4, 40)]
    assert all(len(set(lines[first : first + 4])) == 1 for first in range(0, 40, 4))
    assert len(set(lines)) == 10


class Listener(Strategy):
    """Notes which sides each of its hosts is asked for, in each game and in all."""

    def __init__(self):
        self.games, self.hosts = [], []

    def analyse(self, position, all_moves, seed):
        raise NotImplementedError

    def host(self, game, cancellation):
        games, ever = self.games, set()
        self.hosts.append(ever)

        class Listening(Host):
            def begin(self):
                games.append(sides := set())
                self.sides = sides

            def choose(self, turn):
                self.sides.add(turn.position.mover)
                ever.add(turn.position.mover)
                return Choice(int(turn.position.move_codes()[0]))

        return Listening()


def test_no_seat_serves_two_sides_of_a_game():
    game, listener = case("odd_one_out.py"), Listener()
    recorded(game, [load_player("random", game).strategy, listener], 6)
    assert [len(sides) for sides in listener.games] == [1] * 12


@pytest.mark.parametrize("name", ["hearts", "schnapsen"])
def test_no_host_sees_a_deal_from_two_sides(name):
    game, listener = load_game(name), Listener()
    recorded(game, [listener, load_player("random", game).strategy], 2 * game.players)
    assert listener.hosts == [{side} for side in range(game.players)]

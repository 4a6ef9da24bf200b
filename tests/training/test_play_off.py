"""The play-off, between players whose strengths are known."""

from types import SimpleNamespace

import numpy as np
import pytest

from plybreed.arena.play.results import FINGERPRINT, POINTS, Results
from plybreed.training.deadlines import Deadline
from plybreed.training.effort import Effort
from plybreed.training.play_off import Contender, PlayOff
from tests.helpers import load_game

BY_ELO = SimpleNamespace(move_seconds=None, player=lambda elo: elo)


class CoinArena:
    """Each player is an Elo rating."""

    workers, games_played, seconds_per_game = 2, 0, 0.0
    game = SimpleNamespace(opening_plies=0, teams=(0, 1))

    def __init__(self, draws=False):
        self.draws = draws

    def play(self, matchups):
        [it] = matchups
        random, results = np.random.default_rng([it.seed, it.first_game]), Results.blank(it.games)
        wins = random.random(it.games) < 1 / (1 + 10 ** ((it.b - it.a) / 400))
        results.rows[:, POINTS] = 1 if self.draws else 2 * wins
        results.rows[:, FINGERPRINT] = random.integers(1 << 60, size=it.games)
        self.games_played += it.games
        return results


def play_off(ratings, seed, games, arena=None):
    """The first two are trained, and the first is the favourite."""
    entered = [Contender(str(at), elo, generation=at < 2) for at, elo in enumerate(ratings)]
    matches = PlayOff(arena or CoinArena(), BY_ELO, seed)
    return int(matches.winner(entered, Deadline(), games).name), matches.meetings


@pytest.mark.parametrize("best", range(4))
def test_a_lead_of_ten_points_is_found_wherever_it_is_listed(best):
    """75 Elo is a score of 60.5%."""
    ratings = np.roll([75, 0, -150, -400], best).tolist()
    assert sum(play_off(ratings, seed, 150)[0] == best for seed in range(100)) >= 90


def test_the_winner_has_met_everyone_even_with_no_games_to_spare():
    for seed in range(50):
        winner, meetings = play_off([0, 0, 0, 0], seed, 0)
        assert sum(str(winner) in it[:2] for it in meetings) == 3


def test_clear_losers_cost_few_games():
    _, meetings = play_off([800, 0, 0, 0], 1, 600)
    assert len(meetings) == 3 and all(it.result.games <= 24 for it in meetings)


def test_training_that_only_draws_level_gives_way():
    assert play_off([0, 0, 0, 0], 1, 100, CoinArena(draws=True))[0] == 2


@pytest.mark.parametrize(
    ("game", "seconds", "wanted"),
    [
        ("tictactoe", 1000, 0.05),
        ("tictactoe", 100, 0.02),
        ("tictactoe", 20, 0.01),
        ("tictactoe", 5, 0.004),
        ("schnapsen", 100, 0.005),
    ],
)
def test_moves_are_short_only_where_nothing_else_fits(game, seconds, wanted):
    assert Effort.fitting(load_game(game), 5000, seconds).move_seconds == wanted

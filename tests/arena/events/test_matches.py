from collections import Counter
from dataclasses import replace
from random import Random

import numpy as np
import pytest

import plybreed
from plybreed import InputError
from plybreed.arena.events.pairings import knockout
from plybreed.arena.play.arena import open_arena
from plybreed.arena.play.batches import Matchup
from tests.helpers import play_batch, script_player

NO_TIES = "A=T*1000+C*20+D;"


def test_random_tictactoe_has_its_known_odds():
    """The starter wins 737 games in 1260, and 160 are drawn."""
    game = plybreed.load_game("tictactoe")
    strategy = plybreed.load_player("random", game).strategy
    points = play_batch(
        game, [Matchup(strategy, strategy, 200_000, seed=3, opening_plies=0)]
    ).points
    odds = np.array([363, 160, 737]) / 1260
    assert np.bincount(points[::2]) / 100_000 == pytest.approx(odds, abs=0.006)
    assert np.bincount(points[1::2]) / 100_000 == pytest.approx(odds[::-1], abs=0.006)


def test_the_loop_plays_the_moves_that_analyse_gives(gomoku):
    players = [script_player(gomoku, combine=NO_TIES), script_player(gomoku, "", NO_TIES, "A=O;")]
    results = play_batch(gomoku, [Matchup(players[0].strategy, players[1].strategy, 2, 0, 0)])
    for side_of_a in (0, 1):
        position, plies = gomoku.position(), 0
        while not position.outcome:
            position = position.play(players[position.mover ^ side_of_a].analyse(position).best)
            plies += 1
        points = {side_of_a: 2, None: 1, 1 - side_of_a: 0}[position.outcome.winner]
        assert (results.points[side_of_a], results.plies[side_of_a]) == (points, plies)


def test_each_opening_is_played_from_both_sides(gomoku):
    strategy = script_player(gomoku, combine=NO_TIES).strategy
    results = play_batch(gomoku, [Matchup(strategy, strategy, 200, 1, gomoku.opening_plies)])
    assert np.array_equal(results[::2].fingerprints, results[1::2].fingerprints)
    assert np.all(results[::2].points + results[1::2].points == 2)
    assert len(set(results.fingerprints)) == 100


def test_results_ignore_workers_and_batching(gomoku):
    a, b = (plybreed.load_player(name, gomoku).strategy for name in ("reference", "random"))
    matchups = [Matchup(*pair, 7 * n, n, 2) for n, pair in enumerate([(a, a), (a, b), (b, a)] * 3)]
    alone = np.concatenate([play_batch(gomoku, [matchup]).rows for matchup in matchups])
    for workers in (1, 2, 7):
        with open_arena(gomoku, workers) as arena:
            assert np.array_equal(arena.play(matchups).rows, alone)


def test_seeds_matter_and_repeat(gomoku):
    player = plybreed.load_player("reference", gomoku)
    first, again, other = (
        replace(plybreed.match(gomoku, player, player, games=300, seed=seed), seconds=0)
        for seed in (1, 1, 2)
    )
    assert first == again != other


def test_repeated_games_do_not_narrow_the_interval(gomoku):
    a, b = script_player(gomoku, combine=NO_TIES), script_player(gomoku, combine="A=C*20-D;")
    few, many = (plybreed.match(gomoku, a, b, games=n, openings="none") for n in (2, 2000))
    assert many.distinct_pairs == 1
    assert (many.elo_low, many.elo_high) == (few.elo_low, few.elo_high)
    assert "do not show" in many.verdict


@pytest.mark.parametrize("games", [1, 5])
def test_an_odd_game_counts(gomoku, games):
    a, b = (plybreed.load_player(name, gomoku) for name in ("reference", "random"))
    result = plybreed.match(gomoku, a, b, games=games)
    assert (result.games, result.wins, sum(result.pairs)) == (games, games, games // 2)


@pytest.mark.parametrize(
    "options", [{"games": 0}, {"games": 10**7}, {"games": 2.5}, {"seed": -1}, {"workers": 0}]
)
def test_bad_numbers_are_refused(gomoku, options):
    player = plybreed.load_player("random", gomoku)
    with pytest.raises(InputError, match="whole number"):
        plybreed.match(gomoku, player, player, **options)


def test_a_player_loaded_for_another_board_is_refused(gomoku):
    player = plybreed.load_player("random", plybreed.load_game("gomoku"))
    with pytest.raises(InputError, match="was loaded for gomoku,"):
        plybreed.match(gomoku, player, player)


def test_a_game_that_outruns_its_limit_is_named(monkeypatch):
    game = plybreed.load_game("tictactoe")
    monkeypatch.setattr(game, "max_plies", 4)
    player = plybreed.load_player("random", game)
    with pytest.raises(InputError, match="limit of 4 plies"):
        plybreed.match(game, player, player)


def higher_wins(pairs):
    return [float(first > second) for first, second in pairs]


def test_a_knockout_halves_the_field():
    rounds = knockout(128, higher_wins, Random(1))
    assert Counter(rounds) == {1: 64, 2: 32, 3: 16, 4: 8, 5: 4, 6: 2, 7: 1, 8: 1}
    assert (rounds[127], rounds[0]) == (8, 1)


@pytest.mark.parametrize("entrants", [2, 3, 5, 100])
def test_byes_leave_one_winner(entrants):
    rounds = knockout(entrants, higher_wins, Random(entrants))
    assert rounds[-1] > max(rounds[:-1])


def test_a_coin_settles_ties():
    winners = Counter(
        knockout(2, lambda pairs: [0.5], Random(seed)).index(2) for seed in range(400)
    )
    assert 160 < winners[0] < 240

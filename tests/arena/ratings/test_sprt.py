from functools import cache
from random import Random

import pytest

import plybreed
from plybreed.arena.ratings.elo import rate
from plybreed.arena.ratings.sprt import ERROR_RATE, sprt
from tests.helpers import load_game


def test_a_published_match_in_logistic_elo():
    counts = [759, 1863, 880]
    rating = rate(counts)
    assert (round(rating.elo, 1), round((rating.elo_high - rating.elo_low) / 2, 1)) == (12.0, 7.9)
    assert sprt(counts, 0, 5).llr == pytest.approx(2.95, abs=0.005)


@pytest.mark.parametrize(("result", "accepted"), [(0, "H0"), (2, "H0"), (4, "H1")])
def test_it_stops_when_every_pair_is_alike_but_not_at_once(result, accepted):
    def after(pairs):
        return sprt([pairs * (index == result) for index in range(5)], 0, 5).accepted

    assert (after(0), after(100), after(250)) == (None, None, accepted)


@pytest.mark.long
@pytest.mark.parametrize("draws", [0.0, 0.6])
@pytest.mark.parametrize(("elo", "wrong"), [(0, "H1"), (60, "H0")])
def test_its_error_rates(elo, wrong, draws):
    random, score, runs, errors = Random(1), 1 / (1 + 10 ** (-elo / 400)), 1000, 0
    odds = [1 - score - draws / 2, draws, score - draws / 2]
    verdict = cache(lambda *pairs: sprt(pairs, 0, 60).accepted)
    for _ in range(runs):
        pairs, accepted = [0] * 5, None
        while not accepted:
            pairs[sum(random.choices(range(3), odds, k=2))] += 1
            accepted = verdict(*pairs)
        errors += accepted == wrong
    assert errors / runs == pytest.approx(ERROR_RATE, abs=0.014)  # two standard errors


def test_a_match_stops_at_the_same_game_for_any_workers(cli):
    command = "match", "checkers", "classic,depth=2", "classic,depth=1", "--sprt", "0,30", "--json"
    one, three = (cli(*command, "--workers", n, "--save", f"{n}.pdn").json for n in (1, 3))
    assert one["sprt"] == three["sprt"] and one["sprt"]["accepted"] == "H1"
    assert one["games"] == len(cli("replay", "3.pdn", "--json").json["games"]) < 300
    assert "undecided" in cli(*command[:-1], "--games", 4).out


def test_repeated_games_decide_nothing():
    game = load_game("tictactoe")
    players = [
        plybreed.load_player(text, game) for text in ("classic,search=alphabeta,depth=1",) * 2
    ]
    result = plybreed.match(game, *players, openings="none", sprt=(0, 50))
    assert (result.sprt.accepted, result.distinct_pairs, result.games) == (None, 1, 1002)


@pytest.mark.parametrize("text", ["5,0", "5", "0,nan", "a,b", "0,1,2", "0,1e9"])
def test_bad_hypotheses(cli, text):
    assert (
        "two Elo figures" in cli("match", "tictactoe", "random", "random", "--sprt", text).refusal
    )

"""Matches, tournaments, tunings and balance studies of games that are no plain duel."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import plybreed
from plybreed.records.game_files import GameFile
from tests.arena.coverage import coverage
from tests.helpers import ROOT, load_game

NIM, CLAIMS, RACE, KNAPSACK, SPOIL, COINS = (
    str(ROOT / f"tests/cases/{name}.py")
    for name in (
        "three_nim",
        "three_claims",
        "team_race",
        "knapsack",
        "share_or_spoil",
        "odd_one_out",
    )
)
STRONG = "mcts,nodes=100"
LADDER = "random", "mcts,nodes=4", "mcts,nodes=12", STRONG


def first(position):
    return position.legal_moves()[0]


def last(position):
    return position.legal_moves()[-1]


def write_broken_player():
    Path("broken.py").write_text("def choose(position):\n    return 'z9'\n")


def without_times(result):
    return result | {"seconds": 0, "resumed_from": 0}


def test_a_match_s_figures_are_those_of_its_saved_games(cli):
    players = "random", STRONG, "mcts,nodes=4"
    result = cli("match", CLAIMS, *players, "--games=29", "--save=games.pgn", "--json").json
    assert (result["games"], result["rotations"], result["elo"]) == (30, 10, None)
    file, earned = GameFile(Path("games.pgn"), load_game(CLAIMS)), {it: [] for it in players}
    for number, transcript in enumerate(file.transcripts(), 1):
        returns = file.read(number, transcript).returns
        for side, own in enumerate(returns):
            share = (own == max(returns)) / returns.count(max(returns))
            earned[transcript.tags[f"Player{side + 1}"]].append((own, share))
    for it in result["returns"]:
        assert [it["mean"], it["win_share"]] == pytest.approx(np.mean(earned[it["player"]], axis=0))
        assert it["low"] < it["mean"] < it["high"]
    assert result["verdict"] == f"{STRONG} scores more than random and mcts,nodes=4."
    again = cli("match", CLAIMS, *players, "--games=30", "--workers=1", "--json").json
    assert without_times(again) == without_times(result)


def test_a_duel_s_returns_agree_with_its_rating():
    result = plybreed.match("tictactoe", "classic,depth=1", "random", games=100)
    a, b = result.returns
    assert a.mean == pytest.approx((result.wins - result.losses) / 100) == -b.mean
    assert a.win_share_low == pytest.approx(1 / (1 + 10 ** (-result.elo_low / 400)))


def test_two_teams_have_elo_and_scores_that_are_not_opposed_have_none(cli):
    assert "Elo" in cli("match", RACE, "random", "random", "--games=20").out
    assert cli("match", RACE, *["random"] * 4, "--games=20", "--json").json["elo"] is None
    result = plybreed.match(load_game(SPOIL), first, last, games=20)
    assert [it.mean for it in result.returns] == [-2, 0] and result.elo is None


def test_solo_players_have_the_same_deals(cli):
    [alone] = (result := cli("match", KNAPSACK, STRONG, "--games=5", "--json").json)["returns"]
    assert (alone["mean"], alone["win_share"], result["score"]) == (16, None, None)
    result = plybreed.match(load_game(KNAPSACK), "random", STRONG, games=40)
    assert result.lead_high < 0 and result.returns[1].mean == 16


def test_repeated_games_give_no_interval():
    game = load_game(CLAIMS)
    result = plybreed.match(game, last, first, games=60)
    assert result.independent_rotations == 1 and "do not show" in result.verdict
    assert all(it.low is None and it.win_share_low is None for it in result.returns)
    assert plybreed.match(game, last, first, games=60, openings="random").lead_low > 0


def test_a_game_that_is_cut_short_counts_its_scores_so_far(cli):
    Path("greedy.py").write_text("def choose(position):\n    return position.legal_moves()[-1]\n")
    command = "match", CLAIMS, "greedy.py", "greedy.py", "--games=3", "--max-plies=2"
    result = cli(*command, "--json").json
    assert result["cut_short"] == 3 and result["returns"][0]["mean"] == pytest.approx(17 / 3)


@pytest.mark.parametrize("game", [CLAIMS, NIM, SPOIL], ids=["claims", "nim", "spoil"])
def test_a_forfeit_never_pays(cli, game):
    write_broken_player()
    result = cli("match", game, "broken.py", "random", "--games=12", "--json").json
    broken, random = result["returns"]
    assert result["forfeits_by"] == [12, 0] and broken["win_share"] == result["wins"] == 0
    assert broken["mean"] <= min(random["mean"], 0)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("match", NIM, "random"), "takes 2 or 3 players, not 1"),
        (("match", RACE, *["random"] * 3), "takes 2 or 4 players, not 3"),
        (("match", NIM, "random", "random", "--sprt=0,5"), "has no Elo"),
        (("match", CLAIMS, "random", "random", "--resign=3"), "two opposed sides"),
        (("tournament", NIM, *LADDER, "--anchor=random=0"), "ranked by their returns"),
        (("tournament", KNAPSACK, *LADDER, "--system=swiss"), "only a round-robin"),
        (("tournament", NIM, *["random"] * 200), "such as swiss"),
        (("balance", NIM, "--vary=counters"), "OPTION=A,B"),
        (("balance", NIM, "--vary=counters=7,7"), "twice"),
        (("balance", NIM, "--vary=conters=7,8"), "counters"),
    ],
)
def test_bad_input_is_refused(cli, arguments, cause):
    assert cause in cli(*arguments).refusal


@pytest.mark.parametrize(
    ("game", "system", "games"),
    [
        (CLAIMS, "round-robin", 48),
        (CLAIMS, "swiss", 72),
        (CLAIMS, "knockout", 72),
        (CLAIMS, "gauntlet", 36),
        (KNAPSACK, "round-robin", 48),
    ],
)
def test_a_tournament_finds_the_best_and_resumes(cli, game, system, games):
    command = "tournament", game, *LADDER, f"--system={system}", "--games=12", "--json"
    whole = cli(*command, "--out=whole").json
    best, *_, worst = (it["name"] for it in whole["standings"])
    assert whole["games"] == games and (
        worst == "random" if system == "gauntlet" else best == STRONG
    )
    shutil.copytree("whole", "cut")
    lines = Path("whole/games.jsonl").read_text().splitlines(keepends=True)
    Path("cut/games.jsonl").write_text("".join(lines[:17]) + lines[17][:30])
    resumed = cli(*command, "--out=cut").json
    assert resumed["resumed_from"] == 17 and without_times(resumed) == without_times(whole)
    for it in whole["standings"] if system != "gauntlet" else ():
        own = [
            earned
            for line in map(json.loads, lines)
            for player, earned in zip(line["players"], line["returns"], strict=True)
            if LADDER[line["entrants"][player]] == it["name"]
        ]
        assert it["mean"] == pytest.approx(np.mean(own), abs=0.5 * (system == "knockout") + 1e-9)


def test_a_stored_tournament_of_three_sides_resumes(cli):
    shutil.copytree(ROOT / "tests/stored/format-3/tournament", "event")
    command = "tournament", "pig,goal=5,players=3", *["random"] * 3, "--games=6", "--json"
    resumed = cli(*command, "--out=event").json
    assert resumed["resumed_from"] == 4
    assert without_times(resumed) == without_times(cli(*command).json)


@pytest.mark.parametrize("game", [CLAIMS, KNAPSACK], ids=["claims", "knapsack"])
def test_tuning_follows_the_returns(cli, game):
    tuned = cli("tune", game, "mcts,nodes=3", "--vary=nodes=1..30", "--games=600", "--json").json
    assert tuned["options"]["nodes"] > 8 and tuned["match"]["lead_low"] > 0


def random_shares(counters, players=3):
    """Each side's chance at `three_nim.py`, worked out from the end."""
    wins = [np.roll(np.eye(players)[0], -1)]
    for left in range(1, counters + 1):
        wins.append(np.roll(np.mean(wins[max(left - 2, 0) : left], axis=0), 1))
    return wins[-1]


def test_variants_have_their_exact_shares_and_differences(cli):
    command = "balance", NIM, "--vary=counters=7,8", "--player=random", "--games=6000"
    found = cli(*command, "--json", "--out=page.html").json
    for variant, counters in zip(found["variants"], (7, 8), strict=True):
        assert variant["game"].endswith("counters=8") == (counters == 8)
        for seat, truth in zip(
            variant["strengths"][0]["seats"], random_shares(counters), strict=True
        ):
            assert (
                abs(seat["win_share"] - truth)
                < seat["win_share_high"] - seat["win_share_low"]
                < 0.03
            )
    changes = [it for it in found["differences"] if it["figure"] == "win_share"]
    for it, truth in zip(changes, random_shares(8) - random_shares(7), strict=True):
        assert abs(it["difference"] - truth) < it["high"] - it["low"] < 0.04
    assert "changes A's share of the wins by" in found["conclusions"][-1]
    assert Path("page.html").read_text("utf-8").count("<svg") == 6


def test_the_verdict_on_fairness_suits_the_game():
    def verdict(game):
        return plybreed.balance(load_game(game), players=[STRONG], games=60).conclusions[0]

    assert verdict(NIM).startswith("One side has a large advantage: the second, B")
    assert verdict(COINS).startswith("The games are too few to show a side's advantage")
    assert verdict(KNAPSACK).endswith("With best play X gets 16.")


@pytest.mark.long
@pytest.mark.parametrize(
    ("game", "named", "games"),
    [
        ("hearts", 2, 20),
        ("hearts", 4, 40),
        ("pig,players=4,goal=30", 4, 1000),
        ("goofspiel,players=4", 2, 100),
    ],
)
def test_intervals_cover_the_truth_for_four_equal_players(game, named, games):
    for share in coverage(game, "random", named, games, matches=600):
        assert 0.92 <= share <= 0.98


def test_a_book_of_a_scored_game_varies_its_moves(cli):
    built = cli("book", CLAIMS, "own.book", "--player=mcts,nodes=30", "--games=20", "--json").json
    assert built["games"] == 20

import json
import shutil
from collections import Counter
from pathlib import Path
from random import Random

import numpy as np
import pytest

from plybreed import load_game, load_player
from plybreed.arena.events.event import Event
from plybreed.arena.events.pairings import swiss, swiss_rounds
from plybreed.arena.events.tournaments import plan_tournament, play_tournament
from plybreed.arena.ratings.elo import effective_size
from plybreed.arena.ratings.joint import PairScore, rate_jointly
from tests.helpers import ROOT

PLAYERS = "random", "material,depth=1", "classic,depth=3", "classic,depth=5", "zones,depth=2"


def without_times(result):
    return result | {"seconds": 0, "resumed_from": 0}


@pytest.mark.parametrize(
    ("system", "meetings"), [("round-robin", 10), ("swiss", 10), ("knockout", 4), ("gauntlet", 4)]
)
def test_each_system(cli, system, meetings):
    command = "tournament", "checkers", *PLAYERS, "--system", system, "--games", 10, "--json"
    result = cli(*command, "--workers", 1).json
    assert without_times(result) == without_times(cli(*command, "--workers", 3).json)
    standings, table = result["standings"], np.array(result["cross_table"], float)
    assert sum(each["games"] for each in standings) == 2 * result["games"] == 20 * meetings
    assert (
        np.nansum(table) == pytest.approx(meetings) and np.nanmax(abs(table + table.T - 1)) < 1e-9
    )
    assert sum(each["elo"] for each in standings) == pytest.approx(0, abs=1e-6)
    assert (
        standings[0 if system != "gauntlet" else -1]["name"]
        == PLAYERS[3 if system != "gauntlet" else 0]
    )


def test_two_players_get_the_rating_of_their_match(cli):
    arguments = "checkers", "classic,depth=2", "classic,depth=1", "--games", 400, "--json"
    match = cli("match", *arguments).json
    first, second = cli("tournament", *arguments, "--anchor", "Classic,depth=1=1500").json[
        "standings"
    ]
    assert (second["elo"], second["elo_low"], second["elo_high"]) == (1500, 1500, 1500)
    for key in ("elo", "elo_low", "elo_high"):
        assert first[key] - 1500 == pytest.approx(match[key], abs=5)


@pytest.mark.parametrize("system", ["round-robin", "swiss", "knockout"])
@pytest.mark.parametrize("kept", [0, 5, 7])
def test_a_resumed_event_is_the_unbroken_one(cli, system, kept):
    command = "tournament", "checkers", *PLAYERS[:3], "--games", 4, "--system", system, "--json"
    whole = cli(*command, "--out", "whole", "--save", "whole.pdn").json
    shutil.copytree("whole", "cut")
    lines = Path("whole/games.jsonl").read_text().splitlines(keepends=True)
    Path("cut/games.jsonl").write_text("".join(lines[:kept]) + lines[-1][:30])
    resumed = cli(*command, "--out", "cut", "--save", "cut.pdn").json
    assert (resumed["resumed_from"], resumed["games"]) == (kept, 8 if system == "knockout" else 12)
    assert without_times(resumed) == without_times(whole)
    assert Path("cut.pdn").read_text() == Path("whole.pdn").read_text()
    assert [json.loads(it) for it in lines] == [
        json.loads(it) for it in Path("cut/games.jsonl").read_text().splitlines()
    ]


def test_intervals_hold_where_meetings_share_their_luck():
    """Among equals, the first of each pair has the same luck as in every other meeting."""
    scores = np.random.default_rng(1).binomial(100, 0.5, 300) / 100

    def coverage(independent):
        pairs = list(zip(*np.triu_indices(8, 1), strict=True))
        events = ([PairScore(a, b, 100, score, 100) for a, b in pairs] for score in scores)
        firsts = (rate_jointly(8, meetings, None, independent)[0] for meetings in events)
        return np.mean([it.elo_low <= 0 <= it.elo_high for it in firsts])

    assert coverage(True) < 0.7 and 0.92 < coverage(False) < 0.98


@pytest.mark.parametrize(
    ("version", "last"), [(1, "b3 b1 a1 a3 b2 c3 c2 a2 c1"), (2, "c2 b3 b2 a2 c1 c3 a3")]
)
def test_a_stored_tournament_resumes(cli, version, last):
    """`last` is the game that the release which stored it went on to play."""
    shutil.copytree(ROOT / f"tests/stored/format-{version}/tournament", "event")
    command = (
        "tournament",
        "tictactoe",
        "random",
        "classic",
        "lecture",
        "--games",
        2,
        "--out",
        "event",
    )
    result = cli(*command, "--json", "--save", "a.pgn").json
    assert (result["resumed_from"], result["games"]) == (5, 6)
    assert (
        json.loads(Path("event/games.jsonl").read_text().splitlines()[5])["moves"] == last.split()
    )
    for change in (["--seed", 2], ["--clock", 5], ["--openings", "none"]):
        assert "cannot go on with" in cli(*command, *change).refusal


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["random"], "players must be a whole number from 2"),
        (["random", "classic", "--system", "swis"], "Did you mean 'swiss'"),
        (["random", "classic", "--anchor", "clasic=0"], "Did you mean 'classic'"),
        (["random", "classic", "--anchor", "classic=nan"], "NAME=ELO"),
        (["random", "classic", "--rounds", 2], "Only a Swiss"),
        (["random", "classic", "--out", ".."], "holds other files"),
        (["random"] * 100 + ["--games", 1000], "games in all"),
    ],
)
def test_bad_requests(cli, arguments, said):
    assert said in cli("tournament", "tictactoe", *arguments).refusal


@pytest.mark.parametrize("halves", [False, True])
@pytest.mark.parametrize("entrants", [2, 5, 8, 13, 32, 200])
def test_swiss_repeats_no_pairing_and_no_bye(entrants, halves):
    random, rounds = Random(entrants), []

    def play_round(pairs):
        rounds.append(pairs)
        return [random.random() for _ in pairs]

    swiss(entrants, play_round, random, min(swiss_rounds(entrants), (entrants + 1) // 2), halves)
    assert max(Counter(frozenset(pair) for pairs in rounds for pair in pairs).values()) == 1
    games = Counter(each for pairs in rounds for pair in pairs for each in pair)
    assert len(rounds) - entrants % 2 <= min(games.values()) <= max(games.values()) == len(rounds)


def test_swiss_pairs_neighbours_or_halves():
    def second_round(halves):
        rounds = []

        def play_round(pairs):
            rounds.append(pairs)
            return [0.9, 0.8, 0.7, 0.6]

        swiss(8, play_round, Random(1), 2, halves)
        order = [a for a, _ in rounds[0]] + [b for _, b in reversed(rounds[0])]
        return [(order.index(a), order.index(b)) for a, b in rounds[1]]

    assert second_round(halves=False) == [(0, 1), (2, 3), (4, 5), (6, 7)]
    assert second_round(halves=True) == [(0, 4), (1, 5), (2, 6), (3, 7)]


@pytest.mark.parametrize(("pairs", "draws"), [(10, 0.0), (50, 0.3), (400, 0.3)])
def test_joint_intervals_cover_the_truth(pairs, draws):
    random, truth, covered = np.random.default_rng(1), [0, 60, 100, -80], []
    for _ in range(500):
        meetings = []
        for a, b in [(0, 1), (1, 2), (0, 2), (2, 3)]:
            score = 1 / (1 + 10 ** ((truth[b] - truth[a]) / 400))
            points = random.choice(
                3, (pairs, 2), p=[1 - score - draws / 2, draws, score - draws / 2]
            )
            counts, mean = np.bincount(points.sum(axis=1), minlength=5).tolist(), points.mean() / 2
            meetings.append(PairScore(a, b, 2 * pairs, mean, effective_size(counts, mean, pairs)))
        for (_, low, high), elo in zip(
            rate_jointly(4, meetings, (0, 0))[1:], truth[1:], strict=True
        ):
            covered.append((low is None or low <= elo) and (high is None or elo <= high))
    assert 0.935 < np.mean(covered) < 0.985


@pytest.mark.parametrize(
    ("game", "player", "system"),
    [("gomoku,size=9", "random", "round-robin"), ("checkers", "material,depth=1", "swiss")],
)
def test_intervals_cover_the_truth_in_real_tournaments(game, player, system):
    """The players are equal, so each true rating is 0."""
    game = load_game(game)
    players, plan = [load_player(player, game)] * 12, plan_tournament(game, system, 12, 20, None)
    covered = [
        it.elo_low <= 0 <= it.elo_high
        for seed in range(40)
        for it in play_tournament(Event(game, seed, 1, "random"), players, plan).standings
    ]
    print(f"{np.mean(covered):.1%} of {len(covered)} intervals cover the truth")
    assert 0.92 <= np.mean(covered) <= 0.98


def test_each_meeting_has_openings_of_its_own(cli):
    openings = [f"{column}{row}" for column in "abcdef" for row in range(1, 7)]
    Path("openings.txt").write_text("\n".join(openings))
    command = "tournament", "gomoku,size=9", *["random"] * 4, "--games=4", "--out=event"
    assert cli(*command, "--openings=openings.txt").code == 0
    games = map(json.loads, Path("event/games.jsonl").read_text().splitlines())
    assert list(Counter(it["moves"][0] for it in games).values()) == [2] * 12


def test_a_clean_sweep_has_one_bound():
    meetings = [
        PairScore(0, 1, 20, 1.0, 10),
        PairScore(1, 2, 20, 0.5, 20),
        PairScore(2, 3, 20, 1.0, 10),
    ]
    for anchor in (None, (1, 0)):
        top, _, middle, bottom = rate_jointly(4, meetings, anchor)
        assert top.elo_high is None and top.elo_low < top.elo and middle.elo_low < middle.elo_high
        assert bottom.elo_low is None and bottom.elo < bottom.elo_high

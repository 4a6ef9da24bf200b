"""TD learning, and `train GAME` in the games that need it."""

import json
import shutil
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import plybreed
from plybreed.training.auto.methods import methods_for
from plybreed.training.auto.race import Race
from tests.helpers import ROOT, load_game

CASES = ROOT / "tests" / "cases"
STORED = ROOT / "tests" / "stored" / "format-1" / "td-run"
FEW_TESTS = {"measure.games": 2, "measure.retest_games": 4, "measure.opponents": ["random"]}

NIM = """
class Nim:
    def __init__(self):
        self.stones, self.mover = 10, 0

    def legal_moves(self):
        return [take for take in (1, 2, 3) if take <= self.stones]

    def play(self, move):
        self.stones, self.mover = self.stones - move, 1 - self.mover

    def is_over(self):
        return self.stones == 0

    def scores(self):
        return (1, -1) if self.mover else (-1, 1)

    def features(self, side):
        return {"stones": self.stones / 10}
"""


def case(name):
    return str(CASES / f"{name}.py")


def train(game, out, generations, workers=1, **settings):
    options = {"generations": generations, "workers": workers, "settings": FEW_TESTS | settings}
    return plybreed.train("td", game=load_game(game), out=out, **options)


def greedy(run, game):
    return plybreed.load_player(f"{run.champion},search=none", load_game(game))


def returns_of_self_play(player):
    position = player.game.position()
    while not position.outcome:
        position = position.play(player.analyse(position).best)
    return position.outcome.returns


@pytest.mark.parametrize(("name", "best"), [("knapsack", (16,)), ("share_or_spoil", (4, 4))])
def test_each_side_learns_to_get_the_most_points_of_its_own(name, best, tmp_path):
    player = greedy(train(case(name), tmp_path, 100), case(name))
    assert returns_of_self_play(player) == best
    expected = player.brain.explain(player.game).data["expected_returns"]
    assert expected == pytest.approx(best, rel=0.05)


def test_it_learns_the_chances_of_two_pairs_that_race_with_a_coin(tmp_path):
    @cache
    def exact(ours, theirs):
        """For the pair that is to move."""
        if theirs >= 8:
            return -1
        toss = (exact(theirs, ours + 3) + tails(theirs, ours)) / 2
        return max(-exact(theirs, ours + 1), -toss)

    values = np.zeros((11, 11))

    def tails(ours, theirs):
        return values[ours, theirs]

    for _ in range(60):
        exact.cache_clear()
        values[:8, :8] = [[exact(ours, theirs) for theirs in range(8)] for ours in range(8)]
    player = greedy(train(case("team_race"), tmp_path, 150), case("team_race"))
    expected = player.brain.explain(player.game).data["expected_returns"]
    assert expected == pytest.approx([values[0, 0], -values[0, 0]] * 2, abs=0.08)


def test_a_class_is_learned_from_its_features(tmp_path):
    (path := tmp_path / "nim.py").write_text(NIM, "utf-8")
    player = greedy(train(str(path), tmp_path / "run", 60), str(path))
    start = player.game.position()
    for position, best in ((start, "2"), (start.play("1"), "1"), (start.play("3"), "3")):
        assert player.analyse(position).best == best


def test_a_resumed_run_equals_a_whole_one_with_any_workers(tmp_path):
    both = {"td.ntuples": True, "td.hidden_units": 16, "td.replay_ratio": 2}
    whole = train(case("three_claims"), tmp_path / "whole", 12, workers=2, **both)
    train(case("three_claims"), tmp_path / "parts", 7, **both)
    resumed = train(case("three_claims"), tmp_path / "parts", 12, **both)
    assert (resumed.resumed_from, resumed.champion_id) == (7, whole.champion_id)


def test_a_stored_run_plays_and_resumes(tmp_path):
    game, result = load_game(case("knapsack")), json.loads((STORED / "result.jsonl").read_bytes())
    player = plybreed.load_player(STORED, game)
    assert player.brain.identity() == result["champion_id"]
    assert returns_of_self_play(player) == (16,)
    folder = shutil.copytree(STORED, tmp_path / "run")
    more = result["generations"] + 1
    assert plybreed.train(folder, game=game, generations=more).resumed_from == more - 1


def test_it_goes_on_from_a_player_of_any_shape(tmp_path):
    options = {"game": load_game(case("knapsack")), "generations": 2, "settings": FEW_TESTS}
    for recipe in ("td", "auto"):
        run = plybreed.train(recipe, out=tmp_path / recipe, start_from=STORED, **options)
        assert run.started_from and run.metrics[-1]["return_alone"] == 16


def test_self_play_gives_way_to_td_where_one_chance_will_not_do(tmp_path):
    options = {"game": load_game(case("three_nim")), "generations": 1, "settings": FEW_TESTS}
    run = plybreed.train("any-game", out=tmp_path, **options)
    brain = plybreed.load_player(f"{run.champion},time=1", options["game"]).brain
    assert (brain.kind, brain.searcher) == ("td", "none")


@pytest.mark.parametrize(
    ("game", "setting", "problem"),
    [
        ("tictactoe", "seed=1", "for your own games"),
        (case("knapsack"), "td.ntuples=true", "N-tuples read cells"),
        (case("knapsack"), "td.hidden_units=0", "needs td.hidden_units"),
    ],
)
def test_what_it_cannot_learn_is_refused(cli, game, setting, problem):
    done = cli("train", "td", "--game", game, "--set", setting)
    assert done.code and problem in done.err


@pytest.mark.parametrize(
    ("game", "methods"),
    [
        ("connect-four", ["alphazero", "self-play"]),
        ("2048", ["td", "td-ntuples"]),
        ("hearts", ["td"]),
        (case("three_claims"), ["alphazero", "td", "td-ntuples"]),
    ],
)
def test_the_methods_follow_from_the_game(game, methods):
    assert methods_for(load_game(game)) == methods


def test_the_winner_among_three_methods_gets_most_of_the_effort():
    methods, race = ["alphazero", "td", "td-ntuples"], Race({"td": 0.9, "alphazero": 0.0})
    turns = []
    for _ in range(49):
        turns.append(race.furthest_behind(methods))
        race = race.after_effort(turns[-1], 1, methods)
    assert [turns.count(it) for it in methods] == [9, 36, 4]


def test_a_race_of_the_first_format_is_read():
    race = Race.read([0.1, 2.0, 5.0, 3, 4.0, 20.0])
    assert race.shares(["alphazero", "self-play"])["alphazero"] == pytest.approx(0.3)
    assert race.furthest_behind(["alphazero", "self-play"]) == "self-play"


def test_a_solo_run_tells_mean_returns_and_no_shares(cli):
    game = case("knapsack")
    start = "train", game, "--generations=40", '--set=methods=["td"]', "--out=run"
    done = cli(*start)
    assert "averaged 16.00" in done.out and "%" not in done.out.replace("95% interval", "")
    run = cli(*start, "--json").json
    assert "score_against_mcts" not in run and run["retest"]["mcts"]["returns"][0]["mean"] == 16
    last = json.loads(Path("run/metrics.jsonl").read_text("utf-8").splitlines()[-1])
    assert last["benchmark_score"] == last["return_alone"] and "draws" not in last
    assert cli("report", "run", "--game", game).code == 0
    page = Path("run/report.html").read_text("utf-8")
    assert "Mean return, by generation" in page and "a mean return of 16, to 16 for mcts" in page


def test_three_sides_are_seated_in_whole_rotations(cli):
    game = case("three_nim")
    run = cli("train", game, "--generations=5", '--set=methods=["td"]', "--out=run", "--json").json
    assert all(it["games"] % 3 == 0 and it["elo"] is None for it in run["retest"].values())
    assert cli("match", game, "run,time=0.001", "random", "--games=6").code == 0
    assert cli("report", "run", "--game", game).code == 0
    assert "of the wins" in Path("run/report.html").read_text("utf-8")


@pytest.mark.long
def test_ntuples_learn_2048(tmp_path):
    run = train("2048", tmp_path, 110, **{"td.ntuples": True, "td.hidden_units": 0})
    result = plybreed.match(load_game("2048"), greedy(run, "2048"), games=100)
    assert result.returns[0].low > 10_000  # random play gets about 1,100


@pytest.mark.long
@pytest.mark.parametrize(
    ("game", "opponent"), [("backgammon", "classic,depth=1"), ("hearts", "random")]
)
def test_the_network_learns_with_dice_and_with_hidden_cards(game, opponent, tmp_path):
    run = train(game, tmp_path, 130)
    result = plybreed.match(load_game(game), greedy(run, game), opponent, games=1000)
    assert result.lead_low > (0.3 if game == "backgammon" else 3)

from pathlib import Path

import numpy as np
import pytest

import plybreed
from plybreed.arena.events.balance import study
from plybreed.arena.events.balance.estimates import group_first_moves, rank_first_moves, strength_of
from plybreed.arena.play.results import CANDIDATES, Results
from plybreed.reports.balance.conclusions import _fairness
from tests.helpers import ROOT, load_game

TAKE_AWAY, SECRET_DICE = (
    str(Path(__file__).parents[2] / "cases" / it) for it in ("take_away.py", "secret_dice.py")
)
FIRST_MOVE = "def choose(position):\n    return position.legal_moves()[0]\n"


def balance(cli, *arguments):
    return cli("balance", *arguments, "--json").json


def holds(interval, truth):
    return interval[0] <= truth <= interval[1]


def exact_figures(position, known={}):  # noqa: B006 - a cache
    """Of random play from here: the first side's score, the plies, and the moves offered."""
    if position.outcome:
        return np.array([{0: 1, None: 0.5, 1: 0}[position.outcome.winner], 0, 0])
    if position not in known:
        later = [exact_figures(position.play(move)) for move in position.legal_moves()]
        known[position] = np.mean(later, axis=0) + np.array([0, 1, len(later)])
    return known[position]


def test_random_tictactoe_has_its_exact_figures(cli):
    found = balance(cli, "tictactoe", "--player=random", "--games=10000")
    [random], start = found["strengths"], load_game("tictactoe").position()
    score, plies, offered = exact_figures(start)
    truths = {"first_wins": 737 / 1260, "second_wins": 363 / 1260, "draws": 160 / 1260}
    truths |= {"first_score": score, "mean_plies": plies, "branching": offered / plies}
    for name, truth in truths.items():
        low, high = random["intervals"][name]
        assert abs(random[name] - truth) < high - low < 0.04 * max(truth, 1), name
    for move in found["first_moves"]:
        assert holds((move["low"], move["high"]), exact_figures(start.play(move["move"]))[0])
    assert found["first_moves"][0]["move"] == "b2" and found["branching"] == random["branching"]


def test_intervals_cover_the_truth_and_first_moves_do_so_together():
    player, random = (
        plybreed.load_player("random", load_game("tictactoe")),
        np.random.default_rng(1),
    )

    def games(count):
        results = Results.blank(count)
        results.points[:] = random.choice(3, count, p=[0.3, 0.2, 0.5])
        results.plies[:] = random.geometric(0.1, count) + 10
        results.rows[:, CANDIDATES] = random.poisson(4 * results.plies)
        return results

    truths = {"first_wins": 0.5, "first_score": 0.6, "mean_plies": 20, "branching": 4}
    intervals = [strength_of(player, games(100)).intervals for _ in range(400)]
    for name, truth in truths.items():
        assert 0.91 < np.mean([holds(it[name], truth) for it in intervals]) < 0.985, name
    tables = [
        rank_first_moves(player, 1, {str(it): games(40) for it in range(20)}) for _ in range(200)
    ]
    assert np.mean([all(it.low <= 0.4 <= it.high for it in table) for table in tables]) > 0.91


def test_groups_of_first_moves_are_scored_by_games_that_did_not_pick_them():
    player = plybreed.load_player("random", load_game("tictactoe"))
    random = np.random.default_rng(1)

    def groups(chances):
        games = {str(move): Results.blank(100) for move in range(len(chances))}
        for results, chance in zip(games.values(), chances, strict=True):
            results.points[:] = 2 * (random.random(100) < chance)
        return group_first_moves(player, 0, games)

    alike = [groups([0.5] * 40) for _ in range(300)]
    assert 0.91 < np.mean([it.low <= 0 <= it.high for it in alike]) < 0.985
    unlike = groups(np.linspace(0.3, 0.7, 40))
    assert 0.1 < unlike.low < 0.3 and len(unlike.better) == len(unlike.worse) == 10


def test_an_obvious_flaw_is_named(cli):
    found = balance(cli, TAKE_AWAY, "--games=100")
    random, *_, strongest = found["strengths"]
    assert random["first_wins"] < 0.7 and strongest["intervals"]["first_wins"][0] > 0.9
    best, *others = found["first_moves"]
    assert best["move"] == "take2" and all(best["low"] > 0.5 > it["high"] for it in others)
    said = cli("balance", TAKE_AWAY, "--games=100", "--workers=1").out
    assert said.endswith("\n".join(found["conclusions"]) + "\n")
    for words in (
        "a large advantage: the first, X",
        "forced win for X",
        "best first move is take2",
    ):
        assert words in said
    lost = balance(cli, TAKE_AWAY, "--games=100", "--moves=take2")
    assert lost["forced_winner"] == 0 and lost["first_moves"][0]["score"] < 0.1


def test_a_deterministic_player_gets_no_narrow_interval(cli):
    Path("first.py").write_text(FIRST_MOVE)
    found = balance(cli, "tictactoe", "--player=first.py", "--games=40", "--moves=b2")
    [strength] = found["strengths"]
    assert (strength["games"], strength["independent_games"]) == (40, 1)
    assert holds(strength["intervals"]["first_score"], 0.5)
    assert strength["intervals"]["mean_plies"] is None and len(found["first_moves"]) == 8
    assert all(it["high"] - it["low"] > 0.7 for it in found["first_moves"])
    assert "repeats itself" in found["conclusions"][-1]


def test_exact_figures_come_first_and_are_marked(cli):
    command = TAKE_AWAY, "--player=random", "--games=400"
    found, said = balance(cli, *command), cli("balance", *command, "--out=page.html").out
    moves = {"take1": -1, "take2": 1, "take3": -1}
    assert found["exact"] == {"returns": [1, -1], "moves": moves, "method": "value iteration"}
    assert found == balance(cli, *command) | {"seconds": found["seconds"]}
    assert "this is exact" in found["conclusions"][0] and "estimates" in found["conclusions"][1]
    for text in said, Path("page.html").read_text("utf-8"):
        assert "Exact return" in text and "Exact, with best play" in text


@pytest.mark.parametrize(
    ("game", "moves", "winner"),
    [("connect-four", "d d e e", 0), ("gomoku", "h8 a1 i8 a15 j8 o1", 0)],
)
def test_a_lost_position_is_not_called_even(cli, game, moves, winner):
    found = balance(cli, game, f"--moves={moves}", "--player=random", "--games=200")
    assert found["forced_winner"] == winner and "forced win for X" in found["conclusions"][0]
    assert "clear advantage" not in " ".join(found["conclusions"])


def test_a_symmetric_game_that_hides_information_is_even(cli):
    game = ROOT / "tests/cases/goofspiel.py"
    found = balance(cli, game, "--player=mcts,nodes=160", "--games=400")
    assert found["exact"]["returns"] == pytest.approx([0, 0], abs=2e-4)
    assert "advantage" not in " ".join(found["conclusions"])


def test_several_strengths_seldom_make_a_fair_game_seem_unfair():
    player, random = plybreed.load_player("random", "tictactoe"), np.random.default_rng(1)

    def strength():
        results = Results.blank(400)
        results.points[:] = 2 * random.integers(2, size=400)
        return strength_of(player, results)

    said = [_fairness(player.game, [strength() for _ in range(6)]) for _ in range(200)]
    assert np.mean(["One side" in it or "uneven" in it for it in said]) < 0.08


def test_games_that_start_with_dice(cli):
    same_choice = balance(cli, SECRET_DICE, "--player=random", "--games=2000")
    bet, fold = same_choice["first_moves"]
    assert holds((bet["low"], bet["high"]), 13 / 16) and (fold["move"], fold["score"]) == (
        "fold",
        0.5,
    )
    assert [
        same_choice["strengths"][0][it] for it in ("mean_plies", "mean_moves", "branching")
    ] == [3, 1, 2]
    assert same_choice["strengths"][0]["intervals"]["first_score"][1] < 0.5
    dealt = balance(cli, "einstein", "--player=random", "--games=20")
    assert (dealt["first_moves"], dealt["chance_picks_first_moves"]) == ([], True)
    forced = balance(cli, "pig", "--player=random", "--games=20")
    assert (forced["first_moves"], forced["chance_picks_first_moves"]) == ([], False)


def test_without_a_number_of_games_the_clock_ends_it(cli, monkeypatch):
    for name in ("SELF_PLAY_SECONDS", "SKILL_SECONDS", "FIRST_MOVE_SECONDS"):
        monkeypatch.setattr(study, name, 0)
    found = balance(cli, "tictactoe")
    assert [(it["player"], it["games"]) for it in found["strengths"]] == [
        ("random", 20),
        ("mcts,nodes=10", 20),
    ]
    assert found["first_moves_player"] == "random"


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("--games=0", "number of games"),
        ("--seed=-1", "seed"),
        ("--moves=a1 b1 a2 b2 a3", "game is over"),
        ("--player=broken.py", "forfeited"),
    ],
)
def test_bad_input_is_refused(cli, option, cause):
    Path("broken.py").write_text("def choose(position):\n    return 'z9'\n")
    assert cause in cli("balance", "tictactoe", option).refusal


def test_a_stopped_study_prints_the_rows_that_it_had_finished(cli, monkeypatch):
    def stop(self, player, weaker):
        raise KeyboardInterrupt

    whole = cli("balance", "tictactoe", "--player=random", "--games=50").out
    monkeypatch.setattr(study._Study, "_skill", stop)
    players = "--player=random", "--player=mcts,nodes=10"
    said = cli("balance", "tictactoe", *players, "--games=50").err
    [row] = (line.split() for line in whole.splitlines() if line.startswith("random"))
    assert row in [line.split() for line in said.splitlines()]
    assert "mcts,nodes=10 " in said and "ended early" in said and "no choice" not in said

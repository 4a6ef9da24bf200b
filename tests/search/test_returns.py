"""Searches in games with scores, teams, or one to eight sides, against plain max-n."""

from functools import cache
from random import Random

import numpy as np
import pytest

import plybreed
from plybreed.brains.brain import ValueBrain
from plybreed.brains.seats import Evaluator
from plybreed.players.searchers import strategy_for
from plybreed.search.limits import Limits
from tests.helpers import ROOT, load_game, play_moves, random_line

CASES, THICKET = ROOT / "tests" / "cases", ROOT / "tests" / "search" / "thicket.py"
THICKETS = "players=1", "players=2,opposed=true", "players=3", "players=4"


def case(name):
    return load_game(f"{CASES / name}.py")


def analyse(position, text, **options):
    return plybreed.load_player(text, position.game).analyse(position, **options)


def for_teams(game, returns):
    teams = np.array(game.teams)
    return np.array([np.mean(np.array(returns)[teams == team]) for team in teams])


@cache
def max_n(position):
    """Each side's return, when each plays for its team's."""
    if position.outcome:
        return for_teams(position.game, position.outcome.returns)
    if position.mover == plybreed.CHANCE:
        return sum(odds * max_n(position.play(it)) for it, odds in position.chances().items())
    values = (max_n(position.play(move)) for move in position.legal_moves())
    return max(values, key=lambda it: it[position.mover])


@cache
def expectimax(position, depth):
    """Half of the first side's lead, or a lone side's score, with the points so far as leaves."""
    if position.outcome or (depth == 0 and position.mover != plybreed.CHANCE):
        points = [int(it) for it in position.state()[position.game.extra_words][2:]]
        return points[0] if len(points) == 1 else (points[0] - points[1]) / 2
    if position.mover == plybreed.CHANCE:
        odds = position.chances().items()
        return sum(share * expectimax(position.play(it), depth) for it, share in odds)
    values = [expectimax(position.play(move), depth - 1) for move in position.legal_moves()]
    return min(values) if position.mover else max(values)


def choices(game, lines=6):
    found = (it for seed in range(lines) for it in random_line(game, Random(seed))[:-1])
    return list(dict.fromkeys(it for it in found if it.mover != plybreed.CHANCE))


@pytest.mark.parametrize("options", THICKETS)
@pytest.mark.parametrize("player", ["mcts", "mcts,rave=true,mast=true", "classic,search=mcts"])
def test_a_tree_search_proves_what_max_n_finds(options, player):
    proven = 0
    for position in (positions := choices(load_game(f"{THICKET},{options}"))):
        found = analyse(position, f"{player},nodes=30000,exploration=3")
        if found.proven:
            assert found.returns == pytest.approx(max_n(position.play(found.best)), abs=0.01)
            proven += np.allclose(found.returns, max_n(position), atol=0.01)
        assert found.nodes == 30_000 or np.allclose(found.returns, max_n(position), atol=0.01)
    assert proven > 0.8 * len(positions)


@pytest.mark.parametrize(("name", "returns"), [("knapsack", (16,)), ("share_or_spoil", (4, 4))])
def test_each_side_plays_for_its_own_score(name, returns):
    found = analyse(case(name).position(), "mcts,nodes=2000")
    assert (found.returns, found.proven, found.win_rates) == (returns, True, None)


def test_a_win_for_the_team_is_proven_without_the_other_moves():
    position = play_moves(case("team_race").position(), "step " * 14)
    found = analyse(position, "mcts,nodes=1000")
    assert (found.best, found.returns, found.proven) == ("step", (1, -1, 1, -1), True)
    assert found.nodes < 3


def test_nothing_is_proven_where_a_loser_chooses_the_winner():
    position = case("three_nim").position()
    kingmaker = position.play("2").play("2")  # with three left, it can only give the win away
    assert not analyse(position, "mcts,nodes=500").proven
    assert analyse(kingmaker, "mcts,nodes=500").returns[kingmaker.mover] == -0.5
    assert analyse(kingmaker.play("1"), "mcts,nodes=1").returns == (1, -0.5, -0.5)


@pytest.mark.parametrize("options", THICKETS[:2])
@pytest.mark.parametrize("depth", [1, 2, 3, 6])
def test_alpha_beta_finds_what_expectimax_does(options, depth):
    game = load_game(f"{THICKET},{options}")
    player = plybreed.load_player(f"classic,depth={depth}", game).with_weights([0])
    for position in choices(game):
        found, sign = player.analyse(position, all_moves=True), 1 - 2 * position.mover
        truth = {it: sign * expectimax(position.play(it), depth - 1) for it in found.moves}
        assert found.moves == pytest.approx(truth, abs=0.06)
        assert player.analyse(position).score == pytest.approx(max(truth.values()), abs=0.06)


@pytest.mark.parametrize("search", ["alphabeta", "minimax"])
def test_the_teaching_search_plays_for_the_scores(search):
    for position in choices(load_game(f"{THICKET},{THICKETS[1]}"), 2):
        found = analyse(position, f"classic,search={search},depth=6")
        assert found.returns == pytest.approx(max_n(position), abs=1e-5)


LADDER = """
EXTRA, OPENING_PLIES, FEATURES = 2, 0, {"hope": 1000}
def legal_moves(state):
    for move in range(4 if state.side == 0 else 1):
        yield move
def play(state, move):
    if state.side == 0:  # it may wait, take a win, climb towards a jackpot, or lose
        state.extra[0] = state.extra[0] + 1 if move == 2 else 0
        state.extra[1] = (0, 1, 10**7 * (state.extra[0] == 9), -1)[move]
    return 1 - state.side
def is_over(state):
    return state.extra[1] != 0
def scores(state):
    return state.extra[1], -state.extra[1]
def features(state, side):
    return (1 - side,)
"""


def test_it_takes_the_quickest_of_equal_wins_and_waits_for_a_larger_one(tmp_path):
    (path := tmp_path / "ladder.py").write_text(LADDER)
    start = load_game(str(path)).position()
    for seed in range(8):
        for text in ("classic,depth=6", "classic,search=alphabeta,depth=4"):
            found = analyse(start, text, seed=seed)
            assert (found.best, found.returns, found.mate) == ("1", (1, -1), None)
    found = analyse(start, "classic,depth=18", all_moves=True)
    assert (found.best, found.score, found.moves["2"]) == ("2", 10**7, pytest.approx(10**7))
    found = analyse(start, "mcts,nodes=500")  # the win that it has proven does not end its search
    assert (found.score > 1000, found.proven) == (True, False)


@pytest.mark.parametrize("name", ["three_nim", "team_race", "share_or_spoil"])
@pytest.mark.parametrize("search", ["engine", "alphabeta", "minimax"])
def test_a_searcher_that_needs_a_duel_names_one_that_does_not(name, search):
    with pytest.raises(plybreed.InputError, match=r"needs two opposed sides.*search=mcts"):
        plybreed.load_player(f"classic,search={search}", case(name))
    assert analyse(case(name).position(), "classic,nodes=20").visits


@cache
def max_n_to_depth(position, depth):
    """With the points so far as leaves."""
    if position.outcome or (depth == 0 and position.mover != plybreed.CHANCE):
        return position.state()[position.game.extra_words][2:].astype(float)
    if position.mover == plybreed.CHANCE:
        odds = position.chances().items()
        return sum(share * max_n_to_depth(position.play(it), depth) for it, share in odds)
    values = (max_n_to_depth(position.play(move), depth - 1) for move in position.legal_moves())
    return max(values, key=lambda it: it[position.mover])


@pytest.mark.parametrize("depth", [1, 3])
def test_an_evaluation_to_a_depth_is_max_n(depth):
    game = load_game(f"{THICKET},players=3")
    player = plybreed.load_player(f"classic,depth={depth}", game).with_weights([0])
    for position in choices(game):
        found = player.analyse(position)
        assert found.returns == pytest.approx(max_n_to_depth(position, depth), abs=0.01)
        assert found.nodes < 1000
    assert not player.analyse(game.position()).proven


class Foresight(ValueBrain):
    """Its `returns` are the points so far, with a bonus that marks an afterstate."""

    kind = "foresight"
    from_fields = fields = None

    def seating(self):
        return self

    def evaluator(self, game):
        returns = np.zeros(game.players)

        def evaluate(state):
            game.rules.stakes.scores(state, returns)
            returns[0] += 5000 * (state[0] == plybreed.CHANCE)
            return 0

        return Evaluator(lambda _: None, lambda _: None, evaluate, returns)


def greedy(position, steps=12):
    """The best afterstate, through a side's steps in a row."""
    if position.outcome or position.mover == plybreed.CHANCE or not steps:
        bonus = 5000 * (position.mover == plybreed.CHANCE and not position.outcome)
        return int(position.state()[position.game.extra_words][2]) + bonus
    return max(greedy(position.play(move), steps - 1) for move in position.legal_moves())


def test_a_brain_with_returns_is_greedy_on_afterstates_at_depth_one():
    game = load_game(f"{THICKET},players=1")
    strategy = strategy_for(Foresight(), game, Limits(depth=1))
    for position in choices(game):
        found = strategy.analyse(position, False, 1)
        assert found.score == pytest.approx(greedy(position), abs=0.06)
        assert not found.at_horizon


def test_a_playout_stops_at_the_horizon_and_the_analysis_says_so(cli):
    position = load_game(f"{THICKET},players=1").position()
    whole, early = (analyse(position, f"mcts,nodes=2{it}") for it in ("", ",horizon=1"))
    assert (whole.at_horizon, early.at_horizon) == (False, True)
    assert early.mean_returns != whole.mean_returns
    shown = cli("analyse", f"{THICKET},players=1", "classic,depth=1").out
    assert "score at the horizon" in shown
    assert "chance" not in shown


def test_analyse_shows_returns_and_no_chances(cli):
    name = str(CASES / "three_claims.py")
    shown = cli("analyse", name, "mcts", "--moves", "c3 c2 c1 b3 b2 b1").out
    assert "(proven return 18.00)" in shown
    assert "Expected returns: A 18.00, B 15.00, C 12.00" in shown
    assert "%" not in shown
    found = cli("analyse", name, "--json").json
    assert (len(found["returns"]), "win_rates" in found) == (3, False)


@pytest.mark.parametrize("name", [str(CASES / "odd_one_out.py"), "hearts"])
@pytest.mark.parametrize("player", ["mcts,nodes=100", "classic,depth=2,nodes=100"])
def test_only_the_view_decides(name, player):
    game = load_game(name)
    position = random_line(game, Random(2))[5]
    twin = next(it for it in map(position.determinized, range(20)) if it != position)
    first, second = (analyse(it, player) for it in (position, twin))
    assert (first.visits, first.returns) == (second.visits, second.returns)


WAGER = """
from plybreed.kit import HIDDEN, random_number
EXTRA, OPENING_PLIES, HIDDEN_INFORMATION = 2, 0, True
CARD, CALL = range(EXTRA)
def start(state, seed):
    state.extra[CARD] = 1 + random_number(seed, 0, 4)
def hide(state, side):
    state.extra[CARD] = HIDDEN
def guess(state, side, seed):
    state.extra[CARD] = 1 + random_number(seed, 0, 4)
def legal_moves(state):
    return 1, 2
def play(state, move):
    state.extra[CALL] = move
    return 1
def is_over(state):
    return state.extra[CALL] > 0
def scores(state):
    gain = 0 if state.extra[CALL] < 2 else 1 if state.extra[CARD] > 1 else -10
    return gain, -gain
"""


@pytest.mark.parametrize("player", ["classic,samples=400", "mcts,samples=400,nodes=4000"])
def test_a_wager_that_mostly_wins_is_declined_for_its_mean(tmp_path, player):
    (path := tmp_path / "wager.py").write_text(WAGER)
    found = analyse(load_game(str(path)).position(), player, all_moves=True)
    assert (found.best, found.returns) == ("1", (pytest.approx(0, abs=0.001), None))
    assert found.moves["2"] == pytest.approx(0.75 - 2.5, abs=0.8)


def test_no_return_is_shown_for_sides_that_the_search_lets_see_all(cli):
    command = "analyse", CASES / "odd_one_out.py", "mcts,nodes=200"
    shown, found = cli(*command).out, cli(*command, "--json").json
    assert "(expected return 0." in shown and "Expected returns" not in shown
    assert found["returns"] == [pytest.approx(found["score"], abs=0.001), None, None]

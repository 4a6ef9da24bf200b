"""Evolution and the policy trainer, in games that are not duels."""

from random import Random

import numpy as np
import pytest

import plybreed
from plybreed.arena.play.arena import open_arena
from plybreed.games.rules import MOVER
from plybreed.training.policy.episodes import Episode, gather_turns
from plybreed.training.policy.recipe import Rewards
from plybreed.training.recipe_files import find_recipe
from plybreed.training.runs import plan_run
from tests.helpers import ROOT, load_game, play_moves, random_line

CASES = ROOT / "tests" / "cases"
QUICK = {
    "opening_plies": 0,
    "measure.opening_plies": 0,
    "measure.retest_games": 6,
    "measure.games": 3,
}
ORCHARD = """
from plybreed.kit import option
PLAYERS = option("players", 3)
TURN, RIPE, PICKED = 0, 1, 1 + PLAYERS
EXTRA, OPENING_PLIES = PICKED + PLAYERS, 0
FEATURES = {"ripening": 0}
def legal_moves(state):
    return 0, 1
def play(state, move):  # pick one fruit now, or let one ripen into three
    state.extra[(PICKED, RIPE)[move] + state.side] += 1
    state.extra[TURN] += 1
    for side in range(PLAYERS if is_over(state) else 0):
        state.extra[PICKED + side] += 3 * state.extra[RIPE + side]
    return (state.side + 1) % PLAYERS
def is_over(state):
    return state.extra[TURN] == 6 * PLAYERS
def scores(state):
    return state.extra[PICKED:]
def features(state, side):
    return (state.extra[RIPE + side],)
"""


@pytest.fixture(scope="module")
def orchard(tmp_path_factory):
    (path := tmp_path_factory.mktemp("games") / "orchard.py").write_text(ORCHARD)
    return path


def returns_of_self_play(player):
    position = player.game.position()
    while not position.outcome:
        position = position.play(player.analyse(position).best)
    return position.outcome.returns


def trained(recipe, game, out, limits="", **settings):
    plybreed.train(recipe, game=str(game), out=out, workers=1, settings=QUICK | settings)
    return plybreed.load_player(f"{out}{limits}", game)


@pytest.mark.parametrize("players", [1, 3])
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"pairing.kind": "knockout"},
        {"pairing.kind": "tables", "pairing.rounds": 2},
        {"pairing.kind": "racing", "pairing.finalists": 4},
        {"pairing.kind": "swiss", "islands.count": 2, "islands.interval": 2},
    ],
)
def test_evolution_learns_to_wait_for_more(orchard, tmp_path, players, settings):
    """Only a weight near the top of its bounds outweighs the fruit that is picked at once."""
    game = load_game(f"{orchard},players={players}")
    assert max(returns_of_self_play(plybreed.load_player("classic,depth=1", game))) <= 8
    settings = settings | {"generations": 8, "population": 12, "selection.parents": 4}
    settings |= {"search.depth": 1, "genome.default_bounds": [-4, 3], "playoff.games": 2}
    player = trained("tictactoe-weights", game, tmp_path / "run", ",depth=1", **settings)
    assert min(returns_of_self_play(player)) >= 14


def test_each_player_at_a_table_is_paid_for_its_own_seats(orchard):
    game, shares = load_game(f"{orchard},players=3"), [3.0, -3.0, -3.0, 3.0, -3.0]
    plan = plan_run(find_recipe("tictactoe-weights"), None, {"game": game, "search.depth": 1})
    model = plybreed.load_player("classic", game)
    brains = [model.with_weights([it]).brain for it in shares]
    with open_arena(game, workers=1) as arena:
        contest = plan.recipe.contest(arena, brains, Random(1))
        contest.play_tables([[1, 0, 2], [4, 1, 3]], deals=2)
    patient, hasty, *others = contest.mean_results()
    assert patient > hasty and others == pytest.approx([hasty, patient, hasty], abs=0.2)
    assert arena.games_played == 2 * 2 * 3


@pytest.mark.parametrize(("name", "best"), [("knapsack", (16,)), ("three_claims", (18, 15, 12))])
def test_a_policy_learns_the_best_play(tmp_path, name, best):
    game = load_game(f"{CASES / name}.py")
    player = trained("policy", game, tmp_path / "run", generations=60)
    assert returns_of_self_play(player) == best


def turns_of(end, winner, rewards):
    moves = np.array([it.last_move for it in end.past()[1:]])
    episode = Episode(end.past()[0].state(), moves, moves * 0 - 1, moves * 0, winner, False)
    return gather_turns(end.game, [episode], rewards)


def test_a_move_earns_the_points_that_come_after_it():
    end = play_moves(load_game(str(CASES / "share_or_spoil.py")).position(), "gain spoil gain gain")
    returns = turns_of(end, None, Rewards(discount=0.5)).returns
    per_point = 2 / (4 - -6)
    assert returns / per_point == pytest.approx([2 - 3 / 2 + 2 / 4, 2 / 4, 2, 2])


def test_partners_share_a_win_and_dice_earn_nothing():
    end = random_line(load_game(str(CASES / "team_race.py")), Random(1))[-1]
    turns = turns_of(end, end.outcome.winner, Rewards(discount=1))
    movers = turns.states[:, MOVER].tolist()
    assert set(movers) == {0, 1, 2, 3, plybreed.CHANCE}
    assert turns.returns.tolist() == [end.outcome.returns[it] * (it >= 0) for it in movers]


@pytest.mark.parametrize(
    ("recipe", "settings", "said"),
    [
        ("tictactoe-weights", {"scoring.kind": "margin"}, "needs two opposed sides.*result"),
        ("tictactoe-weights", {"scoring.kind": "result", "scoring.draw": 0.5}, "pays its scores"),
        ("policy", {"starts.mates": 0.5}, "set starts.mates=0"),
        ("chess-policy", {}, "hashed"),
    ],
)
def test_a_part_that_needs_a_duel_says_so(tmp_path, recipe, settings, said):
    with pytest.raises(plybreed.InputError, match=said):
        trained(recipe, load_game(str(CASES / "three_claims.py")), tmp_path / "run", **settings)


def test_a_policy_reads_only_what_its_side_can_see(tmp_path):
    game = load_game(str(CASES / "odd_one_out.py"))
    score_moves = trained("policy", game, tmp_path / "run", generations=2).brain.policy(game)
    heads, tails = (game.position().play(it) for it in ("heads", "tails"))
    assert score_moves(heads) == score_moves(tails) != score_moves(game.position())

"""Tree search wins quickly, loses slowly, and reports only what it knows."""

from functools import cache
from random import Random

import pytest

import plybreed
from plybreed import CHANCE
from plybreed.brains.predictors import PlayoutBrain
from plybreed.search.mcts.growth import simulations
from plybreed.search.requests import Request
from plybreed.support.cancellation import Cancellation
from tests.helpers import ROOT, load_game, play_moves, random_line

EXTRA_TURNS = str(ROOT / "tests" / "games" / "extra_turns.py")
TANGLE = str(ROOT / "tests" / "search" / "tangle.py")
WIN = 1_000_000
SETTINGS = [
    "mcts",
    "mcts,nodes=1",
    "mcts,nodes=10",
    "mcts,nodes=100,solver=false",
    "mcts,nodes=100,depth=1",
    "mcts,nodes=100,rave=false,mast=false,exploration=0",
    "classic,search=mcts,nodes=30",
]


@cache
def minimax(position, side):
    """The plies in which that side forces a win, whatever the dice do, or else WIN."""
    if position.outcome:
        return 0 if position.outcome.winner == side else WIN
    plies = [minimax(position.play(move), side) for move in position.legal_moves()]
    return min(1 + (min if position.mover == side else max)(plies), WIN)


def move_score(position, move):
    own, other = (minimax(position.play(move), it) for it in (position.mover, 1 - position.mover))
    return WIN - 1 - own if own < WIN else 1 + other - WIN if other < WIN else 0


def move_scores(position):
    return {move: move_score(position, move) for move in position.legal_moves()}


@cache
def every_position(name):
    found, waiting = {}, [load_game(name).position()]
    while waiting:
        if not (position := waiting.pop()).outcome and position not in found:
            found[position] = None
            waiting += map(position.play, position.legal_moves())
    return [it for it in found if it.mover != CHANCE]


def driver_of(text, game):
    driver = plybreed.load_player(f"{text},hash=1", game).strategy.host(game, Cancellation()).driver
    driver.new_game()
    return driver


def searches(text, positions, **options):
    driver = driver_of(text, positions[0].game)
    for seed, position in enumerate(positions):
        driver.new_game()
        yield position, driver.search(position, seed, Request(), **options)


def check_distance(position, found):
    """Its line is best play to the very end, so its count of own moves holds with extra turns."""
    side, score, own = position.mover, found.score, 0
    assert len(found.pv) == WIN - abs(score)
    for move in found.pv:
        assert move_score(position, move) == max(move_scores(position).values())
        own += position.mover == side
        position = position.play(move)
    assert (found.mate, position.outcome.winner) == ((own, side) if score > 0 else (-own, 1 - side))


@pytest.mark.parametrize("player", SETTINGS)
def test_a_win_in_one_is_always_taken(player):
    positions = [it for it in every_position("tictactoe") if minimax(it, it.mover) == 1]
    assert len(positions) == 2358
    for position, found in searches(player, positions[:: 1 if player == "mcts" else 9]):
        assert position.play(found.best).outcome.winner == position.mover
        assert (found.mate, found.win_rates[found.best]) == (1, 1)


@pytest.mark.parametrize("player", SETTINGS)
def test_a_loss_in_one_is_never_chosen_over_a_later_one(player):
    scored = ((it, move_scores(it).values()) for it in every_position("tictactoe")[::5])
    positions = [it for it, scores in scored if min(scores) == 2 - WIN < max(scores)]
    assert len(positions) > 300
    for position, found in searches(player, positions):
        assert move_score(position, found.best) > 2 - WIN


@pytest.mark.parametrize("name", ["tictactoe", EXTRA_TURNS])
def test_every_won_or_lost_position_gets_its_exact_distance(name):
    decided = [it for it in every_position(name) if max(move_scores(it).values())]
    for position, found in searches("mcts", decided):
        assert found.proven
        check_distance(position, found)


@pytest.mark.parametrize("name", ["tictactoe", EXTRA_TURNS])
def test_without_the_solver_the_quickest_win_and_the_slowest_loss_are_still_played(name):
    decided = [it for it in every_position(name) if max(move_scores(it).values())]
    for position, found in searches("mcts,solver=false", decided[:: len(decided) // 150]):
        assert move_score(position, found.best) == max(move_scores(position).values())


@pytest.mark.parametrize("player", SETTINGS[2:])
def test_any_distance_stated_for_any_move_is_exact(player):
    random, stated = Random(1), 0
    lines = (random_line(load_game("connect-four"), random) for _ in range(1500))
    endings = [it[34] for it in lines if len(it) > 35]
    for positions in (endings, every_position("tictactoe")[::29]):
        for position, found in searches(player, positions, all_moves=True):
            for move, score in found.moves.items():
                assert abs(score) < 10 or score == move_score(position, move)
            if found.mate:
                check_distance(position, found)
                stated += 1
    assert stated > 100


def test_with_dice_the_quickest_certain_win_is_taken():
    won = [it for it in every_position(TANGLE) if minimax(it, it.mover) < WIN]
    proven = [(position, found) for position, found in searches("mcts", won) if found.proven]
    assert len(proven) > 0.9 * len(won) > 20
    for position, found in proven:
        assert move_score(position, found.best) == max(move_scores(position).values())


def test_a_proven_win_is_carried_through_though_the_tree_knew_only_a_slower_one():
    game, random, followed = load_game("connect-four"), Random(2), 0
    driver = driver_of("mcts,nodes=600", game)
    for position in (it for _ in range(100) for it in random_line(game, random)[12:-1]):
        driver.new_game()
        found = driver.search(position, 1, Request())
        if (found.mate or 0) > 2:
            later = driver.search(play_moves(position, " ".join(found.pv[:2])), 1, Request(nodes=1))
            assert later.mate == found.mate - 1
            followed += 1
    assert followed > 10


def test_the_command_takes_a_win_and_blocks_when_lost(cli):
    won = cli("analyse", "tictactoe", "mcts", "--position", "xo1/3/xo1 x").out
    lost = cli("analyse", "tictactoe", "mcts", "--position", "o2/xox/3 x").out
    assert "plays a2 (wins in 1)" in won
    assert "plays c1 (loses in 2)" in lost


def test_the_compiled_seat_and_the_drawing_do_too():
    game = load_game("tictactoe")
    seat = plybreed.load_player("mcts", game).strategy.compiled_seat(game, Cancellation())
    for text, right in ("xo1/3/xo1 x", "a2"), ("o2/xox/3 x", "c1"):
        position = game.position(text)
        for seed in range(20):
            seat.begin(PlayoutBrain().parameters())
            index = seat.choose(position.state(), position.history(), position.move_codes(), seed)
            *_, last = simulations(PlayoutBrain(), position, 1 + 3 * seed, seed)
            assert position.legal_moves()[index] == position.name(last.best) == right


def test_a_move_with_no_visit_has_no_win_rate_or_score(cli):
    command = "analyse", "connect-four", "mcts", "--moves", "a g a g a g", "--all"
    found = cli(*command, "--json").json
    visited = [move for move, visits in found["visits"].items() if visits]
    assert len(visited) < len(found["visits"]) == 7
    assert [*found["win_rates"]] == [*found["moves"]] == visited
    assert cli(*command).out.count("%") == len(visited)


def test_multipv_has_no_line_for_a_move_with_no_visit():
    position, heard = play_moves(load_game("connect-four").position(), "a g a g a g"), []
    driver = driver_of("mcts", position.game)
    found = driver.search(position, 1, Request(lines=7), lambda line, _: heard.append(line.best))
    assert heard == [move for move, visits in found.visits.items() if visits] != [*found.visits]

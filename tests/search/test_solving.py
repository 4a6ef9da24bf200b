import json
import math
from pathlib import Path

import numpy as np
import pytest

import plybreed
from plybreed import CHANCE
from plybreed.games.user.game import UserGame
from plybreed.players.player import Player
from plybreed.players.strategy import MoveScoring
from plybreed.search.solving import searching, solution
from plybreed.search.solving.searching import solve_by_search
from plybreed.search.solving.solution import Budget
from plybreed.search.solving.solver import solve_game
from tests.helpers import ROOT, load_game, play_moves
from tests.search.mazes import exhaustive, maze, over_all_strategies

CASES, STORED = ROOT / "tests/cases", ROOT / "tests/stored/format-1"
RING = """
from plybreed.kit import CHANCE, ONGOING, random_number

EXTRA, REPETITIONS = 2, {repetitions}

def legal_moves(state):
    return 0, 1

def play(state, move):
    seed = state.extra[0]
    state.extra[1] = random_number(seed, 2 * state.extra[1] + move, 7)
    return (0, 1, {third})[random_number(seed, 99 + state.extra[1], 3)]

def winner(state):
    return state.extra[1] - 5 if state.extra[1] >= 5 else ONGOING
"""
DICE = "def chances(state):\n    return (0, 1), (1, 2)\n"
LOPSIDED = """
from plybreed.kit import DRAW, EMPTY, ONGOING

WIDTH, HEIGHT, SYMMETRIES = 6, 1, ["mirror"]

def legal_moves(state):
    return [x for x in range(WIDTH) if state.board[x, 0] == EMPTY]

def play(state, move):
    state.board[move, 0] = state.side + 1
    return 1 - state.side

def winner(state):
    row = "".join(".XO"[it] for it in state.board[:, 0])
    if row == "{rare}":
        return 1
    return 0 if "XX" in row else ONGOING if "." in row else DRAW
"""


def budget(**limits):
    return Budget(**{"memory": 1 << 20, "wants_player": True} | limits)


def uncompiled(source):
    return UserGame(Path("rules.py"), source, compiled=False)


def player_of(game, found):
    return Player("perfect", game, found.brain, MoveScoring(found.brain))


def worth(position, player=None, side=None, known=None):
    """The first side's return, by trying every line. The player has that side."""
    if position.outcome:
        return position.outcome.returns[0]
    if known is not None and position in known:
        return known[position]
    moves = [player.analyse(position).best] if position.mover == side else position.legal_moves()
    later = [worth(position.play(it), player, side, known) for it in moves]
    if position.mover == CHANCE:
        return float(np.dot(later, list(position.chances().values())))
    value = min(later) if position.mover else max(later)
    return value if known is None else known.setdefault(position, value)


def assert_agrees(found, rooms, players, plies=100):
    returns, (mover, doors) = exhaustive(rooms, players), rooms[0]
    assert found.returns == pytest.approx(returns(0, plies), abs=1e-9)
    moves = {str(room): returns(room, plies - 1)[mover] for room, _ in doors if mover != CHANCE}
    assert found.moves == pytest.approx(moves, abs=1e-9)


@pytest.mark.parametrize(
    ("players", "scored"), [(2, ""), (2, "opposed"), (2, "any"), (1, "any"), (3, "any")]
)
def test_games_with_dice_and_extra_turns_have_their_exhaustive_values(players, scored):
    for seed in range(40):
        game, rooms = maze(seed, 30, players, True, scored)
        assert_agrees(solve_game(game, None, budget()), rooms, players)


@pytest.mark.parametrize("scored", ["", "opposed"])
def test_the_search_and_its_player_have_the_exhaustive_values(scored):
    for seed in range(16):
        game, rooms = maze(seed, 24, dice=False, scored=scored)
        tiny = budget(memory=400 if seed % 2 else 1 << 20)  # so that entries are lost
        found = solve_by_search(game.position(), tiny, quick_work=2000 * (seed % 3))
        assert_agrees(found, rooms, 2)
        for side in range(2) if seed < 4 else ():
            played = worth(game.position(), player_of(game, found), side)
            assert played == pytest.approx(found.returns[0])


def test_the_search_claims_nothing_where_scores_have_no_constant_sum():
    game, _ = maze(1, dice=False, scored="any")
    found = solve_by_search(game.position(), budget(), 0)
    assert not found.solved and found.to_json()["bounds"] == [[None, None]] * 2


@pytest.mark.parametrize("dice", [False, True])
def test_play_that_goes_round_in_circles_is_valued_and_left(dice):
    for seed in range(14):
        game, rooms = maze(seed, 9, dice=dice, loops=True)
        found, value = solve_game(game, None, budget()), over_all_strategies(rooms)
        assert found.returns == pytest.approx((value, -value), abs=1e-9), seed
        player, waiting, chosen = player_of(game, found), [(0, game.position())], [{}, {}]
        for room, position in waiting:
            if position.mover != CHANCE and not position.outcome:
                chosen[position.mover][room] = int(player.analyse(position).best)
            new = [it for it in position.legal_moves() if int(it) not in dict(waiting)]
            waiting += [(int(it), position.play(it)) for it in new]
        assert [over_all_strategies(rooms, it) for it in chosen] == pytest.approx([value] * 2)


@pytest.mark.parametrize(("dice", "scored"), [(False, ""), (True, ""), (False, "any")])
def test_a_limit_on_plies_is_heeded(dice, scored):
    for seed, limit in enumerate([2, 3, 4, 5, 6, 60] * 2):
        game, rooms = maze(seed, 12, dice=dice, scored=scored, loops=True, limit=limit)
        assert_agrees(solve_game(game, None, budget()), rooms, 2, limit)


@pytest.mark.parametrize(("repetitions", "dice"), [(2, False), (3, False), (2, True)])
def test_repetitions_count_the_moves_before_the_position(repetitions, dice):
    game = uncompiled(
        RING.format(repetitions=repetitions, third="CHANCE" if dice else 0) + DICE * dice
    )
    for seed in range(12):
        (state := game.position().state())[1] = seed
        position = plybreed.Position(game, state)
        for ply in range(4):
            if position.outcome:
                break
            found, sign = solve_game(game, position, budget()), 1 - 2 * position.mover
            assert found.returns[0] == pytest.approx(worth(position))
            for move, value in found.moves.items():
                assert value == pytest.approx(sign * worth(position.play(move)))
            position = position.play(str(seed >> ply & 1))


@pytest.mark.parametrize("rare", ["none", "O...X.", "XO....", ".X.O.."])
def test_a_symmetry_that_passes_random_games_is_still_checked(rare, monkeypatch):
    monkeypatch.setattr(searching, "holds", lambda *_: True)
    start = uncompiled(LOPSIDED.format(rare=rare)).position()
    found, known = solve_by_search(start, budget(), 0), {}
    assert found.moves == {it: worth(start.play(it), known=known) for it in start.legal_moves()}
    assert found.brain.knowledge.symmetries == ["mirror"] * (rare == "none")


@pytest.mark.parametrize(
    ("game", "first"),
    [
        ("tictactoe", 0),
        ("mnk,m=4,n=3,k=3", 1),
        ("connect-four,width=4,height=4", 0),
        (f"{CASES / 'domineering.py'}", 1),
        ("kuhn-poker", -1 / 18),
        ("leduc-poker", -0.0856),
        ("openspiel:nim(pile_sizes=1;2;4)", 1),
    ],
)
def test_known_values(game, first):
    if "openspiel" in game:
        pytest.importorskip("pyspiel")
    found = plybreed.solve(load_game(game), memory=64)
    assert found.solved and found.returns == pytest.approx((first, -first), abs=1e-4)


def test_pig_has_the_value_of_a_plain_iteration():
    goal, wins = 10, np.zeros((10, 10, 16))
    for _ in range(30):
        for own, other, total in np.ndindex(goal, goal, goal):
            later = [
                1 if own + total + it >= goal else wins[own, other, total + it]
                for it in range(2, 7)
            ]
            hold = 1 - wins[other, own + total, 0] if total and own + total < goal else 0
            wins[own, other, total] = max((1 - wins[other, own, 0] + sum(later)) / 6, hold)
    found = plybreed.solve(load_game("pig,goal=10"), memory=64)
    assert found.returns[0] == pytest.approx(2 * wins[0, 0, 0] - 1, abs=1e-9)


def test_a_mate_is_proved_unless_the_fifty_move_rule_comes_first():
    def solved(halfmoves):
        start = load_game("chess").position(f"k7/8/2K5/8/8/8/8/7R w - - {halfmoves} 90")
        return solve_game(start.game, start, budget(work=400_000, memory=16 << 20))

    assert solved(0).returns == (1, -1) and solved(0).best in ("c6b6", "c6c7")
    assert solved(98).returns == (0, 0)


def test_what_is_left_unsolved_has_true_bounds():
    for seed in range(10):
        game, rooms = maze(seed, 300)
        found = solve_game(game, None, budget(memory=130_000 + 1000 * seed))
        low, high = found.bounds[0]
        assert low - 1e-9 <= exhaustive(rooms, 2)(0, 300)[0] <= high + 1e-9
        assert found.solved or (found.stopped_by, found.brain) == ("memory", None)


def test_out_of_time_it_claims_nothing_and_writes_no_player(cli):
    command = "solve", "connect-four", "--minutes=0.002", "--memory=16", "--out=a.safetensors"
    found = cli(*command, "--json").json
    assert (found["solved"], found["returns"], found["stopped_by"]) == (False, None, "time")
    assert set(found["moves"].values()) == {None} and found["bounds"] == [[-1, 1], [-1, 1]]
    assert "not solved" in cli(*command).out and not Path("a.safetensors").exists()


def test_ctrl_c_prints_what_is_proved_and_keeps_the_player(cli, monkeypatch):
    def stop_once_solved(self, found):
        if (found := report(self, found)).solved and found.method == "search" and not found.brain:
            raise KeyboardInterrupt
        return found

    report = Budget.report
    monkeypatch.setattr(solution.Budget, "report", stop_once_solved)
    done = cli("solve", "connect-four", "--moves=d d e e", "--out=a.safetensors", "--json")
    assert done.code == 130 and json.loads(done.out)["returns"] == [1, -1]
    player = plybreed.load_player("a.safetensors", game := load_game("connect-four"))
    assert worth(play_moves(game.position(), "d d e e"), player, 0) == 1


@pytest.mark.parametrize("game", ["tictactoe", "mnk,m=4,n=4,k=3"])
def test_the_written_player_wins_whatever_can_be_won(cli, game):
    found = cli("solve", game, "--out=perfect.safetensors", "--memory=64", "--json").json
    assert found["method"] == ("value iteration" if game == "tictactoe" else "search")
    assert "plays perfectly from the start" in cli("show", "perfect.safetensors").out
    player = plybreed.load_player("perfect.safetensors", load_game(game))
    mistake = play_moves(player.game.position(), "b2 b1" if game == "tictactoe" else "a1 b2 d4")
    assert worth(mistake, player, mistake.mover, {}) == 1 - 2 * mistake.mover
    match = plybreed.match(player.game, player, "mcts,nodes=50", games=20, openings="none")
    assert match.losses == 0 or (game != "tictactoe" and match.wins >= 10)
    refusal = cli("match", "mnk,m=4,n=4,k=4", "perfect.safetensors", "random").refusal
    assert "no use in" in refusal or "cannot play" in refusal


@pytest.mark.parametrize("name", ["solved-list", "solved-search"])
def test_stored_players_still_play_perfectly(name):
    player = plybreed.load_player(STORED / f"{name}.safetensors", game := load_game("tictactoe"))
    assert [worth(game.position(), player, side, {}) for side in range(2)] == [0, 0]
    assert worth(play_moves(game.position(), "b2 b1"), player, 0, {}) == 1


def test_hidden_information_gets_an_exploitability_and_a_mixed_player(cli):
    found = cli("solve", "kuhn-poker", "--out=kuhn.safetensors", "--json").json
    low, high = found["bounds"][0]
    assert low <= -1 / 18 <= high < low + 1e-3
    judged = cli("exploitability", "kuhn-poker", "kuhn.safetensors", "--json").json
    assert math.isclose(judged["exploitability"], found["exploitability"], abs_tol=1e-6)


def test_three_sides_are_told_when_ties_matter(cli):
    said = cli("solve", CASES / "three_nim.py").out
    assert "other play may be as good" in said


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["tictactoe", "--minutes=0"], "minutes"),
        (["tictactoe", "--minutes=nan"], "minutes"),
        (["tictactoe", "--memory=1"], "memory"),
        (["tictactoe", "--out=a.toml"], "a.safetensors"),
        (["tictactoe", "--moves=a1 b1 a2 b2 a3"], "game is over"),
        (["schnapsen"], "too large"),
    ],
)
def test_bad_input_is_refused(cli, arguments, cause):
    assert cause in cli("solve", *arguments).refusal

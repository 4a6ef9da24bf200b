"""Both searches in games with dice, against expectimax in fractions."""

import json
import math
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest

import plybreed
from plybreed import CHANCE
from plybreed.brains.seats import UNIT
from plybreed.players.strategy import Turn
from plybreed.reports.tree_steps import tell_search
from plybreed.search.requests import Request
from plybreed.support.cancellation import Cancellation
from tests.helpers import load_game
from tests.search import tangle

SEARCHES = ["selective=false", "without=tt-cutoffs", "hash=1", "search=minimax", "search=alphabeta"]
SEARCHES += ["search=alphabeta,ordering=true"]

REROLLS = """
from plybreed.kit import CHANCE, HIDDEN, ONGOING
WIDTH = HEIGHT = 1
EXTRA = 2  # the winner plus 1, and a coin that lies hidden
def legal_moves(state):
    return [0, 1]
def chances(state):
    return [(face, 1) for face in range(10, 16)]
def play(state, move):
    if move == 0:
        state.extra[0] = 1 + state.extra[1]
    elif move >= 10 + AGAIN:
        state.extra[0] = 1 if move < 15 else 2
    return CHANCE
def winner(state):
    return state.extra[0] - 1 if state.extra[0] else ONGOING
"""
COIN = """
HIDDEN_INFORMATION = True
def start(state, seed):
    state.extra[1] = seed % 2
def hide(state, side):
    state.extra[1] = HIDDEN
def guess(state, side, seed):
    state.extra[1] = seed >> 9 & 1
"""


def after(node, move):
    child = SimpleNamespace(extra=list(node.extra), side=node.side)
    child.side = tangle.play(child, move)
    return child


def expectimax(node, depth):
    """The first side's chance to win."""
    if (winner := tangle.winner(node)) != tangle.ONGOING:
        return Fraction(1, 2) if winner == tangle.DRAW else Fraction(1 - winner)
    if node.side == CHANCE:
        weights = dict(tangle.chances(node))
        total = sum(weight * expectimax(after(node, it), depth) for it, weight in weights.items())
        return total / sum(weights.values())
    if depth == 0:
        lead = tangle.features(node, 0)[0] - tangle.features(node, 1)[0]
        return Fraction(1 / (1 + math.exp(-lead / 100)))
    values = [expectimax(after(node, move), depth - 1) for move in tangle.legal_moves(node)]
    return min(values) if node.side else max(values)


def roots(count):
    """Each as a position, and as the oracle takes it."""
    game = load_game(tangle.__file__)
    for number in range(count):
        node = SimpleNamespace(extra=[number, 0], side=number % 2)
        yield game.position(f"1 {game.side_names[node.side]} {number} 0"), node


def move_chances(node, depth):
    chances = {str(it): expectimax(after(node, it), depth - 1) for it in tangle.legal_moves(node)}
    return {move: float(1 - it if node.side else it) for move, it in chances.items()}


def player(options, game=tangle.__file__):
    return plybreed.load_player(f"classic,{options}", load_game(game))


@pytest.mark.parametrize("search", SEARCHES)
@pytest.mark.parametrize("depth", [1, 2, 3, 7])
def test_values_equal_an_exact_calculation(search, depth):
    searcher, proven = player(f"depth={depth},{search}"), 0
    for position, node in roots(12 if "search=" in search else 60):
        exact, found = move_chances(node, depth), searcher.analyse(position)
        assert found.chances and found.score == pytest.approx(max(exact.values()), abs=1e-6)
        assert exact[found.best] == pytest.approx(found.score, abs=1e-6)
        assert searcher.analyse(position, all_moves=True).moves == pytest.approx(exact, abs=1e-6)
        if depth == tangle.LAST_PLY:
            assert (found.score in (0, 1)) == (max(exact.values()) in (0, 1))
            assert found.score in (0, 1) or found.mate is None
            proven += found.score in (0, 1)
    assert proven or depth < tangle.LAST_PLY


@pytest.mark.parametrize(
    ("pruned", "whole"), [("hash=1", "without=star1"), ("search=alphabeta", "search=minimax")]
)
def test_pruning_saves_nodes(pruned, whole):
    def nodes(search):
        searcher = player(f"depth=7,{search}")
        return sum(searcher.analyse(position).nodes for position, _ in roots(20))

    assert nodes(pruned) < 0.9 * nodes(whole)


def test_each_line_of_multipv_has_its_own_chance():
    for position, node in roots(10):
        host, heard = player("depth=3").strategy.host(position.game, Cancellation()), {}
        host.begin()
        request = Request(lines=3)
        host.choose(
            Turn(position, 1, request, lambda it, _, to=heard: to.update({it.best: it.score}))
        )
        assert heard == pytest.approx(move_chances(node, 3), abs=1e-6)


def test_the_game_loop_hears_log_odds():
    position, node = next(roots(1))
    chance, strategy = max(move_chances(node, 1).values()), player("depth=1").strategy
    seat = strategy.compiled_seat(position.game, Cancellation())
    seat.begin(strategy.parameters())
    seat.choose(position.state(), position.history(), position.move_codes(), 1)
    scores = [seat.search_score[0] / UNIT]
    for each in (strategy, player("depth=1,search=minimax").strategy):
        (host := each.host(position.game, Cancellation())).begin()
        scores.append(host.choose(Turn(position, 1, Request())).score)
    assert scores == pytest.approx([math.log(chance / (1 - chance))] * 3, abs=1e-3)


@pytest.mark.parametrize("limit", ["nodes=1", "level=1"])
def test_a_small_limit_still_sees_a_move_s_dice(limit):
    position = load_game("pig").position("1 X 90 99 9 0")
    found = player(limit, "pig").analyse(position)
    assert found.depth >= 1 and 0 < found.score < 1


@pytest.mark.parametrize("search", ["engine", "alphabeta"])
def test_dice_that_may_roll_for_ever_are_cut_short(tmp_path, search):
    """Four faces in six roll again, and of the other two, one wins."""
    (path := tmp_path / "rerolls.py").write_text(REROLLS + "AGAIN = 4")
    found = player(f"depth=1,search={search}", path).analyse(
        load_game(path).position(), all_moves=True
    )
    assert found.moves == {"0": 1, "1": pytest.approx(0.5, abs=0.03)}
    assert found.mate == 1 and found.nodes < 50_000


def test_dice_go_with_hidden_information(tmp_path):
    """One face in six rolls again, and of the other five, four win."""
    (path := tmp_path / "coin.py").write_text(REROLLS + COIN + "AGAIN = 1")
    found = player("depth=1,samples=400", path).analyse(load_game(path).position())
    assert found.moves == {"1": pytest.approx(0.8, abs=1e-6), "0": pytest.approx(0.5, abs=0.08)}


def test_a_drawn_tree_has_chance_nodes(cli):
    command = "analyse", "pig", "classic,depth=2", "--position", "1 X 88 97 6 0", "--tree"
    assert cli(*command, "a.json").code == cli(*command, "a.svg").code == 0
    roll, _ = json.loads(Path("a.json").read_text())["root"]["children"]
    assert (roll["level"], roll["probabilities"]) == ("chance", [pytest.approx(1 / 6)] * 6)
    values = [min(max(it["value"], 0), 1) for it in roll["children"]]
    assert roll["value"] == pytest.approx(sum(values) / 6)
    drawing = ElementTree.parse("a.svg").getroot()
    assert drawing.findall(".//{*}circle") and "6 (1/6)" in drawing.itertext()


def test_the_story_of_a_search_tells_of_each_node():
    told = []
    for position, _ in roots(10):
        trace = player("depth=4,search=alphabeta").strategy.trace(position, 1, 10_000)
        whole = player("depth=4,search=minimax").analyse(position)
        assert trace.analysis.nodes + trace.nodes_saved == whole.nodes
        story = tell_search(trace)
        for number, node in enumerate(story["nodes"]):  # one step tells of all that a node cuts
            told_of = story["steps"][node["step"]]["node"]
            assert told_of == number or (story["nodes"][told_of]["is_cut"] and node["is_cut"])
        told += [it["text"] for it in story["steps"]]
    assert any(text.startswith("No other outcome can bring the mean") for text in told)


def test_analyse_says_when_a_player_has_no_evaluation(cli, tmp_path):
    assert "no evaluation of pig" in cli("analyse", "pig", "classic,depth=1", "--tree=a.svg").out
    assert "no evaluation of pig" in (tmp_path / "a.svg").read_text("utf-8")
    assert "no evaluation" not in cli("analyse", "tictactoe", "classic,depth=1").out

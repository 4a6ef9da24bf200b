import json
import re
from random import Random
from xml.etree import ElementTree

import pytest

import plybreed
from plybreed import InputError
from plybreed.players.teaching import trace_textbook_tree
from plybreed.reports.tree import tree_json, tree_svg
from plybreed.reports.tree_steps import tell_search
from tests.helpers import load_game

RUSSELL_AND_NORVIG = "[[3,12,8],[2,4,6],[14,5,2]]"


@pytest.mark.long
def test_tictactoe_has_its_published_counts():
    game = load_game("tictactoe")
    found = plybreed.load_player("lecture,search=minimax,depth=9", game).analyse(game.position())
    assert (found.nodes, found.score) == (549_946, 0)
    paths, distinct, finished = {game.position(): 1}, 0, 0
    while paths:
        distinct += len(paths)
        finished += sum(count for position, count in paths.items() if position.outcome)
        deeper = {}
        for position, count in paths.items():
            for child in map(position.play, position.legal_moves()):
                deeper[child] = deeper.get(child, 0) + count
        paths = deeper
    assert (distinct, finished) == (5478, 255_168)


def test_the_lectures_opening_values():
    game = load_game("tictactoe")
    player = plybreed.load_player("lecture,search=minimax,depth=2", game)
    scores = player.analyse(game.position(), all_moves=True).moves
    assert (scores["b2"], scores["a1"], scores["b1"]) == (1, -1, -2)
    assert [term.score for term in player.terms(game.position("3/1x1/xo1"))] == [-3, -3]


def test_the_textbook_example():
    data = json.loads(tree_json(trace_textbook_tree(RUSSELL_AND_NORVIG, pruning=True)))
    first, second, third = data["root"]["children"]
    assert (data["root"]["value"], data["root"]["best"], data["nodes"], data["nodes_saved"]) == (
        3,
        0,
        11,
        2,
    )
    assert (first["level"], first["value"], first["bound"], first["alpha"]) == (
        "min",
        3,
        "exact",
        None,
    )
    assert (second["value"], second["bound"], second["alpha"], second["cut"]) == (
        2,
        "at most",
        3,
        ["2", "3"],
    )
    assert [leaf["beta"] for leaf in third["children"]] == [None, 14, 5]


def random_tree(random, depth):
    if depth == 0 or (depth < 4 and random.random() < 0.2):
        return random.randint(-5, 5)
    return [random_tree(random, depth - 1) for _ in range(random.randint(1, 4))]


def true_value(tree, is_max=True):
    if not isinstance(tree, list):
        return tree
    return (max if is_max else min)(true_value(each, not is_max) for each in tree)


def check_bounds(visit):
    truth = true_value(json.loads(visit.position), visit.is_max)
    holds = {
        "exact": truth == visit.value,
        "at most": truth <= visit.value,
        "at least": truth >= visit.value,
    }
    assert holds[visit.bound]
    return 1 + sum(map(check_bounds, visit.children))


@pytest.mark.parametrize("seed", range(40))
def test_pruning_keeps_the_value_and_states_true_bounds(seed):
    tree = random_tree(Random(seed), 5)
    pruned, plain = (trace_textbook_tree(json.dumps(tree), pruning) for pruning in (True, False))
    assert pruned.analysis.score == plain.analysis.score == true_value(tree)
    assert (
        check_bounds(pruned.root) + pruned.nodes_saved
        == check_bounds(plain.root)
        == plain.analysis.nodes
    )


def holds(label, truth):
    sign, number = re.fullmatch(r"(≤|≥|at most |at least |)(.*)", label).groups()
    if sign in ("≤", "at most "):
        return truth <= float(number)
    return truth >= float(number) if sign else truth == float(number)


def visits(visit):
    """In the order of the story's nodes, with None for a cut."""
    yield visit
    for child in visit.children:
        yield from visits(child)
    yield from [None] * len(visit.cut)


def true_value_of(visit):
    return true_value(json.loads(visit.position), visit.is_max)


@pytest.mark.parametrize("pruning", [True, False])
def test_every_label_of_every_step_is_true(pruning):
    trees = [[5, [[[2, 0], [1, 1]]]], [[123_456, 950_000], [1.23456, 1e9]]]
    for tree in trees + [random_tree(Random(seed), 5) for seed in range(150)]:
        trace = trace_textbook_tree(json.dumps(tree), pruning)
        seen = list(visits(trace.root))
        for step in tell_search(trace)["steps"]:
            if (visit := seen[step["node"]]) is None:
                continue
            truth, text = true_value_of(visit), step["text"]
            told = re.findall(r"value(?:, for Max,)? is (.*)\.$", text)
            told += [step["shows"]["value"]] if "value" in step["shows"] else []
            assert all(holds(label, truth) for label in told), (tree, step)
            if passed := re.match(r"([0-9]+) passes up (.*?)[,.] ", text):
                assert holds(passed[2], true_value_of(visit.children[int(passed[1]) - 1]))
            if kept := re.search(r"keeps (.*)\.$", text):
                assert holds("≤≥"[visit.is_max] + kept[1], truth), (tree, step)
        for node in ElementTree.fromstring(tree_svg(trace)).findall(".//{*}g"):
            is_max = node.find("{*}polygon[@class='max']") is not None
            truth = true_value(json.loads(node.findtext("{*}title")), is_max)
            assert holds(node.findtext("{*}text"), truth), tree


def test_the_terminal_gives_a_tree_s_value_in_full(cli):
    assert "a value of 1234567." in cli("analyse", "[[1234567], [3]]").out


def test_the_drawing_shows_levels_values_windows_and_cuts():
    drawing = ElementTree.fromstring(tree_svg(trace_textbook_tree(RUSSELL_AND_NORVIG, True)))
    texts = [each.text for each in drawing.findall(".//{*}text")]
    assert {"Max", "Min", "≤2", "[3, ∞]", "2 cut"} <= set(texts)
    assert "pruning saved 2" in texts[0]
    assert len(drawing.findall(".//{*}g")) == 11


@pytest.mark.parametrize(
    "text",
    [
        "[]",
        "[[1],[]]",
        "[1,",
        '[1,"2"]',
        "[NaN]",
        "[true]",
        "[" * 80 + "1" + "]" * 80,
        "[" * 90_000,
    ],
    ids=lambda text: text[:9],
)
def test_bad_trees_are_refused(text):
    with pytest.raises(InputError, match="tree"):
        trace_textbook_tree(text, True)

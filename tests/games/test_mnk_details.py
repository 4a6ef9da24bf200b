from collections import Counter, defaultdict
from functools import cache
from random import Random

import numpy as np
import pytest

from tests.helpers import load_game, play_moves, random_line

AXES = [(1, 0), (0, 1), (1, 1), (1, -1)]
ORDER = ["", "two", "open_two", "three", "open_three", "four", "open_four", "five"]
LEADS_TO = {"open_four": "open_three", "four": "three", "open_three": "open_two", "three": "two"}


@cache
def shape_of(line):
    """Nine cells, with X in the middle."""
    if "XXXXX" in line:
        return "five"
    after = [shape_of(f"{line[:at]}X{line[at + 1 :]}") for at in range(9) if line[at] == "."]
    if "five" in after:
        return "open_four" if after.count("five") > 1 else "four"
    return LEADS_TO.get(max(after, key=ORDER.index, default=""), "")


def plain_counts(position, features):
    board, counts, bests = position.board(), Counter(), defaultdict(list)
    empty = {(x, y) for x in range(board.width) for y in range(board.height)} - set(board.pieces)
    for owner, side in (("own", position.mover), ("enemy", 1 - position.mover)):
        marks = dict.fromkeys(empty, ".")
        marks |= {at: "X" for at, it in board.pieces.items() if it.side == side}
        for x, y in empty:
            lines = (
                "".join(
                    marks.get((x + n * dx, y + n * dy), "#") if n else "X" for n in range(-4, 5)
                )
                for dx, dy in AXES
            )
            best, second, *_ = sorted(map(shape_of, lines), key=ORDER.index, reverse=True)
            if best not in ("", "five"):
                bests[x, y].append(best)
                both = second and best != "open_four"
                counts[f"{owner}_{best}_and_{second}" if both else f"{owner}_{best}"] += 1
    if features == "contests":
        counts.update("_against_".join(it) for it in bests.values() if len(it) == 2)
    return counts


@pytest.mark.parametrize(
    ("size", "features"), [(9, "details"), (12, "details"), (12, "contests"), (20, "contests")]
)
def test_details_are_as_the_board_reads_in_any_order(size, features):
    game, met = load_game(f"gomoku,size={size}"), set()
    details = game.feature_sets[features]
    count, found = details.counter(), np.zeros(len(details.features))
    positions = [
        it
        for seed in range(10)
        for it in random_line(game, Random(seed))[: size**2 // 2 : size // 3]
    ]
    for position in Random(1).sample(positions, len(positions)):
        count(position.state(), found)
        counted = {name: it for name, it in zip(details.features, found, strict=True) if it}
        assert counted == plain_counts(position, features)
        met |= set(counted)
    assert met >= set(game.feature_sets["details"].features)
    assert len(met) > 0.9 * len(details.features)


def test_two_open_twos_cross_at_a_double_three():
    game = load_game("gomoku")
    position = play_moves(game.position(), "f8 a1 g8 o1 h9 a15 h10")
    details = game.feature_sets["details"]
    details.counter()(position.state(), found := np.zeros(len(details.features)))
    assert dict(zip(details.features, found, strict=True))["enemy_open_three_and_open_three"] == 1

"""Generator expressions and constant tables give compiled what they give in plain Python."""

from itertools import product
from pathlib import Path
from random import Random

import numpy as np
import pytest

import plybreed
from plybreed import InputError

GAME = """\
from plybreed.kit import ONGOING
EXTRA = 5
{head}
def legal_moves(state):
    yield 0
def winner(state):
    return ONGOING
def play(state, move):
    state.extra[4] = answer(move, state.extra[0], state.extra[1], state.extra[2], state.extra[:4])
    return 0
def answer(case, a, b, c, row):
{cases}
    return -99
"""
HEAD = """
def tally(row, n):
    row[3] += 1
    return n
def steps(n):
    yield from range(n)
    yield 7
def far(n): return abs(n - 2)
RAGGED = [[3, 1], [], [4, 1, 5, 9], [2]]
RAYS = [[[(x, y + n) for n in range(x + y)] for y in range(2)] for x in range(3)]
NEXT = {0: [1, 2], 1: (0,), 2: [], 5: [0, 1, 2]}
VALUES = {(x, y): x * 0.5 - y for x in (2, 0, 1) for y in range(3)}
NESTED = {1: {2: 3, 0: 4}, 0: {}, 2: {1: None}}
CORNERS = {(0, 0), (2, 0), (0, 2)}
ODD = frozenset({1, 3, 1000})
CARDS = {3: (1, 2.5, True), 0: (4, 0.5, False)}
LONG = list(range(0, 3000, 2))
"""
GENERATORS = [
    "any(n > a for n in row)",
    "all(n * b != c for n in range(a) if n != 1 if b)",
    "any(tally(row, n) for n in range(a)) + 10 * row[3]",  # it stops at the first
    "any([tally(row, n) for n in range(a)]) + 10 * row[3]",  # and a list does not
    "all(row) + 2 * any(row[:2] == 1)",
    "sum(x * y for x in range(a) for y in range(x, b))",
    "sum((a for a in range(a)), b) + a",
    "sum(any(x == y + b for y in row) for x in range(c))",
    "len([x for x in range(3) if all(x != y for y in row)])",
    "sum(len([y for y in range(x)]) for x in range(a))",
    "min(n - b for n in row) + 10 * max((n for n in range(a) if n != c), default=-1)",
    "max((n % 2, -n) for n in row)[1]",
    "max(range(4), key=lambda n: row[n] % 2) + 10 * min(range(a, 5), key=far)",
    "next((n for n in steps(a) if n > b + c), -1)",
    "sorted(n * (1 - b) for n in row)[1] + len({n % 2 for n in row})",
    "(a in {1, 3}) + 2 * (b not in {0, c})",
]
TABLES = [
    "sum(RAGGED[a]) + 10 * len(RAGGED[b - 2]) + 100 * (c in RAGGED[a]) + 1000 * (not RAGGED[b])",
    "sum(n * i for i, n in enumerate(RAGGED[2][a - 2 : b])) + RAGGED[2].index(1)",
    "sum(x + 3 * y for ray in RAYS[a % 3] for x, y in ray)",
    "(a in NEXT) + 2 * (b in NEXT and c in NEXT[b]) + 4 * len(NEXT)",
    "sum(k * len(v) for k, v in NEXT.items() if k > a) + sum(k for k in NEXT if k < b)",
    "2 * VALUES.get((a, b), 9.0) + list(VALUES.keys())[c][0] + 2 * max(VALUES.values())",
    "NESTED[1].get(a, -1) + 10 * (b in NESTED[c % 3]) + 100 * (NESTED[2][1] is None)",
    "((a, b) in CORNERS) + 2 * (c in ODD) + 4 * next(n for n in ODD if n > a)",
    "CARDS[3 * (a % 2)][0] + 2 * CARDS[0][1] + CARDS[3 * (b % 2)][2] + LONG[400 * c]",
]


def load(folder, expressions, head=HEAD):
    cases = (f"    if case == {n}: return int({it})" for n, it in enumerate(expressions))
    path = Path(folder, "sums.py")
    path.write_text(source := GAME.format(head=head, cases="\n".join(cases)))
    exec(source, written := {})
    return plybreed.load_game(path), written["answer"]


def compiled_answer(game, case, numbers):
    state = game.position().state().copy()
    state[1:5] = numbers
    game.rules.play(state, case)
    assert not game.binder.failures
    return state[5]


@pytest.mark.parametrize("expressions", [GENERATORS, TABLES], ids=["generators", "tables"])
def test_they_give_what_python_gives(tmp_path, expressions):
    game, answer = load(tmp_path, expressions)
    for (case, text), numbers in product(enumerate(expressions), product(range(4), repeat=4)):
        expected = answer(case, *numbers[:3], np.array(numbers))
        assert compiled_answer(game, case, numbers) == expected, (text, numbers)


def test_random_tables_read_as_in_python(tmp_path):
    random = Random(1)

    def numbers():
        return [random.randrange(-3, 12) for _ in range(random.randrange(6))]

    table = {key: {inner: numbers() for inner in numbers()} for key in random.sample(range(9), 7)}
    lookup = "sum(3**i * n for i, n in enumerate(T[a][b])) if a in T and b in T[a] else -1"
    game, answer = load(tmp_path, [lookup, "T[a][b][c]"], f"T = {table}")
    for a, b, c in product(range(-1, 10), range(-4, 13), range(-6, 6)):
        assert compiled_answer(game, 0, (a, b, c, 0)) == answer(0, a, b, c, None)
        try:
            expected = answer(1, a, b, c, None)
        except LookupError:
            with pytest.raises(InputError, match="check-game"):
                compiled_answer(game, 1, (a, b, c, 0))
        else:
            assert compiled_answer(game, 1, (a, b, c, 0)) == expected


def test_a_changed_table_or_generator_is_seen(tmp_path):
    fingerprints = []
    for value in (3, 4):
        head = f"T = {{1: [{value}]}}\ndef any(items): return 50"
        game, _ = load(tmp_path, ["sum(T[n][0] for n in (1, 1)) + any([0])"], head)
        assert compiled_answer(game, 0, (0, 0, 0, 0)) == 2 * value + 50
        fingerprints.append(game.fingerprints["the rules"])
    assert fingerprints[0] != fingerprints[1]


def test_an_empty_or_endless_generator_is_named(tmp_path):
    endless = "any(n * n % 7 == 5 for n in range(10**15))"
    game, _ = load(tmp_path, ["min(n for n in range(a))", endless], "")
    with pytest.raises(InputError, match="line 12: the generator gave nothing"):
        compiled_answer(game, 0, (0, 0, 0, 0))
    with pytest.raises(InputError, match="line 13: this loop takes too long"):
        compiled_answer(game, 1, (0, 0, 0, 0))

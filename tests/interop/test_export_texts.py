"""The machine that writes an export's texts, against Python itself."""

from collections import Counter
from functools import cache
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np
import pytest

from plybreed.interop.export.texts.machine import FAILED, write
from plybreed.interop.export.texts.translator import UntranslatableError, translate
from plybreed.interop.export.texts.writers import move_namer
from plybreed.kit import square_name
from plybreed.native import bind
from tests.helpers import load_game

NUMBERS = [*range(-12, 40), 1234567, -987654, 2**62, -(2**63) + 1]
WORDS = np.array([3, -1, 4, 1, 5, 9])
GRID = np.arange(12).reshape(3, 4)
SUITS, POINTS = {0: "♠", 1: "¿", 2: "🂡"}, [(1, 2), (3, 4)]


class Step(NamedTuple):
    start: int
    end: int


def arithmetic(words, _, n):
    small = n % 1000 - 500
    bits = n >> 3, n & 12 | 1 ^ small, 3 ** (n % 5)
    return f"{n} {-n} {~n} {n // 7} {n % -7} {small * small} {bits}"


def formats(words, _, n):
    old = "%s:%3d|%-4s|%02x" % (n, n, "ab", n % 256)  # noqa: UP031
    new = "{} {:*^7} {word}".format(n, "x", word=True)
    return (
        f"{n:>5}{n:<4d}{n:+05}{n:,}{n:b}{n:X}{'a':3}{'b'!r}{n:{n % 9}}{old}{new}{(n,)}{[n, None]}"
    )


def strings(words, _, n):
    text = " Ab,cd,,e ".strip() + SUITS.get(n, "?") + chr(ord("a") + n % 26)
    cased = text.upper() + text.capitalize() + text.replace(",", "--")[n % 4 :: 2] + text[::-1]
    padded = text.center(n % 17, ".") + str(n).zfill(4) + text.rjust(12) + "-" * (n % 3)
    tests = text.startswith("Ab"), text.endswith("c"), "cd" in text, text < "Ac", text.count(",")
    return "/".join([*text.split(","), cased, padded, str(tests), str(int(str(n % 99 - 50)))])


def collections(words, _, n):
    items = sorted([n % 5, *words.tolist()], key=lambda it: -abs(it))
    first, *middle, last = items
    items.append(items.pop(0))
    items.insert(2, max(middle) + min(first, last))
    table = {it: index for index, it in enumerate(items, 1) if it != n}
    table[n % 3] = Counter(items)[1]
    pairs = [a * b for a, b in zip(table, table.values(), strict=True) for _ in range(a % 3)]
    found = next((it for it in reversed(items) if 1 < it <= n), None)
    return str([items, pairs, found, found is None, len({n % 2, 1}), any(pairs), sum(pairs)])


@cache
def spelt(number, base=3, *, letters=ascii_lowercase):
    return (spelt(number // base, base) if number >= base else "") + letters[number % base]


def functions(words, _, n):
    def evens(limit):
        nonlocal calls
        calls, at = calls + 1, 0
        while True:
            at += 1
            if at % 2:
                continue
            if at > limit:
                break
            yield Step(at, at + n % 4)
        yield from [Step(*POINTS[n % 2])]

    calls = 0
    steps = "".join(square_name(it.start, it.end) for it in evens(n % 7))
    return steps + spelt(n % 100, letters="xyz") + str(calls or "none") + ((n and "some") or "")


def arrays(words, _, n):
    rows = ["".join(f"{cell:3}" for cell in row) for row in GRID.T[::-1]]
    counts = (n < GRID).sum(), (n != GRID).sum(), GRID[n % 3, n % 4], GRID[:, 1].max(), words[-1]
    return "\n".join([*rows, *map(str, counts), str(GRID.shape), str(np.array(POINTS)[1].tolist())])


def written(run, state, moves, number):
    text = np.zeros(4096, np.uint8)
    length = run(state, moves, number, text)
    return None if length == FAILED else text[:length].tobytes().decode()


@pytest.mark.parametrize("function", [arithmetic, formats, strings, collections, functions, arrays])
def test_it_writes_what_python_writes(function):
    run = bind(write, translate(function, {}))
    for number in NUMBERS:
        assert written(run, WORDS, WORDS, number) == function(WORDS, WORDS, number), number


def endless(words, _, n):
    while n:
        pass


def deep(words, _, n):
    return deep(words, _, n)


def out_of_range(words, _, n):
    return "ab"[n + 1]


def changing_a_constant(words, _, n):
    POINTS.append(n)
    return ""


def too_long(words, _, n):
    return "x" * 5000


def no_text(words, _, n):
    return 1 // (n - 1)


@pytest.mark.parametrize(
    "function", [endless, deep, out_of_range, changing_a_constant, too_long, no_text]
)
def test_a_fault_is_a_failure_and_no_crash(function):
    assert written(bind(write, translate(function, {})), WORDS, WORDS, 1) is None


def test_what_it_cannot_run_is_named():
    with pytest.raises(UntranslatableError, match="the method swapcase"):
        translate(lambda words, _, n: str(n).swapcase(), {})


def test_captures_between_the_same_squares_keep_their_paths():
    game = load_game("draughts")
    position = game.position("W:WK4:B13,20,32,37")
    run, moves = move_namer(game), position.move_codes()
    assert "4x27x38x15" in position.legal_moves()
    assert [written(run, position.state(), moves, it) for it in moves] == position.legal_moves()

"""Users' lists, tuples and divisions, which are compiled in our own way, against plain Python."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from types import ModuleType
from typing import NamedTuple

import numpy as np
import psutil
import pytest

from plybreed.native import Nothing, Words, bind, kernel, put_bits, twins
from plybreed.support.errors import InputError

SOURCE = """
import numpy as np
from plybreed.native import Nothing

PRIMES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29)
PAIRS = [(it, -it * it) for it in range(12)]

def lists(_: Nothing, n: int) -> int:
    odd = [it * 3 - n for it in range(n) if it % 2]
    rows = [[it] for it in range(n)]  # more than the heap has blocks
    seen, cells = set(odd), np.zeros(n, np.int64)
    if n > 50:
        late = [(0, 0)]
    for it in range(n):
        if n > 50:
            late.append((it, it // 3))
        if it % 3 == 0:
            continue
        odd.append(it)
        rows[it // 2].append(odd.pop(0))
        seen.add(it * it)
        cells[it] = len(odd)
    total = len(seen) + cells.sum() + (late[-1][1] + len(late) if n > 50 else 0)
    for row in rows + [odd]:
        for it in row:
            total = (31 * total + it) % 1_000_003
    return total

def constants(_: Nothing, n: int) -> int:
    total = PRIMES[n] + PAIRS[n][1]
    for a, b in PAIRS:
        quotient, remainder = divmod(n * a + b, 7)
        total += a * quotient + remainder + (b - n) // 8 * 5 + (b + n) % 4 + n // -3
    return total

def with_a_dict(_: Nothing, n: int) -> int:
    rows = [[n]]
    for it in range(n):
        rows.insert(0, [it])
    return len({it: 1 for it in range(n)}) + rows[0][0] + len(rows)

def each(n):
    for it in [n] * 100:
        yield it

def first(_: Nothing, n: int) -> int:
    for it in each(n):
        return it
    return 0

def steps(n):
    for start in range(n):
        for step in (3, 5, 7):
            total = start
            while total % 11:
                total += step
            if total % 4:
                yield total

def stepped(_: Nothing, n: int) -> int:
    count = 0
    for it in steps(n):
        count += 1
    return count
"""
NAMES = "lists", "constants", "first", "with_a_dict", "stepped"


@pytest.fixture(scope="module")
def both():
    exec(SOURCE, vars(plain := ModuleType("rules")))
    return plain, twins.compile_twins(twins.twin_modules([plain]), NAMES, "rules", SOURCE)


def test_lists_outgrow_their_blocks_on_several_threads(both):
    plain, sizes = both[0], [0, 1, 7, 50, 51, 97, 131, 400]
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(both[1]("lists"), sizes * 50))
    assert found == [plain.lists(Nothing(), it) for it in sizes] * 50


def test_rules_that_the_heap_cannot_serve_keep_numbas_runtime_beside_those_that_it_can(both):
    plain, compiled = both
    assert compiled("lists")(131) == plain.lists(Nothing(), 131)
    assert compiled("with_a_dict")(40) == plain.with_a_dict(Nothing(), 40) == 120


def test_constant_tuples_and_divisors_mean_what_they_do_in_python(both):
    plain, compiled, numbers = both[0], both[1]("constants"), range(-10, 10)
    assert list(map(compiled, numbers)) == [plain.constants(Nothing(), it) for it in numbers]
    for beyond in (-11, 10):
        with pytest.raises((InputError, IndexError), match="tuple index out of range"):
            compiled(beyond)


def test_a_generator_over_short_tuples_compiles_without_a_word_from_llvm(both, capfd):
    assert both[1]("stepped")(6) == both[0].stepped(Nothing(), 6)
    assert "warning" not in capfd.readouterr().err


class Rules(NamedTuple):
    first: Callable[[int], int]


@kernel
def call_often(rules: Rules, count: int) -> int:
    total = 0
    for _ in range(count):
        total += rules.first(1)
    return total


def test_an_unfinished_generator_leaks_no_list(both):
    call, memory = bind(call_often, Rules(both[1]("first"))), psutil.Process().memory_info
    call(1)
    before = memory().rss
    assert call(200_000) == 200_000
    assert memory().rss - before < 50e6  # the lists would take 170 MB


@kernel
def list_bits(_: Nothing, words: Words, byte: int) -> None:
    put_bits(words, 1, byte, 40)


def test_the_bits_of_a_byte_are_listed_in_order():
    compiled = bind(list_bits, Nothing())
    for byte in range(256):
        compiled(words := np.zeros(10, np.int64), byte)
        wanted = [40 + it for it in range(8) if byte >> it & 1]
        assert words[: 1 + len(wanted)].tolist() == [0, *wanted] and words[9] == 0

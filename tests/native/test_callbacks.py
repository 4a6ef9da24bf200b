import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
import pytest

from plybreed.native import WordGrid, Words, bind, kernel


class Hooks(NamedTuple):
    count: Callable[[Words, int], int]
    asks: Callable[[WordGrid, bool], bool]
    tell: Callable[[int], None]


@kernel
def call_each(hooks: Hooks, grid: WordGrid, times: int) -> int:
    total = 0
    for turn in range(times):
        total += hooks.count(grid[1][1:], turn - 1)
        hooks.tell(total)
    return total if hooks.asks(grid, times > 2) else -total


def add(words, number):
    words += number
    return words.sum()


def is_wide(grid, flag):
    return flag and grid.shape == (2, 3)


def test_a_kernel_calls_python_with_its_own_memory():
    grid, told = np.arange(6).reshape(2, 3), []
    call = bind(call_each, Hooks(add, is_wide, told.append))
    assert call(grid, 4) == 7 + 7 + 9 + 13
    assert told == [7, 14, 23, 36] and grid.tolist() == [[0, 1, 2], [3, 6, 7]]
    assert call(grid, 1) == -11


@pytest.mark.parametrize("kind", [ValueError, KeyboardInterrupt, SystemExit])
def test_an_exception_ends_the_kernel_and_reaches_its_caller(kind):
    told = []

    def tell(total):
        told.append(total)
        raise kind("mine")

    call = bind(call_each, Hooks(add, is_wide, tell))
    with ThreadPoolExecutor(1) as pool, pytest.raises(kind, match="mine"):
        pool.submit(call, np.zeros((2, 3), np.int64), 5).result()
    assert len(told) == 1


def test_a_result_of_the_wrong_type_is_an_error():
    call = bind(call_each, Hooks(lambda words, number: "seven", is_wide, abs))
    with pytest.raises(TypeError):
        call(np.zeros((2, 3), np.int64), 1)


def test_calls_leak_nothing():
    call, grid = bind(call_each, Hooks(add, is_wide, abs)), np.zeros((2, 3), np.int64)
    call(grid, 10)
    before = sys.getallocatedblocks()
    call(grid, 5000)
    assert sys.getallocatedblocks() - before < 500

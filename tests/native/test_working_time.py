from importlib import import_module
from itertools import count

import pytest

from plybreed.native import Nothing, bind, kernel, supply, working_time
from plybreed.native.kernels import JIT_DISABLED

pause = import_module("plybreed.native.working_time").pause


def test_it_stands_still_until_the_last_pause_ends(monkeypatch):
    ticks = count(1000)
    monkeypatch.setattr("time.perf_counter", lambda: next(ticks))
    before = working_time()
    with pause:
        during = working_time()
        with pause:
            for _ in range(100):
                next(ticks)
        assert working_time() == during
    assert 0 < working_time() - before < 5


@pytest.mark.skipif(JIT_DISABLED, reason="nothing is compiled")
def test_it_stands_still_while_a_kernel_is_awaited(monkeypatch):
    @kernel
    def answer(_: Nothing) -> int:
        return 42

    readings, read = [], supply.cache.read

    def timed_read(name):
        readings.extend([working_time(), working_time()])
        return read(name)

    monkeypatch.setattr(supply.cache, "read", timed_read)
    assert bind(answer, Nothing())() == 42
    assert len(set(readings)) == 1

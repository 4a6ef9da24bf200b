from itertools import count

from numba.core.compiler_lock import global_compiler_lock

from plybreed.native import working_time


def test_it_stands_still_while_anything_compiles(monkeypatch):
    ticks = count(1000)
    monkeypatch.setattr("time.perf_counter", lambda: next(ticks))
    before = working_time()
    with global_compiler_lock:
        during = working_time()
        with global_compiler_lock:
            for _ in range(100):
                next(ticks)
        assert working_time() == during
    assert 0 < working_time() - before < 5

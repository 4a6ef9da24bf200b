"""Stopping a call of a user's class that never returns. Watching costs the calls nothing."""

import ctypes
import sys
import threading
import time
from collections import Counter
from collections.abc import Iterator
from functools import cache
from types import FrameType

from plybreed.native import guarding

TICK_SECONDS = 0.5
OURS = "plybreed."

_callers: set[str] = set()


class Endless(BaseException):  # or the loop's own `except Exception` would swallow it
    def __str__(self) -> str:
        return f"this has run for {guarding.MAX_SECONDS} seconds. Does a loop never end?"


def watch_calls_from(module: str) -> None:
    _callers.add(module)
    _start()


@cache
def _start() -> None:
    threading.Thread(target=_watch, name="watchdog", daemon=True).start()


def _watch() -> None:
    """Ticks are counted, and not seconds, since the process may have been suspended."""
    ticks = Counter[tuple[int, FrameType]]()
    while True:
        time.sleep(TICK_SECONDS)
        ticks = Counter({call: ticks[call] + 1 for call in _calls()})
        for (thread, frame), count in ticks.items():
            if count * TICK_SECONDS > guarding.MAX_SECONDS:
                ticks[thread, frame] = 0
                ctypes.pythonapi.PyThreadState_SetAsyncExc(
                    ctypes.c_ulong(thread), ctypes.py_object(Endless)
                )


def _calls() -> Iterator[tuple[int, FrameType]]:
    """Each thread's call of a user's code, unless a debugger is in it."""
    for thread, frame in sys._current_frames().items():
        is_traced = False
        while caller := frame.f_back:
            is_traced = is_traced or frame.f_globals.get("__name__") in ("bdb", "pdb")
            if caller.f_globals.get("__name__") in _callers:
                if not is_traced and not frame.f_globals.get("__name__", "").startswith(OURS):
                    yield thread, frame
                break
            frame = caller

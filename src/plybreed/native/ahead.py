"""Compiling on spare cores. Numba keeps to one, so other processes fill the cache meanwhile."""

import atexit
import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from pkgutil import resolve_name
from typing import Any

from plybreed.native import cache, supply
from plybreed.native.kernels import Kernel

_asked: set[Kernel] = set()
_helpers: set[subprocess.Popen[bytes]] = set()


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def compile_ahead(*kernels: Any) -> None:
    """Start on kernels that will soon be bound. List together those that share their steps."""
    new = [it for it in kernels if isinstance(it, Kernel) and it not in _asked]
    _asked.update(new)
    missing = [it for it in new if not (cache.cache_folder() / str(supply.entry_name(it))).exists()]
    if not missing or len(_helpers) >= available_cores() - 1:
        return
    names = [f"{it.__module__}:{it.__qualname__}" for it in missing]
    command = [sys.executable, "-P", "-c", f"from {__name__} import _help; _help({names})"]
    quiet = subprocess.DEVNULL
    with suppress(OSError):  # this process then compiles them
        cache.cache_folder().mkdir(parents=True, exist_ok=True)
        if os.access(cache.cache_folder(), os.W_OK):
            helper = subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet)
            _helpers.add(helper)
            threading.Thread(target=_await, args=(helper,), daemon=True).start()


def _await(helper: subprocess.Popen[bytes]) -> None:
    helper.wait()
    _helpers.discard(helper)


@atexit.register
def _dismiss_helpers() -> None:
    for helper in list(_helpers):
        helper.kill()
        helper.wait()


def _help(names: list[str]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    for name in names:
        supply.load(resolve_name(name))
    os._exit(0)  # tidying Numba's objects away would take a while

"""Getting a kernel's machine code: from the cache, from another process, or from the compiler."""

import logging
import os
from concurrent.futures import ThreadPoolExecutor
from functools import cache as memoized
from importlib import import_module

from plybreed.native import cache
from plybreed.native.kernels import Kernel
from plybreed.native.loader import Loaded, ObjectCode, link, linking
from plybreed.native.working_time import pause
from plybreed.support.cancellation import result_of

log = logging.getLogger(__name__)

_announced: set[type[Kernel]] = set()
_linked: dict[str, Loaded] = {}


@memoized
def load(kernel: Kernel) -> Loaded:
    # Signals go to the main thread, and an exception raised inside LLVM can crash the process.
    thread = ThreadPoolExecutor(1)
    with pause:
        loading = thread.submit(_load, kernel)
        thread.shutdown(wait=False)
        return result_of(loading)


def _load(kernel: Kernel) -> Loaded:
    name = entry_name(kernel)
    if name in _linked:
        return _linked[name]
    code = (cache.read(name) or _compile_once(kernel, name)) if name else _compile(kernel, None)
    with linking:
        if code.name not in _linked:
            _linked[code.name] = link(code)
        return _linked[code.name]


def entry_name(kernel: Kernel) -> str | None:
    fingerprint = kernel.fingerprint()
    return fingerprint and f"{kernel.py_func.__name__}-{cache.digest(fingerprint.encode())}"


def _compile_once(kernel: Kernel, name: str) -> ObjectCode:
    _announce(kernel)
    with cache.sole_compiler(name):
        return cache.read(name) or _compile(kernel, name)


def _compile(kernel: Kernel, name: str | None) -> ObjectCode:
    _announce(kernel)
    compiler = import_module("plybreed.native.compiler")
    code = compiler.compile_kernel(kernel, name or os.urandom(8).hex())
    if name and code.is_portable and name == entry_name(kernel):
        cache.write(code)
    return code


def _announce(kernel: Kernel) -> None:
    """Once for each user's game, which has a class of its own.

    Our own kernels get a line only if there has been none.
    """
    if kernel.title and type(kernel) not in _announced:
        log.warning("Compiling %s", kernel.title)
    elif not _announced:
        log.warning("Compiling (a few seconds, the first time only)")
    _announced.add(type(kernel))

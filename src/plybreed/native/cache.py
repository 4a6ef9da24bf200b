"""Machine code kept on disk between processes.

Numba's own cache notices neither a change to a callee in another file nor a change of options,
and raises on a damaged entry. This one names its folder by a hash of the sources, options and
versions, and treats a damaged or unwritable entry as absent.
"""

import hashlib
import logging
import os
import pickle
import platform
import shutil
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
import platformdirs
from llvmlite import binding
from numba.core import caching, compiler, serialize

ROOT = Path(__file__).parents[1]
# Where kernels and their constants are
COMPILED = ("native", "games", "brains", "search", "arena", "training/self_play", "training/policy")
FOLDER_PREFIX = "kernels-"
FOLDERS_KEPT = 8
CHECKSUM_BYTES = hashlib.sha256().digest_size

log = logging.getLogger(__name__)


class KernelCache(caching.NullCache):
    """One function's cache: a file for each signature, so two processes share no index."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function

    def load_overload(self, signature: Any, context: Any) -> Any:
        with suppress(OSError):
            entry = self._path(signature, context.codegen()).read_bytes()
            checksum, code = entry[:CHECKSUM_BYTES], entry[CHECKSUM_BYTES:]
            if hashlib.sha256(code).digest() == checksum:
                return compiler.CompileResult._rebuild(context, *pickle.loads(code))
        _announce(self.function.__module__)
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # it holds addresses of this process
            return
        code = serialize.dumps(compiled._reduce())
        path = self._path(signature, compiled.codegen)
        with suppress(OSError):
            with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
                file.write(hashlib.sha256(code).digest() + code)
            Path(file.name).replace(path)

    def _path(self, signature: Any, codegen: Any) -> Path:
        arguments, _ = numba.core.sigutils.normalize_signature(signature)
        key = (self.function.__module__, [str(kind) for kind in arguments], codegen.magic_tuple())
        return cache_folder() / f"{self.function.__name__}-{_digest(repr(key).encode())}"


@cache
def cache_folder() -> Path:
    """This build's folder. Opening it marks it as in use and removes the stalest others."""
    root = Path(os.environ.get("PLYBREED_CACHE") or platformdirs.user_cache_dir("plybreed"))
    folder = root / (FOLDER_PREFIX + _build_hash())
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        os.utime(folder)
        folders = sorted(root.glob(FOLDER_PREFIX + "*"), key=lambda path: path.stat().st_mtime)
        for stale in folders[:-FOLDERS_KEPT]:
            shutil.rmtree(stale)
    return folder


@cache
def processor_kind() -> str:
    """The one that kernels are compiled for."""
    return f"{platform.machine()} {numba.config.CPU_NAME or binding.get_host_cpu_name()}"


def _build_hash() -> str:
    sources = [path for name in COMPILED for path in sorted((ROOT / name).rglob("*.py"))]
    versions = (sys.version, numba.__version__, llvmlite.__version__, np.__version__)
    options = (numba.config.BOUNDSCHECK, int(numba.config.OPT))
    return _digest(b"".join(map(Path.read_bytes, sources)) + repr((versions, options)).encode())


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


@cache
def _announce(module: str) -> None:
    log.warning("Compiling %s (a few seconds, the first time only)", module)

"""Machine code kept on disk between processes.

Numba's own cache notices neither a change to a callee in another file nor a change of options,
and raises on a damaged entry. This one names each entry by its kernel's fingerprint, in a folder
named by the options and versions, and treats a damaged or unwritable entry as absent.
"""

import hashlib
import logging
import os
import pickle
import platform
import secrets
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
import platformdirs
from llvmlite import binding
from numba.core import caching, compiler, serialize
from numba.core.codegen import RuntimeLinker
from numba.core.runtime import rtsys

from plybreed.native.fingerprints import fingerprint
from plybreed.support.writing import patiently

FOLDER_PREFIX = "kernels-"
DAYS_KEPT = 30  # since an entry was last used
CHECKSUM_BYTES = hashlib.sha256().digest_size

log = logging.getLogger(__name__)


class KernelCache(caching.NullCache):
    """One function's cache: a file for each signature, so two processes share no index."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function

    def load_overload(self, signature: Any, context: Any) -> Any:
        with suppress(OSError):
            path = self._path(signature, context.codegen())
            entry = path.read_bytes()
            checksum, code = entry[:CHECKSUM_BYTES], entry[CHECKSUM_BYTES:]
            if hashlib.sha256(code).digest() == checksum:
                with suppress(OSError):  # a read-only cache still serves
                    os.utime(path)
                return compiler.CompileResult._rebuild(context, *pickle.loads(code))
        self._announce()
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # it holds addresses of this process
            return
        code = serialize.dumps(compiled._reduce())
        path = self._path(signature, compiled.codegen)
        with suppress(OSError):
            remove_stale_entries(path.parents[1])
            path.parent.mkdir(parents=True, exist_ok=True)
            # tempfile's own files are private, and a cache may serve other users.
            temporary = path.with_name(secrets.token_hex(8))
            temporary.write_bytes(hashlib.sha256(code).digest() + code)
            patiently(temporary.replace, path)

    def _path(self, signature: Any, codegen: Any) -> Path:
        arguments, _ = numba.core.sigutils.normalize_signature(signature)
        key = (self.function.__module__, [str(kind) for kind in arguments], codegen.magic_tuple())
        digest = _digest(repr(key).encode() + self._fingerprint())
        return cache_folder() / f"{self.function.__name__}-{digest}"

    def _fingerprint(self) -> bytes:
        return fingerprint(self.function)

    def _announce(self) -> None:
        _announce(self.function.__module__)


class UserCache(KernelCache):
    """For a function whose module is named by a hash of all that it depends on."""

    def __init__(
        self, function: Callable[..., Any], holds: Callable[[], bool], announce: Callable[[], None]
    ) -> None:
        """`holds` says whether that hash is still right. If not, nothing is saved or loaded."""
        super().__init__(function)
        self.holds, self.announce = holds, announce

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Users' code may allocate and hash. Readying all of Numba would take far longer."""
        rtsys.initialize(context)
        import_module("numba.cpython.hashing")
        if not self.holds():
            self.announce()
            return None
        return super().load_overload(signature, context)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        """Recursion calls through addresses that only the compiling process fills in."""
        variables = compiled.library._final_module.global_variables
        if not any(it.name.startswith(RuntimeLinker.PREFIX) for it in variables) and self.holds():
            super().save_overload(signature, compiled)

    def _fingerprint(self) -> bytes:
        return b""

    def _announce(self) -> None:
        self.announce()


@cache
def cache_folder() -> Path:
    root = Path(os.environ.get("PLYBREED_CACHE") or platformdirs.user_cache_dir("plybreed"))
    return root / (FOLDER_PREFIX + _build_hash())


@cache
def remove_stale_entries(root: Path) -> None:
    oldest = time.time() - DAYS_KEPT * 24 * 3600
    for entry in root.glob(f"{FOLDER_PREFIX}*/*"):
        with suppress(OSError):  # another process may be doing the same
            if entry.stat().st_mtime < oldest:
                entry.unlink()
                entry.parent.rmdir()  # if that was its last


@cache
def processor_kind() -> str:
    """The one that kernels are compiled for."""
    return f"{platform.machine()} {numba.config.CPU_NAME or binding.get_host_cpu_name()}"


def _build_hash() -> str:
    """This package teaches Numba operations in ways that no fingerprint can follow."""
    sources = sorted(Path(__file__).parent.glob("*.py"))
    versions = (sys.version, numba.__version__, llvmlite.__version__, np.__version__)
    options = (numba.config.BOUNDSCHECK, int(numba.config.OPT))
    return _digest(b"".join(map(Path.read_bytes, sources)) + repr((versions, options)).encode())


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


@cache
def _announce(module: str) -> None:
    log.warning("Compiling %s (a few seconds, the first time only)", module)

"""Object code, and other work of compiling, kept on disk between processes.

An entry is named by its kernel's fingerprint, in a folder named by the options, the versions and
the processor. One that is damaged counts as absent, and one that cannot be written is not kept.
"""

import hashlib
import os
import pickle
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path

import llvmlite
import numpy as np
import platformdirs

from plybreed.native.loader import ObjectCode, numba_folder, processor_features, processor_kind
from plybreed.support.writing import patiently

FOLDER_PREFIX = "kernels-"
DAYS_KEPT = 30  # since an entry was last used
CHECKSUM_BYTES = hashlib.sha256().digest_size
LOCK_PATIENCE = 120  # seconds; the process that holds a lock may have been suspended
NUMBA_SETTINGS = "BOUNDSCHECK", "OPT", "CPU_FEATURES", "ENABLE_AVX"


def read(name: str) -> ObjectCode | None:
    return ObjectCode(*pickle.loads(data)) if (data := read_bytes(name)) else None


def write(code: ObjectCode) -> None:
    write_bytes(code.name, pickle.dumps(tuple(code)))


def read_bytes(name: str) -> bytes | None:
    path = cache_folder() / name
    with suppress(OSError):
        entry = path.read_bytes()
        checksum, data = entry[:CHECKSUM_BYTES], entry[CHECKSUM_BYTES:]
        if _checksum(name, data) == checksum:
            with suppress(OSError):  # a read-only cache still serves
                os.utime(path)
            return data
    return None


def write_bytes(name: str, data: bytes) -> None:
    path = cache_folder() / name
    with suppress(OSError):
        remove_stale_entries(path.parents[1])
        path.parent.mkdir(parents=True, exist_ok=True)
        # tempfile's own files are private, and a cache may serve other users.
        temporary = path.with_name(os.urandom(8).hex())
        temporary.write_bytes(_checksum(name, data) + data)
        patiently(temporary.replace, path)


@contextmanager
def sole_compiler(name: str) -> Iterator[None]:
    """Wait for any other process that is compiling this entry. A killed one's lock lapses."""
    import filelock

    path = cache_folder() / f"{name}.lock"
    with ExitStack() as stack:
        with suppress(OSError, NotImplementedError):  # without the lock, work is only repeated
            path.parent.mkdir(parents=True, exist_ok=True)
            stack.enter_context(filelock.FileLock(path, LOCK_PATIENCE))
        yield
    with suppress(OSError):
        path.unlink()


@cache
def cache_folder() -> Path:
    root = Path(os.environ.get("PLYBREED_CACHE") or platformdirs.user_cache_dir("plybreed"))
    return root.absolute() / (FOLDER_PREFIX + _build_hash())


@cache
def remove_stale_entries(root: Path) -> None:
    oldest = time.time() - DAYS_KEPT * 24 * 3600
    for entry in root.glob(f"{FOLDER_PREFIX}*/*"):
        with suppress(OSError):  # another process may be doing the same
            if entry.stat().st_mtime < oldest:
                entry.unlink()
                entry.parent.rmdir()  # if that was its last


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def _checksum(name: str, data: bytes) -> bytes:
    return hashlib.sha256(name.encode() + data).digest()


def _build_hash() -> str:
    """This package teaches Numba operations in ways that no fingerprint can follow."""
    here = Path(__file__).parent
    sources = sorted([*here.glob("*.py"), *here.glob("compiler/*.py")])
    sources.append(numba_folder() / "_version.py")
    versions = sys.version, llvmlite.__version__, np.__version__
    settings = [os.environ.get(f"NUMBA_{name}") for name in NUMBA_SETTINGS]
    machine = sys.platform, processor_kind(), processor_features()
    text = repr((versions, settings, machine))
    return digest(b"".join(map(Path.read_bytes, sources)) + text.encode())

"""Writing files so that a crash cannot tear them, and a mistake cannot replace them."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from plybreed.support.errors import InputError

LOCK_FILE = ".lock"
SHARING_PATIENCE = 10.0  # seconds, for another process to close a file
TEMPORARY_SUFFIX = ".partial"


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Give `path` to an OSError that names no file, as those of write, flush and fsync do not."""
    try:
        yield
    except OSError as error:
        if error.filename is None and error.errno is not None:
            error.filename = os.fspath(path)
        raise


def patiently(change: Callable[..., object], *arguments: object) -> None:
    """Rename or delete, which Windows refuses for as long as another process has the file open.

    That is usually a moment, for the page or a virus scanner. Nothing tells it from a lack of
    rights, since both are a PermissionError.
    """
    deadline, pause = time.monotonic() + SHARING_PATIENCE, 0.001
    while time.monotonic() < deadline:
        with suppress(PermissionError):
            change(*arguments)
            return
        time.sleep(pause := min(2 * pause, 0.1))
    change(*arguments)


def remove(path: Path) -> None:
    patiently(lambda: path.unlink(missing_ok=True))


def discard(path: Path) -> None:
    """Remove a file that only takes up room, and so is not worth an error."""
    with suppress(PermissionError):
        remove(path)


def write_safely(path: Path, text: str, previous: Path | None = None) -> None:
    with replacing(path, previous) as file:
        file.write(text.encode())


@contextmanager
def replacing(path: Path, previous: Path | None = None) -> Iterator[BinaryIO]:
    """A file to write, which becomes `path` once it is whole. What was there becomes `previous`.

    The caller is the only writer of `path`, so one temporary name serves, and a file left under
    that name by a crash is reused.
    """
    temporary = path.with_name(path.name + TEMPORARY_SUFFIX)
    try:
        with naming(path), temporary.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if previous is not None and path.exists():
            patiently(path.replace, previous)
        patiently(temporary.replace, path)
    finally:
        discard(temporary)


def write_from(path: Path, offset: int, data: bytes) -> None:
    """Keep the first `offset` bytes of `path`, follow them with `data`, and wait for the disk."""
    with naming(path), path.open("ab") as file:
        file.truncate(offset)
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def check_new_file(path: Path, force: bool) -> None:
    """Refuse, before any work is done, an output that would replace a file or cannot be made."""
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"{path} must name a file, in a folder that exists.")
    if path.exists() and not force:
        raise InputError(f"{path} exists. Choose another name, or add --force to replace it.")


@contextmanager
def sole_writer(path: Path, force: bool) -> Iterator[None]:
    """As `check_new_file`, for an output that takes long: nobody else may start on it meanwhile."""
    import filelock

    check_new_file(path, force)
    try:
        lock = filelock.FileLock(path.with_name(path.name + LOCK_FILE), timeout=0).acquire()
    except filelock.Timeout:
        raise InputError(
            f"Another plybreed is writing {path}. Stop it, or choose another name."
        ) from None
    with lock as held:
        try:
            check_new_file(path, force)  # another may have finished it just now
            yield
        finally:
            with suppress(OSError):  # on Windows the release removes it
                Path(held.lock_file).unlink()

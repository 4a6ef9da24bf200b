"""Folders that keep long work, and have one writer at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from plybreed.support.errors import InputError
from plybreed.support.writing import LOCK_FILE, TEMPORARY_SUFFIX

LOCK_PATIENCE = 0.3  # seconds, which outlast a look by `is_locked`
LITTER = (".ds_store", ".localized", "__macosx", "icon\r", "thumbs.db", "desktop.ini", ".directory")


def is_litter(path: Path) -> bool:
    """Whether a file manager left it, merely by showing or copying a folder."""
    return path.name.lower() in LITTER or path.name.startswith("._")


def holds_other_files(folder: Path, marker: str) -> bool:
    """Whether a folder lacks the file that marks it as ours, and has more than its first traces."""
    names = {entry.name for entry in folder.glob("*") if not is_litter(entry)}
    return marker not in names and bool(names - {LOCK_FILE, marker + TEMPORARY_SUFFIX})


@contextmanager
def locked_folder(path: Path, activity: str) -> Iterator[None]:
    """Make the folder if need be, and be its only writer. A killed writer's lock lapses."""
    import filelock

    lock = filelock.FileLock(path / LOCK_FILE, timeout=LOCK_PATIENCE)
    try:
        path.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except filelock.Timeout:
        raise InputError(
            f"Another plybreed is {activity} in {path}. Stop it, or choose another --out."
        ) from None
    except OSError as error:
        raise InputError(f"Cannot keep a run in {path}: {error.strerror}.") from None
    try:
        yield
    except OSError as error:
        if not hasattr(error, "__notes__"):  # as from a run inside a sweep
            error.add_note(
                f"What was last saved in {path} is whole. Mend this, and resume from there."
            )
        raise
    finally:
        lock.release()


def is_locked(folder: Path) -> bool:
    import filelock

    if not (folder / LOCK_FILE).exists():
        return False
    try:
        with filelock.FileLock(folder / LOCK_FILE, timeout=0):
            return False
    except OSError as error:  # nobody trains in a folder that is read-only
        return isinstance(error, filelock.Timeout)

"""Folders that keep long work, have one writer at a time, and go on only as they began."""

import json
from collections.abc import Callable, Container, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from plybreed.support.errors import InputError
from plybreed.support.inputs.fingerprints import without_folders
from plybreed.support.inputs.record import INPUTS_FILE, Inputs
from plybreed.support.writing import LOCK_FILE, TEMPORARY_SUFFIX

LOCK_PATIENCE = 0.3  # seconds, which outlast a look by `is_locked`
LITTER = (".ds_store", ".localized", "__macosx", "icon\r", "thumbs.db", "desktop.ini", ".directory")


class ResumableFolder:
    def __init__(self, path: Path, work: str, settings_file: str) -> None:
        """`work` is what it holds, such as a run. The file of its settings marks it as ours."""
        self.path, self.work, self.settings_file = path, work, path / settings_file

    @property
    def has_record(self) -> bool:
        """Of its inputs."""
        return (self.path / INPUTS_FILE).exists()

    def check_usable(self) -> None:
        """Refuse a path that holds anything but such work, or the first traces of it."""
        if self.path.is_file():
            raise InputError(
                f"{self.path} is a file. A {self.work} needs a folder: choose another --out."
            )
        marker = self.settings_file.name
        names = {entry.name for entry in self.path.glob("*") if not is_litter(entry)}
        if marker not in names and names - {LOCK_FILE, marker + TEMPORARY_SUFFIX}:
            raise InputError(
                f"{self.path} holds other files and no {self.work}. Choose another --out."
            )

    def locked(self, activity: str) -> AbstractContextManager[None]:
        self.check_usable()
        return locked_folder(self.path, activity)

    def check_settings(
        self, stored: Mapping[str, object], asked: Mapping[str, object], files: Container[str]
    ) -> None:
        """Those among `files` may name files, which may have moved if the record knows them."""
        for key, now in asked.items():
            was, may_move = stored.get(key), key in files and self.has_record
            if was != now and not (may_move and _unplaced(was) == _unplaced(now)):
                was, now = ("unset" if it is None else json.dumps(it) for it in (was, now))
                raise InputError(
                    f"The {self.work} in {self.path} has {key} = {was}, and cannot go on with "
                    f"{now}. Resume it with its own settings, or choose another --out."
                )

    def check_inputs(
        self, inputs: Inputs, cure: Callable[[], str] = lambda: "start afresh with another --out"
    ) -> None:
        """Work that has no record takes them as they are."""
        if self.has_record:
            inputs.resume(self.path, self.work, cure)


def _unplaced(setting: object) -> object:
    if isinstance(setting, list):
        return list(map(_unplaced, setting))
    return without_folders(setting) if isinstance(setting, str) else setting


def is_litter(path: Path) -> bool:
    """Whether a file manager left it, merely by showing or copying a folder."""
    return path.name.lower() in LITTER or path.name.startswith("._")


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

"""Reading users' files within a size limit, and writing ours so that a crash cannot tear them."""

import json
import os
import re
import sys
import time
import tomllib
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from plybreed.support.errors import InputError, quote

MAX_TEXT_BYTES = 1_000_000
MAX_LINE_LENGTH = 1_000_000
LOCK_FILE = ".lock"
LOCK_PATIENCE = 0.3  # seconds, which outlast a look by `is_locked`
SHARING_PATIENCE = 10.0  # seconds, for another process to close a file
TEMPORARY_SUFFIX = ".partial"
LITTER = (".ds_store", ".localized", "__macosx", "icon\r", "thumbs.db", "desktop.ini", ".directory")
MAX_KEY_PARTS = 32  # tomllib's time and memory grow with their square
_KEY_PART = r"""\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
_LONG_KEY = re.compile(f"(?:{_KEY_PART}){{{MAX_KEY_PARTS}}}")

Location = str | os.PathLike[str]


def find_path(text: str) -> Path | None:
    """The existing file or folder that `text` names, if it names one."""
    path = os.path.expanduser(text)  # noqa: PTH111 - unlike Path's, these accept any text
    return Path(path) if os.path.exists(path) else None  # noqa: PTH110


def names_python_file(text: Location) -> bool:
    return os.fspath(text).lower().endswith(".py")


def is_litter(path: Path) -> bool:
    """Whether a file manager left it, merely by showing or copying a folder."""
    return path.name.lower() in LITTER or path.name.startswith("._")


def read_text(path: Path) -> str:
    """Read a small UTF-8 file, with or without a byte order mark."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_TEXT_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > MAX_TEXT_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_TEXT_BYTES:,} bytes.")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        if b"\0" in data and not data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
            raise InputError(f"{path} is not a text file.") from None
        raise InputError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None


def read_lines(path: Path, encoding: str = "utf-8-sig") -> Iterator[str]:
    """Stream a file of any size whose meaning is in ASCII, so other bytes may be misread."""
    try:
        with path.open(encoding=encoding, errors="replace") as file:
            for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_LENGTH), ""), 1):
                if "\0" in line:
                    raise InputError(
                        f"{path} is not text in {encoding}. If it is UTF-16, save it again as "
                        "UTF-8, or give replay --encoding utf-16."
                    )
                if len(line) == MAX_LINE_LENGTH:
                    raise InputError(
                        f"Line {number:,} of {path} is past the limit of {len(line):,} characters."
                    )
                yield line
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except (LookupError, UnicodeError) as error:
        raise InputError(f"Cannot read {path} as {quote(encoding)}: {error}.") from None


def parse_toml(text: str) -> dict[str, Any]:
    """Any fault is a ValueError."""
    if _LONG_KEY.search(text):
        raise ValueError(f"a dotted key has more than {MAX_KEY_PARTS} parts")
    try:
        table = tomllib.loads(text)
        if not _holds_huge_number(table):
            return table
    except RecursionError:
        raise ValueError("it nests its values too deeply") from None
    except tomllib.TOMLDecodeError:
        raise
    except ValueError:  # from int(), past Python's own limit on digits
        pass
    raise ValueError("a number in it is too large")


def _holds_huge_number(value: object) -> bool:
    """One that no float can hold."""
    if isinstance(value, dict | list):
        return any(map(_holds_huge_number, value.values() if isinstance(value, dict) else value))
    return isinstance(value, int) and abs(value) > sys.float_info.max


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        return parse_toml(text)
    except ValueError as error:
        place = re.search(r"\(at line ([0-9]+),", str(error))
        line = text.split("\n")[int(place[1]) - 1].removesuffix("\r") if place else None
        shown = f" That line is {quote(line)}." if line else ""  # with any unseen character
        raise InputError(f"{path} is not valid TOML: {error}.{shown}") from None


def read_json(path: Path, cure: str) -> dict[str, Any]:
    """One of our own, which holds an object."""
    try:
        return dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError, RecursionError):
        raise InputError(f"{path} is damaged. {cure}") from None


def check_format(version: object, newest: int, source: object) -> None:
    """Refuse a file whose `format` this release cannot read."""
    if type(version) is not int or version < 1:
        given = ", with no quotes" if isinstance(version, str) else ""
        raise InputError(f"{source} needs a format version: the line `format = {newest}`{given}.")
    if version > newest:
        raise InputError(
            f"{source} has format {version}, and this plybreed reads up to format {newest}. "
            "Upgrade plybreed."
        )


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

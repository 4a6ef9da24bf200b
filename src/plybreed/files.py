"""Reading users' files within a size limit, and writing ours so that a crash cannot tear them."""

import os
import tomllib
from pathlib import Path
from typing import Any

from plybreed.errors import InputError

MAX_TEXT_BYTES = 1_000_000
TEMPORARY_SUFFIX = ".partial"


def find_path(text: str) -> Path | None:
    """The existing file or folder that `text` names, if it names one."""
    path = os.path.expanduser(text)  # noqa: PTH111 - unlike Path's, these accept any text
    return Path(path) if os.path.exists(path) else None  # noqa: PTH110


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
        raise InputError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        return tomllib.loads(text)
    except ValueError as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from None
    except RecursionError:
        raise InputError(f"{path} nests its values too deeply.") from None


def check_format(version: object, newest: int, source: object) -> None:
    """Refuse a file whose `format` this release cannot read."""
    if type(version) is not int or version < 1:
        raise InputError(f"{source} needs a format version: the line `format = {newest}`.")
    if version > newest:
        raise InputError(
            f"{source} has format {version}, and this plybreed reads up to format {newest}. "
            "Upgrade plybreed."
        )


def write_safely(path: Path, text: str, previous: Path | None = None) -> None:
    """Replace `path` in one step, keeping what it held as `previous` if that is given.

    The caller is the only writer of `path`, so one temporary name serves, and a file left under
    that name by a crash is reused.
    """
    temporary = path.with_name(path.name + TEMPORARY_SUFFIX)
    write_from(temporary, 0, text.encode())
    if previous is not None and path.exists():
        path.replace(previous)
    temporary.replace(path)


def write_from(path: Path, offset: int, data: bytes) -> None:
    """Keep the first `offset` bytes of `path`, follow them with `data`, and wait for the disk."""
    with path.open("ab") as file:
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

"""Finding users' files, and reading them within a size limit."""

import json
import os
import re
import tomllib
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterable, Iterator
from io import StringIO
from itertools import chain
from pathlib import Path
from typing import Any

from plybreed.support.errors import InputError, quote

MAX_TEXT_BYTES = 1_000_000
MAX_LINE_LENGTH = 1_000_000
BLOCK_LENGTH = 1 << 18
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
    return lines_in(read_blocks(path, encoding))


def lines_in(blocks: Iterable[str]) -> Iterator[str]:
    return chain.from_iterable(map(StringIO, blocks))


def read_blocks(path: Path, encoding: str = "utf-8-sig") -> Iterator[str]:
    """As `read_lines`, many whole lines at a time. All that precede a faulty one are given."""
    try:
        with path.open(encoding=encoding, errors="replace") as file:
            lines = 0
            while block := file.read(BLOCK_LENGTH):
                last = block.rfind("\n") + 1
                block += file.readline(MAX_LINE_LENGTH - (len(block) - last))
                if "\0" in block:
                    yield block[: block.rfind("\n", 0, block.index("\0")) + 1]
                    raise InputError(
                        f"{path} is not text in {encoding}. If it is UTF-16, save it again as "
                        "UTF-8, or give replay --encoding utf-16."
                    )
                if len(block) - last == MAX_LINE_LENGTH:
                    yield block[:last]
                    number = lines + block.count("\n", 0, last) + 1
                    raise InputError(
                        f"Line {number:,} of {path} is past the limit of {MAX_LINE_LENGTH:,} "
                        "characters."
                    )
                yield block
                lines += block.count("\n")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except (LookupError, UnicodeError) as error:
        raise InputError(f"Cannot read {path} as {quote(encoding)}: {error}.") from None


def parse_toml(text: str) -> dict[str, Any]:
    """Any fault is a ValueError."""
    if _LONG_KEY.search(text):
        raise ValueError(f"a dotted key has more than {MAX_KEY_PARTS} parts")
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise ValueError("it nests its values too deeply") from None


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

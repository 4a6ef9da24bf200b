"""Fingerprints of files, and of values with all that they lead to.

Each part of a value has a fingerprint and a name of its own, such as `fitness > score > SIGN`. So
a refusal can say what changed, and a part that only keeps count can be told from the rest.
"""

import hashlib
import re
from codecs import BOM_UTF8
from collections import deque
from collections.abc import Container, Mapping
from contextlib import suppress
from pathlib import Path
from types import MethodType

from plybreed.support.files import names_python_file
from plybreed.support.inputs.code import BYTECODE, CODE, read_module
from plybreed.support.inputs.descriptions import Describer, Parts

JOINT = " > "
MOST_PARTS = 10_000  # of one value, nearest first
CHUNK_BYTES = 1 << 20
FOLDERS = re.compile(r"(?:^|(?<=:)|(?<=book=)|(?<=dir=)|(?<==)(?=[/\\~.]))[^,=:]*[/\\](?=[^,])")


def fingerprints(
    values: Parts, only: Container[str] | None = None, sources: Mapping[str, str] | None = None
) -> dict[str, str]:
    """By name, for each value and its parts. `sources` has the text that a file had when it ran."""
    found, describer = {}, Describer(sources or {})
    for root in values.items():
        waiting, opened = deque([root]), dict[object, object]()
        while waiting and len(opened) < MOST_PARTS:
            name, value = waiting.popleft()
            if only is None or name in only:
                own, parts = describer.describe(value)
                found[name] = _digest(own)
                if (identity := _identity(value)) not in opened:
                    opened[identity] = value  # which keeps its id from being used again
                    waiting += ((name + JOINT + key, part) for key, part in parts.items())
    return found


def fingerprint(value: object, sources: Mapping[str, str] | None = None) -> str:
    """One for all its parts."""
    found = fingerprints({"": value}, sources=sources)
    return _digest(sorted((name, found[name]) for name in comparable(found, found)))


def comparable(first: Mapping[str, object], second: Mapping[str, object]) -> list[str]:
    """The names that both have. Bytecode follows the layout a little, so it yields to a source."""
    both = first.keys() & second.keys()
    superseded = {name.removesuffix(CODE) + BYTECODE for name in both if name.endswith(CODE)}
    return [name for name in first if name in both and name not in superseded]


def file_fingerprint(path: Path) -> str | None:
    """An editor may change its line endings and byte order mark. None if it cannot be read."""
    if not path.is_file():  # reading a pipe would empty it
        return None
    with suppress(OSError), path.open("rb") as file:
        if names_python_file(path):
            return _digest(read_module(file.read()))
        digest = hashlib.sha256()
        file.seek(len(BOM_UTF8) * (file.read(len(BOM_UTF8)) == BOM_UTF8))
        while chunk := file.read(CHUNK_BYTES) + file.readline(CHUNK_BYTES):
            digest.update(chunk.replace(b"\r\n", b"\n"))
        return digest.hexdigest()[:16]
    return None


def without_folders(text: str) -> str:
    """A path, or a player's text, as it would be wherever its files were kept."""
    return FOLDERS.sub("", text)


def _digest(data: object) -> str:
    return hashlib.sha256(ascii(data).encode()).hexdigest()[:16]


def _identity(value: object) -> object:
    """A method is made anew each time that it is looked up."""
    return (id(value.__self__), id(value.__func__)) if type(value) is MethodType else id(value)

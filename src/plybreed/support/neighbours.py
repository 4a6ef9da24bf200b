"""The *neighbours* of a user's file: the modules and packages beside it that it imports.

They are read with the file, and run for it alone. So two files may have neighbours of one name,
and another process can be sent them all.
"""

import ast
import builtins
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from types import CodeType, ModuleType

from plybreed.support.errors import InputError
from plybreed.support.files import read_text
from plybreed.support.user_code import new_module, run_in

NEVER_BESIDE = sys.stdlib_module_names | {"numba", "numpy", "plybreed"}
MOST_NEIGHBOURS = 200

Sources = Mapping[str, str]
"""Each neighbour's text, by its path from the file's folder, as in `cards/deck.py`."""


def read_neighbours(path: Path, source: str) -> dict[str, str]:
    """Those that it imports, directly or not. Nothing is run to find them."""
    found, waiting = dict[str, str](), [(path.name, source)]
    for importer, text in waiting:  # which grows as it is read
        for name in _imported(text, _package_of(importer)):
            file = next((it for it in _files_of(name) if (path.parent / it).is_file()), path.name)
            if file != path.name and file not in found and _is_beside(path, name):
                found[file] = read_text(path.parent / file)
                waiting.append((file, found[file]))
        if len(found) > MOST_NEIGHBOURS:
            raise InputError(f"{path} imports over {MOST_NEIGHBOURS} files beside it.")
    return dict(sorted(found.items()))


class Neighbourhood:
    """One run of a file and its neighbours. Each is given `names` as globals."""

    def __init__(
        self,
        path: Path,
        codes: Mapping[str, str | ast.Module | CodeType],
        names: Mapping[str, object] | None = None,
    ) -> None:
        """`codes` has the file's own too, under its name."""
        self._path, self._codes, self._names = path, codes, dict(names or {})
        self._imported: dict[str, ModuleType] = {}
        self._tops = {it.removesuffix(".py").partition("/")[0] for it in codes if it != path.name}
        if self._tops:
            self._names["__builtins__"] = vars(builtins) | {"__import__": self._import}
        self.modules: list[ModuleType] = []
        """The file's, and then those of the neighbours that have been imported."""

    def run(self) -> ModuleType:
        return self._run(self._path.stem, self._path.name)

    def _run(self, name: str, file: str | None) -> ModuleType:
        """Without a file it is a plain folder."""
        module = self._imported[name] = new_module(self._path.parent / (file or name), self._names)
        self.modules.append(module)
        if file:
            vars(module)["_neighbour_package"] = _package_of(file)
            run_in(module, self._codes[file])
        return module

    def _import(
        self,
        name: str,
        scope: Mapping[str, object] | None = None,
        own_scope: Mapping[str, object] | None = None,
        members: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        """As `__import__`."""
        whole = _absolute(name, level, str((scope or {}).get("_neighbour_package", "")))
        top, is_from_a_neighbour = whole.partition(".")[0], scope is not vars(self.modules[0])
        if top not in self._tops and not (whole == self._path.stem and is_from_a_neighbour):
            return __import__(name, scope, own_scope, members or (), level)
        module = self._module(whole)
        for member in members or ():
            if not hasattr(module, member) and self._has(f"{whole}.{member}"):
                self._module(f"{whole}.{member}")
        return module if members else self._module(top)

    def _module(self, name: str) -> ModuleType:
        parent, _, last = name.rpartition(".")
        package = self._module(parent) if parent else None
        if name not in self._imported:
            if not self._has(name):
                raise ModuleNotFoundError(f"No module named {name!r}", name=name)
            module = self._run(name, next(filter(self._codes.__contains__, _files_of(name)), None))
            if package:
                setattr(package, last, module)
        return self._imported[name]

    def _has(self, name: str) -> bool:
        place = name.replace(".", "/")
        return any(it == f"{place}.py" or it.startswith(f"{place}/") for it in self._codes)


def _imported(source: str, package: str) -> Iterator[str]:
    """The name of each module that it may import, and of the packages that hold them."""
    with suppress(SyntaxError, ValueError, RecursionError):  # which shows when it is run
        for node in ast.walk(ast.parse(source)):
            if not isinstance(node, ast.Import | ast.ImportFrom):
                continue
            start = ""
            if isinstance(node, ast.ImportFrom):
                start = _absolute(node.module or "", node.level, package) + "."
            for parts in ((start + it.name).split(".") for it in node.names if start != "."):
                yield from (".".join(parts[: end + 1]) for end in range(len(parts)))


def _absolute(name: str, level: int, package: str) -> str:
    """Nothing, if it leads out of all packages."""
    if level == 0:
        return name
    parts = package.split(".") if package else []
    return ".".join(filter(None, [*parts[: len(parts) - level + 1], name])) * (level <= len(parts))


def _files_of(name: str) -> list[str]:
    place = name.replace(".", "/")
    return [f"{place}/__init__.py", f"{place}.py"] if not name.endswith("*") else []


def _package_of(file: str) -> str:
    return file.rpartition("/")[0].replace("/", ".")


def _is_beside(path: Path, name: str) -> bool:
    """As in Python, a folder without `__init__.py` yields to an installed package."""
    if (top := name.partition(".")[0]) in NEVER_BESIDE:
        return False
    if any((path.parent / it).is_file() and it != path.name for it in _files_of(top)):
        return True
    with suppress(ImportError, ValueError):
        return not ((spec := find_spec(top)) and spec.origin)
    return True

"""Running a Python file that the user named, and reporting its faults at its own lines."""

import inspect
import linecache
import platform
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from itertools import count
from pathlib import Path
from types import ModuleType
from typing import Any

from plybreed.errors import ClusterError, InputError
from plybreed.files import find_path, read_text

_module_numbers = count(1)


def find_python_file(text: str) -> Path:
    path = find_path(text)
    if path is None:
        raise InputError(f"There is no file {text}.")
    return path


def run_file(path: Path, source: str) -> ModuleType:
    """Each load has a module name of its own, since Numba tells functions apart by name."""
    module = ModuleType(f"plybreed_user_file_{next(_module_numbers)}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    with faults_reported(path), redirect_stdout(sys.stderr):
        exec(compile(source, str(path), "exec"), vars(module))
    return module


def check_own_copy(path: Path, source: str) -> None:
    """A cluster's worker is sent the text of a file, and may have a copy of its own."""
    if path.is_file() and read_text(path).splitlines() != source.splitlines():
        raise ClusterError(
            f"A worker on {platform.node()} is refused: its {path.absolute()} differs from "
            "yours. Update or remove that copy."
        )


@contextmanager
def faults_reported(path: Path) -> Iterator[None]:
    """Turn an exception that passed through the file into an InputError at its last line there."""
    try:
        yield
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        if isinstance(error, SyntaxError):
            raise InputError(at_line(path, error.lineno, f"SyntaxError: {error.msg}")) from error
        if not lines:
            raise
        raise InputError(at_line(path, lines[-1], f"{type(error).__name__}: {error}")) from error


def check_function(function: Any, name: str, parameters: tuple[str, ...], path: Path) -> None:
    wanted = f"{name}({', '.join(parameters)})"
    if not inspect.isfunction(function):
        raise InputError(f"{path} must define the plain function {wanted}.")
    try:
        inspect.signature(function).bind(*parameters)
    except TypeError:
        line = function.__code__.co_firstlineno
        raise InputError(at_line(path, line, f"this must be {wanted}.")) from None


def at_line(path: Path, line: int | None, problem: str) -> str:
    linecache.checkcache(str(path))
    source = linecache.getline(str(path), line or 0).strip()
    return f"{path}, line {line}: {problem}\n    {source}" if source else f"{path}: {problem}"

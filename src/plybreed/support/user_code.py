"""Running a Python file that the user named, and reporting its faults at its own lines."""

import ast
import inspect
import linecache
import platform
import sys
import traceback
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from contextvars import ContextVar
from itertools import count
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from plybreed.support.errors import ClusterError, InputError, RulesError, printable
from plybreed.support.files import find_path, read_text

LONGEST_MESSAGE = 300

_module_numbers = count(1)
on_worker = ContextVar("on_worker", default=False)
"""Whether this thread works for a cluster."""


class UserCodeError(InputError):
    """It has its line, which may be in a neighbour of the file that it passes through next."""


def find_python_file(text: str) -> Path:
    path = find_path(text)
    if path is None:
        raise InputError(f"There is no file {text}.")
    return path


def run_file(path: Path, source: str | ast.Module, names: Mapping[str, object]) -> ModuleType:
    run_in(module := new_module(path, names), source)
    return module


def new_module(path: Path, names: Mapping[str, object]) -> ModuleType:
    """Each has a name of its own, since Numba tells functions apart by name."""
    module = ModuleType(f"plybreed_user_file_{next(_module_numbers)}")
    vars(module).update(names, __file__=str(path))
    sys.modules[module.__name__] = module
    return module


def run_in(module: ModuleType, source: str | ast.Module | CodeType) -> None:
    path = Path(vars(module)["__file__"])
    with faults_reported(path), redirect_stdout(sys.stderr):
        code = source if isinstance(source, CodeType) else compile(source, str(path), "exec")
        exec(code, vars(module))


def check_own_copy(path: Path, source: str) -> None:
    """A cluster's worker is sent the text of a file, and may have a copy of its own."""
    if on_worker.get() and path.is_file() and read_text(path).splitlines() != source.splitlines():
        raise ClusterError(
            f"A worker on {platform.node()} is refused: its {path.absolute()} differs from "
            "yours. Update or remove that copy."
        )


@contextmanager
def faults_reported(path: Path) -> Iterator[None]:
    """Turn an exception that passed through the file into an InputError at its last line there."""
    try:
        yield
    except (RulesError, UserCodeError):
        raise
    except (Exception, SystemExit) as error:
        if fault := describe_fault(path, error):
            raise UserCodeError(fault) from error
        raise


def describe_fault(path: Path, error: BaseException) -> str | None:
    """The exception and its line, if it passed through the file."""
    if isinstance(error, SyntaxError) and (
        place := _innermost(path, [(error.filename or str(path), error.lineno or 0)])
    ):
        return at_line(*place, f"{type(error).__name__}: {error.msg}")
    frames = traceback.walk_tb(error.__traceback__)
    place = _innermost(path, [(frame.f_code.co_filename, line) for frame, line in frames][::-1])
    said = printable(str(error)[:LONGEST_MESSAGE].partition("\n")[0])
    return place and at_line(*place, f"{type(error).__name__}: {said}".removesuffix(": "))


def at_innermost(path: Path, stack: Iterable[tuple[str, int]], problem: str) -> str:
    file, line = _innermost(path, stack) or (path, None)
    return at_line(file, line, problem)


def _innermost(path: Path, stack: Iterable[tuple[str, int]]) -> tuple[Path, int] | None:
    """Of a stack that is listed from the inside out, the first line in the file or beside it."""
    folder = path.absolute().parent
    for name, line in dict.fromkeys(stack):
        if name.lower().endswith(".py") and Path(name).absolute().parent == folder:
            return path.with_name(Path(name).name), line
    return None


def check_function(function: Any, name: str, parameters: tuple[str, ...], path: Path) -> None:
    wanted = f"{name}({', '.join(parameters)})"
    if not inspect.isfunction(function):
        raise InputError(f"{path} must define the plain function {wanted}.")
    try:
        inspect.signature(function).bind(*parameters)
    except TypeError:
        place = function.__code__.co_filename, function.__code__.co_firstlineno
        raise InputError(at_innermost(path, [place], f"this must be {wanted}.")) from None


def at_line(path: Path, line: int | None, problem: str) -> str:
    linecache.checkcache(str(path))
    source = printable(
        linecache.getline(str(path), line or 0).strip()[:LONGEST_MESSAGE].expandtabs()
    )
    return f"{path}, line {line}: {problem}\n    {source}" if source else f"{path}: {problem}"

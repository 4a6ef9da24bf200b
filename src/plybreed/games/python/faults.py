"""Errors that point at a line of a user's class."""

from pathlib import Path
from traceback import walk_tb

from plybreed.games.python.code import Stack, reached
from plybreed.games.python.watchdog import Endless
from plybreed.support.errors import RulesError, printable
from plybreed.support.user_code import LONGEST_MESSAGE, at_line


class Faults:
    def __init__(self, kind: type, path: Path) -> None:
        self._kind, self._path = kind, path

    def in_method(self, method: str, problem: str, stack: Stack | None = None) -> RulesError:
        """At the innermost of the user's own lines in the stack, or else at the method."""
        code = getattr(getattr(self._kind, method, None), "__code__", None)
        start = (code.co_filename, code.co_firstlineno) if code else (self._path, None)
        file, line = next(iter(self._own(stack or [])), start)
        return RulesError(at_line(Path(file), line, problem))

    def in_place_of(self, error: BaseException) -> BaseException:
        stack = [(it.f_code.co_filename, line) for it, line in walk_tb(error.__traceback__)][::-1]
        if isinstance(error, RulesError | KeyboardInterrupt) or not self._own(stack):
            return error
        said = printable(str(error)[:LONGEST_MESSAGE].partition("\n")[0])
        kind = "" if isinstance(error, Endless) else f"{type(error).__name__}: "
        fault = self.in_method("", f"{kind}{said}".removesuffix(": "), stack)
        fault.__cause__ = error
        return fault

    def _own(self, stack: Stack) -> Stack:
        files = {it.__code__.co_filename for it in reached(self._kind, vars(self._kind))}
        folder = self._path.absolute().parent if self._path.is_file() else None
        return [
            (file, line)
            for file, line in dict.fromkeys(stack)
            if file in files or (file.endswith(".py") and Path(file).absolute().parent == folder)
        ]

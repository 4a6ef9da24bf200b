"""Guards that stop a game's rules from looping or recursing without end.

Compiled code cannot be interrupted, and runaway recursion would crash it. So checks are written
into the file's syntax tree before it runs. A loop over a `range` always ends, and gets none.
"""

import ast
import time
from itertools import count
from pathlib import Path
from typing import Any

from plybreed.native import shared
from plybreed.user_code import EndlessError, at_line, faults_reported

MAX_TURNS = 1_000_000  # of one loop, compiled
MAX_SECONDS = 10  # of one loop, as plain Python, which may be building a table
MAX_DEPTH = 2000  # of recursion, compiled; Python has a limit of its own


@shared
def _no_clock() -> float:
    return 0.0


@shared
def _too_many_turns(turns: int, started: float) -> bool:
    return turns > MAX_TURNS


def _too_long(turns: int, started: float) -> bool:
    return time.monotonic() - started > MAX_SECONDS


PLAIN = {"_guard_clock": time.monotonic, "_guard_endless": _too_long, "_GuardError": EndlessError}
COMPILED = {"_guard_clock": _no_clock, "_guard_endless": _too_many_turns}
"""The globals that guarded code needs."""


def guarded(path: Path, source: str) -> ast.Module:
    with faults_reported(path):
        tree = ast.parse(source, str(path))
    _guard_recursion(path, tree)
    return _LoopGuards(path).visit(tree)


class _LoopGuards(ast.NodeTransformer):
    def __init__(self, path: Path) -> None:
        self.path, self._numbers = path, count()

    def visit(self, node: ast.AST) -> Any:
        if getattr(node, "decorator_list", None):  # the author may be compiling it
            return node
        return super().visit(node)

    def visit_For(self, loop: ast.For) -> ast.AST | list[ast.stmt]:
        return self.generic_visit(loop) if _called(loop.iter) == "range" else self.visit_While(loop)

    def visit_While(self, loop: ast.While | ast.For) -> list[ast.stmt]:
        self.generic_visit(loop)
        turns, started = (f"_guard_{name}_{next(self._numbers)}" for name in ("turns", "started"))
        fault = at_line(self.path, loop.lineno, "this loop never ends.")
        loop.body[:0] = _statements(
            f"{turns} += 1\nif _guard_endless({turns}, {started}): raise _GuardError({fault!r})",
            loop,
        )
        return [*_statements(f"{turns} = 0\n{started} = _guard_clock()", loop), loop]


def _guard_recursion(path: Path, tree: ast.Module) -> None:
    """Each function that can reach itself gets a last argument, which counts its depth."""
    functions = {
        it.name: it
        for it in tree.body
        if isinstance(it, ast.FunctionDef) and not (it.decorator_list or it.args.vararg)
    }
    recursive = _recursive(functions)
    for function in map(functions.__getitem__, recursive):
        for node in ast.walk(function):
            if isinstance(node, ast.Call) and _called(node) in recursive:
                deeper = ast.BinOp(ast.Name("_guard_depth", ast.Load()), ast.Add(), ast.Constant(1))
                node.keywords.append(ast.keyword("_guard_depth", deeper))
        function.args.args.append(ast.arg("_guard_depth"))
        function.args.defaults.append(ast.Constant(0))
        fault = at_line(path, function.lineno, f"{function.name} calls itself without end.")
        function.body[:0] = _statements(
            f"if _guard_depth > {MAX_DEPTH}: raise _GuardError({fault!r})", function
        )
        ast.fix_missing_locations(function)


def _recursive(functions: dict[str, ast.FunctionDef]) -> list[str]:
    reached = {name: set(map(_called, ast.walk(it))) for name, it in functions.items()}
    for through in functions:
        for name in functions:
            if through in reached[name]:
                reached[name] |= reached[through]
    return [name for name in functions if name in reached[name]]


def _called(node: ast.AST) -> str:
    """The name that a node calls, if it calls one."""
    return node.func.id if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) else ""


def _statements(source: str, place: ast.stmt) -> list[ast.stmt]:
    module = ast.parse(source)
    for node in ast.walk(module):
        ast.copy_location(node, place)
    return module.body

"""Guards that stop a game's rules from looping or recursing for too long.

Every turn of a loop is added to a tally, which functions lend to those they call. A loop reads it
only after its free turns. One that is known to be short adds all its turns at once, so the compiler
drops the guards of most loops.
"""

import ast
from collections.abc import Callable, Iterable
from itertools import count
from textwrap import indent
from typing import Any

from plybreed.games.user.scopes import INNER_SCOPES, Scope, bindings, called, last_name, own_nodes
from plybreed.native.guarding import MAX_TALLY

FREE_TURNS = (1024, 64, 32, 16)  # of an innermost loop, of one around that, and so on; then none
MAX_DEPTH = 2000  # of recursion, compiled; Python has a limit of its own
EXHAUSTING = ("list", "max", "min", "set", "sorted", "sum", "tuple")
TOO_LONG = f"takes too long. One call of the rules may loop {MAX_TALLY:,} times in all."


def guard_loops(tree: ast.Module, fault: Callable[[int, str], str]) -> None:
    calls = _Calls(tree)
    for scope in [it for it in ast.walk(tree) if isinstance(it, Scope)]:
        _LoopGuards(calls, scope, fault).guard()


class _Calls:
    """How the file's functions call each other by name."""

    def __init__(self, tree: ast.Module) -> None:
        bound = bindings(tree)
        self.functions = {
            it.name: it
            for it in tree.body
            if isinstance(it, ast.FunctionDef) and bound[it.name] == 1
        }
        self.recursive = self._recursive()
        self._nestings = dict.fromkeys(self.recursive, len(FREE_TURNS))
        self.borrowers = {
            name
            for name, function in self.functions.items()
            if self._nesting_in(name)
            and _takes_more_arguments(function)
            and not _is_generator(function)
        }

    def nesting(self, nodes: Iterable[ast.AST]) -> int:
        """How deep the loops go in them, and in the functions that they call."""
        return max(map(self._nesting_at, nodes), default=0)

    def _nesting_at(self, node: ast.AST) -> int:
        if isinstance(node, ast.For):
            return max(self.nesting([node.iter, *node.orelse]), self.nesting(node.body) + 1)
        inside = self.nesting(ast.iter_child_nodes(node)) + isinstance(node, ast.While)
        return max(inside, self._nesting_in(called(node)), called(node) == "range")

    def _nesting_in(self, name: str) -> int:
        if name in self.functions and name not in self._nestings:
            self._nestings[name] = self.nesting(self.functions[name].body)
        return self._nestings.get(name, 0)

    def _recursive(self) -> set[str]:
        reached = {name: set(map(called, ast.walk(it))) for name, it in self.functions.items()}
        for through in reached:
            for name in reached:
                if through in reached[name]:
                    reached[name] |= reached[through]
        return {name for name in reached if name in reached[name]}


class _LoopGuards(ast.NodeTransformer):
    """For one function, or for the file's top level, whose tally is a global."""

    def __init__(self, calls: _Calls, scope: Scope, fault: Callable[[int, str], str]) -> None:
        self.calls, self.scope, self.fault, self._numbers = calls, scope, fault, count()
        self.name = next((name for name, it in calls.functions.items() if it is scope), "")
        own_names = bindings(scope) if isinstance(scope, ast.FunctionDef) else ()
        self.borrowers = calls.borrowers.difference(own_names)
        self._rows = set[ast.AST]()
        self.recurses = self.name in calls.recursive and _takes_more_arguments(scope)

    def guard(self) -> None:
        loops = self.calls.nesting(self.scope.body)
        self.generic_visit(ast.Module(self.scope.body, []))  # which changes the list in place
        if loops and isinstance(self.scope, ast.FunctionDef):
            self._open_tally(self.scope)

    def visit(self, node: ast.AST) -> Any:
        return node if isinstance(node, INNER_SCOPES) else super().visit(node)

    def visit_While(self, loop: ast.While) -> list[ast.stmt]:
        before, each_turn = self._counting(loop, [loop.test, *loop.body], open_ended=True)
        self.generic_visit(loop)
        loop.body[:0] = _statements(each_turn, loop)
        return [*_statements(before, loop), loop]

    def visit_For(self, loop: ast.For) -> list[ast.stmt]:
        is_range, free = last_name(loop.iter) in ("range", "prange"), self._free_turns(loop.body)
        before, each_turn = self._counting(loop, loop.body, open_ended=not is_range)
        self.generic_visit(loop)
        naming: list[ast.stmt] = []
        if is_range:
            name = self._new_name()
            naming.append(ast.Assign([ast.Name(name, ast.Store())], loop.iter))
            loop.iter = ast.copy_location(ast.Name(name, ast.Load()), loop.iter)
        if isinstance(loop.iter, ast.Name):
            long = self._new_name()
            before += f"; {long} = _guard_is_long(_guard_tally, {loop.iter.id}, {free})"
            each_turn = f"if {long}:\n{indent(each_turn, ' ')}"
        loop.body[:0] = _statements(each_turn, loop)
        return [*(ast.copy_location(it, loop) for it in naming), *_statements(before, loop), loop]

    def visit_ListComp(self, node: ast.ListComp | ast.SetComp | ast.DictComp) -> ast.AST:
        """Numba makes an array of nested lists only if it can see the ranges of the rows."""
        if isinstance(node, ast.ListComp):
            self._rows.add(node.elt)
        self.generic_visit(node)
        for each in node.generators if node not in self._rows else ():
            each.iter = self._tallied(each.iter)
        return node

    visit_SetComp = visit_DictComp = visit_ListComp  # noqa: N815

    def visit_Call(self, call: ast.Call) -> ast.AST:
        self.generic_visit(call)
        if called(call) in EXHAUSTING:
            call.args = list(map(self._tallied, call.args))
        is_starred = any(isinstance(it, ast.Starred) for it in call.args)
        if called(call) in self.borrowers and not is_starred:  # Numba would refuse a keyword
            _pass(call, "_guard_tally", "_guard_lend(_guard_tally)")
        callee = self.calls.functions.get(called(call))
        if self.recurses and called(call) in self.calls.recursive and _takes_more_arguments(callee):
            _pass(call, "_guard_depth", "_guard_depth + 1")
        return call

    def _counting(
        self, loop: ast.stmt, repeated: Iterable[ast.AST], open_ended: bool
    ) -> tuple[str, str]:
        """The code for before a loop, and for each of its turns."""
        turns, deadline = self._new_name(), self._new_name()
        before, over, problem = f"{turns} = 0", "_guard_is_spent(_guard_tally)", TOO_LONG
        if open_ended:
            before += f"; {deadline} = _guard_deadline()"
            over, problem = f"_guard_is_endless({turns}, {deadline}) or {over}", "never ends."
        due = f"{turns} > {self._free_turns(repeated)}"
        stop = self._stop_if(f"{due} and ({over})", loop, f"this loop {problem}")
        return before, f"{turns} += 1; _guard_add_turns(_guard_tally, 1)\n{stop}"

    def _free_turns(self, repeated: Iterable[ast.AST]) -> int:
        inner = self.calls.nesting(repeated)
        return FREE_TURNS[inner] if inner < len(FREE_TURNS) else 0

    def _new_name(self) -> str:
        return f"_guard_{next(self._numbers)}"

    def _tallied(self, node: ast.expr) -> ast.expr:
        if called(node) != "range":
            return node
        fault = ast.Constant(self.fault(node.lineno, f"this loop {TOO_LONG}"))
        guard, tally = (ast.Name(it, ast.Load()) for it in ("_guard_add_range", "_guard_tally"))
        return ast.copy_location(ast.Call(guard, [tally, node, fault], []), node)

    def _open_tally(self, function: ast.FunctionDef) -> None:
        borrows = self.name in self.calls.borrowers
        lines = [f"_guard_tally = _guard_open_tally({'_guard_tally' if borrows else None})"]
        if borrows:
            _take(function, "_guard_tally", None)
        if self.recurses:
            _take(function, "_guard_depth", 0)
            endless = f"{self.name} calls itself without end."
            lines += [
                "_guard_add_turns(_guard_tally, 1)",
                self._stop_if(f"_guard_depth > {MAX_DEPTH}", function, endless),
                self._stop_if("_guard_is_spent(_guard_tally)", function, f"{self.name} {TOO_LONG}"),
            ]
        function.body[:0] = _statements("\n".join(lines), function)

    def _stop_if(self, condition: str, place: ast.stmt, problem: str) -> str:
        return f"if {condition}: raise _GuardError({self.fault(place.lineno, problem)!r})"


def _takes_more_arguments(function: ast.AST | None) -> bool:
    """Of decorators, only Numba's let them through, and not if they are given a signature."""
    return (
        isinstance(function, ast.FunctionDef)
        and not function.args.vararg
        and all(
            "jit" in last_name(it) and not getattr(it, "args", ()) for it in function.decorator_list
        )
    )


def _is_generator(function: ast.FunctionDef) -> bool:
    """One may outlive its caller's tally."""
    return any(isinstance(it, ast.Yield | ast.YieldFrom) for it in own_nodes(function))


def _take(function: ast.FunctionDef, name: str, default: int | None) -> None:
    function.args.args.append(ast.arg(name))
    function.args.defaults.append(ast.Constant(default))


def _pass(call: ast.Call, name: str, source: str) -> None:
    call.keywords.append(ast.keyword(name, _parse(source, call, "eval").body))


def _statements(source: str, place: ast.AST) -> list[ast.stmt]:
    return _parse(source, place, "exec").body


def _parse(source: str, place: ast.AST, mode: str) -> Any:
    tree = ast.parse(source, mode=mode)
    for node in ast.walk(tree):
        ast.copy_location(node, place)
    return tree

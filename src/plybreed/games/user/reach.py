"""Which of the functions and classes in a game's files its rules use."""

import ast
import builtins
import inspect
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

from plybreed.games.user.scopes import bound_names

UNDEFINED = object()


class Reached(NamedTuple):
    value: Any
    """A class, or a function without its decorators."""
    tree: ast.FunctionDef | ast.ClassDef
    file: Path
    names: dict[str, Any]
    """Its globals."""

    def globals_in(self, node: ast.AST) -> Iterator[tuple[ast.Name | ast.Attribute, Any]]:
        """Each global that is read there, in full as in `np.zeros`, and its value or UNDEFINED."""
        own, inner = bound_names(self.tree), set[ast.AST]()
        for each in _run_nodes(node):
            if isinstance(each, ast.Name | ast.Attribute) and each not in inner:
                base, steps = each, list[str]()
                while isinstance(base, ast.Attribute):
                    base, steps = base.value, [base.attr, *steps]  # type: ignore[assignment]
                    inner.add(base)
                if isinstance(base, ast.Name) and base.id not in own:
                    yield self._follow(base, steps)

    def _follow(self, base: ast.Name, steps: list[str]) -> tuple[ast.Name | ast.Attribute, Any]:
        node: ast.Name | ast.Attribute = base
        value = self.names.get(base.id, vars(builtins).get(base.id, UNDEFINED))
        for step in steps:
            if not isinstance(value, ModuleType):
                break
            node = ast.copy_location(ast.Attribute(node, step, ast.Load()), base)
            value = getattr(value, step, UNDEFINED)
        return node, value


def reach(
    roots: Iterable[object], modules: Iterable[ModuleType], texts: Mapping[str, str]
) -> list[Reached]:
    """`texts` has each file's by its path. Only definitions at a file's top level are listed."""
    defined = {}
    for names in map(vars, modules):
        for node in ast.parse(texts.get(names["__file__"], "")).body:
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                value = _unwrapped(names.get(node.name))
                defined[id(value)] = Reached(value, node, Path(names["__file__"]), names)
    reached, waiting, seen = [], list(roots), set[int]()
    for value in map(_unwrapped, waiting):  # which grows as it is read
        if id(value) in seen:
            continue
        seen.add(id(value))
        if isinstance(value, FunctionType | type) and id(value) in defined:
            reached.append(found := defined[id(value)])
            waiting += (it for _, it in found.globals_in(found.tree))
        elif type(value) in (dict, list, tuple):
            waiting += filter(callable, value.values() if isinstance(value, dict) else value)
        elif id(type(value)) in defined:
            waiting.append(type(value))
    return reached


def _unwrapped(value: Any) -> Any:
    return inspect.unwrap(value) if callable(value) and not isinstance(value, type) else value


def _run_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """As `ast.walk`, but without what is worked out only as a function is defined."""
    yield node
    for field, part in ast.iter_fields(node):
        is_heading = isinstance(node, ast.FunctionDef) and field != "body"
        for child in part if isinstance(part, list) else [part]:
            if isinstance(child, ast.AST) and not is_heading and field != "annotation":
                yield from _run_nodes(child)

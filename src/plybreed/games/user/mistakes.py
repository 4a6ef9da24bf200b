"""Mistakes that compiling would have refused, and that plain Python would meet late or never."""

import ast
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from types import ModuleType

import numpy as np

from plybreed.games.user.randomness import DRAWS, check_no_draws
from plybreed.games.user.reach import UNDEFINED, Reached
from plybreed.games.user.scopes import bound_names
from plybreed.support.errors import InputError, RulesError
from plybreed.support.inputs.fingerprints import fingerprint
from plybreed.support.user_code import at_line

CHANGING_METHODS = {
    *("append", "appendleft", "extend", "insert", "pop", "popleft", "popitem", "remove", "clear"),
    *("add", "discard", "update", "sort", "reverse", "rotate", "fill"),
}
CHANGES_GLOBAL = (
    "the rules change the global {}. A search plays many lines at once, so all that changes "
    "belongs in state.board or state.extra. For working space, use a local variable."
)


def check_plain(rules: Sequence[Reached]) -> None:
    """Raises InputError, with its line, at the first mistake."""
    for each in rules:
        for node, value in each.globals_in(each.tree):
            if value is UNDEFINED and isinstance(node, ast.Name) and not node.id.startswith("__"):
                problem = f"name '{node.id}' is not defined."
                raise InputError(at_line(each.file, node.lineno, problem))
        for line in _imports_of_random(each.tree):
            raise InputError(at_line(each.file, line, DRAWS))
        members = vars(each.value).values() if isinstance(each.value, type) else [each.value]
        check_no_draws(each.file, members)
    for each, name, line in _changes_that_matter(rules):
        raise InputError(at_line(each.file, line, CHANGES_GLOBAL.format(name)))


class Constants:
    """The tables that the rules seem only to read. They may yet change one under another name."""

    def __init__(self, rules: Sequence[Reached]) -> None:
        changed = {name.id for each in rules for _, name in changes_of_globals(each)}
        self._tables = {
            id(value): (each.file, node, value, fingerprint(value))
            for each in rules
            for node, value in each.globals_in(each.tree)
            if type(value) in (list, set, deque, np.ndarray) or (type(value) is dict and value)
            if ast.unparse(node) not in changed
        }
        self._calls, self._next_look = 0, 4

    def audit(self) -> None:
        """After each call of the rules. It looks ever more seldom, and so costs nothing."""
        self._calls += 1
        if self._calls >= self._next_look:
            self._next_look *= 4
            for file, node, value, before in self._tables.values():
                if fingerprint(value) != before:
                    problem = CHANGES_GLOBAL.format(ast.unparse(node))
                    raise RulesError(at_line(file, node.lineno, problem))


def _imports_of_random(tree: ast.AST) -> Iterator[int]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            words = ast.unparse(node).replace(".", " ").replace(",", " ").split()
            if "random" in words or "secrets" in words:
                yield node.lineno


def _changes_that_matter(rules: Sequence[Reached]) -> Iterator[tuple[Reached, str, int]]:
    """A log or a count that the rules never read does no harm, and nor does a memo."""
    changes, readers = [], defaultdict[str, list[Reached]](list)
    for each in rules:
        own, found = _own_names(each.tree), changes_of_globals(each)
        changes += [(each, node, name) for node, name in found]
        written = {name for node, name in found if isinstance(node, ast.stmt)}
        for node in ast.walk(each.tree):
            if isinstance(node, ast.Name) and node.id not in own and node not in written:
                readers[node.id].append(each)
    for each, node, name in changes:
        is_private = all(it is each for it in readers[name.id])
        if readers[name.id] and not (is_private and _fills_memo(each, node, name)):
            yield each, name.id, name.lineno


def changes_of_globals(reached: Reached) -> list[tuple[ast.AST, ast.Name]]:
    own = _own_names(reached.tree)
    return [(node, name) for node, name in _changes(reached) if name.id not in own]


def _own_names(tree: ast.AST) -> set[str]:
    declared = (it.names for it in ast.walk(tree) if isinstance(it, ast.Global))
    return bound_names(tree).difference(*declared)


def _changes(reached: Reached) -> Iterator[tuple[ast.AST, ast.Name]]:
    """Each change, and the variable at its root. It is a statement unless its value is used."""
    statements = {id(it.value): it for it in ast.walk(reached.tree) if isinstance(it, ast.Expr)}
    for node in ast.walk(reached.tree):
        match node:
            case ast.Assign(targets) | ast.Delete(targets):
                pass
            case ast.AugAssign(target) | ast.AnnAssign(target):
                targets = [target]
            case ast.Call(ast.Attribute(owner, method)) if method in CHANGING_METHODS:
                root = next(_roots(owner), None)
                is_function = (
                    root is owner and root and isinstance(reached.names.get(root.id), ModuleType)
                )
                targets = [] if is_function else [owner]  # as np.sort is
            case _:
                targets = []
        for name in (root for target in targets for root in _roots(target)):
            yield statements.get(id(node), node), name


def _roots(target: ast.AST) -> Iterator[ast.Name]:
    match target:
        case ast.Name():
            yield target
        case ast.Subscript(value) | ast.Attribute(value) | ast.Starred(value):
            yield from _roots(value)
        case ast.Tuple(items) | ast.List(items):
            yield from (root for item in items for root in _roots(item))


def _fills_memo(reached: Reached, change: ast.AST, name: ast.Name) -> bool:
    """Whether it is `MEMO[key] = answer`, in a function that returns that answer or the entry."""
    if not (isinstance(change, ast.Assign) and type(reached.names.get(name.id)) is dict):
        return False
    if any(isinstance(it, ast.Name) and it.id == name.id for it in ast.walk(change.value)):
        return False
    returns = (it.value for it in ast.walk(reached.tree) if isinstance(it, ast.Return) and it.value)
    kept = {*map(ast.unparse, change.targets)}
    kept |= {change.value.id} if isinstance(change.value, ast.Name) else set()
    return not kept.isdisjoint(map(ast.unparse, returns))

"""Reading a syntax tree: what a function does itself, and which of the file's others it calls."""

import ast
from collections import Counter
from collections.abc import Iterator

Scope = ast.Module | ast.FunctionDef
INNER_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)


def own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """All that is under a node, but for the insides of the functions and classes it defines."""
    for child in node.body if isinstance(node, Scope) else ast.iter_child_nodes(node):
        yield child
        if not isinstance(child, INNER_SCOPES):
            yield from own_nodes(child)


def bindings(scope: Scope) -> Counter[str]:
    """How many times it gives each name a value."""
    names = Counter(parameters(scope) if isinstance(scope, ast.FunctionDef) else ())
    for node in own_nodes(scope):
        match node:
            case ast.Name(name, ast.Store()) | ast.FunctionDef(name) | ast.ClassDef(name):
                names[name] += 1
            case ast.alias(name, other_name):
                names[other_name or name] += 1
    return names


def bound_names(definition: ast.AST) -> set[str]:
    """Every name that is given a value inside it, in whatever scope."""
    names = set[str | None]()
    for node in ast.walk(definition):
        match node:
            case ast.Name(name, ast.Store() | ast.Del()) | ast.arg(name):
                names.add(name)
            case ast.alias(name, other_name):
                names.add(other_name or name.partition(".")[0])
            case _ if node is not definition:  # a def, a class, an `except` or a pattern
                names |= {getattr(node, "name", None), getattr(node, "rest", None)}
    return set(filter(None, names))


def parameters(function: ast.FunctionDef) -> list[str]:
    return [it.arg for it in ast.walk(function.args) if isinstance(it, ast.arg)]


def called(node: ast.AST) -> str:
    """The name that a node calls, if it calls one."""
    return node.func.id if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) else ""


def last_name(node: ast.AST) -> str:
    """As in `njit`, `numba.njit` and `numba.njit(cache=True)`."""
    match node:
        case ast.Name(name) | ast.Attribute(attr=name):
            return name
        case ast.Call(function):
            return last_name(function)
    return ""

"""Guards against an index that falls below 0, and so wraps round the board or the extra numbers.

That is nearly always a missing bound. One that is written as negative, as in `board[x, -1]`, is
meant, and gets no guard.
"""

import ast
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from plybreed.games.user.scopes import bindings, called, last_name, own_nodes, parameters

ARRAYS = ("board", "extra")
RETURNED = "return"  # which stands among a function's variables
WRAPS = (
    "an index fell below 0, and would wrap round to the far end. Check its bound first. "
    "To wrap round on purpose, use %, as in (x - 1) % WIDTH."
)


def guard_indexes(
    tree: ast.Module, fault: Callable[[int, str], str], others: Sequence[ast.Module] = ()
) -> None:
    """An array may be handed to it from `others`, which are the rest of the game's files."""
    functions = _functions_in([tree])
    arrays = _Arrays(functions + _functions_in(others), across_files=bool(others))
    for function in functions:
        function.decorator_list = list(map(_checking_bounds, function.decorator_list))
        computed = _computed_names(function)
        for node in list(own_nodes(function)) if function.name != "describe" else ():
            if isinstance(node, ast.Subscript) and arrays.holds(function.name, node.value):
                node.slice = _guarded(node.slice, computed, fault(node.lineno, WRAPS))


def _functions_in(trees: Sequence[ast.Module]) -> list[ast.FunctionDef]:
    return [it for tree in trees for it in ast.walk(tree) if isinstance(it, ast.FunctionDef)]


def _checking_bounds(decorator: ast.expr) -> ast.expr:
    """A function that its author has Numba compile would write past an array's end."""
    if last_name(decorator) not in ("jit", "njit"):
        return decorator
    call = decorator if isinstance(decorator, ast.Call) else ast.Call(decorator, [], [])
    if all(it.arg not in ("boundscheck", None) for it in call.keywords):
        call.keywords.append(ast.keyword("boundscheck", ast.Constant(True)))
    return ast.copy_location(call, decorator)


class _Arrays:
    """Which variables may hold a state's array, a part of it, or another in its shape."""

    def __init__(self, functions: list[ast.FunctionDef], across_files: bool) -> None:
        self.names = defaultdict[str, set[str]](lambda: set(ARRAYS))
        """By function."""
        callee_of = last_name if across_files else called
        flows = [flow for it in functions for flow in _flows(it, functions, callee_of)]
        while found := [
            (target, name)
            for source, value, target, name in flows
            if name not in self.names[target] and self.holds(source, value)
        ]:
            for target, name in found:
                self.names[target].add(name)

    def holds(self, function: str, node: ast.AST) -> bool:
        match node:
            case ast.Name(name):
                return name in self.names[function]
            case ast.Attribute(value, name):
                return name in ARRAYS or (name != "shape" and self.holds(function, value))
            case ast.Call(ast.Name(name)):
                return RETURNED in self.names[name]
            case ast.Subscript(value) | ast.Call(value) | ast.Compare(value) | ast.BinOp(value):
                return self.holds(function, value)
            case ast.IfExp(_, first, second):
                return self.holds(function, first) or self.holds(function, second)
        return False


def _flows(
    function: ast.FunctionDef, functions: list[ast.FunctionDef], callee_of: Callable[[ast.AST], str]
) -> Iterator[tuple[str, ast.AST, str, str]]:
    """Each value in it that is given to a variable, and that variable, both with their function."""
    own = function.name
    yield from ((own, value, own, name) for name, value in _assignments(function))
    for node in own_nodes(function):
        if isinstance(node, ast.Return) and node.value:
            yield own, node.value, own, RETURNED
        for callee in functions if isinstance(node, ast.Call) else ():
            if isinstance(node, ast.Call) and callee.name == callee_of(node):
                given = dict(zip(parameters(callee), node.args, strict=False))
                given |= {it.arg: it.value for it in node.keywords if it.arg}
                yield from ((own, value, callee.name, name) for name, value in given.items())


def _assignments(function: ast.FunctionDef) -> Iterator[tuple[str, ast.AST]]:
    """Each name, and what it is taken from."""
    for node in own_nodes(function):
        match node:
            case ast.Assign(targets, value):
                for target in targets:
                    yield from _unpacked(target, value)
            case ast.AnnAssign(target, value=ast.expr() as value) | ast.NamedExpr(target, value):
                yield from _unpacked(target, value)
            case ast.For(target, items) | ast.comprehension(target, items):
                yield from _unpacked(target, ast.Starred(items))
            case ast.AugAssign(target):
                yield from _unpacked(target, node)


def _unpacked(target: ast.AST, value: ast.AST) -> Iterator[tuple[str, ast.AST]]:
    match target, value:
        case ast.Name(name), (ast.Starred(source) | source):
            yield name, source
        case ast.Tuple(targets), ast.Tuple(values) if len(targets) == len(values):
            for pair in zip(targets, values, strict=True):
                yield from _unpacked(*pair)
        case ((ast.Tuple(targets) | ast.List(targets)), _):
            for each in targets:
                yield from _unpacked(each, value)


def _computed_names(function: ast.FunctionDef) -> set[str]:
    """Its variables, but for those that only take values that are written out."""
    assignments = list(_assignments(function))
    computed = {*parameters(function), *bindings(function).keys() - dict(assignments).keys()}
    while found := {name for name, it in assignments if _is_computed(it, computed)} - computed:
        computed |= found
    return computed


def _is_computed(node: ast.AST, computed: set[str]) -> bool:
    """Whether it could be negative by accident."""
    match node:
        case ast.UnaryOp(ast.USub() | ast.Invert()):
            return False
        case ast.BinOp(ast.UnaryOp(ast.USub()), ast.Sub() | ast.Mult()) | ast.BinOp(op=ast.Mod()):
            return False
        case ast.IfExp(_, first, second):
            return _is_computed(first, computed) or _is_computed(second, computed)
        case ast.Name(name):
            return name in computed
        case ast.Tuple(items) | ast.List(items):
            return any(_is_computed(it, computed) for it in items)
    return not isinstance(node, ast.Constant)


def _guarded(index: ast.expr, computed: set[str], fault: str) -> ast.expr:
    match index:
        case ast.Tuple(items):
            index.elts = [_guarded(it, computed, fault) for it in items]
        case ast.Slice(lower, upper):
            index.lower, index.upper = (
                it and _guarded(it, computed, fault) for it in (lower, upper)
            )
        case ast.IfExp(_, first, second):
            index.body, index.orelse = (_guarded(it, computed, fault) for it in (first, second))
        case _ if _is_computed(index, computed) and not isinstance(index, ast.Starred):
            guard = ast.Name("_guard_from_zero", ast.Load())
            return ast.copy_location(ast.Call(guard, [index, ast.Constant(fault)], []), index)
    return index

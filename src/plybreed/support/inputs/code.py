"""Reading users' Python as plain data that comments, layout and Python's version do not change."""

import ast
import dis
import linecache
import sys
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache, partial
from types import CodeType
from typing import Any, NamedTuple

CODE, BYTECODE = "the code", f"the code (as {sys.implementation.cache_tag} compiled it)"
IDLE_FIELDS = {"ctx", "kind", "type_comment", "type_params", "annotation", "returns"}
LOGGING_METHODS = {"debug", "info", "warning", "error", "exception", "critical"}
IDLE_INSTRUCTIONS = {"NOP", "NOT_TAKEN", "EXTENDED_ARG"}
UNREADABLE = (SyntaxError, ValueError, RecursionError)

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda


class NamePath(NamedTuple):
    """A name and the attributes and constant keys that follow it, as in `args.limits["depth"]`."""

    name: str
    steps: tuple[str | tuple[object], ...] = ()
    """An attribute's name, or a key in a tuple."""

    def __str__(self) -> str:
        steps = (f".{it}" if isinstance(it, str) else f"[{it[0]!a}]" for it in self.steps)
        return self.name + "".join(steps)


class Reading(NamedTuple):
    """Of a function."""

    forms: dict[str, str]
    """Its BYTECODE, and its CODE unless there is no source."""
    references: list[NamePath]
    """To its parameters, and to whatever is outside it."""
    imports: list[str]


def read_module(source: bytes) -> object:
    try:
        return _outline(_WithoutRemarks().visit(ast.parse(source)), {})
    except UNREADABLE:
        return source.split()


@lru_cache(maxsize=4096)
def read_function(code: CodeType, source: str | None) -> Reading:
    """Without a `source`, its file is read."""
    forms = {BYTECODE: ascii(_steps(code))}
    outer = {*code.co_freevars, *_global_names(code)}
    parameters = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    if (definition := _definition_of(code, source or _source_of(code))) is None:
        return Reading(forms, list(map(NamePath, sorted({*outer, *parameters}))), [])
    definition = _WithoutRemarks().visit(definition)
    body = definition.body if isinstance(definition.body, list) else [definition.body]
    nodes = [node for part in body for node in ast.walk(part)]
    written = {it.arg for it in ast.walk(definition.args) if isinstance(it, ast.arg)}
    known = outer | written
    parameters = tuple(filter(written.__contains__, parameters))  # a game's guards add their own
    assigned = (it.id for it in nodes if isinstance(it, ast.Name) and type(it.ctx) is ast.Store)
    own = dict.fromkeys(name for name in assigned if name not in known)
    numbered = {name: number for number, name in enumerate(own)}
    references = {it for part in body for it in _references(part) if it.name in known}
    if any(isinstance(it, ast.Name) and it.id == "super" for it in nodes):  # which passes self on
        references |= set(map(NamePath, parameters[:1]))
    imports = [it.module or "" for it in nodes if isinstance(it, ast.ImportFrom) and not it.level]
    imports += [each.name for it in nodes if isinstance(it, ast.Import) for each in it.names]
    forms[CODE] = ascii((parameters, _outline(body, numbered)))
    return Reading(forms, sorted(references, key=str), imports)


def _global_names(code: CodeType) -> set[str]:
    instructions = (it for each in _nested(code) for it in dis.get_instructions(each))
    return {it.argval for it in instructions if it.opname.endswith(("_GLOBAL", "LOAD_NAME"))}


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _source_of(code: CodeType) -> str:
    """Its file's text, or nothing if that has been edited since it was run."""
    linecache.checkcache(code.co_filename)
    source = "".join(linecache.getlines(code.co_filename))
    with suppress(*UNREADABLE):
        if _steps(code) in map(_steps, _namesakes(code, source)):
            return source
    return ""


def _namesakes(code: CodeType, source: str) -> Iterator[CodeType]:
    """A file is compiled whole, and a notebook's cell a statement at a time."""
    tree = ast.parse(source)
    for module in (tree, *(ast.Module([statement], []) for statement in tree.body)):
        for each in _nested(compile(module, code.co_filename, "exec", dont_inherit=True)):
            if (each.co_name, each.co_firstlineno) == (code.co_name, code.co_firstlineno):
                yield each


def _definition_of(code: CodeType, source: str) -> Any:
    """Lambdas may share a line. Then it is the innermost that holds most of the instructions."""

    def holds(definition: Definition) -> int:
        if not isinstance(definition, ast.Lambda):
            return 0
        body = definition.body
        start, end = (body.lineno, body.col_offset), (body.end_lineno, body.end_col_offset)
        spans: Iterator[Any] = (it for it in code.co_positions() if None not in it)
        return sum(start <= (top, left) and (low, right) <= end for top, low, left, right in spans)

    found = [
        node
        for node in ast.walk(ast.parse(source))
        if isinstance(node, Definition)
        and getattr(node, "name", "<lambda>") == code.co_name
        and [*getattr(node, "decorator_list", ()), node][0].lineno == code.co_firstlineno
    ]
    return max(reversed(found), key=holds, default=None)


def _references(node: ast.AST) -> Iterator[NamePath]:
    steps: list[str | tuple[object]] = []
    while True:
        match node:
            case ast.Attribute(value=node, attr=name):
                steps.insert(0, name)
            case ast.Subscript(value=inner, slice=ast.Constant(value=str(key))):
                steps.insert(0, (key,))
                node = inner
            case _:
                break
    if isinstance(node, ast.Name):
        yield NamePath(node.id, tuple(steps))
    for child in ast.iter_child_nodes(node):
        yield from _references(child)


def _outline(node: object, numbered: dict[str, int]) -> object:
    """Empty fields are left out, as each Python has some that the last had not."""
    match node:
        case list():
            return [_outline(each, numbered) for each in node]
        case ast.Name():
            return "Name", numbered.get(node.id, node.id)
        case ast.JoinedStr():
            return "JoinedStr", _outline([it for it in node.values if _has_text(it)], numbered)
        case ast.AST():
            fields = (it for it in sorted(ast.iter_fields(node)) if it[1] not in (None, []))
            kept = [(key, _outline(it, numbered)) for key, it in fields if key not in IDLE_FIELDS]
            return type(node).__name__, kept
    return hex(node) if type(node) is int else node


def _has_text(part: ast.expr) -> bool:
    return not (isinstance(part, ast.Constant) and part.value == "")


class _WithoutRemarks(ast.NodeTransformer):
    """Takes out docstrings, annotations, and what only prints or logs."""

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.Pass) or _is_remark(node):
            return None
        if isinstance(node, ast.AnnAssign) and node.value:
            node = ast.Assign([node.target], node.value)
        return self.generic_visit(node)


def _is_remark(node: ast.AST) -> bool:
    match node:
        case ast.Expr(ast.Constant() | ast.Call(ast.Name("print"))):
            return True
        case ast.Expr(ast.Call(ast.Attribute(attr=method))):
            return method in LOGGING_METHODS
        case ast.If() | ast.With():
            return all(map(_is_remark, [*node.body, *getattr(node, "orelse", ())]))
    return False


def _steps(constant: object) -> object:
    """Bytecode, without its lines or the order of its constants."""
    if isinstance(constant, frozenset):
        return sorted(map(ascii, constant))
    if not isinstance(constant, CodeType):
        return hex(constant) if type(constant) is int else ascii(constant)
    kept = [it for it in dis.get_instructions(constant) if it.opname not in IDLE_INSTRUCTIONS]
    place = partial(bisect_left, [it.offset for it in kept])
    return [(it.opname, (place if it.opcode in dis.hasjrel else _steps)(it.argval)) for it in kept]

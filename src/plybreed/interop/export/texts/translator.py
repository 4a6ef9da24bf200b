"""Plain Python functions, and all that they call, as code for the machine.

Whatever a function reads from outside itself is a constant, as it stands when it is translated.
"""

import ast
import builtins
import inspect
import linecache
from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cache, partial
from numbers import Integral
from types import FunctionType, MethodType
from typing import Any

import numpy as np

from plybreed.interop.export.texts import library, machine
from plybreed.interop.export.texts.machine import (
    CALL,
    CONSTANT,
    COPY,
    DROP,
    FALSE,
    JUMP,
    JUMP_UNLESS,
    LOAD,
    NONE,
    PACK,
    STORE,
    TRUE,
    Machine,
)

Function = ast.FunctionDef | ast.Lambda
OPERATORS: dict[type, tuple[int, Any]] = {
    ast.Add: (machine.ADD, library.add),
    ast.Sub: (machine.SUBTRACT, library.refuse),
    ast.Mult: (machine.MULTIPLY, library.multiply),
    ast.FloorDiv: (machine.DIVIDE, library.refuse),
    ast.Mod: (machine.REMAINDER, library.remainder),
    ast.LShift: (machine.LEFT, library.refuse),
    ast.RShift: (machine.RIGHT, library.refuse),
    ast.BitAnd: (machine.AND, library.refuse),
    ast.BitOr: (machine.OR, library.refuse),
    ast.BitXor: (machine.XOR, library.refuse),
    ast.Lt: (machine.LESS, library.less),
    ast.Eq: (machine.EQUAL, library.equal),
    ast.Subscript: (machine.ITEM, library.item),
}
# By comparison: the operator that it rests on, whether that is turned round, and whether negated.
COMPARISONS: dict[type, tuple[type, bool, bool]] = {
    ast.Lt: (ast.Lt, False, False),
    ast.Gt: (ast.Lt, True, False),
    ast.GtE: (ast.Lt, False, True),
    ast.LtE: (ast.Lt, True, True),
    **dict.fromkeys((ast.Eq, ast.Is), (ast.Eq, False, False)),
    **dict.fromkeys((ast.NotEq, ast.IsNot), (ast.Eq, False, True)),
    ast.In: (ast.In, False, False),
    ast.NotIn: (ast.In, False, True),
}
PRIMITIVES = "kind_of", "size_of", "fields_of", "cast", "push", "put", "shorten", "fail"
KINDS: tuple[tuple[Any, int], ...] = (
    (str, machine.STR),
    (list | range, machine.LIST),
    (tuple, machine.TUPLE),
    (np.ndarray, machine.ARRAY),
    (Mapping, machine.DICT),
    (set | frozenset, machine.SET),
)
MOST_CONSTANT_WORDS = 2_000_000
ARGUMENTS, KEYWORDS = range(2)  # a frame's first slots


class UntranslatableError(Exception):
    """Its text names what is in the way."""


def translate(function: Callable[[Any, Any, int], str], texts: Mapping[str, str]) -> Machine:
    """`texts` are those of any files that may have changed since they ran, by their paths."""
    program = _Program(texts)
    for instruction in (PACK, machine.ARGUMENTS), (CONSTANT, NONE):
        program.emit(*instruction)
    program.emit(CONSTANT, program.value_of(function))
    program.emit(CALL)
    program.emit(machine.HALT)
    try:
        while program.waiting:
            program.waiting.pop()()
    except RecursionError:
        raise UntranslatableError("a table that holds itself") from None
    return machine.new_machine(program.code, program.constants)


class _Program:
    def __init__(self, texts: Mapping[str, str]) -> None:
        self.texts, self.code, self.constants = texts, list[int](), list[int]()
        self.waiting: list[Callable[[], None]] = []
        """Each translates a function that has been met."""
        self._known: dict[int, tuple[Any, int]] = {}  # which keeps each alive, and its id its own
        for kind, size in (machine.NOTHING, 0), (machine.BOOL, 0), (machine.BOOL, 1):
            self._new(kind, size)

    def emit(self, operation: int, argument: int = 0) -> int:
        """Returns where its argument is."""
        self.code += operation, argument
        return len(self.code) - 1

    def value_of(self, constant: Any) -> int:
        if constant is None or isinstance(constant, bool | np.bool_):
            return NONE if constant is None else TRUE if constant else FALSE
        if type(constant) is int or isinstance(constant, np.integer):
            if not -(1 << 63) <= (number := int(constant)) < 1 << 63:
                raise UntranslatableError("a number of over 64 bits")
            return 2 * number if machine.is_small(number) else self._new(machine.INT, number)
        if id(constant) not in self._known:
            self._known[id(constant)] = constant, self._object(constant)
        return self._known[id(constant)][1]

    def _object(self, constant: Any) -> int:
        if callable(constant):
            value = self._new(machine.FUNCTION, 0)
            self.waiting.append(partial(self._translate, constant, value))
            return value
        kind = next((kind for it, kind in KINDS if isinstance(constant, it)), None)
        if kind is None or isinstance(constant, Integral):
            raise UntranslatableError(f"a {type(constant).__name__}")
        if len(self.constants) + len(constant) > MOST_CONSTANT_WORDS:
            raise UntranslatableError("tables that are too large")
        parts = constant.items() if kind == machine.DICT else constant
        items = list(map(self.value_of, map(ord, parts) if kind == machine.STR else parts))
        fields = self.value_of(getattr(constant, "_fields", None))
        self.constants += items
        return self._new(kind, len(items), len(self.constants) - len(items), fields)

    def _new(self, kind: int, size: int, items: int = 0, fields: int = NONE) -> int:
        self.constants += kind, size, items, size, fields
        return 2 * (len(self.constants) - machine.OBJECT_WORDS) + 1

    def _translate(self, function: Any, value: int) -> None:
        owner = [function.__self__] if isinstance(function, MethodType) else []
        function = _written_form(function.__func__ if owner else function)
        code = function.__code__
        source = self.texts.get(code.co_filename) or "".join(linecache.getlines(code.co_filename))
        found = _functions_by_line(source).get((code.co_firstlineno, code.co_name), [])
        if len(found) != 1:
            raise UntranslatableError(f"{function.__name__}, whose text cannot be found")
        cells = zip(code.co_freevars, function.__closure__ or (), strict=True)
        outside = {name: it.cell_contents for name, it in cells}
        outside |= zip(code.co_varnames, owner, strict=False)
        self.constants[(value >> 1) + machine.SIZE] = len(self.code)
        names = ChainMap(outside, function.__globals__, vars(builtins))
        _Frame(self, names, None).function(found[0], skipped=len(owner))


def _written_form(function: Any) -> FunctionType:
    """Without its decorators, or the library's stand-in for one that is not ours or the user's."""
    name, function = getattr(function, "__name__", repr(function)), inspect.unwrap(function)
    home = getattr(function, "__module__", None) or ""
    if home.partition(".")[0] in ("builtins", "collections", "numpy") or home.endswith(
        "native.bits"
    ):
        function = getattr(library, f"{name}_", None)
    if not isinstance(function, FunctionType):
        raise UntranslatableError(name)
    return function


@cache
def _functions_by_line(source: str) -> dict[tuple[int, str], list[Function]]:
    found: dict[tuple[int, str], list[Function]] = {}
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, Function):
            first = [*getattr(node, "decorator_list", ()), node][0]
            found.setdefault((first.lineno, getattr(node, "name", "<lambda>")), []).append(node)
    return found


def _own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """Without the insides of nested functions, and the variables of comprehensions."""
    for child in ast.iter_child_nodes(node):
        if not (isinstance(node, ast.comprehension) and child is node.target):
            yield child
            if not isinstance(child, Function):
                yield from _own_nodes(child)


def _stored_names(nodes: Sequence[ast.AST]) -> list[str]:
    stored = (it for it in nodes if isinstance(it, ast.Name) and isinstance(it.ctx, ast.Store))
    return [it.id for it in stored] + [it.name for it in nodes if isinstance(it, ast.FunctionDef)]


class _Frame:
    """It translates one function. Between two statements the stack holds nothing of its own."""

    def __init__(self, program: _Program, names: Mapping[str, Any], outer: "_Frame | None") -> None:
        self.program, self.names, self.outer, self.emit = program, names, outer, program.emit
        self.slots: ChainMap[str, int] = ChainMap()
        self.slot_count, self.yielded = KEYWORDS + 1, 0
        self.loops: list[tuple[int, list[int]]] = []
        """Where each goes on, and the jumps that leave it."""

    def function(self, node: Function, skipped: int = 0) -> None:
        entry, own = self.emit(machine.ENTER), list(_own_nodes(node))
        shared = {name for it in own if isinstance(it, ast.Nonlocal) for name in it.names}
        self._parameters(node.args, skipped)
        for name in _stored_names(own):
            if name not in self.slots and name not in shared:
                self.slots[name] = self._new_slot()
        if any(isinstance(it, ast.Yield | ast.YieldFrom) for it in own):
            self.emit(PACK, 0)
            self.yielded = self._keep()
        self._block([ast.Return(node.body)] if isinstance(node, ast.Lambda) else node.body)
        self._statement(ast.Return())
        is_kept = any(isinstance(it, Function) for it in own)
        self.program.code[entry] = -self.slot_count if is_kept else self.slot_count

    def _parameters(self, given: ast.arguments, skipped: int) -> None:
        placed = [*given.posonlyargs, *given.args][skipped:]
        defaults = [*[None] * (len(placed) - len(given.defaults)), *given.defaults]
        self.slots.update({"arguments ": ARGUMENTS, "keywords ": KEYWORDS})
        arguments, keywords = ast.Name("arguments "), ast.Name("keywords ")
        pairs = zip([*placed, *given.kwonlyargs], [*defaults, *given.kw_defaults], strict=True)
        for index, (parameter, default) in enumerate(pairs):
            name = ast.Constant(parameter.arg)
            value: ast.expr = _call(library.keyword, keywords, name)
            if default:
                is_given = ast.BoolOp(
                    ast.And(), [keywords, _call(library.contains, name, keywords)]
                )
                value = ast.IfExp(is_given, value, default)
            if index < len(placed):
                count, place = _call(library.size_of, arguments), ast.Constant(index)
                is_placed = ast.Compare(place, [ast.Lt()], [count])
                value = ast.IfExp(is_placed, ast.Subscript(arguments, place), value)
            self._expression(value)
            self.slots[parameter.arg] = self._keep()
        if given.vararg:
            rest = ast.Subscript(arguments, ast.Slice(ast.Constant(len(placed))))
            self._expression(_cast(rest if placed else arguments, machine.TUPLE))
            self.slots[given.vararg.arg] = self._keep()
        if given.kwarg:
            self.slots[given.kwarg.arg] = KEYWORDS

    def _block(self, statements: Sequence[ast.stmt]) -> None:
        for statement in statements:
            self._statement(statement)

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Pass() | ast.Nonlocal() | ast.Assert() | ast.Expr(ast.Constant()):
                pass
            case ast.Expr(value):
                self._expression(value)
                self.emit(DROP)
            case ast.Assign(targets, value):
                self._expression(value)
                for target in targets:
                    self.emit(COPY)
                    self._assign(target)
                self.emit(DROP)
            case ast.AnnAssign(target, _, value):
                self._block([ast.Assign([target], value)] if value else [])
            case ast.AugAssign(target, operator, value):
                self._statement(ast.Assign([target], ast.BinOp(target, operator, value)))
            case ast.Return(value):
                self._expression(self._slot(self.yielded) if self.yielded else value)
                self.emit(machine.RETURN)
            case ast.If(test, body, other):
                self._branch(test, partial(self._block, body), partial(self._block, other))
            case ast.While(test, body, []):
                with self._loop(test):
                    self._block(body)
            case ast.For(target, values, body, []):
                with self._each(target, values):
                    self._block(body)
            case ast.Break():
                self.loops[-1][1].append(self.emit(JUMP))
            case ast.Continue():
                self.emit(JUMP, self.loops[-1][0])
            case ast.FunctionDef(name, decorator_list=[]):
                self._closure(node)
                self._assign(ast.Name(name))
            case ast.Raise():
                self.emit(machine.FAIL, 1)
            case _:
                raise UntranslatableError(_first_line(node))

    def _assign(self, target: ast.expr) -> None:
        """It takes the value from the stack."""
        match target:
            case ast.Name(name) if (variable := self._variable(name)) is not None:
                self.emit(STORE, variable)
            case ast.Tuple(parts) | ast.List(parts):
                stars = [at for at, it in enumerate(parts) if isinstance(it, ast.Starred)]
                shape = map(ast.Constant, (len(parts), [*stars, -1][0]))
                self._expression(_call(library.unpacked, self._slot(self._keep()), *shape))
                items = self._slot(self._keep())
                for index, part in enumerate(parts):
                    self._expression(ast.Subscript(items, ast.Constant(index)))
                    self._assign(part.value if isinstance(part, ast.Starred) else part)
            case ast.Subscript(value, index):
                new = self._slot(self._keep())
                self._statement(ast.Expr(_call(library.set_item, new, value, index)))
            case _:
                raise UntranslatableError(_first_line(target))

    def _expression(self, node: ast.expr | None) -> None:
        """It leaves the value on the stack."""
        if known := self._constant(node or ast.Constant(None)):
            self.emit(CONSTANT, self.program.value_of(known[0]))
            return
        match node:
            case ast.Name(name) if (variable := self._variable(name)) is not None:
                self.emit(LOAD, variable)
            case ast.NamedExpr(target, value):
                self._expression(value)
                self.emit(COPY)
                self._assign(target)
            case ast.BinOp(left, operator, right) if type(operator) in OPERATORS:
                self._operate(type(operator), left, right)
            case ast.Subscript(value, index):
                self._operate(ast.Subscript, value, index)
            case ast.Compare(left, [operator], [right]):
                self._compare(left, operator, right)
            case ast.Compare(left, [operator, *operators], [middle, *others]):
                self._expression(middle)
                middle = self._slot(self._keep())
                first = ast.Compare(left, [operator], [middle])
                self._expression(
                    ast.BoolOp(ast.And(), [first, ast.Compare(middle, operators, others)])
                )
            case ast.IfExp(test, body, other):
                self._branch(
                    test, partial(self._expression, body), partial(self._expression, other)
                )
            case ast.List(parts):
                self._list(parts)
            case ast.ListComp(element, clauses) | ast.GeneratorExp(element, clauses):
                self.emit(PACK, 0)
                result = self._slot(self._keep())
                self._comprehend(clauses, ast.Expr(_call(library.push, result, element)))
                self._expression(result)
            case ast.Lambda():
                self._closure(node)
            case ast.Call(function, arguments, keywords):
                self._call(function, arguments, keywords)
            case _:
                self._expression(self._rewritten(node))

    def _rewritten(self, node: ast.expr | None) -> ast.expr:
        """In terms of simpler syntax, and of the library."""
        match node:
            case ast.BoolOp(operator, [first, *rest]):
                kept = self._slot(self._new_slot())
                later = ast.BoolOp(operator, rest) if rest[1:] else rest[0]
                ways = (later, kept) if isinstance(operator, ast.And) else (kept, later)
                return ast.IfExp(ast.NamedExpr(kept, first), *ways)
            case ast.UnaryOp(ast.Not(), value):
                return ast.IfExp(value, ast.Constant(False), ast.Constant(True))
            case ast.UnaryOp(ast.USub() | ast.Invert() as operator, value):
                return ast.BinOp(ast.Constant(-isinstance(operator, ast.Invert)), ast.Sub(), value)
            case ast.BinOp(left, ast.Pow(), right):
                return _call(pow, left, right)
            case ast.Attribute(value, name):
                own = getattr(library, f"attribute_{name}", None)
                return _call(own, value) if own else _call(library.field, value, ast.Constant(name))
            case ast.Slice(lower, upper, step):
                bounds = [it or ast.Constant(None) for it in (lower, upper, step)]
                return _cast(ast.List(bounds), machine.SLICE)
            case ast.Tuple(parts):
                return _cast(ast.List(parts), machine.TUPLE)
            case ast.Set(parts):
                return _call(set, ast.List(parts))
            case ast.SetComp(element, clauses):
                return _call(set, ast.ListComp(element, clauses))
            case ast.Dict(keys, values) if all(keys):
                pairs = zip(filter(None, keys), values, strict=True)
                return _call(dict, ast.List([ast.Tuple(list(it)) for it in pairs]))
            case ast.DictComp(key, value, clauses):
                return _call(dict, ast.ListComp(ast.Tuple([key, value]), clauses))
            case ast.JoinedStr(parts):
                return _call(library.method_join, ast.Constant(""), ast.List(parts))
            case ast.FormattedValue(value, conversion, spec):
                shown = (
                    value
                    if conversion < 0
                    else _call(str if conversion == ord("s") else repr, value)
                )
                return _call(format, shown, spec) if spec else _call(str, shown)
            case ast.Yield(value) if value:
                return _call(library.push, self._slot(self.yielded), value)
            case ast.YieldFrom(values):
                return _call(library.method_extend, self._slot(self.yielded), values)
        raise UntranslatableError(_first_line(node))

    def _constant(self, node: ast.expr) -> list[Any]:
        """It holds the value, if that is known without running anything."""
        match node:
            case ast.Constant(value):
                return [value]
            case ast.Name(name) if self._variable(name) is None and name in self.names:
                return [self.names[name]]
            case ast.Attribute(value, name) if owner := self._constant(value):
                with suppress(AttributeError):
                    found = getattr(owner[0], name)
                    is_data = any(isinstance(owner[0], it) for it, _ in KINDS)
                    return [] if is_data and callable(found) else [found]
        return []

    def _call(
        self, function: ast.expr, arguments: list[ast.expr], keywords: list[ast.keyword]
    ) -> None:
        known = self._constant(function)
        if isinstance(function, ast.Attribute) and not known:
            if not (method := getattr(library, f"method_{function.attr}", None)):
                raise UntranslatableError(f"the method {function.attr}")
            arguments, function = [function.value, *arguments], _given(method)
        elif known and (name := getattr(known[0], "__name__", "")) in PRIMITIVES:
            if known[0] is getattr(library, name):
                count = known[0].__code__.co_argcount
                for argument in [*arguments, *[None] * count][:count]:
                    self._expression(argument)
                self.emit(machine.KIND_OF + PRIMITIVES.index(name), count)
                return
        elif known and isinstance(known[0], type) and hasattr(known[0], "_fields") and not keywords:
            fields = _given(known[0]._fields)
            self._expression(
                _call(library.cast, ast.List(arguments), _given(machine.TUPLE), fields)
            )
            return
        self._list(arguments)
        names = [_given(it.arg) if it.arg else None for it in keywords]
        self._expression(ast.Dict(names, [it.value for it in keywords]) if keywords else None)
        self._expression(function)
        self.emit(CALL)

    def _list(self, parts: Sequence[ast.expr]) -> None:
        plain = next((at for at, it in enumerate(parts) if isinstance(it, ast.Starred)), len(parts))
        for part in parts[:plain]:
            self._expression(part)
        self.emit(PACK, plain)
        for part in parts[plain:]:
            so_far = self._slot(self._keep())
            more = part.value if isinstance(part, ast.Starred) else ast.List([part])
            self._expression(_call(library.method_extend, so_far, more))

    def _operate(self, operator: type, left: ast.expr, right: ast.expr) -> None:
        instruction, otherwise = OPERATORS[operator]
        self._expression(left)
        self._expression(right)
        self.emit(instruction)
        for step in (PACK, 2), (CONSTANT, NONE), (CONSTANT, self.program.value_of(otherwise)):
            self.emit(*step)
        self.emit(CALL)

    def _compare(self, left: ast.expr, comparison: ast.cmpop, right: ast.expr) -> None:
        operator, is_turned, is_negated = COMPARISONS[type(comparison)]
        if isinstance(comparison, ast.Is | ast.IsNot) and getattr(right, "value", 0) is None:
            left, right = _call(library.kind_of, left), ast.Constant(machine.NOTHING)
        if operator is ast.In:
            self._expression(_call(library.contains, left, right))
        else:
            self._operate(operator, *((right, left) if is_turned else (left, right)))
        if is_negated:
            truth = self._slot(self._keep())
            is_array = ast.Compare(
                _call(library.kind_of, truth), [ast.Eq()], [_given(machine.ARRAY)]
            )
            plain = ast.UnaryOp(ast.Not(), truth)
            self._expression(ast.IfExp(is_array, _call(library.negated, truth), plain))

    def _comprehend(self, clauses: Sequence[ast.comprehension], innermost: ast.stmt) -> None:
        if not clauses:
            self._statement(innermost)
            return
        clause = clauses[0]
        self._expression(clause.iter)
        values = self._slot(self._keep())
        names = _stored_names(list(ast.walk(clause.target)))
        self.slots = self.slots.new_child({name: self._new_slot() for name in names})
        with self._each(clause.target, values):
            for test in clause.ifs:
                self._statement(ast.If(test, [], [ast.Continue()]))
            self._comprehend(clauses[1:], innermost)
        self.slots = self.slots.parents

    def _closure(self, node: Function) -> None:
        skip = self.emit(JUMP)
        _Frame(self.program, self.names, self).function(node)
        self._land(skip)
        self.emit(machine.CLOSE, skip + 1)

    def _branch(self, test: ast.expr, then: Callable[[], None], other: Callable[[], None]) -> None:
        self._expression(test)
        skip = self.emit(JUMP_UNLESS)
        then()
        end = self.emit(JUMP)
        self._land(skip)
        other()
        self._land(end)

    @contextmanager
    def _loop(self, test: ast.expr) -> Iterator[None]:
        self.loops.append((len(self.program.code), exits := []))
        self._expression(test)
        exits.append(self.emit(JUMP_UNLESS))
        yield
        self.emit(JUMP, self.loops.pop()[0])
        for jump in exits:
            self._land(jump)

    @contextmanager
    def _each(self, target: ast.expr, values: ast.expr) -> Iterator[None]:
        self._expression(_call(library.items_of, values))
        items, index = self._slot(self._keep()), self._slot(self._new_slot())
        self._statement(ast.Assign([index], ast.Constant(0)))
        with self._loop(ast.Compare(index, [ast.Lt()], [_call(library.size_of, items)])):
            self._statement(ast.Assign([target], ast.Subscript(items, index)))
            self._statement(ast.AugAssign(index, ast.Add(), ast.Constant(1)))
            yield

    def _land(self, jump: int) -> None:
        self.program.code[jump] = len(self.program.code)

    def _variable(self, name: str) -> int | None:
        if name in self.slots:
            return self.slots[name]
        if name.isdigit():
            return int(name)
        further = self.outer._variable(name) if self.outer else None
        return None if further is None else further + (1 << machine.DEPTH_SHIFT)

    def _new_slot(self) -> int:
        self.slot_count += 1
        return self.slot_count - 1

    def _keep(self) -> int:
        """Move the stack's last value to a new slot."""
        self.emit(STORE, slot := self._new_slot())
        return slot

    def _slot(self, slot: int) -> ast.Name:
        return ast.Name(str(slot))


def _given(value: Any) -> ast.expr:
    return ast.Constant(value)


def _call(function: Any, *arguments: ast.expr) -> ast.expr:
    return ast.Call(_given(function), list(arguments), [])


def _cast(value: ast.expr, kind: int) -> ast.expr:
    return _call(library.cast, value, _given(kind))


def _first_line(node: Any) -> str:
    return "`" + ast.unparse(node).partition("\n")[0] + "`"

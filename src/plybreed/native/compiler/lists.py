"""Quicker lists of plain items, and appending without a branch.

In `if cell == EMPTY: moves.append(move)` the processor guesses wrong at about every other cell,
which costs more than all the rest. So the item is written whatever the test says, and only the
list's length depends on it.
"""

import operator
from collections import Counter
from collections.abc import Iterator
from typing import Any

from numba import types
from numba.core import cgutils, compiler_machinery, ir
from numba.core.ir_utils import build_definitions
from numba.cpython import listobj
from numba.extending import intrinsic

from plybreed.native.compiler.aliasing import tagged
from plybreed.native.guarding import put_whole

FIRST_ROOM, LEAST_GROWTH = 768, 8  # bytes, and items
HARMLESS = (operator.add, operator.sub, operator.mul, operator.and_, operator.or_, operator.lshift)
DIVISIONS = (operator.floordiv, operator.mod)
LONGEST_GUESS = 24  # statements that are run before it is known whether they are wanted


class _Tagged:
    """What lists and their iterators share."""

    _builder: Any
    _payload: Any

    @property
    def size(self) -> Any:
        return tagged(self._builder.load(self._payload._get_ptr_by_name("size")), "size")

    @size.setter
    def size(self, size: Any) -> None:
        tagged(self._builder.store(size, self._payload._get_ptr_by_name("size")), "size")


class QuickIterator(_Tagged, listobj.ListIterInstance):
    pass


class QuickList(_Tagged, listobj.ListInstance):
    """One of plain items never shrinks, clears no memory, and has nothing to release."""

    @property
    def _is_plain(self) -> bool:
        return not self._datamodel.contains_nrt_meminfo()

    @classmethod
    def allocate_ex(cls, context: Any, builder: Any, kind: Any, count: Any) -> Any:
        """One that is written out, as `[]` is, has room to grow."""
        if isinstance(count, int) and _is_plain(kind.dtype):
            count += FIRST_ROOM // max(listobj.get_itemsize(context, kind), 8)
        return super().allocate_ex(context, builder, kind, count)

    def zfill(self, start: Any, stop: Any) -> None:
        if not self._is_plain:
            super().zfill(start, stop)

    def get_dtor(self) -> Any:
        return cgutils.voidptr_t(None) if self._is_plain else super().get_dtor()

    def resize(self, size: Any) -> None:
        if not self._is_plain:
            return super().resize(size)
        self.reserve(size)
        self.size = size
        return self.set_dirty(True)

    def reserve(self, size: Any) -> None:
        context, builder = self._context, self._builder
        room = tagged(builder.load(self._payload._get_ptr_by_name("allocated")), "room")
        with cgutils.if_unlikely(builder, builder.icmp_signed(">", size, room)):
            room = builder.add(
                builder.add(size, builder.lshr(size, size.type(1))), size.type(LEAST_GROWTH)
            )
            header = context.get_abi_sizeof(context.get_data_type(types.ListPayload(self._ty)))
            whole, overflows = cgutils.muladd_with_overflow(
                builder, room, size.type(self._itemsize), size.type(header)
            )
            whole = builder.select(overflows, whole.type(-1), whole)  # which no allocator grants
            context.nrt.meminfo_varsize_realloc(builder, self.meminfo, whole)
            self._payload.allocated = room


@intrinsic
def _append_if(typing: Any, items: Any, item: Any, test: Any, wanted: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        listed = QuickList(context, builder, items, values[0])
        # A list that is made under some test may be appended to under the same one.
        with cgutils.if_likely(builder, cgutils.is_not_null(builder, listed.meminfo)):
            size = listed.size
            listed.reserve(builder.add(size, size.type(1)))
            data = listed._datamodel.as_data(builder, values[1])
            tagged(builder.store(data, listed._gep(size)), "item")
            is_kept = builder.icmp_unsigned("==", values[2], values[3])
            listed.size = builder.add(size, builder.zext(is_kept, size.type))
            listed.set_dirty(True)
        return context.get_dummy_value()

    return types.none(items, items.dtype, types.boolean, types.boolean), lower


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=False)
class QuickAppends(compiler_machinery.FunctionPass):
    _name = "plybreed_quick_appends"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        if state.flags.nrt:
            _Appends(state).rewrite()
        return bool(state.flags.nrt)


class _Appends:
    """Those of one function whose types are known. `put_whole` is one too."""

    def __init__(self, state: Any) -> None:
        self.state, self.blocks = state, state.func_ir.blocks
        self.values = build_definitions(self.blocks)
        statements = (it for block in self.blocks.values() for it in block.body)
        self.mentions = Counter(it.name for each in statements for it in each.list_vars())
        self.methods = set(self._plain_methods())

    def rewrite(self) -> None:
        ends = {label: block.terminator for label, block in self.blocks.items()}
        entrances = Counter(it for end in ends.values() for it in end.get_targets())
        for label, end in ends.items():
            if isinstance(end, ir.Branch) and self._kind(end.cond) == types.boolean:
                for target in (end.truebr, end.falsebr):
                    if entrances[target] == 1 and self._move_up(target, self.blocks[label]):
                        break
        for block in self.blocks.values():  # a method would count a reference to its list
            block.body = [it for each in block.body for it in self._as_function(each)]
        self.state.func_ir._definitions = build_definitions(self.blocks)

    def _move_up(self, label: int, block: Any) -> bool:
        """A block's first append, and the arithmetic before it, to before the branch to it."""
        body, branch = self.blocks[label].body, block.terminator
        for index, statement in enumerate(body[:LONGEST_GUESS]):
            if not isinstance(statement, ir.Assign):
                return False
            if self._puts_whole(statement.value):  # whose count is taken up only after the branch
                early = self._assigned(statement, statement.value, self._kind(statement.target))
                block.body[-1:-1] = [*body[:index], early]
                body[: index + 1] = [ir.Assign(early.target, statement.target, statement.loc)]
                return True
            if not self._is_passing(statement.target, body):
                return False
            if self._list_of(statement.value):
                early = self._as_function(statement, branch.cond, label == branch.truebr)
                block.body[-1:-1] = [*body[:index], *early]
                del body[: index + 1]
                return True
            if not self._is_harmless(statement.value):
                return False
        return False

    def _is_passing(self, variable: Any, body: list[Any]) -> bool:
        """Whether it is given one value, which nothing outside these statements reads."""
        mentions = sum(it.name == variable.name for each in body for it in each.list_vars())
        return self._value(variable) is not None and mentions == self.mentions[variable.name]

    def _as_function(self, statement: Any, test: Any = None, wanted: bool = True) -> list[Any]:
        """What stands for a statement, if appends are made by `_append_if`."""
        if not isinstance(statement, ir.Assign):
            return [statement]
        if not (items := self._list_of(statement.value)):
            return [] if statement.target.name in self.methods else [statement]
        typing, place = self.state.typingctx, statement.loc
        kind = typing.resolve_value_type(_append_if)
        function = self._assigned(statement, ir.Global("append_if", _append_if, place), kind)
        answer = self._assigned(statement, ir.Const(wanted, place), types.boolean)
        arguments = [items, *statement.value.args, test or answer.target, answer.target]
        call = ir.Expr.call(function.target, arguments, (), place)
        self.state.calltypes[call] = kind.get_call_type(typing, (*map(self._kind, arguments),), {})
        return [function, answer, ir.Assign(call, statement.target, place)]

    def _assigned(self, beside: Any, value: Any, kind: Any) -> Any:
        """A statement that gives the value to a new variable."""
        new = beside.target.scope.redefine("$append", beside.loc)
        self.state.typemap[new.name], self.values[new.name] = kind, [value]
        return ir.Assign(value, new, beside.loc)

    def _list_of(self, call: Any) -> Any:
        """The list of plain items that it appends to, or else None."""
        is_append = getattr(call, "op", "") == "call" and call.func.name in self.methods
        return self._value(call.func).value if is_append else None

    def _plain_methods(self) -> Iterator[str]:
        """The variables that hold such a list's `append`, only for one call of it on the spot."""
        for block in self.blocks.values():
            unchanged: dict[str, str] = {}  # each method's list, until that is given a new value
            for statement in block.find_insts(ir.Assign):
                value, name = statement.value, statement.target.name
                if getattr(value, "op", "") == "call" and value.func.name in unchanged:
                    is_plain = len(value.args) == 1 and _is_plain(self._kind(value.args[0]))
                    if is_plain and not value.vararg and self.mentions[value.func.name] == 2:
                        yield value.func.name
                unchanged = {method: it for method, it in unchanged.items() if it != name}
                if getattr(value, "op", "") == "getattr" and value.attr == "append":
                    kind = self._kind(value.value)
                    if isinstance(kind, types.List) and _is_plain(kind.dtype):
                        unchanged[name] = value.value.name

    def _puts_whole(self, call: Any) -> bool:
        """And cannot fail."""
        if getattr(call, "op", "") != "call":
            return False
        is_put = getattr(self._value(call.func), "value", None) is put_whole
        return is_put and types.unliteral(self._kind(call.args[2])) in types.signed_domain

    def _is_harmless(self, value: Any) -> bool:
        """Whether it is quick, changes nothing and cannot fail."""
        if isinstance(value, ir.Var):
            return _is_plain(self._kind(value))
        if not isinstance(value, ir.Expr):
            return isinstance(value, ir.Const | ir.Global | ir.FreeVar)
        kinds = list(map(self._kind, value.list_vars()))
        if value.op == "getattr":
            return isinstance(kinds[0], types.BaseNamedTuple | types.List)
        if value.op == "binop" and value.fn in DIVISIONS:
            divisor = getattr(self._kind(value.rhs), "literal_value", 0)
            return all(map(_is_plain, kinds)) and divisor > 0
        is_arithmetic = value.op == "binop" and value.fn in HARMLESS
        return (is_arithmetic or value.op == "build_tuple") and all(map(_is_plain, kinds))

    def _value(self, variable: Any) -> Any:
        values = self.values[variable.name]
        return values[0] if len(values) == 1 else None

    def _kind(self, variable: Any) -> Any:
        return self.state.typemap[variable.name]


def _is_plain(kind: Any) -> bool:
    if isinstance(kind, types.BaseTuple):
        return all(map(_is_plain, kind))
    return isinstance(kind, types.Integer | types.Float | types.Boolean)

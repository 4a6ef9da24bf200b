"""Reading a constant tuple from a table. Numba would jump to a piece of code for each item."""

from functools import cached_property
from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils, ir, lowering
from numba.core.ir_utils import build_definitions

CONSTANTS = ir.Const, ir.Global, ir.FreeVar


class TupleLowering(lowering.Lower):
    """For users' code, whose tuples hold numbers or further such tuples, all of one type."""

    def lower_assign(self, kind: Any, statement: Any) -> Any:
        is_tuple = isinstance(statement.value, CONSTANTS) and isinstance(kind, types.UniTuple)
        if is_tuple and (table := self._table(statement.target)):
            return self.builder.load(table)
        return super().lower_assign(kind, statement)

    def lower_expr(self, kind: Any, step: Any) -> Any:
        if step.op == "getitem" and (table := self._table(step.value)):
            signature = self.fndesc.calltypes[step]
            if signature.args[1] == types.intp and isinstance(signature.args[0], types.UniTuple):
                item = self._item(table, self._cast_var(step.index, types.intp))
                return self.context.cast(self.builder, item, signature.args[0].dtype, kind)
        if step.op == "iternext" and isinstance(self.typeof(step.value.name), types.UniTupleIter):
            made = self._origin(step.value)
            if getattr(made, "op", "") == "getiter" and (table := self._table(made.value)):
                return self._next(table, step.value, kind)
        return super().lower_expr(kind, step)

    def _item(self, table: Any, index: Any) -> Any:
        builder, length = self.builder, index.type(table.value_type.count)
        from_end = cgutils.is_neg_int(builder, index)
        index = builder.select(from_end, builder.add(index, length), index)
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", index, length)):
            self.call_conv.return_user_exc(builder, IndexError, ("tuple index out of range",))
        return builder.load(cgutils.gep_inbounds(builder, table, 0, index))

    def _next(self, table: Any, iterator: Any, kind: Any) -> Any:
        context, builder, name = self.context, self.builder, iterator.name
        place = context.make_helper(builder, self.typeof(name), self.loadvar(name)).index
        index, pair = builder.load(place), context.make_helper(builder, kind)
        length = index.type(table.value_type.count)
        pair.second = is_left = builder.icmp_unsigned("<", index, length)
        with builder.if_then(is_left):
            pair.first = builder.load(cgutils.gep_inbounds(builder, table, 0, index))
            builder.store(builder.add(index, index.type(1)), place)
        return pair._getvalue()

    def _table(self, variable: Any) -> Any:
        """The one that the variable always holds, or else None."""
        kind, origin = self.typeof(variable.name), self._origin(variable)
        if isinstance(kind, types.Tuple):  # whose items may each be known to be one number
            kind = types.BaseTuple.from_types(list(map(types.unliteral, kind)))
        is_table = isinstance(kind, types.UniTuple) and _is_even(kind)
        if not (self.context.enable_nrt and isinstance(origin, CONSTANTS) and is_table):
            return None
        key = id(origin.value), kind
        if key not in self._tables:
            items = self.context.get_value_type(kind)(_plain(origin.value))
            self._tables[key] = cgutils.global_constant(self.module, ".tuple", items)
        return self._tables[key]

    def _origin(self, variable: Any) -> Any:
        """What it is given, through any copies, if it is given nothing else."""
        while isinstance(variable, ir.Var):
            values = self._values[variable.name]
            variable = values[0] if len(values) == 1 else None
        return variable

    @cached_property
    def _values(self) -> Any:
        return build_definitions(self.blocks)

    @cached_property
    def _tables(self) -> dict[Any, Any]:
        return {}


def _is_even(kind: Any) -> bool:
    if isinstance(kind, types.UniTuple):
        return kind.count > 0 and _is_even(kind.dtype)
    return isinstance(kind, types.Integer | types.Boolean) or kind == types.float64


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return list(map(_plain, value))
    return value.item() if isinstance(value, np.generic) else value

"""The machine code of the intrinsics in `native.lanes`."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from plybreed.native.lanes import (
    LANES,
    clamp_lanes,
    every_lane,
    load_lanes,
    multiply_add,
    store_lanes,
    sum_lanes,
)


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


_LANES, _VECTOR = _LanesType(), ir.VectorType(ir.FloatType(), LANES)


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _LanesType) -> None:
        super().__init__(manager, kind, _VECTOR)


def _place(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, values[0])
    return builder.bitcast(builder.gep(array.data, [values[1]]), _VECTOR.as_pointer())


@type_callable(load_lanes)
def _type_load(context: Any) -> Any:
    return lambda array, start: _LANES(array, types.int64)


@lower_builtin(load_lanes, types.Array, types.int64)
def _lower_load(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.load(_place(context, builder, signature, values), align=4)


@type_callable(store_lanes)
def _type_store(context: Any) -> Any:
    return lambda array, start, lanes: types.none(array, types.int64, _LANES)


@lower_builtin(store_lanes, types.Array, types.int64, _LanesType)
def _lower_store(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    builder.store(values[2], _place(context, builder, signature, values), align=4)
    return context.get_dummy_value()


@type_callable(every_lane)
def _type_every(context: Any) -> Any:
    return lambda value: _LANES(types.float32)


@lower_builtin(every_lane, types.float32)
def _lower_every(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    first = builder.insert_element(_VECTOR(ir.Undefined), values[0], ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))


@type_callable(multiply_add)
@type_callable(clamp_lanes)
def _type_of_three(context: Any) -> Any:
    return lambda first, second, third: _LANES


@lower_builtin(multiply_add, _LanesType, _LanesType, _LanesType)
def _lower_multiply_add(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind, name = ir.FunctionType(_VECTOR, [_VECTOR] * 3), f"llvm.fmuladd.v{LANES}f32"
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)


@lower_builtin(clamp_lanes, _LanesType, _LanesType, _LanesType)
def _lower_clamp(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    lanes, low, high = values
    lanes = builder.select(builder.fcmp_ordered(">", lanes, low), lanes, low)
    return builder.select(builder.fcmp_ordered("<", lanes, high), lanes, high)


@type_callable(sum_lanes)
def _type_sum(context: Any) -> Any:
    return lambda lanes: types.float32


@lower_builtin(sum_lanes, _LanesType)
def _lower_sum(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    lanes, half = values[0], LANES
    while half := half // 2:
        order = ir.VectorType(ir.IntType(32), LANES)([(it + half) % LANES for it in range(LANES)])
        lanes = builder.fadd(lanes, builder.shuffle_vector(lanes, lanes, order))
    return builder.extract_element(lanes, ir.IntType(32)(0))


def _teach_operator(function: Callable[..., Any], instruction: str) -> None:
    @type_callable(function)
    def type_of_two(context: Any) -> Any:
        return lambda first, second: _LANES if first == second == _LANES else None

    @lower_builtin(function, _LanesType, _LanesType)
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return getattr(builder, instruction)(*values)


_teach_operator(operator.add, "fadd")
_teach_operator(operator.mul, "fmul")
_teach_operator(operator.truediv, "fdiv")

"""The machine code of `native.clock`: a call of the C function behind Python's own clock."""

import sys
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

from plybreed.native.clock import nanoseconds

_WORD = ir.IntType(64)

type_callable(nanoseconds)(lambda _: lambda: types.int64)


@lower_builtin(nanoseconds)
def _lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    def call(name: str, result: Any, *arguments: Any) -> Any:
        kind = ir.FunctionType(result, [it.type for it in arguments])
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)

    if sys.version_info < (3, 13):
        return call("_PyTime_GetPerfCounter", _WORD)
    reading = cgutils.alloca_once(builder, _WORD)
    call("PyTime_PerfCounterRaw", ir.IntType(32), reading)
    return builder.load(reading)

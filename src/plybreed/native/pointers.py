"""Kernels as values, so that the game loop compiles once for every game and brain.

Numba's own first-class functions look their address up on each entry from Python, which holds
the interpreter lock for some 130 microseconds a call. A pointer looks it up once, is one machine
word wide, may sit in a NamedTuple built in Python, and passes exceptions on to its caller.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, cast, get_args, get_origin, get_type_hints

import numba
import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import NativeValue, lower_builtin, models, register_model, unbox

from plybreed.native.compiler import Function


def pointer(function: Function) -> Function:
    """Compile a kernel for the types that its annotations name, as a value for other kernels."""
    return function if numba.config.DISABLE_JIT else cast(Function, _pointer_to(function))


class Pointer:
    """The address of a compiled kernel. Python can call it too."""

    def __init__(self, dispatcher: Any) -> None:
        *arguments, result = map(_numba_type, get_type_hints(dispatcher.py_func).values())
        dispatcher.compile(result(*arguments))
        compiled = dispatcher.overloads[tuple(arguments)]
        self.dispatcher = dispatcher
        self.address = compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name)
        self._numba_type_ = PointerType(result, tuple(arguments))

    def __call__(self, *arguments: Any) -> Any:
        return self.dispatcher(*arguments)


_pointer_to = cache(Pointer)


def _numba_type(hint: Any) -> Any:
    if get_origin(hint) is np.ndarray:
        shape, dtype = get_args(hint)
        return types.Array(numba.from_dtype(get_args(dtype)[0]), len(get_args(shape)), "C")
    if get_origin(hint) is Callable:
        arguments, result = get_args(hint)
        return PointerType(_numba_type(result), tuple(map(_numba_type, arguments)))
    if get_origin(hint) is tuple:
        return types.BaseTuple.from_types([_numba_type(item) for item in get_args(hint)])
    if hasattr(hint, "_fields"):
        fields = [_numba_type(field) for field in get_type_hints(hint).values()]
        return types.BaseTuple.from_types(fields, hint)
    return {int: types.int64, None: types.none, type(None): types.none}[hint]


class PointerType(types.Callable):
    """Numba's type for all pointers with one signature."""

    def __init__(self, result: Any, arguments: tuple[Any, ...]) -> None:
        self.result = result
        self.arguments = arguments
        super().__init__(f"Pointer[{result}({', '.join(map(str, arguments))})]")

    def get_call_type(self, context: Any, arguments: Any, keywords: Any) -> Any:
        if keywords or len(arguments) != len(self.arguments):
            return None
        return self.result(*self.arguments).replace(recvr=self)

    def get_call_signatures(self) -> tuple[list[Any], bool]:
        return [self.result(*self.arguments)], False

    def get_impl_key(self, signature: Any) -> Any:
        return PointerType


register_model(PointerType)(models.OpaqueModel)


@unbox(PointerType)
def _unbox(kind: PointerType, value: Any, boxing: Any) -> Any:
    address = boxing.pyapi.object_getattr_string(value, "address")
    native = boxing.pyapi.long_as_voidptr(address)
    boxing.pyapi.decref(address)
    return NativeValue(native)


@lower_builtin(PointerType, PointerType, types.VarArg(types.Any))
def _call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind, convention = signature.args[0], context.call_conv
    layout = convention.get_function_type(kind.result, kind.arguments)
    callee = builder.bitcast(values[0], layout.as_pointer())
    status, result = convention.call_function(
        builder, callee, kind.result, kind.arguments, values[1:]
    )
    with cgutils.if_unlikely(builder, status.is_error):
        convention.return_status_propagate(builder, status)
    return result

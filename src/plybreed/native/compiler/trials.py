"""Trying whether one function would compile, apart from those that it calls."""

import warnings
from collections.abc import Sequence
from functools import cached_property
from types import FunctionType, SimpleNamespace
from typing import Any

from numba import typeof, types
from numba.core import compiler, compiler_machinery, typed_passes
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher, cpu_target
from numba.core.typing.templates import AbstractTemplate
from numba.extending import lower_builtin

from plybreed.native.compiler.linking import deferring
from plybreed.native.compiler.pipelines import UNWRAPPED
from plybreed.native.kernels import Compilable
from plybreed.native.twins import OPTIONS


class StandIn:
    """For a function: whatever it is given, it gives something of the type of `result`."""

    def __init__(self, result: object) -> None:
        self._result = result

    @cached_property
    def _numba_type_(self) -> Any:
        kind = _type_of(self._result)

        class Anything(AbstractTemplate):
            key = self

            def generic(self, arguments: Any, keywords: Any) -> Any:
                return kind(*arguments, *keywords.values())

        @lower_builtin(self, types.VarArg(types.Any))
        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            """Numba goes that far with an inner function. Nothing runs it."""
            return context.get_constant_null(kind)

        return types.Function(Anything)


def compilable(function: FunctionType) -> Any:
    """For one that the function on trial calls."""
    return Compilable(function, **OPTIONS)


def has_type(value: object) -> bool:
    """Whether a variable can hold it."""
    return _type_of(value) is not None


def is_readable(value: object) -> bool:
    """Whether it can be named as a global."""
    try:
        with global_compiler_lock:
            cpu_target.typing_context.refresh()
            cpu_target.typing_context.resolve_value_type(value)
    except Exception:
        return False
    return True


def complaint_about(function: FunctionType, arguments: Sequence[object]) -> Exception | None:
    """Numba's, if it cannot work out the types in a call with such arguments."""
    dispatcher = CPUDispatcher(function, {}, UNWRAPPED | OPTIONS, _Typer)
    with global_compiler_lock, deferring(), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            dispatcher._compiler.compile(tuple(map(_type_of, arguments)), None)
        except Exception as error:
            return error
    return None


class _Typer(compiler.CompilerBase):
    """It stops once it has the types."""

    def define_pipelines(self) -> list[Any]:
        pipeline = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        steps = [step for step, _ in pipeline.passes]
        last = steps.index(typed_passes.NopythonTypeInference)
        pipeline.passes[last + 1 :] = [(_Stop, "stop")]
        pipeline.finalize()
        return [pipeline]


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=True)
class _Stop(compiler_machinery.AnalysisPass):
    _name = "plybreed_stop"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        raise compiler._EarlyPipelineCompletion(SimpleNamespace(typing_error=None))


def _type_of(value: object) -> Any:
    """A list or a set is as one that compiled code has made."""
    try:
        if type(value) in (list, set):
            [item] = set(map(_type_of, value))  # type: ignore[call-overload]
            return item and (types.List if type(value) is list else types.Set)(item)
        if type(value) is tuple:
            items = list(map(_type_of, value))
            return None if None in items else types.BaseTuple.from_types(items)
        return typeof(value)
    except Exception:
        return None

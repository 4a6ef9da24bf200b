"""How Numba is to turn each function into LLVM's code."""

import dis
from functools import cached_property
from typing import Any, get_type_hints

from llvmlite import ir
from numba import types
from numba.core import compiler, compiler_machinery, typed_passes
from numba.core.analysis import compute_cfg_from_blocks
from numba.core.ir import Assign, Yield
from numba.core.registry import CPUDispatcher

from plybreed.native.compiler.lists import QuickAppends
from plybreed.native.compiler.record_types import numba_type
from plybreed.native.compiler.tuples import TupleLowering
from plybreed.native.kernels import Compilable

LONGEST_UNROLLED = 8
UNWRAPPED = {"nopython": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}


def new_dispatcher(function: Compilable) -> Any:
    kind = CPUDispatcher if function.options["_nrt"] else _KernelDispatcher
    return kind(function.py_func, {}, UNWRAPPED | function.options, _Compiler)


class _KernelDispatcher(CPUDispatcher):
    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        _, arguments = self.fold_argument_types(arguments, keywords)
        if self._recursive_result:
            self.compile(self._recursive_result(*arguments))
        return super().get_call_template(arguments, {})

    def fold_argument_types(self, arguments: Any, keywords: Any) -> Any:
        """Numba would compile the function again for each constant that it is given.

        And at each call of itself, it would infer all of its types again to find the result's.
        """
        if self._recursive_result and (frame := self.typingctx.callstack.findfirst(self.py_func)):
            frame.typeinfer.return_types_from_partial = lambda: self._recursive_result
        signature, arguments = super().fold_argument_types(arguments, keywords)
        return signature, tuple(map(types.unliteral, arguments))

    @cached_property
    def _recursive_result(self) -> Any:
        """The annotated type, if the function calls itself."""
        steps = dis.get_instructions(self.py_func)
        if any((it.opname, it.argval) == ("LOAD_GLOBAL", self.__name__) for it in steps):
            return numba_type(get_type_hints(self.py_func)["return"])
        return None


class _Lower(TupleLowering):
    def setup_function(self, description: Any) -> None:
        """Numba would merge only the start of a generator, and not its steps."""
        description.inline = self.fndesc.inline
        super().setup_function(description)

    def lower_block(self, block: Any) -> None:
        super().lower_block(block)
        if hint := self._hints.get(id(block)):
            self.builder.block.terminator.set_metadata("llvm.loop", hint)

    @cached_property
    def _hints(self) -> dict[int, Any]:
        """How to unroll each loop, by the `id` of each block that leads back to its start.

        A user's loop over a short tuple is unrolled in full. Its items, such as directions, then
        are constants, and most checks of bounds fall away. No loop of unknown length is: most are
        short, and would spend longer in choosing among their copies than these would save.
        """
        hints = dict[int, Any]()
        for loop in compute_cfg_from_blocks(self.blocks).loops().values():
            ends = [self.blocks[it] for it in loop.body]
            ends = [it for it in ends if loop.header in it.terminator.get_targets()]
            how = "full" if self._is_short(loop) else "runtime.disable"
            hint = _unrolling_hint(self.module, how)
            hints |= dict.fromkeys(map(id, ends), hint)
        return hints

    def _is_short(self, loop: Any) -> bool:
        """One that yields is entered again halfway. LLVM would warn that it cannot unroll it."""
        steps = self.blocks[loop.header].find_exprs("iternext")
        kinds = [self.typeof(it.value.name) for it in steps]
        values = (it.value for at in loop.body for it in self.blocks[at].find_insts(Assign))
        return (
            self.context.enable_nrt
            and any(isinstance(it, types.UniTupleIter) for it in kinds)
            and len(kinds[0].container) <= LONGEST_UNROLLED
            and not any(isinstance(it, Yield) for it in values)
        )


def _unrolling_hint(module: Any, how: str) -> Any:
    """LLVM knows a loop by a node whose first operand is that node."""
    loop = ir.MDValue(module, [], name=str(len(module.metadata)))
    loop.operands = loop, module.add_metadata([f"llvm.loop.unroll.{how}"])
    return loop


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.NativeLowering):
    _name = "plybreed_lowering"
    lowering_class = _Lower


class _Compiler(compiler.CompilerBase):
    def define_pipelines(self) -> list[Any]:
        pipeline = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.passes = [
            (_Lowering if step is typed_passes.NativeLowering else step, title)
            for step, title in pipeline.passes
        ]
        pipeline.add_pass_after(QuickAppends, typed_passes.NopythonRewrites)
        pipeline.finalize()
        return [pipeline]

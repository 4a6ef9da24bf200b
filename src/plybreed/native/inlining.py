"""Merging users' functions into their callers.

Once merged, they see a board of constant size that counts no references, and so most checks of
bounds fall away and short loops are unrolled.
"""

import dis
import math
from collections.abc import Mapping
from types import FunctionType
from typing import Any

from numba.core import compiler, compiler_machinery, lowering, typed_passes

LARGEST = 3000  # bytecode instructions, with all that is merged in; more would compile slowly


def small_functions(functions: Mapping[str, FunctionType]) -> set[str]:
    """Which of a module's functions to merge. One that leads to recursion has no end."""
    sizes: dict[str, float] = {}

    def size(name: str) -> float:
        if name not in sizes:
            sizes[name] = math.inf
            sizes[name] = sum(
                size(it.argval) if it.opname == "LOAD_GLOBAL" and it.argval in functions else 1
                for it in dis.get_instructions(functions[name])
            )
        return sizes[name]

    return {name for name in functions if size(name) <= LARGEST}


class _Lower(lowering.Lower):
    def setup_function(self, description: Any) -> None:
        """Numba would merge only the start of a generator, and not its steps."""
        description.inline = self.fndesc.inline
        super().setup_function(description)


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.NativeLowering):
    _name = "plybreed_lowering"
    lowering_class = _Lower


class InliningCompiler(compiler.CompilerBase):
    def define_pipelines(self) -> list[Any]:
        pipeline = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.passes = [
            (_Lowering if step is typed_passes.NativeLowering else step, title)
            for step, title in pipeline.passes
        ]
        pipeline.finalize()
        return [pipeline]

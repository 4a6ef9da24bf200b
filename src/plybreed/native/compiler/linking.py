"""From the LLVM code of a kernel and of all that it calls, to one object file.

Numba would optimise and emit each function alone, and then again inside each of its callers. Here
a function's code is only set aside, and that work is done once, on the whole.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import Any
from weakref import WeakValueDictionary

from llvmlite import binding
from llvmlite.binding import Linkage
from numba.core import cgutils, codegen, serialize
from numba.core.base import BaseContext
from numba.core.environment import lookup_environment
from numba.core.registry import cpu_target
from numba.cpython import listobj, numbers
from numba.np import arrayobj

from plybreed.native.compiler import heap
from plybreed.native.compiler.aliasing import store_item
from plybreed.native.compiler.arguments import KernelArguments
from plybreed.native.compiler.division import floor_divmod
from plybreed.native.compiler.lists import QuickIterator, QuickList
from plybreed.native.loader import ObjectCode

RECURSION_PREFIX = codegen.RuntimeLinker.PREFIX
ADDRESS_PREFIX = "numba.dynamic.globals"
RUNTIME_LIBRARY = "nrt"
STAND_INS = (
    (listobj, "ListInstance", QuickList),
    (listobj, "ListIterInstance", QuickIterator),
    (arrayobj, "store_item", store_item),
    (numbers, "int_divmod_signed", floor_divmod),
    (BaseContext, "get_arg_packer", lambda *arguments: KernelArguments(*arguments)),  # a method
)

_generator = cpu_target.target_context.codegen()
_libraries = WeakValueDictionary[str, Any]()  # by the names of their functions


@contextmanager
def deferring() -> Iterator[None]:
    """Meanwhile, the code of Numba's own helpers is set aside too. Hold the compiler's lock.

    The STAND_INS replace parts of Numba only meanwhile, so that other code keeps the usual ones.
    """
    set_environment = _generator.set_env

    def set_if_emitted(name: str, environment: Any) -> None:
        if _generator._engine.is_symbol_defined(name):
            set_environment(name, environment)

    _generator._library_class, _generator.set_env = _Library, set_if_emitted
    usual = [getattr(module, name) for module, name, _ in STAND_INS]
    for module, name, ours in STAND_INS:
        setattr(module, name, ours)
    try:
        yield
    finally:
        for (module, name, _), theirs in zip(STAND_INS, usual, strict=True):
            setattr(module, name, theirs)
        del _generator._library_class, _generator.set_env


def link_kernel(compiled: Any, name: str) -> ObjectCode:
    description, library = compiled.fndesc, _Library(_generator, name)
    library.add_linking_library(compiled.library)
    # Python only lends its arrays, as kernels do, even to a function that counts references.
    compiled.target_context.subtarget(enable_nrt=False).create_cpython_wrapper(
        library, description, compiled.environment, None, release_gil=True
    )
    (module, emitted), native = library.merged(), description.llvm_func_name
    allocates, wrapper = compiled.target_context.enable_nrt, description.llvm_cpython_wrapper_name
    is_alone = all(it.name == RUNTIME_LIBRARY for it in emitted)
    has_heap = allocates and is_alone and heap.can_serve(module)
    is_whole = _resolve_recursion(module if has_heap else _link_emitted(module, emitted))
    if allocates:
        _export_only(module, {native: native, wrapper: wrapper})
        _merge_small_functions(module)
    if has_heap:
        native = heap.add_heap(module, native)
    _export_only(module, {native: f"{name}.native", wrapper: f"{name}.python"})
    for variable in module.global_variables:
        if variable.linkage == Linkage.common:  # an environment, which can now go if it is unused
            variable.linkage = Linkage.linkonce_any
    passes, builder = _generator._module_pass_manager()
    passes.run(module, builder)
    has_addresses = any(it.name.startswith(ADDRESS_PREFIX) for it in module.global_variables)
    environments = _export_environments(module, name)
    image = _generator._tm.emit_object(module)
    return ObjectCode(name, image, environments, is_whole and not has_addresses)


class _Library(codegen.JITCodeLibrary):
    """One function's code. Few are emitted: chiefly those that a user compiles for Python."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.is_deferred, self._sources, self._recursive_calls = True, list[Any](), list[str]()

    def add_ir_module(self, source: Any) -> None:
        self._sources.append(source)
        self._recursive_calls += _recursive_calls(source.globals)
        _libraries.update({it.name: self for it in source.functions if it.blocks})

    def finalize(self) -> None:
        """Numba's own helpers come with a wrapper for C, which nothing calls.

        One that calls Python needs its environment, even in code that a user compiles later.
        """
        needed = [it for it in self._sources if it.name != "cfunc_wrapper"]
        calls_python = any("numba_gil_ensure" in it.globals for it in needed)
        if any(it.name == "wrapper" for it in needed) or (calls_python and needed != self._sources):
            self.is_deferred = False
            for source in self._sources:
                super().add_ir_module(source)
            super().finalize()
        else:
            self._sources = needed
        self._finalized = True

    def merged(self) -> tuple[Any, list[Any]]:
        """With all that it calls, but for the libraries that are emitted, which it lists."""
        merged = binding.parse_assembly(str(_generator._create_empty_module(self.name)))
        deferred, emitted = [self], list[Any]()
        for library in deferred:  # which grows as it is read
            for module in library.modules:
                merged.link_in(module, preserve=True)
            for callee in library.callees():
                kept = deferred if getattr(callee, "is_deferred", False) else emitted
                if callee not in kept:
                    kept.append(callee)
        return merged, emitted

    def callees(self) -> list[Any]:
        return [*self._linking_libraries, *filter(None, map(_libraries.get, self._recursive_calls))]

    def _get_module_for_linking(self) -> Any:
        """For emitted code, which may call the same helpers."""
        if self.is_deferred and self._shared_module is None:  # type: ignore[has-type]
            self._shared_module = _link_emitted(*self.merged())
            _relink(self._shared_module, Linkage.weak_odr, Linkage.linkonce_odr)
        return super()._get_module_for_linking()

    @cached_property
    def modules(self) -> list[Any]:
        """As Numba wrote them, and not yet optimised for any processor."""
        texts = [cgutils.normalize_ir_text(str(it)) for it in self._sources]
        modules, self._sources = [*map(binding.parse_assembly, texts)], []
        for module in modules:
            _relink(module, Linkage.external, Linkage.weak_odr)  # two may define one helper
        return modules


def _link_emitted(module: Any, libraries: Iterable[Any]) -> Any:
    """They come last, since the linker takes from them only what is wanted."""
    for library in libraries:
        module.link_in(library._get_module_for_linking(), preserve=True)
    return module


def _export_only(module: Any, new_names: Mapping[str, str]) -> None:
    for function in _defined(module):
        function.linkage = Linkage.external if function.name in new_names else Linkage.internal
        function.name = new_names.get(function.name, function.name)


def _merge_small_functions(module: Any) -> None:
    """LLVM would do so only after it had passed constants on to the large ones.

    Done first, it lets those too see a board of constant size that counts no references.
    """
    passes = binding.create_new_module_pass_manager()
    passes.add_sroa_pass()
    passes.add_simplify_cfg_pass()
    passes.add_instruction_combine_pass()
    passes.add_refprune_pass()
    passes.add_always_inliner_pass()
    passes.add_global_dead_code_eliminate_pass()
    passes.run(module, _generator._pass_builder())


def _defined(module: Any) -> list[Any]:
    return [it for it in module.functions if not it.is_declaration]


def _relink(module: Any, old: Linkage, new: Linkage) -> None:
    for function in _defined(module):
        if function.linkage == old:
            function.linkage = new


def _recursive_calls(variables: Iterable[str]) -> list[str]:
    """Numba makes these through variables, to be set once the functions are emitted."""
    return [
        it.removeprefix(RECURSION_PREFIX) for it in variables if it.startswith(RECURSION_PREFIX)
    ]


def _resolve_recursion(module: Any) -> bool:
    """Returns False if a function is not in the module, since a user has compiled it."""
    is_whole = True
    for callee in _recursive_calls(it.name for it in module.global_variables):
        variable = RECURSION_PREFIX + callee
        text = f'declare void @"{callee}"()\n@"{variable}" = constant ptr @"{callee}"'
        definition = binding.parse_assembly(text)
        definition.data_layout, definition.triple = module.data_layout, module.triple
        module.link_in(definition)
        module.get_global_variable(variable).linkage = Linkage.internal
        if module.get_function(callee).is_declaration:
            binding.add_symbol(callee, _generator._engine.get_function_address(callee))
            is_whole = False
    return is_whole


def _export_environments(module: Any, name: str) -> list[bytes]:
    """Name them for the loader, and hide every other variable from the kernels loaded later."""
    environments = list[bytes]()
    for variable in module.global_variables:
        if (environment := lookup_environment(variable.name)) is not None:
            variable.name, variable.linkage = f"{name}.{len(environments)}", Linkage.external
            environments.append(serialize.dumps(environment.consts))
        elif not variable.is_declaration:
            variable.linkage = Linkage.internal
    return environments

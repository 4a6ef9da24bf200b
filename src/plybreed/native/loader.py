"""Linking a kernel's object code into this process, which takes LLVM but not Numba."""

import builtins
import ctypes
import math
import os
import pickle
import platform
import sys
import threading
from collections.abc import Callable
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from typing import Any, NamedTuple

from llvmlite import binding

from plybreed.native.threads import thread_symbols

linking = threading.Lock()


class ObjectCode(NamedTuple):
    """A kernel with all that it calls. Its symbols begin with `name`."""

    name: str
    image: bytes
    """Its function is `name.native`, and that function's wrapper for Python is `name.python`."""
    environments: list[bytes]
    """For each symbol `name.0`, `name.1`..., the Python objects that it needs, as a pickle."""
    is_portable: bool
    """False if it holds addresses in the process that compiled it."""


class Loaded(NamedTuple):
    address: int
    call: Callable[..., Any]
    """Takes a record's address first, trusts its arrays, and releases the interpreter lock."""


def link(code: ObjectCode) -> Loaded:
    engine, runtime = _engine(), _numba_extension("_dynfunc")
    engine.add_object_file(binding.ObjectFileRef.from_data(code.image))
    engine.finalize_object()
    environments = [runtime.Environment({}) for _ in code.environments]
    for index, environment in enumerate(environments):
        environment.consts[:] = pickle.loads(code.environments[index])
        place = engine.get_global_value_address(f"{code.name}.{index}")
        ctypes.c_void_p.from_address(place).value = id(environment)
    wrapper = engine.get_function_address(f"{code.name}.python")
    kept = engine, environments
    call = runtime.make_function(
        sys.modules[__name__], code.name, "", wrapper, environments[0], kept
    )
    return Loaded(engine.get_function_address(f"{code.name}.native"), call)


def link_assembly(text: str, name: str) -> int:
    """The address of the function of that name in some LLVM assembly, which uses no symbols."""
    with linking:
        engine = _engine()
        engine.add_module(binding.parse_assembly(text))
        engine.finalize_object()
        return int(engine.get_function_address(name))


@cache
def processor_kind() -> str:
    """The one that kernels are compiled for."""
    return f"{platform.machine()} {os.environ.get('NUMBA_CPU_NAME') or binding.get_host_cpu_name()}"


def processor_features() -> str:
    try:
        return str(binding.get_host_cpu_features().flatten())
    except RuntimeError:  # LLVM cannot read them on every system
        return ""


def numba_folder() -> Path:
    spec: Any = find_spec("numba")
    return Path(spec.origin).parent


@cache
def _engine() -> Any:
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    for name, address in (_runtime_symbols() | thread_symbols()).items():
        binding.add_symbol(name, address)
    target = binding.Target.from_triple(binding.get_process_triple())
    machine = target.create_target_machine(codemodel="jitdefault", jit=True)
    return binding.create_mcjit_compiler(binding.parse_assembly(""), machine)


def _runtime_symbols() -> dict[str, int]:
    """Those that Numba's code may use, under the names that Numba gives them."""
    helpers = _numba_extension("_helperlib").c_helpers | _numba_extension("_dynfunc").c_helpers
    memory = _numba_extension("core.runtime._nrt_python")
    memory.memsys_use_cpython_allocator()
    c_math = {name + suffix for name in (*vars(math), "round") for suffix in ("", "f")}
    secret = ctypes.addressof(ctypes.c_char.in_dll(ctypes.pythonapi, "_Py_HashSecret"))
    return {
        "_Py_NoneStruct": id(None),
        "_numba_hashsecret_siphash_k0": secret,
        "_numba_hashsecret_siphash_k1": secret + 8,
        "_numba_hashsecret_djbx33a_suffix": secret + 16,
        **{f"numba_{name}": it for name, it in helpers.items()},
        **{name: it for name, it in helpers.items() if name in c_math},
        **{name if name[0] == "_" else f"NRT_{name}": it for name, it in memory.c_helpers.items()},
        **{
            f"PyExc_{it.__name__}": id(it)
            for it in vars(builtins).values()
            if isinstance(it, type) and issubclass(it, BaseException)
        },
    }


@cache
def _numba_extension(name: str) -> Any:
    """One of Numba's C modules, without the package that it is in."""
    folder = numba_folder().joinpath(*name.split(".")[:-1])
    spec: Any = PathFinder.find_spec(f"numba.{name}", [str(folder)])
    if spec.name in sys.modules:
        return sys.modules[spec.name]
    spec.loader.exec_module(module := module_from_spec(spec))
    sys.modules.pop(spec.name, None)  # or Numba would not make it an attribute of its package
    return module

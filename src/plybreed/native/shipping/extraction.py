"""Taking a kernel's LLVM code from Numba, and cutting its ties to Python and to this machine.

It is the only module here that imports Numba. The functions that the code then lacks are in
`runtime`.
"""

import ctypes
import gc
import pickle
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
from llvmlite import binding
from llvmlite.binding import Linkage
from numba.core.compiler import CompileResult
from numba.core.itanium_mangler import mangle_abi_tag
from numba.core.registry import CPUDispatcher
from numpy.lib.array_utils import byte_bounds

from plybreed.native.compiler import lowered
from plybreed.native.compiler.linking import (
    ADDRESS_PREFIX,
    RECURSION_PREFIX,
    RUNTIME_LIBRARY,
    _resolve_recursion,
)
from plybreed.native.compiler.pipelines import UNWRAPPED
from plybreed.native.kernels import Kernel
from plybreed.native.shipping.errors import UnshippableError, failure_of
from plybreed.native.shipping.sources import SYMBOL

ALLOCATION = re.compile(r"@NRT_(?:Allocate|MemInfo_alloc|MemInfo_new)")
PYTHON_CALLS = re.compile(
    r"_?Py(?!Time_)|numba_(?:gil_|unpickle|fatal_error|.*pyobject)|NRT_(?:adapt|meminfo)_"
)
# Numba's C functions but for those in `runtime`, whose products are only of real numbers.
LACKING = re.compile(
    r"call .*@(numba_(?!dict_|list_|set_|gettyperecord|get_PyUnicode|gamma|ldexp|frexp|attempt_"
    rf"|gil_|unpickle|fatal_|\w*pyobject|xx(?:dot|gemv|gemm)\(i8 (?:{ord('s')}|{ord('d')}),)\w+)"
)
ADDRESS = re.compile(rf"(?m)^@{ADDRESS_PREFIX}\.([0-9a-f]+)\S* = .*")

# Atomic in Numba, and not inlined. Here one thread owns a heap.
COUNTING = """
declare void @NRT_MemInfo_call_dtor(ptr)
define void @NRT_incref(ptr %block) {
  %is_lent = icmp eq ptr %block, null
  br i1 %is_lent, label %done, label %count
count:
  %old = load i64, ptr %block
  %new = add i64 %old, 1
  store i64 %new, ptr %block
  br label %done
done:
  ret void
}
define void @NRT_decref(ptr %block) {
  %is_lent = icmp eq ptr %block, null
  br i1 %is_lent, label %done, label %count
count:
  %old = load i64, ptr %block
  %new = sub i64 %old, 1
  store i64 %new, ptr %block
  %is_last = icmp eq i64 %new, 0
  br i1 %is_last, label %free, label %done
free:
  call void @NRT_MemInfo_call_dtor(ptr %block)
  br label %done
done:
  ret void
}
define ptr @NRT_MemInfo_data_fast(ptr %block) {
  %place = getelementptr i64, ptr %block, i32 1
  %data = load ptr, ptr %place
  ret ptr %data
}
"""

# A kernel's second argument is where it leaves its exception, and its status is then 1.
BRACKET = """
define internal i32 @{callee}.{what}({parameters}) {{
  %refusal = call i32 @plybreed_enter_{what}(ptr %a1)
  %is_refused = icmp ne i32 %refusal, 0
  br i1 %is_refused, label %refuse, label %call
refuse:
  ret i32 1
call:
  %status = call i32 @{callee}({parameters})
  call void @plybreed_leave_{what}()
  ret i32 %status
}}
"""
BRACKETS_NEED = """
declare i32 @plybreed_enter_depth(ptr)
declare void @plybreed_leave_depth()
declare i32 @plybreed_enter_heap(ptr)
declare void @plybreed_leave_heap()
"""


def extract(kernel: Kernel) -> str:
    with lowered(kernel) as compiled:
        module, name = binding.parse_assembly(""), compiled.fndesc.llvm_func_name
        for part in _parts(compiled.library):
            module.link_in(part, preserve=True)
        _add(module, f"{COUNTING}declare void @{name}()\n{SYMBOL} = constant ptr @{name}")
        _resolve_recursion(module)
        _keep_only(module, SYMBOL[1:])
        text = _with_recursion_checked(_without_python(str(module)), module) + BRACKETS_NEED
        if ALLOCATION.search(text):
            text = text.replace(old := f"{SYMBOL} = constant ptr @{name}", f"{old}.heap")
            text += _bracket(module, name, "heap")
    title = kernel.title or kernel.__qualname__
    if lacking := LACKING.search(text):
        raise UnshippableError(
            f"{title} cannot be exported, since it uses linear algebra, complex numbers or random "
            f"numbers from Numba's own library ({lacking[1]}). Write that part as a loop."
        )
    return _without_addresses(text, title)


def _parts(library: Any) -> Iterator[Any]:
    libraries = [library]
    for each in libraries:  # which grows as it is read
        modules, callees = (
            (each.modules, each.callees()) if hasattr(each, "callees") else _lowered_again(each)
        )
        yield from modules
        new = [it for it in callees if it.name != RUNTIME_LIBRARY and it not in libraries]
        libraries += dict.fromkeys(new)


def _lowered_again(library: Any) -> tuple[list[Any], list[Any]]:
    """The modules and callees of a function that a user's own call of Numba compiled.

    Its library has kept only code for this processor. The new code is given the old names.
    """
    living = gc.get_objects()
    old = next((it for it in living if type(it) is CompileResult and it.library is library), None)
    if old is None:
        raise UnshippableError(f"{library.name} was compiled for this machine alone.")
    for owner in [it for it in living if type(it) is CPUDispatcher]:
        if any(it is old for it in owner.overloads.values()):
            function, types, options = owner.py_func, owner.locals, owner.targetoptions
            break
    else:  # one of Numba's own helpers
        function, types, options = old.type_annotation.func_id.func, {}, {}
    copy = CPUDispatcher(function, types, options | UNWRAPPED)
    copy.compile(old.signature)
    [new] = copy.overloads.values()
    texts = [str(it).replace(_tags(new), _tags(old)) for it in new.library.modules]
    callees = [it for it in new.library.callees() if it is not new.library]
    return list(map(binding.parse_assembly, texts)), callees


def _tags(compiled: Any) -> str:
    """The part of its functions' names that tells one compile from another."""
    return "".join(map(mangle_abi_tag, [f"v{compiled.fndesc.uid}", *compiled.fndesc.abi_tags]))


def _without_addresses(text: str, title: str) -> str:
    """Numba points to a large constant array where it lies, and to objects that only Python reads.

    The arrays are copied in.
    """
    addresses = {int(it, 16) for it in ADDRESS.findall(text)}
    if not addresses:
        return text
    objects = {id(it): it for it in gc.get_referents(*gc.get_objects()) if id(it) in addresses}
    values, spans = dict.fromkeys(objects, "null"), dict[int, tuple[int, int]]()
    for array in [it for it in objects.values() if isinstance(it, np.ndarray)]:
        known_span = spans.get(array.ctypes.data, byte_bounds(array))
        lows, highs = zip(known_span, byte_bounds(array), strict=True)
        spans[array.ctypes.data] = min(lows), max(highs)
    for index, (address, (low, high)) in enumerate(spans.items()):
        data = _as_constant(ctypes.string_at(low, high - low))
        text += f"@plybreed.array{index} = internal constant {data}, align 16\n"
        values[address] = f"getelementptr (i8, ptr @plybreed.array{index}, i64 {address - low})"
    if addresses - values.keys():
        raise UnshippableError(
            f"{title} cannot be exported, since it calls code outside itself, such as a function "
            "in C. Write that part in Python, with the rest."
        )
    return ADDRESS.sub(
        lambda it: f"{it[0].split()[0]} = internal constant ptr {values[int(it[1], 16)]}", text
    )


def _add(module: Any, text: str) -> None:
    addition = binding.parse_assembly(text)
    addition.data_layout, addition.triple = module.data_layout, module.triple
    module.link_in(addition)


def _with_recursion_checked(text: str, module: Any) -> str:
    """A function calls itself directly, and one that is further out through a variable."""
    callees = list[str]()

    def redirect(match: re.Match[str]) -> str:
        callees.append(match[2])
        return f"{match[1]}@{match[2]}.depth"

    def redirect_own(function: re.Match[str]) -> str:
        own_call = rf"(call i32 )@({re.escape(function[1])})(?=\()"
        return re.sub(own_call, redirect, function[0])

    text = re.sub(r"(?m)^define [^@\n]*@([\w$.]+)\(.*\n(?:(?!\}).*\n)*", redirect_own, text)
    text = re.sub(rf'(?m)^(@"?{re.escape(RECURSION_PREFIX)}.* ptr )@(\S+)', redirect, text)
    return text + "".join(_bracket(module, it, "depth") for it in dict.fromkeys(callees))


def _bracket(module: Any, callee: str, what: str) -> str:
    """A function that calls it between two calls of the runtime."""
    arguments = module.get_function(callee).arguments
    parameters = ", ".join(f"{it.type} %a{index}" for index, it in enumerate(arguments))
    return BRACKET.format(callee=callee, parameters=parameters, what=what)


def _keep_only(module: Any, name: str) -> None:
    """And what it uses."""
    for each in [*module.functions, *module.global_variables]:
        if not each.is_declaration and each.name != name:
            each.linkage = Linkage.internal
    machine = binding.Target.from_default_triple().create_target_machine()
    builder = binding.create_pass_builder(machine, binding.create_pipeline_tuning_options())
    passes = binding.create_new_module_pass_manager()
    passes.add_global_dead_code_eliminate_pass()
    passes.run(module, builder)


def _without_python(text: str) -> str:
    text = re.sub(r"(?m)^(?:target |source_filename|; ModuleID).*\n", "", text)
    text = re.sub(r"(?m)^(@\.const\.pickledata\S+ = internal constant) .*", _as_failure, text)
    text = re.sub(r"(?m)^declare (?:noalias )?(.*?) @(\w+)(\(.*\)).*", _as_stand_in, text)
    zeros, environment = "internal global [8 x i64] zeroinitializer", "@plybreed.environment"
    text = re.sub(r"(?m)^(@(?:_?Py|_numba_hash)\w+) = external .*", rf"\1 = {zeros}", text)
    text = re.sub(
        r"(?m)^(@_ZN08NumbaEnv\S+) = .*", rf"\1 = internal constant ptr {environment}", text
    )
    return f"{text}{environment} = {zeros}\n"


def _as_stand_in(declaration: re.Match[str]) -> str:
    """Python's functions all fail, so `print` prints nothing."""
    result, name, parameters = declaration.groups()
    if not PYTHON_CALLS.match(name) or name == "_PyTime_GetPerfCounter":
        return declaration[0]
    value = "void" if result == "void" else f"{result} zeroinitializer"
    return f"define internal {result} @{name}{parameters} {{ ret {value} }}"


def _as_failure(definition: re.Match[str]) -> str:
    """A pickled exception becomes a byte with its code, and then its text."""
    escaped = definition[0].partition(' c"')[2].rpartition('"')[0].encode()
    data = re.sub(rb"\\(\\|..)", _unescaped, escaped)
    match None if ".sha1" in definition[1] else pickle.loads(data):
        case (type() as kind, tuple() as arguments, _) if issubclass(kind, BaseException):
            code, text = failure_of(kind, arguments)
            data = bytes([code]) + text.encode(errors="replace") + b"\0"
        case _:  # a checksum, or an object for one of Python's functions
            data = b"\0"
    return f"{definition[1]} {_as_constant(data)}"


def _as_constant(data: bytes) -> str:
    characters = data.hex("\\")
    return f'[{len(data)} x i8] c"\\{characters}"'


def _unescaped(escape: re.Match[bytes]) -> bytes:
    return b"\\" if escape[1] == b"\\" else bytes.fromhex(escape[1].decode())

"""A Python callable where a record has a bound kernel.

Compiled code calls a *trampoline*, which has the signature that Numba gives a kernel. It takes the
interpreter lock, lends the arrays as NumPy's, and calls the object that stands in the record's
place. An exception stays set in its thread while the kernels unwind, and is raised in their caller.
The callable must not keep the arrays.
"""

import ctypes
from functools import cache
from itertools import count
from typing import Any

import numpy as np

from plybreed.native.layouts import ArrayForm, Signature, form_of
from plybreed.native.loader import link_assembly

NEW_ARRAY = 93  # the place of PyArray_New in the table of NumPy's C API
WRITABLE_C_ARRAY = 0x501  # its flags

# By annotation: LLVM's type, and the functions of the C API that convert it each way.
SCALARS = {
    int: ("i64", "PyLong_FromLongLong", "PyLong_AsLongLong"),
    float: ("double", "PyFloat_FromDouble", "PyFloat_AsDouble"),
    bool: ("i8", "PyBool_FromLong", "PyObject_IsTrue"),
}

# Numba's status is 0 for a result, and -1 for an exception that Python already holds.
TRAMPOLINE = """
define i32 @{name}(ptr %result, ptr %exception, ptr %callable{parameters}) {{
  %lock = call i32 {PyGILState_Ensure}()
  {boxing}
  %answer = call ptr (ptr, ...) {PyObject_CallFunctionObjArgs}(ptr %callable{objects}, ptr null)
  {releasing}
  %raised = icmp eq ptr %answer, null
  br i1 %raised, label %leave, label %unbox
unbox:
  {unboxing}
  call void {Py_DecRef}(ptr %answer)
  br label %leave
leave:
  %error = call ptr {PyErr_Occurred}()
  %failed = icmp ne ptr %error, null
  %status = sext i1 %failed to i32
  call void {PyGILState_Release}(i32 %lock)
  ret i32 %status
}}
"""

_numbers = count()


@cache
def trampoline(signature: Signature) -> int:
    """Its address. Its record is the callable itself."""
    name, places = f"trampoline.{next(_numbers)}", range(len(signature.arguments))
    arguments = [_argument(f"%a{at}", hint) for at, hint in enumerate(signature.arguments)]
    functions = "PyGILState_Ensure PyGILState_Release PyObject_CallFunctionObjArgs PyErr_Occurred"
    text = TRAMPOLINE.format(
        name=name,
        parameters="".join(f", {parameters}" for parameters, _ in arguments),
        boxing="\n".join(boxing for _, boxing in arguments),
        objects="".join(f", ptr %a{at}" for at in places),
        releasing="\n".join(f"call void {c_api('Py_DecRef')}(ptr %a{at})" for at in places),
        unboxing=_unboxing(signature.result),
        **{it: c_api(it) for it in [*functions.split(), "Py_DecRef"]},
    )
    return link_assembly(text, name)


def _argument(name: str, hint: Any) -> tuple[str, str]:
    """The parameters that Numba passes it in, and the code that makes an object of them."""
    if isinstance(form := form_of(hint), ArrayForm):
        return _array(name, form)
    kind, box, _ = SCALARS[hint]
    if hint is bool:
        widening = f"{name}.long = zext i8 {name}.value to i64"
        return f"i8 {name}.value", f"{widening}\n{name} = call ptr {c_api(box)}(i64 {name}.long)"
    return f"{kind} {name}.value", f"{name} = call ptr {c_api(box)}({kind} {name}.value)"


def _array(name: str, form: ArrayForm) -> tuple[str, str]:
    axes = range(form.ndim)
    parameters = [f"ptr {name}.data", *(f"i64 {name}.length{axis}" for axis in axes)]
    code = [f"{name}.shape = alloca i64, i32 {form.ndim}"]
    for axis in axes:
        code.append(f"{name}.axis{axis} = getelementptr i64, ptr {name}.shape, i32 {axis}")
        code.append(f"store i64 {name}.length{axis}, ptr {name}.axis{axis}")
    code.append(
        f"{name} = call ptr {ir_at(_numpy_api()[NEW_ARRAY])}(ptr {ir_at(id(np.ndarray))}, "
        f"i32 {form.ndim}, ptr {name}.shape, i32 {form.dtype.num}, ptr null, ptr {name}.data, "
        f"i32 0, i32 {WRITABLE_C_ARRAY}, ptr null)"
    )
    return ", ".join(parameters), "\n".join(code)


def _unboxing(hint: Any) -> str:
    if hint is type(None):
        return ""
    kind, _, unbox = SCALARS[hint]
    code = f"%value = call {kind} {c_api(unbox)}(ptr %answer)"
    if hint is bool:
        code = f"%int = call i32 {c_api(unbox)}(ptr %answer)\n%value = trunc i32 %int to i8"
    return f"{code}\nstore {kind} %value, ptr %result"


def c_api(name: str) -> str:
    return ir_at(ctypes.cast(getattr(ctypes.pythonapi, name), ctypes.c_void_p).value)


def ir_at(address: int | None) -> str:
    return f"inttoptr (i64 {address} to ptr)"


@cache
def _numpy_api() -> Any:
    from numpy._core import _multiarray_umath  # type: ignore[attr-defined]

    table = ctypes.POINTER(ctypes.c_void_p)
    read = ctypes.PYFUNCTYPE(table, ctypes.py_object, ctypes.c_char_p)
    return read(("PyCapsule_GetPointer", ctypes.pythonapi))(_multiarray_umath._ARRAY_API, None)

"""Methods in machine code, for work that takes less time than a call of Python's own.

An ordinary call of a kernel checks and unpacks each array, which takes microseconds. A *shortcut*
reads its object's words from a `bytes`. It stands in for a method that is written in Python, and
hands over to that whenever the kernel has no answer or anything is amiss. So errors are the
method's own.
"""

import ctypes
import inspect
import re
import struct
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import IntEnum
from pathlib import Path
from typing import Any, NamedTuple

from plybreed.native.arrays import Words
from plybreed.native.callbacks import c_api, ir_at
from plybreed.native.kernels import JIT_DISABLED
from plybreed.native.layouts import WORD_BYTES, Signature
from plybreed.native.loader import link_assembly
from plybreed.native.records import Bound

Transform = Callable[[Words, int, Words], int]
"""(packed, argument, made): fill in some of `made`, and return how many words, or NO_ANSWER."""

NO_ANSWER = -1
FAST_CALL_WITH_KEYWORDS = 0x82  # a method's flags
ENTRY = """
define ptr @{kind}.{index}(ptr %self, ptr %arguments, i64 %count, ptr %keywords) {{
  %answer = call ptr @shortcut(ptr %self, ptr %arguments, i64 %count, ptr %keywords,
    i64 {index}, i64 {takes:d}, i64 {gives:d}, ptr {plain})
  ret ptr %answer
}}
"""

_adding = threading.Lock()


class Takes(IntEnum):
    """The method's argument. The kernel gets 0, the number, or the object's `id`."""

    NOTHING, NUMBER, OBJECT = range(3)


class Gives(IntEnum):
    OBJECTS = 0
    """A list of those whose `id`s the kernel has made. It runs with the interpreter lock."""
    CHILD = 1
    """A new object with the words that it has made, whose `previous` is this one."""
    ROOT = 2
    """The same, with None for `previous`."""
    TEXT = 3
    """The string whose code points it has made, with the lock too."""


class Shortcut(NamedTuple):
    takes: Takes
    gives: Gives


class Packed:
    """An object whose methods may have shortcuts. A new one has its maker's `_kernels`."""

    __slots__ = "_kernels", "_packed", "previous"

    _kernels: tuple[bytes, object] | None
    """From `kernels_for_shortcuts`."""
    _packed: bytes
    previous: Any


class _MethodDefinition(ctypes.Structure):
    _fields_ = (
        ("name", ctypes.c_char_p),
        ("function", ctypes.c_void_p),
        ("flags", ctypes.c_int),
        ("doc", ctypes.c_char_p),
    )


def kernels_for_shortcuts(
    transforms: Sequence[Transform], rooms: Sequence[int], owner: object
) -> tuple[bytes, object] | None:
    """One for each shortcut, with the most words that it makes. None if they are not compiled.

    The `owner` keeps alive any objects that they give.
    """
    words = []
    for it, most in zip(transforms, rooms, strict=True):
        if not isinstance(it, Bound):
            return None
        if it.signature != Signature((Words, int, Words), int):
            raise TypeError(f"A shortcut cannot have the {it.signature}")
        words += [it.code, it.record.address, most]
    return struct.pack(f"{len(words)}q", *words), (transforms, owner)


def add_shortcuts(kind: type[Packed], shortcuts: Mapping[str, Shortcut], inherited: str) -> None:
    """Replace methods of a class, once and for good. New objects also get the `inherited` slot."""
    with _adding:
        methods = [getattr(kind, name) for name in shortcuts]
        if not JIT_DISABLED and inspect.isfunction(methods[0]):
            text = _assembly(kind, methods, shortcuts.values(), inherited)
            for index, method in enumerate(methods):
                code = link_assembly("" if index else text, f"{kind.__name__}.{index}")
                setattr(kind, method.__name__, _descriptor(kind, method, code))


def _assembly(
    kind: type, methods: Sequence[object], shortcuts: Iterable[Shortcut], inherited: str
) -> str:
    text = Path(__file__).with_name("shortcut.ll").read_text("utf-8")
    for index, (method, it) in enumerate(zip(methods, shortcuts, strict=True)):
        text += ENTRY.format(
            kind=kind.__name__, index=index, plain=ir_at(id(method)), **it._asdict()
        )
    constants = {
        "KERNELS": _offset(kind, "_kernels"),
        "PACKED": _offset(kind, "_packed"),
        "PREVIOUS": _offset(kind, "previous"),
        "INHERITED": _offset(kind, inherited),
        "TYPE": object.__basicsize__ - WORD_BYTES,  # an object's header ends with it
        "ITEMS": list.__basicsize__ - 2 * WORD_BYTES,  # and a list with these and its capacity
        "None": ir_at(id(None)),
        "int": ir_at(id(int)),
    }
    return re.sub(r"\$(\w+)", lambda it: str(constants.get(it[1]) or c_api(it[1])), text)


def _offset(kind: type, slot: str) -> int:
    sample: object = object.__new__(kind)
    setattr(sample, slot, marker := object())
    words = memoryview(ctypes.string_at(id(sample), kind.__basicsize__)).cast("Q")
    return WORD_BYTES * words.tolist().index(id(marker))


def _descriptor(kind: type, method: Callable[..., Any], code: int) -> Any:
    """What it points to is never freed, since it may be called as Python exits."""
    name, (_, *parameters) = method.__name__, inspect.signature(method).parameters
    doc = f"{name}({', '.join(['$self', *parameters])})\n--\n\n{method.__doc__ or ''}"
    definition = _MethodDefinition(name.encode(), code, FAST_CALL_WITH_KEYWORDS, doc.encode())
    ctypes.PYFUNCTYPE(None, ctypes.py_object)(("Py_IncRef", ctypes.pythonapi))((definition, method))
    new = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.py_object, ctypes.c_void_p)
    return new(("PyDescr_NewMethod", ctypes.pythonapi))(kind, ctypes.addressof(definition))

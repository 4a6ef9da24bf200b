"""Telling LLVM which stores cannot change which loads, so that a list's length stays in a register.

Two accesses with different tags never touch the same memory. One with no tag may touch any.
"""

from typing import Any

from llvmlite import ir
from numba.np import arrayobj

ROOT = "plybreed"

_usual_store = arrayobj.store_item


def tagged(access: Any, name: str) -> Any:
    node = access.module.add_metadata
    kind = node([name, node([ROOT])])
    access.set_metadata("tbaa", node([kind, kind, ir.IntType(64)(0)]))
    return access


def tag_text(name: str) -> str:
    """The same tag, in LLVM's assembly."""
    kind = f'!{{!"{name}", !{{!"{ROOT}"}}}}'
    return f"!{{{kind}, {kind}, i64 0}}"


def store_item(context: Any, builder: Any, kind: Any, value: Any, place: Any) -> Any:
    """Into an array."""
    stored = _usual_store(context, builder, kind, value, place)
    if (
        isinstance(last := builder.block.instructions[-1], ir.StoreInstr)
        and last.operands[1] is place
    ):
        tagged(last, "item")
    return stored

"""Memory that belongs to a thread, for compiled code. LLVM's linker has no such variables."""

import ctypes
import sys
from typing import Any


def thread_symbols() -> dict[str, int]:
    """A slot that each thread fills from `malloc`, and whose memory is freed as the thread ends.

    The key is given as the address of its symbol, plus 1 since no symbol may be null.
    """
    if sys.platform == "win32":
        memory, system = ctypes.CDLL("ucrtbase"), ctypes.WinDLL("kernel32")
        read, write, key = system.FlsGetValue, system.FlsSetValue, system.FlsAlloc(memory.free)
        has_failed = key == -1
    else:
        memory = system = ctypes.CDLL(None)
        read, write, made = system.pthread_getspecific, system.pthread_setspecific, ctypes.c_ulong()
        has_failed = system.pthread_key_create(ctypes.byref(made), memory.free) != 0
        key = made.value
    if has_failed:
        raise OSError("The system has no slot left for a thread's own memory.")
    functions: dict[str, Any] = {"read": read, "write": write, "malloc": memory.malloc}
    return {"plybreed_thread_key": key + 1} | {
        f"plybreed_thread_{name}": ctypes.cast(it, ctypes.c_void_p).value or 0
        for name, it in functions.items()
    }

"""Running a shipped program from Python. An exported file holds this text, so it stands alone."""

import ctypes
import time
import weakref
from abc import ABC, abstractmethod
from importlib import import_module
from pathlib import Path


class MachineError(ValueError):
    """A call failed. `code` is as in the C library's header."""

    def __init__(self, code: int, text: str) -> None:
        super().__init__(text)
        self.code = code


class Machine(ABC):
    """One copy of a program, for one thread at a time."""

    @abstractmethod
    def call(self, entry: str, *arguments: int) -> int: ...

    @abstractmethod
    def address(self, buffer: str) -> int:
        """In this process. It holds until the next call."""

    def read(self, buffer: str, size: int) -> bytes:
        return ctypes.string_at(self.address(buffer), size)

    def write(self, buffer: str, data: bytes) -> None:
        ctypes.memmove(self.address(buffer), data, len(data))


class LibraryMachine(Machine):
    def __init__(self, path: Path) -> None:
        library = self._library = ctypes.CDLL(str(path))
        library.bridge_open.restype = library.bridge_buffer.restype = ctypes.c_void_p
        library.bridge_message.restype = ctypes.c_char_p
        self._handle = ctypes.c_void_p(library.bridge_open())
        if not self._handle:
            raise MemoryError
        weakref.finalize(self, library.bridge_close, self._handle).atexit = False

    def call(self, entry: str, *arguments: int) -> int:
        words = (ctypes.c_int64 * 7)(0, *arguments)
        if code := self._library.bridge_call(self._handle, entry.encode(), words):
            raise MachineError(code, self._library.bridge_message(self._handle).decode())
        return words[0]

    def address(self, buffer: str) -> int:
        return self._library.bridge_buffer(self._handle, buffer.encode())


class WasmMachine(Machine):
    """It needs the package wasmtime."""

    def __init__(self, module: bytes) -> None:
        wasmtime = import_module("wasmtime")
        store = self._store = wasmtime.Store()
        kind = wasmtime.FuncType([], [wasmtime.ValType.f64()])
        now = wasmtime.Func(store, kind, lambda: 1000 * time.perf_counter())
        instance = wasmtime.Instance(store, wasmtime.Module(store.engine, module), [now])
        self._exports, self._trap = instance.exports(store), wasmtime.Trap
        if self._exports["open"](store):
            raise MemoryError

    def call(self, entry: str, *arguments: int) -> int:
        try:
            result = self._exports[entry](self._store, *arguments)
        except self._trap:  # for which the module has left an error
            result = 0
        if code := self._exports["error"](self._store):
            raise MachineError(code, ctypes.string_at(self.address("message")).decode())
        return result

    def address(self, buffer: str) -> int:
        start = self._exports["memory"].data_ptr(self._store)
        return ctypes.addressof(start.contents) + self._exports[buffer](self._store)

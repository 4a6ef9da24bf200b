"""Joining a program's kernels, its image and the runtime in one file."""

import logging
import shutil
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from plybreed.native import cache
from plybreed.native.ahead import available_cores
from plybreed.native.kernels import Kernel
from plybreed.native.loader import numba_folder
from plybreed.native.shipping.errors import CODES
from plybreed.native.shipping.image import Image, lay_out
from plybreed.native.shipping.licences import licences
from plybreed.native.shipping.program import Program
from plybreed.native.shipping.sources import CONTAINERS, adapted, made_once, source_of
from plybreed.native.shipping.targets import WEBASSEMBLY, Build, Target
from plybreed.native.shipping.zig import without_mingw, zig, zig_version

log = logging.getLogger(__name__)

RUNTIME = Path(__file__).with_name("runtime")
LANES = "<16 x float>"
STACK_BYTES = 4 << 20  # in WebAssembly. A library uses its caller's stack


def webassembly(program: Program, **sections: str) -> bytes:
    """A module with the interface of runtime/wasm.c. Its licences are one more custom section."""
    module = _link(program, WEBASSEMBLY, "program.wasm", {})[".wasm"]
    for name, text in {**sections, "licences": licences(WEBASSEMBLY)}.items():
        section = bytes([len(name)]) + (name + text).encode()
        size = bytes(len(section) >> shift & 127 | (shift < 28) << 7 for shift in range(0, 35, 7))
        module += b"\0" + size + section
    return module


def library(
    program: Program, target: Target, stem: str, files: Mapping[str, str]
) -> dict[str, bytes]:
    """It exports what the C `files` do, which call the program through runtime/machine.h.

    Returns it by its suffix, and on Windows the `.lib` that a linker needs. A program that is
    linked to it will look for it by `stem`.
    """
    return _link(program, target, stem + target.suffix, files)


def bridged_library(program: Program, target: Target) -> bytes:
    """For a `LibraryMachine`."""
    bridge = {"bridge.c": (RUNTIME / "bridge.c").read_text("utf-8")}
    return library(program, target, "program", bridge)[target.suffix]


def _link(
    program: Program, target: Target, name: str, files: Mapping[str, str]
) -> dict[str, bytes]:
    program.check()
    zig_version()
    image = lay_out(program, target.pointer_bytes)
    with TemporaryDirectory() as temporary, _workers() as workers:
        objects = _Objects(Path(temporary), target, workers)
        symbols = [objects.add_kernel(it) for it in image.kernels]
        folder = objects.finish()
        shutil.copytree(RUNTIME, folder, dirs_exist_ok=True)
        (folder / "runs.bin").write_bytes(image.runs)
        (folder / "contents.bin").write_bytes(image.contents)
        generated = {"program.h": _header(program, image), "program.c": _tables(image, symbols)}
        for key, text in {**files, **generated}.items():
            (folder / key).write_text(text, "utf-8")
        sources = ["program.c", "machine.c", "heap.c", *sorted(objects.helpers)]
        sources += [it for it in files if it.endswith(".c")]
        (folder / "out").mkdir()
        zig(
            folder,
            *("cc", "-target", target.zig_triple, "-mcpu=baseline", "-std=gnu23", "-O2", "-s"),
            *("-DNDEBUG", "-fvisibility=hidden", "-I.", f"-I{numba_folder()}"),
            *_for_system(target, name),
            *sources,
            *objects.files,
            *("-o", f"out/{name}"),
        )
        made = sorted((folder / "out").iterdir())
        return {it.suffix: it.read_bytes() for it in made if it.suffix in (target.suffix, ".lib")}


def _for_system(target: Target, name: str) -> list[str]:
    """The flags and the files that differ."""
    return {
        "wasm32": ["wasm.c", "-mexec-model=reactor", f"-Wl,-z,stack-size={STACK_BYTES}"],
        "linux": ["native.c", "-shared", "-Wl,-z,defs"],
        "macos": ["native.c", "-shared", "-install_name", f"@rpath/{name}"],
        "windows": ["native.c", "windows.c", "-shared", *without_mingw()],
    }[target.system]


@contextmanager
def _workers() -> Iterator[ThreadPoolExecutor]:
    workers = ThreadPoolExecutor(available_cores())
    try:
        yield workers
    finally:
        workers.shutdown(cancel_futures=True)


class _Objects:
    """The kernels' object files in a folder. Each is cached by its source and its build."""

    def __init__(self, folder: Path, target: Target, workers: ThreadPoolExecutor) -> None:
        self._folder, self._target, self._workers = folder, target, workers
        self._jobs, self._compiles = list[Future[None]](), count()
        self.files = list[str]()
        self.helpers = set[str]()
        """The C files that they need, beyond those that all do."""

    def add_kernel(self, kernel: Kernel) -> list[str]:
        """Returns its symbol in each of the target's builds."""
        source, symbols = source_of(kernel), list[str]()
        self.helpers.update(_helpers_for(source))
        for build in self._target.builds:
            is_spared = build.is_for_lanes and LANES not in source
            symbols.append(symbols[-1] if is_spared else self._add(source, build))
        return symbols

    def finish(self) -> Path:
        for job in self._jobs:
            job.result()
        return self._folder

    def _add(self, source: str, build: Build) -> str:
        code = adapted(source, self._target, "kernel_?")
        symbol = "kernel_" + cache.digest(repr((code, build, zig_version())).encode())
        if (file := f"{symbol}.o") not in self.files:
            self.files.append(file)
            code = code.replace("@kernel_?", f"@{symbol}")
            self._jobs.append(self._workers.submit(self._fetch, code, build, symbol))
        return symbol

    def _fetch(self, code: str, build: Build, symbol: str) -> None:
        data = made_once(f"{symbol}.o", lambda: self._compile(code, build, symbol))
        (self._folder / f"{symbol}.o").write_bytes(data)

    def _compile(self, code: str, build: Build, symbol: str) -> bytes:
        if not next(self._compiles):
            log.warning("Compiling for %s (the first time only)", self._target.name)
        (self._folder / f"{symbol}.ll").write_text(code, "utf-8")
        is_movable = self._target.system in ("linux", "macos")
        flags = [f"--target={self._target.triple}", *build.flags, "-O3", *["-fPIC"] * is_movable]
        zig(self._folder, "clang", *flags, "-c", f"{symbol}.ll", "-o", f"{symbol}.o")
        return (self._folder / f"{symbol}.o").read_bytes()


def _helpers_for(source: str) -> Iterator[str]:
    if "@numba_" in source:
        yield "helpers.c"
    if "@numba_get" in source:
        yield "characters.c"
    if CONTAINERS.search(source):
        yield from map(str, numba_folder().glob("cext/*.c"))


def _header(program: Program, image: Image) -> str:
    """`ENTRY_name` and `BUFFER_name` are places. The two lists apply a macro to each."""
    entries = [f"X({key}, {len(it.signature.arguments)})" for key, it in program.entries.items()]
    definitions = {
        **CODES,
        "IMAGE_BYTES": image.size,
        **{f"ENTRY_{key}": it for key, it in image.entries.items()},
        **{f"BUFFER_{key}": it for key, it in image.buffers.items()},
        **{f"LENGTH_{key}": it.size for key, it in program.buffers.items()},
        "EACH_ENTRY(X)": " ".join(entries),
        "EACH_BUFFER(X)": " ".join(f"X({it})" for it in program.buffers),
    }
    return "".join(f"#define {key} {it}\n" for key, it in definitions.items())


def _tables(image: Image, symbols: list[list[str]]) -> str:
    def listed(items: Iterable[object]) -> str:
        return "".join(f"{it}, " for it in items)

    builds = list(zip(*symbols, strict=True))
    kernels = [it for build in builds for it in build]
    return f"""#include "image.h"
#pragma GCC visibility push(hidden) /* or two libraries in one program would mix their kernels */
extern const Code {", ".join(dict.fromkeys(kernels))};
#pragma GCC visibility pop
static const Code *const kernels[] = {{{listed(f"&{it}" for it in kernels)}}};
static const uint8_t runs[] = {{
#embed "runs.bin"
}}, contents[] = {{
#embed "contents.bin"
}};
static const uint32_t data_pointers[] = {{{listed(image.data_pointers)}END}};
static const uint32_t code_pointers[] = {{{listed(image.code_pointers)}END}};
static const uint32_t copies[] = {{{listed(it for copy in image.copies for it in copy)}END}};
const Image image = {{
    runs, sizeof runs, contents, copies, data_pointers, code_pointers, kernels, {len(symbols)}
}};
"""

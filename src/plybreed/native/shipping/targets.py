"""The systems that a program can be built for."""

import platform
from typing import NamedTuple

from plybreed.support.errors import InputError


class Build(NamedTuple):
    """A target's kernels, for one kind of processor."""

    name: str
    flags: tuple[str, ...] = ()
    is_for_lanes: bool = False
    """Whether kernels without `native.lanes` keep the build before it."""


# In the order of `best_build` in runtime/native.c. The first needs only what every x86-64 has.
X86_BUILDS = (
    Build("sse2", ("-march=x86-64",)),
    Build("avx2", ("-march=x86-64-v3",)),
    Build("avx512", ("-march=x86-64-v4",), is_for_lanes=True),
)


class Target(NamedTuple):
    name: str
    suffix: str
    triple: str
    """LLVM's."""
    zig_triple: str
    builds: tuple[Build, ...] = (Build("plain"),)

    @property
    def system(self) -> str:
        return self.name.partition("-")[0]

    @property
    def pointer_bytes(self) -> int:
        return 4 if self == WEBASSEMBLY else 8


WEBASSEMBLY = Target(
    "wasm32", ".wasm", "wasm32-unknown-wasip1", "wasm32-wasi", (Build("simd", ("-msimd128",)),)
)
LIBRARY_TARGETS = {
    it.name: it
    for it in (
        Target("linux-x86_64", ".so", "x86_64-linux-gnu", "x86_64-linux-gnu.2.17", X86_BUILDS),
        Target("linux-arm64", ".so", "aarch64-linux-gnu", "aarch64-linux-gnu.2.17"),
        Target("windows-x86_64", ".dll", "x86_64-windows-gnu", "x86_64-windows-gnu", X86_BUILDS),
        Target("windows-arm64", ".dll", "aarch64-windows-gnu", "aarch64-windows-gnu"),
        Target("macos-x86_64", ".dylib", "x86_64-apple-macos11", "x86_64-macos.11.0", X86_BUILDS),
        Target("macos-arm64", ".dylib", "arm64-apple-macos11", "aarch64-macos.11.0"),
    )
}
SPELLINGS = {"darwin": "macos", "amd64": "x86_64", "x64": "x86_64", "aarch64": "arm64"}


def own_target() -> Target:
    names = platform.system().lower(), platform.machine().lower()
    if (name := "-".join(SPELLINGS.get(it, it) for it in names)) not in LIBRARY_TARGETS:
        raise InputError(f"No library is built for {name}. Name a target with --target.")
    return LIBRARY_TARGETS[name]

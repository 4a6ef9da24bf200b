"""The systems that a program can be built for."""

import platform
import re
from typing import NamedTuple

from plybreed.support.errors import InputError, quote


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
USUAL_PROCESSORS = {"linux": "x86_64", "windows": "x86_64", "macos": "arm64"}


def library_target(name: str | None = None, suffix: str | None = None) -> Target:
    """The one of that name, or else this machine's, or else the usual one for that suffix."""
    fitting = [it for it in LIBRARY_TARGETS.values() if suffix in (None, it.suffix)]
    words = _words(f"{platform.system()}-{platform.machine()}" if name is None else name)
    for target in fitting:
        if words == set(target.name.split("-")):
            return target
    if name is None and suffix:
        return LIBRARY_TARGETS[f"{fitting[0].system}-{USUAL_PROCESSORS[fitting[0].system]}"]
    what = "This machine" if name is None else quote(name)
    raise InputError(
        f"{what} is no target{f' for a {suffix} file' * bool(suffix)}. "
        f"Choose from: {', '.join(it.name for it in fitting)}."
    )


def _words(name: str) -> set[str]:
    return {
        SPELLINGS.get(it, it) for it in re.split("[-/ ]", name.lower().replace("86-64", "86_64"))
    }

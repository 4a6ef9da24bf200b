"""Compiling and linking with Zig, whose package holds Clang, a linker and each system's libc."""

import os
import subprocess
from functools import cache as memoized
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from plybreed.native import cache
from plybreed.native.shipping.errors import UnshippableError
from plybreed.support.errors import require_extra

LINES_OF_COMPLAINT = 8


@memoized
def zig_folder() -> Path:
    require_extra("ship", "Exporting a compiled bot", "ziglang")
    spec: Any = find_spec("ziglang")
    return Path(spec.origin).parent


@memoized
def zig_version() -> str:
    zig_folder()
    return version("ziglang")


def without_mingw() -> list[str]:
    """Flags that link to Windows' own C library alone. Zig takes minutes to build MinGW's."""
    headers = [zig_folder() / "lib" / it for it in ("include", "libc/include/any-windows-any")]
    flags = "-nostdlib -rtlib=compiler-rt -fno-stack-protector -lkernel32 -lucrtbase"
    return [*flags.split(), *(f"-isystem{it}" for it in headers)]


def zig(folder: Path, *arguments: str) -> None:
    """Run it in a folder. It keeps the libraries that it builds beside our cache."""
    kept = cache.cache_folder().with_name("zig")
    is_writable = os.access(kept if kept.exists() else kept.parent, os.W_OK)
    settings = {
        "ZIG_GLOBAL_CACHE_DIR": str(kept if is_writable else folder / "libraries"),
        "ZIG_LOCAL_CACHE_DIR": str(folder / "work"),
    }
    run = subprocess.run(
        [zig_folder() / "zig", *arguments],
        cwd=folder,
        env=os.environ | settings,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        check=False,
    )
    if run.returncode:
        lines = run.stderr.decode(errors="replace").splitlines()[:LINES_OF_COMPLAINT]
        raise UnshippableError("\n".join(["The export could not be built. Zig says:", *lines]))

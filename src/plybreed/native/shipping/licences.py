"""The notices that must go with a program. Each is read from the package whose code it covers."""

import re
from collections.abc import Iterator
from importlib.metadata import distribution

from plybreed.native.shipping.targets import WEBASSEMBLY, Target
from plybreed.native.shipping.zig import zig_folder

MIT_GRANT = "Permission is hereby granted"
OWN_COPYRIGHT = "Copyright (c) 2026 The plybreed developers"


def licences(*targets: Target) -> str:
    """A summary, and after a blank line the full texts. It is plain ASCII, with no markup."""
    parts = list(dict.fromkeys(it for target in targets for it in _parts(target)))
    summary = [
        "Beside a game's own rules and a player's own data, this holds code from:",
        *(f"- {name}, under the licence {kind}" for name, kind, _ in parts),
    ]
    texts = [f"==== {name} ====\n\n{text.strip()}" for name, _, text in parts]
    whole = "\n\n".join(["\n".join(summary), *texts]).replace("©", "(c)") + "\n"
    return re.sub(r"\*/|/\*|[<>\\\r]", "", whole.encode("ascii", "replace").decode())


def _parts(target: Target) -> Iterator[tuple[str, str, str]]:
    zig = (zig_folder() / "LICENSE").read_text("utf-8")
    yield "plybreed", "MIT", f"{OWN_COPYRIGHT}\n\n{zig[zig.index(MIT_GRANT) :]}"
    numba = distribution("numba")
    yield "Numba", "BSD-2-Clause", numba.read_text("licenses/LICENSE") or ""
    others = numba.read_text("licenses/LICENSES.third-party") or ""
    python = re.search(r"(?s)PYTHON SOFTWARE FOUNDATION LICENSE VERSION 2.*?\n8\..*?\n\n", others)
    yield "CPython, as Numba adapts it", "PSF-2.0", python[0] if python else others
    yield "Zig's compiler runtime and C library", "MIT", zig
    libc = zig_folder() / "lib" / "libc"
    yield "musl's mathematics", "MIT", (libc / "musl/COPYRIGHT").read_text("utf-8")
    if target == WEBASSEMBLY:
        yield "wasi-libc", "MIT", (libc / "wasi/LICENSE-MIT").read_text("utf-8")

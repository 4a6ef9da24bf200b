"""Bound kernels, with all that they reach, as a WebAssembly module or a shared library.

`image` lays the records and arrays out in one memory. `sources` takes each kernel's LLVM code
before it is optimised, `zig` compiles that for a target, and `linking` joins it to the C in
`runtime`, which stands in for Python and Numba. Nothing here knows of games.
"""

from plybreed.native.shipping.errors import UnshippableError
from plybreed.native.shipping.licences import licences
from plybreed.native.shipping.linking import bridged_library, library, webassembly
from plybreed.native.shipping.program import Program
from plybreed.native.shipping.targets import LIBRARY_TARGETS, WEBASSEMBLY, Target, library_target

__all__ = [
    "LIBRARY_TARGETS",
    "WEBASSEMBLY",
    "Program",
    "Target",
    "UnshippableError",
    "bridged_library",
    "library",
    "library_target",
    "licences",
    "webassembly",
]

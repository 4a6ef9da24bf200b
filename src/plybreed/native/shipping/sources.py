"""A kernel's LLVM code, with all that it calls, as text that suits any target."""

import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache as memoized
from importlib import import_module
from pathlib import Path

from plybreed.native import cache
from plybreed.native.kernels import Kernel
from plybreed.native.shipping.targets import WEBASSEMBLY, Target
from plybreed.native.supply import entry_name
from plybreed.support.cancellation import result_of

SYMBOL = "@plybreed.kernel"
"""A source defines only this: a variable that holds the kernel's address."""

# Numba took the sizes of what these copy from this machine, where pointers may be longer.
CONTAINERS = re.compile(r"@numba_(?:dict|list|set)_")

# It is called with its first argument alone, and WebAssembly checks a call's type.
SET_DESTRUCTOR = re.compile(r'(?m)^(define .*@"?\.dtor\.set\..*\(ptr \S+), i64 \S+, ptr \S+\)')

WIDE_PRODUCT = """
define internal i128 @plybreed.product(i128 %left, i128 %right) alwaysinline {
  %a = trunc i128 %left to i64
  %b = trunc i128 %right to i64
  %a0 = and i64 %a, 4294967295
  %a1 = lshr i64 %a, 32
  %b0 = and i64 %b, 4294967295
  %b1 = lshr i64 %b, 32
  %p00 = mul i64 %a0, %b0
  %p01 = mul i64 %a0, %b1
  %p10 = mul i64 %a1, %b0
  %p11 = mul i64 %a1, %b1
  %carried = lshr i64 %p00, 32
  %first = add i64 %p01, %carried
  %opaque = call i64 asm "", "=r,0"(i64 %first) nounwind willreturn memory(none)
  %first0 = and i64 %opaque, 4294967295
  %first1 = lshr i64 %opaque, 32
  %second = add i64 %p10, %first0
  %second1 = lshr i64 %second, 32
  %most = add i64 %p11, %first1
  %high = add i64 %most, %second1
  %low = mul i64 %a, %b
  %wide.high = zext i64 %high to i128
  %wide.low = zext i64 %low to i128
  %shifted = shl i128 %wide.high, 64
  %product = or i128 %shifted, %wide.low
  ret i128 %product
}
"""


def source_of(kernel: Kernel) -> str:
    if not (name := entry_name(kernel)):
        return _extract(kernel).decode()
    return made_once(f"source-{name}-{_version()}", lambda: _extract(kernel)).decode()


def made_once(entry: str, make: Callable[[], bytes]) -> bytes:
    """From the cache, or from another process that is making it, or else from `make`."""
    if not (data := cache.read_bytes(entry)):
        with cache.sole_compiler(entry):
            if not (data := cache.read_bytes(entry)):
                cache.write_bytes(entry, data := make())
    return data


def adapted(source: str, target: Target, symbol: str) -> str:
    if target == WEBASSEMBLY:
        source = _with_short_pointers(source)
        source = _with_inline_products(source)
        source = SET_DESTRUCTOR.sub(r"\1)", source)
    return f'target triple = "{target.triple}"\n{source.replace(SYMBOL, f"@{symbol}")}'


def _extract(kernel: Kernel) -> bytes:
    thread = ThreadPoolExecutor(1)  # where no signal can raise an exception inside LLVM
    extracting = thread.submit(import_module(f"{__package__}.extraction").extract, kernel)
    thread.shutdown(wait=False)
    return result_of(extracting).encode()


def _with_short_pointers(source: str) -> str:
    source = re.sub(
        r"(?m)^( +(?:\S+ = load|store) (?:ptr|[{\[]).*), align 8", r"\1, align 4", source
    )
    if CONTAINERS.search(source):
        return re.sub(
            r"= alloca (ptr|.*\bptr\b.*[}\]]), align", r"= alloca [2 x \1], align", source
        )
    return source


def _with_inline_products(source: str) -> str:
    """Of two words, for `folded_product`. WebAssembly would call a general routine."""
    call = r"call i128 @plybreed.product(i128 \1, i128 \2)"
    source, count = re.subn(r"mul i128 (\S+), (\S+)", call, source)
    return source + WIDE_PRODUCT * bool(count)


@memoized
def _version() -> str:
    paths = [Path(__file__).with_name(it) for it in ("extraction.py", "errors.py")]
    return cache.digest(b"".join(map(Path.read_bytes, paths)))

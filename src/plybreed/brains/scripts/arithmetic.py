"""Arithmetic on whole registers. Each loop is simple enough for the compiler to vectorise."""

from plybreed.native import Ints, inline_kernel, random_below, wrap32


@inline_kernel
def fill(target: Ints, number: int, width: int) -> None:
    for lane in range(width):
        target[lane] = number


@inline_kernel
def scale(target: Ints, number: int, width: int) -> None:
    for lane in range(width):
        target[lane] = wrap32(int(target[lane]) * int(number))


@inline_kernel
def copy(target: Ints, source: Ints, width: int) -> None:
    for lane in range(width):
        target[lane] = source[lane]


@inline_kernel
def add(target: Ints, source: Ints, sign: int, width: int) -> None:
    for lane in range(width):
        target[lane] = wrap32(int(target[lane]) + sign * int(source[lane]))


@inline_kernel
def multiply(target: Ints, source: Ints, width: int) -> None:
    for lane in range(width):
        target[lane] = wrap32(int(target[lane]) * int(source[lane]))


@inline_kernel
def divide(target: Ints, source: Ints, width: int) -> None:
    """Truncate toward zero, and divide by one in place of zero.

    Processors have vector division only for floats. A 64-bit quotient of 32-bit numbers is never
    rounded across a whole number, so truncating it is exact.
    """
    for lane in range(width):
        divisor = float(source[lane]) if source[lane] else 1.0
        target[lane] = wrap32(int(float(target[lane]) / divisor))


@inline_kernel
def require_equal(mask: Ints, left: Ints, right: Ints, width: int) -> None:
    for lane in range(width):
        mask[lane] &= -1 if left[lane] == right[lane] else 0


@inline_kernel
def require_less(mask: Ints, left: Ints, right: Ints, width: int) -> None:
    for lane in range(width):
        mask[lane] &= -1 if left[lane] < right[lane] else 0


@inline_kernel
def copy_where(mask: Ints, target: Ints, source: Ints, width: int) -> None:
    for lane in range(width):
        target[lane] = (source[lane] & mask[lane]) | (target[lane] & ~mask[lane])


@inline_kernel
def add_where(mask: Ints, target: Ints, source: Ints, sign: int, width: int) -> None:
    for lane in range(width):
        target[lane] = wrap32(int(target[lane]) + sign * int(source[lane] & mask[lane]))


@inline_kernel
def count_equal(values: Ints, number: int, width: int) -> int:
    count = wrap32(0)
    for lane in range(width):
        count = wrap32(count + (1 if values[lane] == number else 0))
    return count


@inline_kernel
def pick_highest(values: Ints, width: int, seed: int) -> int:
    """The lane with the highest value, at random among equals."""
    best = values[0]
    for lane in range(width):
        best = max(best, values[lane])
    skip = random_below(seed, count_equal(values, best, width))
    for lane in range(width):
        if values[lane] == best:
            if skip == 0:
                return lane
            skip -= 1
    return 0

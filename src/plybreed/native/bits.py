"""Machine operations on 64-bit words: plain Python here, single instructions in a kernel."""

from plybreed.native.kernels import intrinsic


def _wrap(value: int, bits: int) -> int:
    half = 1 << (bits - 1)
    return (value + half) % (1 << bits) - half


@intrinsic
def lowest_bit(word: int) -> int:
    """The index of the lowest set bit. `word` must not be 0."""
    return (int(word) & -int(word)).bit_length() - 1


@intrinsic
def without_lowest_bit(word: int) -> int:
    return _wrap(int(word) & (int(word) - 1), 64)


@intrinsic
def popcount(word: int) -> int:
    return (int(word) % (1 << 64)).bit_count()


@intrinsic
def bit(index: int) -> int:
    """The word with only this bit set, from 0 to 63."""
    return _wrap(1 << int(index), 64)


@intrinsic
def shift_left(word: int, count: int) -> int:
    """Shift by 0 to 63 places, dropping what leaves the word."""
    return _wrap(int(word) << int(count), 64)


@intrinsic
def shift_right(word: int, count: int) -> int:
    """Shift by 0 to 63 places, bringing in zeros whatever the sign."""
    return _wrap((int(word) % (1 << 64)) >> int(count), 64)


@intrinsic
def rotate(word: int, count: int) -> int:
    """Turn the bits left by `count` places, or right if that is negative."""
    doubled = (int(word) % (1 << 64)) << (int(count) % 64)
    return _wrap(doubled | doubled >> 64, 64)


@intrinsic
def folded_product(left: int, right: int) -> int:
    """The two halves of an unsigned 128-bit product, combined by xor: a quick, thorough hash."""
    product = (int(left) % (1 << 64)) * (int(right) % (1 << 64))
    return _wrap(product ^ product >> 64, 64)


@intrinsic
def wrapping_product(left: int, right: int) -> int:
    """The low 64 bits of a product."""
    return _wrap(int(left) * int(right), 64)


@intrinsic
def wrap32(value: int) -> int:
    """The low 32 bits of `value`, as a signed number."""
    return _wrap(int(value), 32)


@intrinsic
def unsigned(index: int) -> int:
    """An array index known not to be negative, which spares Numba's test for counting from the end.

    Use it only as the whole index: arithmetic on the result changes its type.
    """
    return index

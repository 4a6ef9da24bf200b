"""Dividing by a constant, as rules do whenever they take a move apart."""

from typing import Any

from llvmlite import ir
from numba.cpython import numbers

_usual = numbers.int_divmod_signed


def floor_divmod(context: Any, builder: Any, kind: Any, number: Any, divisor: Any) -> Any:
    """Numba would round towards zero and then correct that. But `~(~n // d)` is `n // d` too."""
    known = divisor.constant if isinstance(divisor, ir.Constant) else None
    if not (type(known) is int and 0 < known <= kind.maxval):
        return _usual(context, builder, kind, number, divisor)
    if known.bit_count() == 1:
        quotient = builder.ashr(number, number.type(known.bit_length() - 1))
    else:
        sign = builder.ashr(number, number.type(kind.bitwidth - 1))
        quotient = builder.xor(builder.udiv(builder.xor(number, sign), divisor), sign)
    return quotient, builder.sub(number, builder.mul(quotient, divisor))

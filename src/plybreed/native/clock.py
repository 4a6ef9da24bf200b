"""The time, for kernels."""

import time

from plybreed.native.kernels import intrinsic


@intrinsic
def nanoseconds() -> int:
    """`time.perf_counter_ns`. A kernel reads the same clock, without the interpreter lock."""
    return time.perf_counter_ns()

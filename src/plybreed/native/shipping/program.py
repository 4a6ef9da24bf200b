"""What is to be shipped."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from plybreed.native.records import Bound
from plybreed.native.shipping.errors import UnshippableError

MOST_ARGUMENTS = 6
RESERVED_NAMES = ("memory", "open", "error", "message")


class Program(NamedTuple):
    """All that its entries reach is shipped as it stands, and so should be freshly made."""

    entries: Mapping[str, Any]
    """Bound kernels that take whole numbers, and return one, a bool or nothing."""

    buffers: Mapping[str, np.ndarray[Any, Any]]
    """Arrays that their records hold, through which a caller passes all else."""

    def check(self) -> None:
        names = [*RESERVED_NAMES, *self.entries, *self.buffers]
        for name in names:
            if names.count(name) > 1 or not (name.isidentifier() and name.isascii()):
                raise TypeError(f"{name!r} cannot name an entry or a buffer")
        for name, entry in self.entries.items():
            arguments, result = compiled(name, entry).signature
            are_numbers = {*arguments} <= {int} and result in (int, bool, type(None))
            if not are_numbers or len(arguments) > MOST_ARGUMENTS:
                raise TypeError(f"{name} must take up to {MOST_ARGUMENTS} ints, and give one")


def compiled(name: str, function: object) -> Bound:
    if not isinstance(function, Bound):
        raise UnshippableError(f"Only compiled code can be exported, and {name} runs as Python.")
    return function

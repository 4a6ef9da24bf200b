"""Breeding children as they are called for, so that the first can play while the rest are bred."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

Item = TypeVar("Item")


class Brood(Sequence[Item]):
    """So many items, made in order when they are first read. It is pickled as a list.

    `make` must give the same ones each time, since it is called again after an interruption.
    """

    def __init__(self, size: int, make: Callable[[], Iterator[Item]]) -> None:
        self._size, self._made, self._make = size, list[Item](), make
        self._coming: Iterator[Item] | None = None

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, index: Any) -> Any:
        if len(self._made) < self._size:
            wanted = range(self._size)[index]
            if isinstance(wanted, range):
                return [self[it] for it in wanted]
            self._make_up_to(wanted + 1)
            return self._made[wanted]
        return self._made[index]

    def __iter__(self) -> Iterator[Item]:
        if len(self._made) == self._size:
            return iter(self._made)
        return map(self.__getitem__, range(self._size))

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (self[:],)

    def _make_up_to(self, count: int) -> None:
        made, coming, self._coming = self._made, self._coming, None
        coming = coming or islice(self._make(), len(made), None)
        while len(made) < count:
            made.append(next(coming))
        if len(made) < self._size:
            self._coming = coming
        else:
            self._make = made.__iter__  # or each generation would keep all those before it

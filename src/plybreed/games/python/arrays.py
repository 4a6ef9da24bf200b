"""An array for a class that offers none, made from the data that its positions hold.

A part with few values, such as a board's cell, gets an input for each value. A count gets one
input. A collection whose length varies, such as a hand, gets a count for each thing met in it.
"""

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

import numpy as np

from plybreed.games.planes import Array
from plybreed.games.python.snapshots import ATOMS, attributes, contents

FEW_VALUES, MOST_THINGS, MOST_INPUTS, DEEPEST = 8, 512, 8192, 4
MOST_FILLED_PLANES, LARGEST_BAG = 24, 64

Path = tuple[Callable[[Any], Any], ...]


class Part(NamedTuple):
    path: Path
    shape: tuple[int, ...]
    encode: Callable[[Any], Any]


class DerivedArray:
    """Where there is one board and little else, each other input fills a plane of it."""

    def __init__(self, samples: Sequence[Any], players: int) -> None:
        self._parts, self._players, size = list[Part](), players, players
        for part in _parts(samples, (), DEEPEST):
            if size + math.prod(part.shape) <= MOST_INPUTS:
                self._parts.append(part)
                size += math.prod(part.shape)
        grids = [it.shape[-2:] for it in self._parts if len(it.shape) >= 3]
        rest = players + sum(math.prod(it.shape) for it in self._parts if len(it.shape) < 3)
        self._grid = grids[0] if len(set(grids)) == 1 and rest <= MOST_FILLED_PLANES else (1, 1)
        planes = rest + (size - rest) // math.prod(self._grid)
        self.shape = (planes, *self._grid) if self._parts else ()

    def fill(self, data: Any, side: int, array: Array) -> None:
        planes, at = array.reshape(self.shape[0], -1), self._players
        planes.fill(0)
        planes[side] = 1
        for path, shape, encode in self._parts:
            cells = planes.shape[1] if len(shape) >= 3 else 1
            count, value = math.prod(shape) // cells, data
            with suppress(LookupError, AttributeError, TypeError, ValueError):  # a new form is 0
                for step in path:
                    value = step(value)
                planes[at : at + count] = np.reshape(encode(value), (count, cells))
            at += count


def _parts(values: Sequence[Any], path: Path, depth: int) -> Iterator[Part]:
    """Of one place in the data, given what each sample has there."""
    first = contents(values[0]) if values and depth else None
    if first is None or all(contents(it) == first for it in values):
        return
    if (stacked := _stacked(values)) is not None:
        yield from _table(stacked, path)
        return
    present = [it for it in values if it is not None]
    for step in _steps(present):
        yield from _parts(list(map(step, present)), (*path, step), depth - 1)
    is_bag = not _steps(present) and all(isinstance(it, Collection) for it in present)
    if is_bag and sum(map(len, present)) <= LARGEST_BAG * len(present):  # or it is the game's past
        yield from _bag(present, path)


def _stacked(values: Sequence[Any]) -> Any:
    """As one array of scalars, if they are all of one shape."""
    with suppress(ValueError):
        stacked = np.stack([np.array(it, object) for it in values])
        if stacked.size and all(type(it) in ATOMS or np.isscalar(it) for it in stacked.flat):
            return stacked
    return None


def _table(stacked: Any, path: Path) -> Iterator[Part]:
    met, shape = sorted(set(stacked.flat), key=repr), stacked.shape[1:]
    numbers: list[Any] = [it for it in met if isinstance(it, int | float | np.number)]
    kind = float if len(numbers) == len(met) else object
    if len(met) <= FEW_VALUES or (not numbers and len(met) <= MOST_THINGS):
        values = np.array(met, kind).reshape(-1, *[1] * len(shape))
        yield Part(path, (len(met), *shape), lambda it: values == np.array(it, kind))
    elif numbers and 0 < (largest := float(max(map(abs, numbers)))) < math.inf:
        yield Part(path, (1, *shape), lambda it: np.nan_to_num(np.array(it, float) / largest))


def _steps(values: Sequence[Any]) -> Sequence[Callable[[Any], Any]]:
    """To the parts that they all have, if they all have the same."""
    if all(isinstance(it, list | tuple) for it in values):
        same = len(set(map(len, values))) == 1
        return list(map(itemgetter, range(len(values[0])))) * same
    if all(isinstance(it, Mapping) for it in values):
        same = all(it.keys() == values[0].keys() for it in values)
        return list(map(itemgetter, sorted(values[0], key=repr))) * same
    names = set.intersection(*(set(attributes(it)) for it in values))
    return list(map(attrgetter, sorted(names)))


def _bag(values: Sequence[Any], path: Path) -> Iterator[Part]:
    def things(value: Any) -> Iterator[bytes]:
        return map(contents, value.items() if isinstance(value, Mapping) else value)

    met = Counter(thing for it in values for thing in set(things(it)))
    kept = sorted(met, key=lambda it: (-met[it], it))[:MOST_THINGS]
    places = {thing: place for place, thing in enumerate(kept)}

    def encode(value: Any) -> Any:
        found = [places[it] for it in things(value) if it in places]
        return np.bincount(found, minlength=len(places))

    if places:
        yield Part(path, (len(places),), encode)

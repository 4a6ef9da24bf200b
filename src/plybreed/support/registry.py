"""How parts are found by name: ours, and those that an installed package adds by entry point.

A recipe or a player file names only a part, never code. So opening one can run nothing but what
its user chose to install.
"""

from collections.abc import Iterator, Mapping
from functools import cached_property
from pkgutil import resolve_name
from typing import Any, TypeVar

from plybreed.support.errors import InputError, known_name

Part = TypeVar("Part")


class Registry(Mapping[str, Part]):
    """The parts of one kind. Those of `selection` are added in the group `plybreed.selections`."""

    def __init__(
        self, kind: str, base: type | tuple[type, ...], built_in: Mapping[str, Part | str]
    ) -> None:
        """A part is an instance or a subclass of `base`.

        Ours may be given as "module:name", to be imported when first wanted.
        """
        self.kind, self.base, self.built_in = kind, base, built_in

    def name(self, text: str) -> str:
        """The name that a user's text means. Raises InputError if it is no part's."""
        return known_name(text, self, self.kind)

    def __getitem__(self, name: str) -> Part:
        if name not in self.built_in:
            return self._load(self._installed[name])
        part = self.built_in[name]
        return resolve_name(part) if isinstance(part, str) else part

    def __contains__(self, name: object) -> bool:
        return name in self.built_in or name in self._installed

    def __iter__(self) -> Iterator[str]:
        return iter({**self.built_in, **self._installed})

    def __len__(self) -> int:
        return len(self.built_in.keys() | self._installed.keys())

    @cached_property
    def _installed(self) -> dict[str, Any]:
        """Looking for them is slow, so our own are found without it."""
        from importlib.metadata import entry_points

        return {it.name.lower(): it for it in entry_points(group=f"plybreed.{self.kind}s")}

    def _load(self, point: Any) -> Part:
        subject = f"The {self.kind} '{point.name}' of the package {point.dist.name}"
        try:
            part = point.load()
        except Exception as error:
            raise InputError(f"{subject} fails to load: {type(error).__name__}: {error}") from error
        if not issubclass(part if isinstance(part, type) else type(part), self.base):
            raise InputError(f"{subject} is {point.value}, which is no {self.kind}.")
        return part

"""How far a search may go, and by which means."""

from typing import NamedTuple

from plybreed.search.clocks import Clock

MAX_DEPTH, MAX_SAMPLES = 64, 100_000
MAX_NODES = 10**15
DEFAULT_DEPTH = 4
DEFAULT_HASH_MEGABYTES, MAX_HASH_MEGABYTES = 32, 4096


class Limits(NamedTuple):
    """The search ends at whichever limit it meets first."""

    depth: int = MAX_DEPTH
    nodes: int = MAX_NODES
    seconds: float | None = None
    clock: Clock | None = None
    hash_megabytes: int = DEFAULT_HASH_MEGABYTES
    ordering: bool = True
    without: frozenset[str] = frozenset()
    """The names of the search features to switch off."""
    oversight: float = 0.0
    """As a `Level` has it."""
    samples: int | None = None
    """How many determinizations to search, where information is hidden. They share the nodes."""
    tree_options: tuple[tuple[str, float], ...] = ()
    """Those of tree search that were given, such as `exploration`. A switch is 0 or 1."""

    @property
    def timed(self) -> bool:
        return self.seconds is not None or self.clock is not None

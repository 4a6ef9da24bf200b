"""How far a search may go, and by which means."""

from typing import NamedTuple

from plybreed.search.clocks import Clock

MAX_DEPTH, MAX_SAMPLES = 64, 100_000
MAX_NODES = 10**15
DEFAULT_DEPTH = 4
DEFAULT_HASH_MEGABYTES, MAX_HASH_MEGABYTES = 32, 4096
MAX_THREADS, MAX_MARGIN = 256, 100


class Margins(NamedTuple):
    """Those of alpha-beta's pruning, in the evaluation's unit. Each is a player's option."""

    futility: float = 1.0
    reverse_futility: float = 0.75
    """These two are for each ply."""
    improving: float = 0.6
    """What comes off the second when the evaluation has risen."""
    aspiration: float = 0.25
    probcut: float = 0.1
    odds: float = 0.2
    """These two are for each ply as well."""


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
    oversight: float | None = None
    """As a `Level` has it, if the search is at one."""
    samples: int | None = None
    """How many determinizations to search, where information is hidden. They share the nodes."""
    tree_options: tuple[tuple[str, float], ...] = ()
    """Those of tree search that were given, such as `exploration`. A switch is 0 or 1."""
    margins: Margins = Margins()
    threads: int = 1

    @property
    def timed(self) -> bool:
        return self.seconds is not None or self.clock is not None

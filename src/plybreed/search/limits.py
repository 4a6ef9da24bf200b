"""How far a search may go, and by which means."""

from typing import NamedTuple

from plybreed.games.tactics import Device
from plybreed.search.clocks import Clock
from plybreed.search.table import ENTRY_BYTES

MAX_DEPTH, MAX_SAMPLES = 64, 100_000
MAX_NODES = 10**15
DEFAULT_DEPTH = 4
DEFAULT_TABLE_MEGABYTES, MAX_TABLE_MEGABYTES = 32, 4096
MIN_TABLE_ENTRIES = 1 << 10
NODES_PER_SECOND = 4_000_000  # a generous guess, which only sizes the table


class Limits(NamedTuple):
    """The search ends at whichever limit it meets first."""

    depth: int = MAX_DEPTH
    nodes: int = MAX_NODES
    seconds: float | None = None
    clock: Clock | None = None
    table_megabytes: int = DEFAULT_TABLE_MEGABYTES
    ordering: bool = True
    devices: Device = ~Device(0)
    """It uses those of these that the game offers."""
    oversight: float = 0.0
    """As a `Level` has it."""
    samples: int | None = None
    """How many guesses to search, where information is hidden. The nodes are shared among them."""

    @property
    def timed(self) -> bool:
        return self.seconds is not None or self.clock is not None

    def table_entries(self) -> int:
        """No more than these limits could use, because each game starts by clearing them."""
        seconds = self.seconds or (self.clock and self.clock.base / 10 + self.clock.increment)
        by_time = round(seconds * NODES_PER_SECOND) if seconds else MAX_NODES
        useful = max(min(4 ** (self.depth + 1), self.nodes, by_time), MIN_TABLE_ENTRIES)
        return min(useful, (self.table_megabytes << 20) // ENTRY_BYTES)

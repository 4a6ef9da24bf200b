"""How far a phase of some long work has come, for whoever shows it."""

import time
from collections.abc import Callable

SLOW_SECONDS = 3.0


class Progress:
    def __init__(self) -> None:
        self.listener: Callable[[], object] = lambda: None
        """Called whenever more is done."""
        self.begin("")

    def begin(self, phase: str, total: int | None = None, unit: str = "games") -> None:
        self.phase, self.total, self.unit = phase, total, unit
        self.done, self._began = 0, time.monotonic()

    def advance(self, count: int) -> None:
        self.done += count
        self.listener()

    def reach(self, done: int) -> None:
        self.advance(done - self.done)

    @property
    def is_slow(self) -> bool:
        """Whether the phase has lasted long enough to be worth showing."""
        return time.monotonic() - self._began > SLOW_SECONDS

    @property
    def share(self) -> float | None:
        return self.done / self.total if self.total else None

    def __str__(self) -> str:
        of_total = f" of {self.total:,}" if self.total else ""
        return f"{self.phase}: {self.done:,}{of_total} {self.unit}"

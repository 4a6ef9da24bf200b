"""Progress on standard error: a live display on a terminal, and plain lines elsewhere."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Self

from plybreed.cli.common import tell

LIVE_SECONDS, PLAIN_SECONDS = 0.25, 5.0  # between updates
PACE_SECONDS = 2.0  # of games, to judge the time left by: workers may report all at once
BAR_WIDTH = 28


class Display:
    """Updates are described by functions, which are called only when one is due."""

    def __init__(self) -> None:
        self.live = sys.stderr.isatty()
        self._interval = LIVE_SECONDS if self.live else PLAIN_SECONDS
        self._due = time.monotonic() + self._interval
        self._exit = ExitStack()

    def __enter__(self) -> Self:
        if self.live:
            from rich.console import Console
            from rich.live import Live

            area = Live(console=Console(stderr=True), auto_refresh=False, transient=True)
            self._area = self._exit.enter_context(area)
        return self

    def __exit__(self, *exception: object) -> None:
        self._exit.close()

    def update(
        self, share: float | None, line: Callable[[], str], details: Callable[[], list[str]] = list
    ) -> None:
        """`share` of the work is done, if that is known. Only a terminal is shown the details."""
        if time.monotonic() < self._due:
            return
        self._due = time.monotonic() + self._interval
        if self.live:
            self._draw(share, line(), details())
        else:
            tell(line())

    def _draw(self, share: float | None, line: str, details: list[str]) -> None:
        from rich.console import Group
        from rich.progress_bar import ProgressBar
        from rich.table import Table
        from rich.text import Text

        top = Table.grid(padding=(0, 2))
        bar = ProgressBar(1, share or 0, BAR_WIDTH, pulse=share is None, complete_style="green")
        top.add_row(bar, Text(line, "bold"))
        rest = [Text(each, no_wrap=True, overflow="ellipsis") for each in details]
        self._area.update(Group(top, *rest), refresh=True)


@contextmanager
def games_progress(total: int, sure: bool = True) -> Iterator[Callable[[int], None]]:
    """Yields a function to call with each number of games played. Unless `sure`, fewer may be."""
    first_report: list[tuple[float, int]] = []  # the pace is taken from here, after any compiling
    done = 0

    def line() -> str:
        (started, done_then), count = first_report[0], f"{done:,} of {total:,} games"
        if (elapsed := time.monotonic() - started) < PACE_SECONDS:
            return count
        left = elapsed * (total - done) / (done - done_then)
        return f"{count}, {clock(left)} left{'' if sure else ' at most'}"

    def advance(games: int) -> None:
        nonlocal done
        done += games
        if first_report:
            display.update(done / total, line)
        else:
            first_report.append((time.monotonic(), done))

    with Display() as display:
        yield advance


def clock(seconds: float) -> str:
    minutes, rest = divmod(round(max(seconds, 0)), 60)
    return (
        f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes}:{rest:02}"
    )

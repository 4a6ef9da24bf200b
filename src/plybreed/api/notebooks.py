"""What a notebook shows: a progress bar, and results that draw themselves."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from plybreed.arena.events import standings
from plybreed.reports.charts import as_text
from plybreed.reports.fragments import run_fragment, tournament_fragment
from plybreed.training import run_loop

UPDATE_SECONDS = 0.5  # so a quick call, as in an optimiser's loop, shows nothing


@dataclass(frozen=True)
class Run(run_loop.Run):
    def _repr_html_(self) -> str:
        return run_fragment(self)


@dataclass(frozen=True)
class TournamentResult(standings.TournamentResult):
    def _repr_html_(self) -> str:
        return tournament_fragment(self)


@contextmanager
def progress_bar() -> Iterator[Callable[[float, str], None]]:
    """Yields a function to call with the share that is done, and a line. Only notebooks show it."""
    ipython: Any = sys.modules.get("IPython")
    in_notebook, place = hasattr(ipython and ipython.get_ipython(), "kernel"), None
    due = time.monotonic() + UPDATE_SECONDS

    def show(share: float, line: str) -> None:
        nonlocal place, due
        if in_notebook and time.monotonic() >= due:
            bar = f'<progress value="{share:.3f}"></progress> {as_text(line)}'
            place = place or ipython.display.display("", display_id=True)
            place.update({"text/html": bar, "text/plain": line}, raw=True)
            due = time.monotonic() + UPDATE_SECONDS

    try:
        yield show
    finally:
        if place:
            place.update({"text/html": "", "text/plain": ""}, raw=True)


@contextmanager
def counting_games(
    total: int, progress: Callable[[int], None] | None
) -> Iterator[Callable[[int], None]]:
    """Yields `progress`, or else a function that moves a bar on by a number of games."""
    done = 0

    def advance(games: int) -> None:
        nonlocal done
        done += games
        show(done / total, f"{done:,} of {total:,} games")

    with progress_bar() as show:
        yield progress or advance

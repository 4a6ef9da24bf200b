"""A tournament's standings as CSV."""

import csv
import io
from dataclasses import fields
from pathlib import Path

from plybreed.arena.events.standings import Standing
from plybreed.reports.spreadsheet import text_cell
from plybreed.support.writing import write_safely


def write_standings(path: Path, standings: list[Standing]) -> None:
    names = [field.name for field in fields(Standing)]
    if standings[0].mean is None:
        names = names[: names.index("mean")]
    writer = csv.writer(text := io.StringIO())
    writer.writerow(["rank", *names])
    for rank, standing in enumerate(standings, 1):
        writer.writerow([rank, *(_cell(getattr(standing, name)) for name in names)])
    # Excel reads a name's accents rightly only after a byte order mark.
    write_safely(path, "\N{BYTE ORDER MARK}" * (not text.getvalue().isascii()) + text.getvalue())


def _cell(value: object) -> object:
    if isinstance(value, str):
        return text_cell(value.replace("\n    ", " | "))
    return round(value, 4) + 0.0 if isinstance(value, float) else value

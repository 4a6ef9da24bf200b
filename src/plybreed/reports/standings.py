"""A tournament's standings as CSV."""

import csv
import io
from dataclasses import astuple, fields
from pathlib import Path

from plybreed.arena.events.standings import Standing
from plybreed.reports.spreadsheet import text_cell
from plybreed.support.writing import write_safely


def write_standings(path: Path, standings: list[Standing]) -> None:
    writer = csv.writer(text := io.StringIO())
    writer.writerow(["rank", *(field.name for field in fields(Standing))])
    for rank, standing in enumerate(standings, 1):
        writer.writerow([rank, *map(_cell, astuple(standing))])
    # Excel reads a name's accents rightly only after a byte order mark.
    write_safely(path, "\N{BYTE ORDER MARK}" * (not text.getvalue().isascii()) + text.getvalue())


def _cell(value: object) -> object:
    if isinstance(value, str):
        return text_cell(value.replace("\n    ", " | "))
    return round(value, 4) + 0.0 if isinstance(value, float) else value

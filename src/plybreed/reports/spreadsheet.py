"""Runs' metrics as CSV: a row for each generation, and then each group's median and range."""

from __future__ import annotations

import csv
import io
import math
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from plybreed.support.errors import printable
from plybreed.support.writing import replacing

if TYPE_CHECKING:
    from plybreed.reports.histories import Group

SUMMARIES: dict[str, Callable[..., Any]] = {
    "median": np.median,
    "lowest": np.min,
    "highest": np.max,
}
NOT_SUMMARISED = ("best", "best_parent")  # they name players
FORMULA_STARTS = ("=", "+", "-", "@")


def write_csv(path: Path, groups: Sequence[Group]) -> None:
    keys = list(dict.fromkeys(key for it in groups for run in it.runs for key in run.columns))
    with replacing(path) as file:
        text = io.TextIOWrapper(file, "utf-8", newline="")
        writer = csv.writer(text)
        writer.writerow(["group", "run", "seed", *map(text_cell, keys)])
        for group in groups:
            writer.writerows(_rows(group, keys))
        text.detach()


def _rows(group: Group, keys: list[str]) -> Iterator[Sequence[object]]:
    label, tables = text_cell(group.label), []
    for run in group.runs:
        missing = np.full(len(run.columns["generation"]), math.nan)
        tables.append(np.transpose([run.columns.get(key, missing) for key in keys]))
        name = text_cell(str(run.folder.path))
        yield from ([label, name, run.recipe.seed, *map(_cell, row)] for row in tables[-1])
    if len(tables) > 1:
        shared = np.array([table[: min(map(len, tables))] for table in tables])
        shared[:, :, [key in NOT_SUMMARISED for key in keys]] = math.nan
        for name, summarise in SUMMARIES.items():
            yield from ([label, name, "", *map(_cell, row)] for row in summarise(shared, axis=0))


def _cell(value: float) -> str:
    return "" if math.isnan(value) else f"{value:.12g}"


def text_cell(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return "'" * text.lstrip().startswith(FORMULA_STARTS) + printable(text)

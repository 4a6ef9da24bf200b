"""`plybreed report`"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from plybreed.cli import common
from plybreed.cli.common import AsJson, Force
from plybreed.support.errors import InputError, printable
from plybreed.support.writing import check_new_file, write_safely

if TYPE_CHECKING:
    from plybreed.reports.histories import Group

PAGE_NAME = "report.html"


def report(
    runs: Annotated[
        list[str], Argument(metavar="RUN...", help="Run folders, or a sweep's folder.")
    ],
    out: Annotated[
        Path | None,
        Option(
            metavar="FILE", help=f"The page.  [default: {PAGE_NAME}, in the folder if one is given]"
        ),
    ] = None,
    csv: Annotated[
        Path | None, Option(metavar="FILE", help="Write every generation's figures.")
    ] = None,
    svg: Annotated[Path | None, Option(metavar="DIR", help="Write each chart as a file.")] = None,
    game: Annotated[
        str | None, Option("--game", metavar="FILE.py", help="Your own game, to show its champion.")
    ] = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Chart one run or several on a page that works offline."""
    from plybreed.reports.histories import read_groups
    from plybreed.reports.spreadsheet import write_csv

    groups, home = read_groups(runs), Path(runs[0]).expanduser() if len(runs) == 1 else Path()
    page = out or home / PAGE_NAME
    check_new_file(page, force or (out is None and len(runs) == 1))  # a run's files are ours
    if csv:
        check_new_file(csv, force)
    data, text = write_report(groups, page, game, svg, force)
    if csv:
        write_csv(csv, groups)
        text += f"\nThe figures are in {csv}."
    common.report(as_json, data | {"csv": csv and str(csv)}, text)


def write_report(
    groups: list[Group], page: Path, game: str | None, svg: Path | None = None, force: bool = False
) -> tuple[dict[str, Any], str]:
    """Returns what was written, as data and as text."""
    from plybreed.games.catalogue import load_game
    from plybreed.reports.page import build_report, describe_scores, summarise

    built = build_report(groups, load_game(game) if game else None)
    drawings = {svg / f"{name}.svg": it for name, it in built.drawings.items() if svg}
    if svg:
        if svg.is_file():
            raise InputError(f"{svg} is a file, and --svg needs a folder.")
        svg.mkdir(parents=True, exist_ok=True)
    for path in drawings:
        check_new_file(path, force)
    for path, text in {page: built.page, **drawings}.items():
        write_safely(path, text)
    summaries = list(map(summarise, groups))
    lines = [f"{printable(it['label'])}: {describe_scores(it)}" for it in summaries]
    lines += [f"Open {page} in a browser.", *[f"The charts are in {svg}."] * bool(svg)]
    return {"report": str(page), "groups": summaries, "svg": list(map(str, drawings))}, "\n".join(
        lines
    )

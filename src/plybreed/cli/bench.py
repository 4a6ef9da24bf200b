"""`plybreed bench`"""

from typing import Annotated

from typer import Option

from plybreed.cli.common import AsJson, Workers, report, tell
from plybreed.support.errors import InputError

MAX_SECONDS = 60


def bench(
    seconds: Annotated[
        float, Option(metavar="S", help="About how long to measure each figure.")
    ] = 2,
    workers: Workers = None,
    as_json: AsJson = False,
) -> None:
    """Measure how fast this machine plays and trains."""
    from plybreed.reports.speed import measure_speed

    if not 0 < seconds <= MAX_SECONDS:
        raise InputError(f"--seconds must be above 0 and at most {MAX_SECONDS}, not {seconds}.")
    figures = {}
    for key, label, value, unit in measure_speed(seconds, workers):
        figures[key] = value
        line = f"{label:52} {value:12,.{2 if value < 100 else 0}f} {unit}"
        (tell if as_json else print)(line)
    if as_json:
        report(as_json, figures, "")

"""A run's cast, and the archive that it was chosen from, as part of a page."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from plybreed.reports.charts import Dot, as_text, colour_of, scatter_chart, strip_chart
from plybreed.reports.histories import History
from plybreed.training.evolution.styles.findings import cast_columns
from plybreed.training.folder import ARCHIVE_FILE

TRAITS_TO_PAIR = 4  # of the most telling, from which the map's two are picked
STRENGTH = "strength, in standard deviations of a game"
NOTE = (
    "Each dot is a holder of the archive, and a larger one is stronger. The cast is in colour. "
    "A trait is a mean over a player's moves, and the most telling come first."
)


def cast_section(run: History) -> tuple[str, dict[str, str]]:
    """Its HTML, and the drawings in it by name. Most runs have none."""
    if not (styles := (run.result or {}).get("styles")):
        return "", {}
    table = "".join(_rows(styles, run.recipe.measure.opponents[0]))
    drawings = _draw_archive(run.folder.read_records(ARCHIVE_FILE), [it["name"] for it in styles])
    charts = f'<p class=note>{NOTE}</p><div class="charts">{"".join(drawings.values())}</div>'
    section = f'<div class="wide"><table>{table}</table></div>'
    return section + f"<h3>The archive</h3>{charts}" * bool(drawings), drawings


def _rows(styles: Sequence[Mapping[str, Any]], opponent: str) -> Iterator[str]:
    columns = cast_columns(styles, opponent)
    yield '<tr><th class="text">Style<th class="text">How it plays'
    yield "".join(f"<th>{as_text(it)}" for it in columns)
    for at, style in enumerate(styles):
        key = f'<span style="color:{colour_of(at)}">●</span>&nbsp;'
        yield f'<tr><td class="text">{key}<b>{as_text(style["name"])}</b>'
        yield f'<td class="text">{as_text(style["description"])}'
        yield "".join(f"<td>{it[at]}" for it in columns.values())


def _draw_archive(holders: Sequence[Mapping[str, Any]], names: list[str]) -> dict[str, str]:
    if not (traits := list(dict.fromkeys(name for it in holders for name in it["traits"]))):
        return {}
    strengths = [it["strength"] for it in holders]
    dots = [
        Dot(
            it["traits"] | {STRENGTH: it["strength"]},
            float(np.interp(it["strength"], (min(strengths), max(strengths)), (0, 1))),
            *((it["style"], names.index(it["style"])) if it["style"] in names else ()),
        )
        for it in holders
    ]
    pairs = list(combinations(traits[:TRAITS_TO_PAIR], 2)) or [(traits[0], STRENGTH)]
    across, up = min(pairs, key=lambda pair: _likeness(dots, *pair))
    return {
        "archive": scatter_chart("The archive, by two traits", dots, across, up),
        "traits": strip_chart("Every trait, from its lowest to its highest", dots, traits),
    }


def _likeness(dots: Sequence[Dot], first: str, second: str) -> float:
    """Two traits that rise and fall together would make a line, and no map."""
    known = [it.figures for it in dots if {first, second} <= it.figures.keys()]
    xs, ys = np.array([(it[first], it[second]) for it in known] or [(0, 0)]).T
    spread = xs.std() * ys.std()
    return abs(float(((xs - xs.mean()) * (ys - ys.mean())).mean() / spread)) if spread else 2.0

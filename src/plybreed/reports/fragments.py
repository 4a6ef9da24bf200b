"""A run and a tournament as pieces of HTML, for a notebook. They bring no styles or scripts."""

from collections.abc import Iterable, Mapping

from plybreed.arena.events.matches import MatchResult
from plybreed.arena.events.returns import return_columns
from plybreed.arena.events.standings import TournamentResult
from plybreed.reports.charts import as_text, bar_chart
from plybreed.reports.histories import read_groups
from plybreed.reports.trends import charts_of
from plybreed.support.errors import InputError
from plybreed.training.run_loop import Run


def run_fragment(run: Run) -> str:
    heading = (
        f"{run.folder}: {run.generations:,} generations and {run.games:,} games in "
        f"{run.seconds:,.0f} s."
    )
    if run.champion_generation:
        heading += f" The champion is from generation {run.champion_generation:,}."
    if run.verdict:
        heading = f"{run.verdict} {heading}"
    try:
        charts = charts_of(read_groups([str(run.folder)]))
    except InputError:  # its folder has gone
        charts = []
    shown = (it for it in charts if it.name.endswith(("by-generation", "fitness", "loss")))
    table = _retest_table(run.retest)
    return f"<p>{as_text(heading)}</p>{table}{_on_paper(it.svg() for it in shown)}"


def _retest_table(retests: Mapping[str, MatchResult]) -> str:
    if all(it.has_elo and not it.has_scores for it in retests.values()):
        headings = ["Score", "Elo", "95% interval"]
        cells = [
            [f"{it.score:.1%}", _elo(it.elo), _interval(it.elo_low, it.elo_high)]
            for it in retests.values()
        ]
    else:
        headings, cells = return_columns([it.returns[0] for it in retests.values()])
    rows = (
        [name, f"{it.games:,}", *own]
        for (name, it), own in zip(retests.items(), cells, strict=True)
    )
    return _table(["Against", "Games", *headings], rows)


def tournament_fragment(result: TournamentResult) -> str:
    standings, places = result.standings, [str(it + 1) for it in range(len(result.standings))]
    if standings[0].elo is None:
        headings, cells = return_columns([it.as_return() for it in standings])
        bars = {it.name: it.mean or 0 for it in standings}
    else:
        headings, bars = (
            ["Elo", "95% interval", "Score"],
            {it.name: round(it.elo or 0) for it in standings},
        )
        cells = [
            [_elo(it.elo), _interval(it.elo_low, it.elo_high), f"{it.score:.1%}"]
            for it in standings
        ]
    rows = (
        [place, it.name, *own, *("" if score is None else f"{score:.0%}" for score in scores)]
        for place, it, own, scores in zip(places, standings, cells, result.cross_table, strict=True)
    )
    table = _table(["", "Player", *headings, *(f"v {it}" for it in places)], rows)
    return table + _on_paper([bar_chart(f"{headings[0]}, from {result.games:,} games", bars)])


def _elo(elo: float | None) -> str:
    return "unbounded" if elo is None else f"{elo:z.0f}"


def _interval(low: float | None, high: float | None) -> str:
    return f"{_elo(low)} to {_elo(high)}"


def _table(heading: list[str], rows: Iterable[list[str]]) -> str:
    def line(tag: str, cells: list[str]) -> str:
        return f"<tr>{''.join(f'<{tag}>{as_text(cell)}</{tag}>' for cell in cells)}</tr>"

    return f"<table>{line('th', heading)}{''.join(line('td', row) for row in rows)}</table>"


def _on_paper(drawings: Iterable[str]) -> str:
    """A chart's paper is white, whatever the colour of a dark theme's text."""
    return f'<div style="color:#222">{"".join(drawings)}</div>'

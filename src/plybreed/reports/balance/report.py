"""A whole balance report, of one game or of several variants."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from plybreed.arena.events.balance.estimates import SeatFigures
from plybreed.arena.events.balance.study import Balance
from plybreed.arena.events.balance.variants import Difference, compare
from plybreed.games.game import Game
from plybreed.reports.balance.conclusions import compared, conclusions
from plybreed.reports.balance.tables import TextTable, balance_tables, variant_tables
from plybreed.reports.charts import as_text, interval_chart, whole_page

EXACT = "returns", "moves", "method", "exploitability"


@dataclass(frozen=True)
class BalanceReport(Balance):
    game: str
    conclusions: list[str]
    tables: list[TextTable] = field(repr=False)

    @property
    def title(self) -> str:
        return self.game

    def to_json(self) -> dict[str, Any]:
        exact = self.exact and {key: it for key, it in self.exact.to_json().items() if key in EXACT}
        return {key: it for key, it in asdict(self).items() if key != "tables"} | {"exact": exact}

    def _repr_html_(self) -> str:
        return _fragment(self, {it.player: it.seats for it in self.strengths})


@dataclass(frozen=True)
class VariantsReport:
    variants: list[BalanceReport]
    differences: list[Difference]
    """Each later variant's figures less the first one's."""
    conclusions: list[str]
    games: int
    seconds: float
    tables: list[TextTable] = field(repr=False)

    @property
    def title(self) -> str:
        return f"{len(self.variants)} variants"

    def to_json(self) -> dict[str, Any]:
        variants = [it.to_json() for it in self.variants]
        return {key: it for key, it in asdict(self).items() if key != "tables"} | {
            "variants": variants
        }

    def _repr_html_(self) -> str:
        rung = min(len(it.strengths) for it in self.variants) - 1
        return _fragment(self, {it.game: it.strengths[rung].seats for it in self.variants})


Report = BalanceReport | VariantsReport


def report_on(variants: Sequence[Game], found: Sequence[Balance]) -> Report:
    each = [
        BalanceReport(
            **vars(it),
            game=str(game),
            conclusions=conclusions(game, it),
            tables=balance_tables(game, it),
        )
        for game, it in zip(variants, found, strict=True)
    ]
    if len(each) == 1:
        return each[0]
    differences = compare(variants, found)
    return VariantsReport(
        each,
        differences,
        compared(variants, found, differences),
        sum(it.games for it in found),
        sum(it.seconds for it in found),
        variant_tables(variants, found, differences),
    )


def reports_so_far(variants: Sequence[Game], found: Sequence[Balance]) -> list[Report]:
    """Of a study that was stopped. A variant that is half done stands alone, since a comparison
    shows only the greatest strength that all reached."""
    whole = sum(it.is_whole for it in found)
    parts = slice(whole), slice(whole, len(found))
    return [report_on(variants[part], found[part]) for part in parts if found[part]]


def heading_of(report: Report) -> str:
    return (
        f"{report.title}: {report.games:,} games in {report.seconds:.1f} s. "
        "In brackets are 95% intervals."
    )


def page_of(report: Report) -> str:
    parts = [f"<h1>The balance of {as_text(report.title)}</h1>", report._repr_html_()]
    for it in report.variants if isinstance(report, VariantsReport) else ():
        parts += [f"<h2>{as_text(it.game)}</h2>", it._repr_html_()]
    return whole_page(f"The balance of {report.title}", parts)


def _fragment(report: Report, seats: Mapping[str, Sequence[SeatFigures]]) -> str:
    """It brings no styles or scripts, and so suits a notebook too."""
    each = {f"{label}: {it.side}": it for label, own in seats.items() for it in own}
    shares = {label: it.won for label, it in each.items() if it.won}
    charts = [interval_chart("Share of the wins", shares, percent=True)] if shares else []
    charts.append(interval_chart("Mean return", {label: it.earned for label, it in each.items()}))
    return "".join(
        [
            f"<p class=note>{as_text(heading_of(report))}</p>",
            f"<ul>{''.join(f'<li>{as_text(it)}</li>' for it in report.conclusions)}</ul>",
            f'<div class="charts">{"".join(charts)}</div>',
            *(f'<div class="wide">{_html_table(it)}</div><br>' for it in report.tables),
        ]
    )


def _html_table(table: TextTable) -> str:
    def line(tag: str, cells: list[str]) -> str:
        kinds = (" class=text" * (at < table.labels) for at in range(len(cells)))
        return "<tr>" + "".join(
            f"<{tag}{kind}>{as_text(it)}" for kind, it in zip(kinds, cells, strict=True)
        )

    return (
        f"<table>{line('th', table.headings)}{''.join(line('td', it) for it in table.rows)}</table>"
    )

"""One page for one run or many. It has no script, and fetches nothing."""

import re
from collections.abc import Callable, Iterator, Sequence
from statistics import median
from typing import Any, NamedTuple

from plybreed.games.game import Game
from plybreed.reports.casts import cast_section
from plybreed.reports.champions import champion_section
from plybreed.reports.charts import as_text, whole_page
from plybreed.reports.histories import Group, History
from plybreed.reports.trends import charts_of
from plybreed.training.meetings import describe_retests, retest_figure, write_return

METHOD = "Each generation's best plays the fixed opponents, in games that select nobody."
ONE_RUN = "Dots are generations, and a line is their mean. Its band is a 95% interval."
SEVERAL_RUNS = (
    "A line is the median over seeds, and its band runs from the lowest seed to the highest. "
    "With one seed, the band is a 95% interval."
)


class RunReport(NamedTuple):
    page: str
    drawings: dict[str, str]
    """Each SVG in the page, by a name that is fit for a file."""


def build_report(groups: Sequence[Group], own_game: Game | None = None) -> RunReport:
    charts, runs = charts_of(groups), sum(len(group.runs) for group in groups)
    drawings = {chart.name: chart.svg() for chart in charts}
    strength = "".join(it for name, it in drawings.items() if name.startswith("strength"))
    inside = "".join(it for name, it in drawings.items() if not name.startswith("strength"))
    title = (
        groups[0].label if len(groups) == 1 else f"{len(groups)} ways of training, in {runs} runs"
    )
    games = ", ".join(dict.fromkeys(group.runs[0].recipe.game for group in groups))
    parts = [
        f"<h1>{as_text(title)}</h1><p class=note>Bred by plybreed at {as_text(games)}.</p>",
        f'<div class="wide"><table>{"".join(_table_rows(groups))}</table></div>',
        f"<h2>Strength</h2><p class=note>{METHOD} {ONE_RUN if runs == 1 else SEVERAL_RUNS}</p>",
        f'<div class="charts">{strength}</div>',
        "<h2>The training</h2><p class=note>Figures that never changed are left out.</p>",
        f'<div class="charts">{inside}</div>',
    ]
    casts = []
    for number, group in enumerate(groups, 1):
        run = _typical_run(group)
        (cast, of_cast), (section, own) = cast_section(run), champion_section(run, own_game)
        own = of_cast | own
        drawings |= {name + f"-{number}" * (len(groups) > 1): it for name, it in own.items()}
        if cast:
            casts.append(f"<h2>The cast of {as_text(group.label)}</h2>{cast}")
        which = f"Seed {run.recipe.seed}" + ", whose champion is the median" * (len(group.runs) > 1)
        parts += [
            f"<h2>The champion of {as_text(group.label)}</h2><p class=note>{which}.</p>",
            section,
        ]
    page = whole_page(title, [*parts[:2], *casts, *parts[2:]])
    return RunReport(page, {re.sub(r"[^\w-]", "_", name): it for name, it in drawings.items()})


def summarise(group: Group) -> dict[str, Any]:
    """Its champions' retests, by opponent: their shares of the points, or their mean returns."""
    scores: dict[str, list[float]] = {}
    are_returns = any(it.get("has_scores") for run in group.runs for it in _retests(run).values())
    for run in group.runs:
        for opponent, retest in _retests(run).items():
            scores.setdefault(opponent, []).append(retest_figure(retest))
    untrained = sum((run.result or {}).get("trained_won") is False for run in group.runs)
    return {
        "label": group.label,
        "runs": [str(run.folder.path) for run in group.runs],
        **({"untrained": untrained} if untrained else {}),
        "returns" if are_returns else "scores": {
            opponent: {"median": median(each), "lowest": min(each), "highest": max(each)}
            for opponent, each in scores.items()
        },
    }


def describe_scores(summary: dict[str, Any]) -> str:
    are_returns = "returns" in summary
    write: Callable[[float], str] = write_return if are_returns else "{:.1%}".format
    texts = (
        (
            f"a mean return of {write(it['median'])} beside"
            if are_returns
            else f"{write(it['median'])} against"
        )
        + f" {opponent}"
        + f" ({write(it['lowest'])} to {write(it['highest'])})" * (len(summary["runs"]) > 1)
        for opponent, it in summary["returns" if are_returns else "scores"].items()
    )
    scores, runs = "; ".join(texts) or "unfinished", len(summary["runs"])
    if not (untrained := summary.get("untrained")):
        return scores
    which = f" in {untrained} of the {runs} runs" * (runs > 1)
    return f"nothing that was trained won the play-off{which}. What did win scores {scores}"


def _table_rows(groups: Sequence[Group]) -> Iterator[str]:
    yield '<tr><th class="text">Run<th>Seed<th>Generations<th>Games<th>Minutes'
    yield '<th class="text">The champion, in fresh games'
    for group in groups:
        for run in group.runs:
            generations, games, seconds = (
                run.columns[key][-1] for key in ("generation", "games", "seconds")
            )
            retests = describe_retests(run.result or {})
            if verdict := (run.result or {}).get("verdict"):
                retests = f"{verdict} {retests}"
            yield (
                f'<tr><td class="text">{as_text(group.label)}<td>{run.recipe.seed}'
                f"<td>{generations:,.0f}<td>{games:,.0f}<td>{seconds / 60:.1f}"
                f'<td class="text">{as_text(retests or "unfinished")}'
            )
        if len(group.runs) > 1:
            scores = as_text(describe_scores(summarise(group)))
            yield f'<tr class="total"><td class="text" colspan="5">Median<td class="text">{scores}'


def _retests(run: History) -> dict[str, Any]:
    return run.result.get("retest", {}) if run.result else {}


def _typical_run(group: Group) -> History:
    finished = [run for run in group.runs if _retests(run)]
    finished.sort(key=lambda run: retest_figure(next(iter(_retests(run).values()))))
    return finished[(len(finished) - 1) // 2] if finished else group.runs[0]

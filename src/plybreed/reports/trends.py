"""What is charted of runs. One run shows its sampling error, and several their median and range."""

from collections.abc import Iterator, Sequence

import numpy as np

from plybreed.arena.ratings.elo import wilson_interval
from plybreed.native import Floats
from plybreed.reports.charts import LineChart, Series
from plybreed.reports.histories import Group, History
from plybreed.training.meetings import ALONE

STEPS = 50  # along the x axis; each is the mean of the generations that fall in it
RAW_POINTS = 600
PER_CHART = 7  # weights, as there are colours
SECONDS_PER_MINUTE = 60
# By metric: its chart's title, and the population's metric that goes beside the best player's.
PLAIN_CHARTS = {
    "best_fitness": ("Your fitness", "mean_fitness"),
    "cost": ("Cost: work for each move on offer", "mean_cost"),
    "size": ("Size: terms or weights", "mean_size"),
    "diversity": ("Diversity: the share of players that are distinct", ""),
    "spacing": ("The archive's spacing: how unlike its nearest each holder is", ""),
    "newcomers": ("Children that won a place in the archive", ""),
    "loss": ("Logistic loss, where guessing has 0.69", ""),
    "validation_loss": ("The same, on positions that are held out", ""),
    "move_accuracy": ("Moves that its move order puts first", ""),
    "policy_loss": ("The policy's cross-entropy with the search's", ""),
    "priors_loss": ("The priors' cross-entropy with the search's visits", ""),
    "playout_loss": ("The same, for the script of the playouts", ""),
    "value_loss": ("The value's logistic loss, where guessing has 0.69", ""),
    "alphazero_share": ("The share of the time that alphazero gets", ""),
    "shared-ntuples_share": ("The share of the time that shared-ntuples gets", ""),
    "td_share": ("The share of the time that td gets", ""),
    "td-ntuples_share": ("The share of the time that td-ntuples gets", ""),
    "cfr_share": ("The share of the time that cfr gets", ""),
    "exploitability": ("Exploitability: what a best response gains", ""),
    "information_sets": ("Information sets in the table", ""),
    "td_error": ("The typical TD error, in the game's points", ""),
    "mean_return": ("A side's mean return in the training games", ""),
    "positions": ("Positions in the replay buffer", ""),
    "plies": ("Plies in a game", ""),
    "draws": ("Games drawn", ""),
    "repetitions": ("Its games against itself that end by repetition", ""),
    "mates": ("Mates in one found, in unseen positions", ""),
    "double_mates": ("The same, where there are two mates in one", ""),
    "entropy": ("Entropy of its choice of move, in bits", ""),
    "spread": ("Diversity: the spread of the weights, over their scale", ""),
}
SHARES = (
    "move_accuracy",
    "diversity",
    "draws",
    "repetitions",
    "mates",
    "double_mates",
    "alphazero_share",
    "shared-ntuples_share",
    "td_share",
    "td-ntuples_share",
    "cfr_share",
)


def charts_of(groups: Sequence[Group]) -> list[LineChart]:
    keys = list(dict.fromkeys(key for it in groups for run in it.runs for key in run.columns))
    measured = [key for key in keys if key.startswith(("return_", "score_"))]
    charts = [chart for key in measured for chart in _strength(groups, key, measured)]
    for key, (title, companion) in PLAIN_CHARTS.items():
        lines = (
            {key: "the best", companion: "the mean"}
            if companion and len(groups) == 1
            else {key: ""}
        )
        charts.append(_chart(groups, key, title, lines, share=key in SHARES))
    rates, weights = ([it for it in keys if it.startswith(kind)] for kind in ("rate_", "weight_"))
    charts += _families(groups, "rates", "The best player's mutation rates", rates)
    charts += _families(groups, "weights", "The best player's weights", weights)
    return [
        chart
        for chart in charts
        if chart.series and (chart.name.startswith(("strength", "returns")) or _varies(chart))
    ]


def _strength(groups: Sequence[Group], key: str, keys: list[str]) -> Iterator[LineChart]:
    figure, _, opponent = key.partition("_")
    name = "returns" if figure == "return" else "strength"
    subject = "Mean return" if figure == "return" else "Score"
    if figure == "score" and (opponent == ALONE or f"return_{opponent}" in keys):
        subject = "Share of the wins"
    subject += f" against {opponent}" * (opponent != ALONE)
    for axis, x_label in (("generation", "generation"), ("seconds", "minutes")):
        series = [_series(group, key, group.label, axis) for group in groups]
        shown = [it._replace(points=None) if len(groups) > 1 else it for it in series if it]
        title = f"{subject}, by {'time' if axis == 'seconds' else axis}"
        yield LineChart(f"{name}-{opponent}-by-{x_label}", title, x_label, shown, figure == "score")


def _families(
    groups: Sequence[Group], name: str, title: str, keys: list[str]
) -> Iterator[LineChart]:
    """One group's like figures share a chart. Several groups share a chart for each figure."""
    if len(groups) > 1:
        for key in keys:
            yield _chart(groups, key, f"{title}: {key.partition('_')[2]}", {key: ""})
        return
    columns = groups[0].runs[0].columns
    keys = sorted(keys, key=lambda key: -np.nanmean(abs(columns.get(key, np.zeros(1)))))
    for start in range(0, len(keys), PER_CHART):
        lines = {key: key.partition("_")[2] for key in keys[start : start + PER_CHART]}
        yield _chart(groups, f"{name}-{start // PER_CHART + 1}", title, lines)


def _chart(
    groups: Sequence[Group], name: str, title: str, lines: dict[str, str], share: bool = False
) -> LineChart:
    series = (
        _series(group, key, label or group.label, "generation")
        for group in groups
        for key, label in lines.items()
    )
    return LineChart(name, title, "generation", list(filter(None, series)), share, name == "cost")


def _varies(chart: LineChart) -> bool:
    return bool(np.ptp(np.concatenate([series.y for series in chart.series])) > 1e-9)


def _series(group: Group, key: str, label: str, axis: str) -> Series | None:
    """It ends where the group's shortest run does, so that every point has all its seeds."""
    runs = [run for run in group.runs if key in run.columns]
    if not runs:
        return None
    unit = SECONDS_PER_MINUTE if axis == "seconds" else 1
    end = min(run.columns[axis][-1] for run in runs)
    steps = [_steps(run, key, axis, end) for run in runs]
    x, y, counts = max(steps, key=lambda each: len(each[0]))
    if len(runs) > 1:
        ys = [np.interp(x, *each[:2]) for each in steps]
        return Series(
            label, x / unit, np.median(ys, axis=0), (np.min(ys, axis=0), np.max(ys, axis=0))
        )
    if not key.startswith("score_"):
        return Series(label, x / unit, y)
    # Games come in pairs, and at worst a pair says no more than one game.
    pairs = counts * runs[0].recipe.measure.games / 2
    low, high = np.array(list(map(wilson_interval, y, pairs))).T
    raw_x, raw_y = _known(runs[0], key, axis)
    every = len(raw_x) // RAW_POINTS + 1
    return Series(label, x / unit, y, (low, high), (raw_x[::-every] / unit, raw_y[::-every]))


def _steps(run: History, key: str, axis: str, end: float) -> tuple[Floats, Floats, Floats]:
    """The mean x, the mean y and the number of generations, in each step that has any."""
    x, y = _known(run, key, axis)
    kept = x <= max(end, x[0])
    step = np.ceil(x[kept] * STEPS / (max(end, x[0]) or 1)).clip(0).astype(int)
    counts = np.bincount(step)
    mean_x, mean_y = (np.bincount(step, it[kept])[counts > 0] / counts[counts > 0] for it in (x, y))
    return mean_x, mean_y, counts[counts > 0].astype(float)


def _known(run: History, key: str, axis: str) -> tuple[Floats, Floats]:
    known = np.isfinite(run.columns[key])
    return run.columns[axis][known], run.columns[key][known]

"""What a person sees of a run while it trains."""

import math
from collections import deque
from statistics import fmean

from plybreed.cli.progress import Display, clock
from plybreed.training.run_loop import BENCHMARK_SCALE, Resumption
from plybreed.training.trainer import Record

CHART_WIDTH, CHART_HEIGHT = 64, 5
BLOCKS = " ▁▂▃▄▅▆▇█"
RECENT = 20  # generations that the shown score and pace are averaged over


def show_ending(resumption: Resumption, display: Display) -> None:
    """Follow the play-off and the retest."""
    progress = resumption.arena.progress
    progress.listener = lambda: display.update(progress.share, lambda: _phase(resumption))


def _phase(resumption: Resumption) -> str:
    left = resumption.seconds_left
    return f"{resumption.arena.progress}" + (f", {clock(left)} left" if left < math.inf else "")


class TrainingView:
    def __init__(self, resumption: Resumption, display: Display) -> None:
        self.resumption, self.display = resumption, display
        self.scores: deque[float] = deque(maxlen=RECENT)
        self.times = deque([(resumption.generation, resumption.state.seconds)], maxlen=RECENT)
        self.columns: list[float] = []  # each the mean score of `span` generations
        self.span, self.pending = 1, list[float]()
        self.progress = resumption.arena.progress
        self.progress.listener = self._show_slow_phase

    def add(self, record: Record) -> None:
        self.scores.append(record["benchmark_score"])
        self.times.append((record["generation"], record["seconds"]))
        self._extend_chart(record["benchmark_score"])
        self.display.update(self._share(), self._line, self._details)

    def _show_slow_phase(self) -> None:
        if not self.progress.is_slow:
            return
        if self.scores:
            self.display.update(self._share(), lambda: _phase(self.resumption), self._details)
        else:
            self.display.update(self.progress.share, lambda: _phase(self.resumption))

    def _share(self) -> float:
        seconds = self.resumption.state.seconds
        return seconds / max(seconds + self._seconds_left(), 1e-9)

    def _seconds_left(self) -> float:
        recipe = self.resumption.recipe
        (first, then), (last, now) = self.times[0], self.times[-1]
        pace = (now - then) / (last - first)
        by_count = pace * (recipe.generations - last) if recipe.generations else math.inf
        return max(min(by_count, self.resumption.seconds_left), 0)

    def _line(self) -> str:
        limit = self.resumption.recipe.generations
        return (
            f"generation {self.resumption.generation:,}{f'/{limit:,}' if limit else ''}, "
            f"benchmark score {fmean(self.scores):.0f}, {clock(self._seconds_left())} left"
        )

    def _details(self) -> list[str]:
        run, opponent = self.resumption, self.resumption.recipe.measure.opponents[0]
        return [
            f"Benchmark score against {opponent} (500 is level), after {run.state.games:,} games:",
            *self._chart(),
            "The latest best:",
            *(f"  {line}" for line in run.best.explain(run.arena.game).brief),
        ]

    def _extend_chart(self, score: float) -> None:
        """When the chart is full, each two columns become one."""
        self.pending.append(score)
        if len(self.pending) < self.span:
            return
        self.columns.append(fmean(self.pending))
        self.pending.clear()
        if len(self.columns) == CHART_WIDTH:
            self.columns = list(map(fmean, zip(self.columns[::2], self.columns[1::2], strict=True)))
            self.span *= 2

    def _chart(self) -> list[str]:
        steps = len(BLOCKS) - 1
        heights = [round(value / BENCHMARK_SCALE * CHART_HEIGHT * steps) for value in self.columns]
        labels = {CHART_HEIGHT - 1: BENCHMARK_SCALE, CHART_HEIGHT // 2: BENCHMARK_SCALE // 2, 0: 0}
        return [
            f"{labels.get(row, ''):>6} │"
            + "".join(BLOCKS[min(max(height - row * steps, 0), steps)] for height in heights)
            for row in reversed(range(CHART_HEIGHT))
        ]

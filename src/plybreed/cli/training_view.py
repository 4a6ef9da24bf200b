"""What a person sees of a run while it trains."""

import math
from collections import deque
from statistics import fmean

from plybreed.arena.play.rotations import rotation_length
from plybreed.cli.progress import Display, clock
from plybreed.training.meetings import has_rivals, write_return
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
        self.exploitability: float | None = None
        self.progress = resumption.arena.progress
        self.progress.listener = self._show_slow_phase

    def add(self, record: Record) -> None:
        if (score := record["benchmark_score"]) is not None:
            self.scores.append(score)
            self._extend_chart(score)
        self.exploitability = record.get("exploitability")
        self.times.append((record["generation"], record["seconds"]))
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
        limit, score = self.resumption.recipe.generations, fmean(self.scores)
        figure = f"benchmark score {score:.0f}"
        if self.resumption.arena.game.has_scores:
            figure = f"mean return {write_return(score)}"
        if self.exploitability is not None:
            figure = f"exploitability {self.exploitability:.3g}"
        return (
            f"generation {self.resumption.generation:,}{f'/{limit:,}' if limit else ''}, "
            f"{figure}, {clock(self._seconds_left())} left"
        )

    def _details(self) -> list[str]:
        run = self.resumption
        return [
            f"{self._title()}, after {run.state.games:,} games:",
            *self._chart(),
            "The latest best:",
            *(f"  {line}" for line in run.best.brief(run.arena.game)),
        ]

    def _title(self) -> str:
        game, opponent = self.resumption.arena.game, next(iter(self.resumption.opponents))
        if game.has_scores:
            return "Mean return" + f" against {opponent}" * has_rivals(game)
        if not has_rivals(game):
            return f"Games won, in {BENCHMARK_SCALE:,}"
        level = round(BENCHMARK_SCALE / rotation_length(game.teams))
        return f"Benchmark score against {opponent} ({level} is level)"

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
        steps, low, high = len(BLOCKS) - 1, 0.0, float(BENCHMARK_SCALE)
        marks = [f"{it:.0f}" for it in (low, high / 2, high)]
        if self.resumption.arena.game.has_scores:
            low, high = min([0, *self.columns]), max([0, *self.columns]) or 1
            marks = [write_return(it) for it in (low, (low + high) / 2, high)]
        heights = [round((it - low) / (high - low) * CHART_HEIGHT * steps) for it in self.columns]
        labels = dict(zip((0, CHART_HEIGHT // 2, CHART_HEIGHT - 1), marks, strict=True))
        width = max(6, *map(len, marks))
        return [
            f"{labels.get(row, ''):>{width}} │"
            + "".join(BLOCKS[min(max(height - row * steps, 0), steps)] for height in heights)
            for row in reversed(range(CHART_HEIGHT))
        ]

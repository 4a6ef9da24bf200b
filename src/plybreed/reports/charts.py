"""Charts as SVG that stands alone or sits in a page. Text takes the colour of what is around it."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from html import escape
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from plybreed.arena.ratings.means import Estimate, write_estimate
from plybreed.games.board import Board, Square
from plybreed.native import Floats
from plybreed.support.errors import printable

# Okabe and Ito's colours, which people with any common colour blindness can tell apart
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#8c8c8c")
DASHES = ("none", "7 3", "2 3", "9 3 2 3")
ABOVE_ZERO, BELOW_ZERO = COLOURS[:2]
WIDTH, PLOT_HEIGHT = 520, 200
LEFT, RIGHT, TOP, BOTTOM = 52, 18, 36, 40
LINE_HEIGHT, LETTER_WIDTH, KEY_WIDTH = 18, 7, 32
LONGEST_LABEL = 58
CELL = 40
FAINT_LINE = 'stroke="currentColor" opacity="0.12"'
PEAK = 10  # times the lower quartile


class Series(NamedTuple):
    label: str
    x: Floats
    y: Floats
    band: tuple[Floats, Floats] | None = None
    points: tuple[Floats, Floats] | None = None
    """The x and y of raw figures, which show under the line."""


class LineChart(NamedTuple):
    name: str
    """For a file."""
    title: str
    x_label: str
    series: Sequence[Series]
    share: bool = False
    """Whether it runs from 0 to 100%, with a mark at the half."""
    may_be_logarithmic: bool = False
    """It then is, if its peaks would flatten the rest."""

    def svg(self) -> str:
        ys = np.concatenate([part for it in self.series for part in (it.y, *(it.band or ()))])
        logarithmic = self.may_be_logarithmic and ys.max() > PEAK * max(np.percentile(ys, 25), 1)
        if logarithmic:
            y_ticks = [10.0**power for power in range(math.ceil(math.log10(ys.max())) + 1)]
        else:
            y_ticks = [0, 0.25, 0.5, 0.75, 1] if self.share else _ticks(min(ys.min(), 0), ys.max())
        x_end = max(float((it.points or it[1:])[0].max()) for it in self.series) or 1
        frame = _Frame(x_end, y_ticks[0], y_ticks[-1], logarithmic)
        shapes = [*self._axes(frame, y_ticks)]
        for index, series in enumerate(self.series):
            shapes += frame.draw(series, index)
        key, key_height = _key([series.label for series in self.series])
        return _document(
            self.title, WIDTH, TOP + PLOT_HEIGHT + BOTTOM + key_height, [*shapes, *key]
        )

    def _axes(self, frame: "_Frame", y_ticks: Sequence[float]) -> Iterator[str]:
        for tick in y_ticks:
            y, strong = frame.down(tick), tick == (0.5 if self.share else 0)
            yield (
                f'<path d="M{LEFT} {y:.1f}H{WIDTH - RIGHT}" stroke="currentColor" '
                f'opacity="{0.5 if strong else 0.12}"/>'
            )
            yield _text(LEFT - 6, y + 4, f"{tick:.0%}" if self.share else _figure(tick), "end")
        for tick in _ticks(0, frame.x_end):
            if tick <= frame.x_end:
                yield _text(frame.across(tick), TOP + PLOT_HEIGHT + 16, _figure(tick), "middle")
        yield _text((LEFT + WIDTH - RIGHT) / 2, TOP + PLOT_HEIGHT + 32, self.x_label, "middle")


class _Frame(NamedTuple):
    x_end: float
    y_start: float
    y_end: float
    logarithmic: bool
    """From 1 up."""

    def across(self, x: float) -> float:
        return LEFT + (WIDTH - LEFT - RIGHT) * x / self.x_end

    def down(self, y: float) -> float:
        if self.logarithmic:
            return TOP + PLOT_HEIGHT * (1 - math.log(max(y, 1), self.y_end))
        return TOP + PLOT_HEIGHT * (self.y_end - y) / (self.y_end - self.y_start)

    def places(self, xs: Floats, ys: Floats) -> list[str]:
        return [f"{self.across(x):.1f} {self.down(y):.1f}" for x, y in zip(xs, ys, strict=True)]

    def draw(self, series: Series, index: int) -> Iterator[str]:
        colour = colour_of(index)
        if series.points:
            dots = "".join(f"M{place}h0" for place in self.places(*series.points))
            yield f'<path d="{dots}" stroke="{colour}" stroke-width="3" opacity=".3"/>'
        if series.band:
            low, high = (self.places(series.x, edge) for edge in series.band)
            yield f'<path d="M{"L".join([*low, *high[::-1]])}z" fill="{colour}" opacity=".16"/>'
        line = self.places(series.x, series.y)
        yield f'<path d="M{"L".join(line)}h0" {_stroke(index)}/>'


def bar_chart(title: str, values: Mapping[str, float]) -> str:
    low, high = min(0, *values.values()), max(0, *values.values())
    left = 16 + LETTER_WIDTH * min(max(map(len, values)), 30)
    scale = (WIDTH - left - 70) / ((high - low) or 1)
    zero, shapes = left - low * scale, []
    for row, (name, value) in enumerate(values.items()):
        y, end = TOP + row * LINE_HEIGHT, zero + value * scale
        shapes += [
            _text(left - 8, y + 11, name, "end"),
            f'<rect x="{min(zero, end):.1f}" y="{y}" width="{max(abs(end - zero), 1):.1f}" '
            f'height="14" fill="{BELOW_ZERO if value < 0 else ABOVE_ZERO}"/>',
            _text(
                max(zero, end) + 6,
                y + 11,
                f"{value:z.0f}" if abs(value) >= 100 else f"{value:z.3g}",
                "start",
            ),
        ]
    return _document(title, WIDTH, TOP + len(values) * LINE_HEIGHT + 8, shapes)


def interval_chart(title: str, values: Mapping[str, Estimate], percent: bool = False) -> str:
    """A dot for each figure, on a line that is its interval."""
    ends = [end for it in values.values() for end in (it.mean, *(it.interval or ()))]
    left = 16 + LETTER_WIDTH * min(max(map(len, values)), LONGEST_LABEL)
    width, shapes = max(WIDTH, left + 2 * PLOT_HEIGHT), []
    scale = (width - left - 70) / ((max(ends) - min(ends)) or 1)
    for row, (name, it) in enumerate(values.items()):
        y = TOP + row * LINE_HEIGHT + 7
        x, low, high = (
            left + (end - min(ends)) * scale for end in (it.mean, *(it.interval or [it.mean] * 2))
        )
        shapes += [
            _text(left - 8, y + 4, name[-LONGEST_LABEL:], "end"),
            f'<path d="M{low:.1f} {y}H{high:.1f}" {_stroke(0)}/>',
            f'<circle cx="{x:.1f}" cy="{y}" r="4" fill="{COLOURS[0]}"/>',
            _text(width - 8, y + 4, write_estimate(it, percent)[0], "end"),
        ]
    return _document(title, width, TOP + len(values) * LINE_HEIGHT + 8, shapes)


class Dot(NamedTuple):
    figures: Mapping[str, float]
    shade: float
    """From 0 to 1."""
    label: str = ""
    colour: int = 0
    """The index of its colour, if it has a label."""


def scatter_chart(title: str, dots: Sequence[Dot], across: str, up: str) -> str:
    """Two of their figures. A larger dot has more `shade`."""
    dots = [it for it in dots if {across, up} <= it.figures.keys()]
    xs, ys = (np.array([it.figures[name] for it in dots]) for name in (across, up))
    x_ticks, y_ticks, height = (
        _ticks(xs.min(), xs.max()),
        _ticks(ys.min(), ys.max()),
        1.4 * PLOT_HEIGHT,
    )
    top, shapes = TOP + LINE_HEIGHT, [_text(8, TOP + 4, up, "start")]
    to_x = partial(np.interp, xp=(x_ticks[0], x_ticks[-1]), fp=(LEFT + 8, WIDTH - RIGHT - 8))
    to_y = partial(np.interp, xp=(y_ticks[0], y_ticks[-1]), fp=(top + height, top))
    for tick in y_ticks:
        shapes.append(f'<path d="M{LEFT} {to_y(tick):.1f}H{WIDTH - RIGHT}" {FAINT_LINE}/>')
        shapes.append(_text(LEFT - 6, to_y(tick) + 4, _figure(tick), "end"))
    for tick in x_ticks:
        shapes.append(f'<path d="M{to_x(tick):.1f} {top}v{height:.0f}" {FAINT_LINE}/>')
        shapes.append(_text(to_x(tick), top + height + 18, _figure(tick), "middle"))
    shapes.append(_text((LEFT + WIDTH - RIGHT) / 2, top + height + 34, across, "middle"))
    xs, ys = np.asarray(to_x(xs)), np.asarray(to_y(ys))
    shapes += _dots(dots, xs, ys)
    taken = list[tuple[float, float]]()
    for dot, x, y in zip(dots, xs, ys, strict=True):
        if dot.label:
            while any(abs(y - row) < 13 and abs(x - near) < WIDTH / 4 for near, row in taken):
                y += 2
            taken.append((x, y))
            is_left = x > WIDTH / 2
            shapes.append(
                _text(x + 12 - 24 * is_left, y + 4, dot.label, "end" if is_left else "start")
            )
    return _document(title, WIDTH, round(top + height + BOTTOM + 4), shapes)


def strip_chart(title: str, dots: Sequence[Dot], names: Sequence[str]) -> str:
    """A row for each of those figures, from its lowest to its highest."""
    left, shapes = 64 + LETTER_WIDTH * min(max(map(len, names)), 22), []
    for row, name in enumerate(names):
        own, y = [it for it in dots if name in it.figures], TOP + 8 + 24 * row
        xs = np.array([it.figures[name] for it in own])
        shapes += [
            _text(8, y + 4, name[:22], "start"),
            _text(left - 10, y + 4, f"{xs.min():z.3g}", "end"),
            _text(WIDTH - 50, y + 4, f"{xs.max():z.3g}", "start"),
            f'<path d="M{left} {y}H{WIDTH - 60}" {FAINT_LINE}/>',
            *_dots(own, np.interp(xs, (xs.min(), xs.max()), (left, WIDTH - 60)), 0 * xs + y, 0.7),
        ]
    return _document(title, WIDTH, TOP + 24 * len(names) + 4, shapes)


def colour_of(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


def _dots(dots: Sequence[Dot], xs: Floats, ys: Floats, size: float = 1) -> list[str]:
    """Those with labels lie on top."""
    shapes = []
    for dot, x, y in sorted(zip(dots, xs, ys, strict=True), key=lambda it: bool(it[0].label)):
        paint = f'opacity="{0.15 + 0.35 * dot.shade:.2f}"'
        if dot.label:
            paint = f'fill="{colour_of(dot.colour)}"'
        shapes.append(
            f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{size * (4 + 4 * dot.shade):.1f}" {paint}>'
            f"<title>{as_text(dot.label)}</title></circle>"
        )
    return shapes


def heat_map(title: str, board: Board, values: Mapping[Square, float]) -> str:
    """The board as the side at the bottom sees it, with each square's figure."""
    largest, shapes = max(map(abs, values.values())) or 1, []
    places = 2 if largest < 10 else 0
    for x, y in np.ndindex(board.width, board.height):
        left, top, value = 8 + x * CELL, TOP + (board.height - 1 - y) * CELL, values.get((x, y))
        cell = f'<rect x="{left}" y="{top}" width="{CELL}" height="{CELL}"'
        shapes.append(f'{cell} fill="none" stroke="currentColor" stroke-opacity=".15"/>')
        if value is not None:
            shapes += [
                f'{cell} fill="{BELOW_ZERO if value < 0 else ABOVE_ZERO}" '
                f'opacity="{0.05 + 0.65 * abs(value) / largest:.2f}">'
                f"<title>{board.name((x, y))}</title></rect>",
                _text(left + CELL / 2, top + CELL / 2 + 4, f"{value:+z.{places}f}", "middle"),
            ]
    width = max(16 + board.width * CELL, round(len(title) * 8.5))
    return _document(title, width, TOP + board.height * CELL + 8, shapes)


def as_text(text: object) -> str:
    return escape(printable(str(text)))


def whole_page(title: str, parts: Sequence[str]) -> str:
    """It has no script, and fetches nothing."""
    return (
        '<!doctype html>\n<html lang="en"><meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{as_text(title)}</title>\n"
        f"<style>\n{files(__package__).joinpath('page.css').read_text('utf-8')}</style>\n"
        f"<main>\n{chr(10).join(parts)}\n</main></html>\n"
    )


def _document(title: str, width: int, height: int, shapes: Sequence[str]) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
        f'role="img" aria-label="{as_text(title)}" font-family="system-ui, sans-serif" '
        'font-size="12" fill="currentColor" stroke-linecap="round" stroke-linejoin="round">\n'
        f'<rect class="paper" width="{width}" height="{height}" fill="#fff"/>\n'
        f'<text x="8" y="20" font-size="14" font-weight="600">{as_text(title)}</text>\n'
        + "\n".join(shapes)
        + "\n</svg>\n"
    )


def _text(x: float, y: float, text: str, anchor: str) -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{as_text(text)}</text>'


def _stroke(index: int) -> str:
    colour, dashes = colour_of(index), DASHES[index % len(DASHES)]
    return f'fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{dashes}"'


def _key(labels: Sequence[str]) -> tuple[list[str], int]:
    """The shapes that name each line, under the plot, and the height that they take."""
    shapes, x, row = [], float(LEFT), 0
    for index, whole in enumerate(labels):
        label = whole if len(whole) <= LONGEST_LABEL else f"{whole[:LONGEST_LABEL]}…"
        width = KEY_WIDTH + LETTER_WIDTH * len(label) + 14
        if x > LEFT and x + width > WIDTH:
            x, row = LEFT, row + 1
        y = TOP + PLOT_HEIGHT + BOTTOM + row * LINE_HEIGHT + 8
        shapes += [
            f'<path d="M{x:.0f} {y}h26" {_stroke(index)}/>',
            _text(x + KEY_WIDTH, y + 4, label, "start"),
        ]
        x += width
    return shapes, (row + 1) * LINE_HEIGHT + 4


def _ticks(low: float, high: float) -> list[float]:
    """About five round figures that enclose the range."""
    high = high if high > low else low + 1
    power = 10.0 ** math.floor(math.log10((high - low) / 5))
    step = next(it * power for it in (1, 2, 5, 10) if it * power * 6 >= high - low)
    return [
        count * step for count in range(math.floor(low / step), math.ceil(high / step - 1e-9) + 1)
    ]


def _figure(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.6g}"

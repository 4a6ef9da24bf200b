"""A recorded search as a drawing or as JSON."""

import json
from collections.abc import Iterator
from fractions import Fraction
from html import escape
from textwrap import wrap
from typing import NamedTuple

from plybreed.players.strategy import Trace
from plybreed.search.teaching.minimax import Visit

FORMAT = 1
MAX_DRAWN_NODES = 3000
COLUMN, LEVEL, LEFT, TOP, RADIUS = 58, 128, 64, 100, 15
MIN_WIDTH = 620
WARNING_LETTERS, WARNING_LINE = 95, 16
SIGNS = {"exact": "", "at most": "≤", "at least": "≥"}
# Every rule names the drawing's class, so that it restyles nothing else when set in a page.
STYLE = """
.tree text { font: 12px sans-serif; text-anchor: middle; fill: #222 }
.tree .title { font-size: 16px; font-weight: bold; text-anchor: start }
.tree .key { text-anchor: start; fill: #555 } .tree .window { font-size: 11px; fill: #555 }
.tree .level, .tree .value { font-weight: bold } .tree .value { font-size: 14px }
.tree line { stroke: #999 } .tree line.best { stroke: #1a7f37; stroke-width: 3 }
.tree line.cut { stroke: #c62828; stroke-dasharray: 4 4 } .tree text.cut { fill: #c62828 }
.tree polygon, .tree circle, .tree .leaf { stroke: #333 } .tree .leaf { fill: #fff }
.tree .max { fill: #cfe3ff } .tree .min { fill: #ffe2bd } .tree .chance { fill: #ddd }
"""


def tree_json(trace: Trace) -> str:
    counts = {"nodes": trace.analysis.nodes, "nodes_saved": trace.nodes_saved}
    return (
        json.dumps(
            {"format": FORMAT, "pruning": trace.pruning, **counts, "root": trace.root.as_data()}
        )
        + "\n"
    )


def describe_saving(trace: Trace) -> str:
    nodes, saved = trace.analysis.nodes, trace.nodes_saved
    if not trace.pruning:
        return f"Minimax visited all {nodes:,} nodes."
    if saved is None:
        return f"Alpha-beta visited {nodes:,} nodes; minimax would visit too many to count."
    share = f"{saved:,} ({saved / (nodes + saved):.0%})"
    return f"Alpha-beta visited {nodes:,} of {nodes + saved:,} nodes; pruning saved {share}."


def tree_svg(trace: Trace, warning: str = "") -> str:
    drawing = _Drawing(trace.pruning)
    drawing.place(trace.root, 0)
    has_chance = any("Chance" in names for names in drawing.levels.values())
    width, height = (
        max(LEFT + drawing.columns * COLUMN + 30, MIN_WIDTH + COLUMN * has_chance),
        TOP + len(drawing.levels) * LEVEL - 80,
    )
    key = f"▲ Max  ▼ Min  {'● Chance  ' * has_chance}□ evaluated.  Thick: where a value came from."
    if trace.pruning:
        key += "  [\N{GREEK SMALL LETTER ALPHA}, β] on entry.  Dashed: cut."
    heading = [
        _text(
            f"Value {value_label(trace.root)}. {describe_saving(trace)}",
            Point(16, 28),
            "title",
        ),
        _text(key, Point(16, 50), "key"),
    ]
    for line in wrap(warning, WARNING_LETTERS):
        heading.append(_text(line, Point(16, height), "key"))
        height += WARNING_LINE
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'class="tree" viewBox="0 0 {width} {height}">'
        f'<style>{STYLE}</style><rect width="100%" height="100%" fill="#fff"/>\n'
        + "\n".join([*heading, *drawing.level_labels(), *drawing.edges, *drawing.marks])
        + "\n</svg>\n"
    )


class Point(NamedTuple):
    x: float
    y: float


class _Drawing:
    """Leaves and cuts take a column each, from the left, and a parent stands over its children."""

    def __init__(self, windows: bool) -> None:
        self.windows = windows
        self.columns = 0
        self.levels: dict[int, set[str]] = {}
        self.edges: list[str] = []
        self.marks: list[str] = []

    def place(self, visit: Visit, ply: int) -> Point:
        self.levels.setdefault(ply, set()).add(visit.level.title())
        below = [self.place(child, ply + 1) for child in visit.children]
        stub = [self._next_column(ply + 1)] if visit.cut else []
        spread = below + stub
        at = (
            Point((spread[0].x + spread[-1].x) / 2, TOP + ply * LEVEL)
            if spread
            else self._next_column(ply)
        )
        for index, end in enumerate(below):
            self._edge(at, end, "best" if index == visit.best else "", move_label(visit, index))
        for end in stub:
            self._edge(at, end, "cut", visit.cut[0] + "…" * (len(visit.cut) > 1))
            self.marks.append(_text(f"{len(visit.cut)} cut", Point(end.x, end.y + 4), "cut"))
        self.marks.append(
            f"<g><title>{escape(visit.position)}</title>{''.join(self._node(visit, at))}</g>"
        )
        return at

    def level_labels(self) -> Iterator[str]:
        for ply, names in self.levels.items():
            for line, name in enumerate(sorted(names)):
                yield _text(name, Point(LEFT / 2, TOP + ply * LEVEL + 4 + 14 * line), "level")

    def _next_column(self, ply: int) -> Point:
        self.columns += 1
        return Point(LEFT + (self.columns - 0.5) * COLUMN, TOP + ply * LEVEL)

    def _edge(self, start: Point, end: Point, style: str, move: str) -> None:
        top, bottom = start.y + RADIUS + 22 * self.windows, end.y - RADIUS - 20
        ends = f'x1="{start.x:g}" y1="{top:g}" x2="{end.x:g}" y2="{bottom:g}"'
        self.edges.append(f'<line class="{style}" {ends}/>')
        self.marks.append(_text(move, Point(end.x, bottom + 14), style))

    def _node(self, visit: Visit, at: Point) -> Iterator[str]:
        value = value_label(visit)
        if not visit.children:
            corner = f'x="{at.x - 25:g}" y="{at.y - 13:g}"'
            yield f'<rect class="leaf" {corner} width="50" height="26" rx="3"/>'
            yield _text(value, Point(at.x, at.y + 5), "value")
            return
        yield _shape(visit.level, at)
        yield _text(value, Point(at.x + RADIUS + 4 + 4.5 * len(value), at.y + 5), "value")
        if self.windows:
            yield _text(
                window_label(visit, visit.alpha, visit.beta),
                Point(at.x, at.y + RADIUS + 16),
                "window",
            )


def _shape(level: str, at: Point) -> str:
    if level == "chance":
        return f'<circle class="chance" cx="{at.x:g}" cy="{at.y:g}" r="{RADIUS}"/>'
    tip = -RADIUS if level == "max" else RADIUS
    offsets = (0, tip), (-RADIUS, -tip), (RADIUS, -tip)
    corners = " ".join(f"{at.x + dx:g},{at.y + dy:g}" for dx, dy in offsets)
    return f'<polygon class="{level}" points="{corners}"/>'


def _text(text: str, at: Point, style: str) -> str:
    return f'<text class="{style}" x="{at.x:g}" y="{at.y:g}">{escape(text)}</text>'


def move_label(visit: Visit, child: int) -> str:
    """With its probability, if it is an outcome."""
    move = visit.children[child].move or ""
    return f"{move} ({as_odds(visit.probabilities[child])})" if visit.probabilities else move


def as_odds(probability: float) -> str:
    return str(Fraction(probability).limit_denominator())


def value_label(visit: Visit) -> str:
    return SIGNS[visit.bound] + visit.value_name(visit.value)


def window_label(visit: Visit, alpha: float, beta: float) -> str:
    return f"[{visit.value_name(alpha)}, {visit.value_name(beta)}]"

"""Draws docs/images/depth.svg: nodes and strength by depth in checkers, by kind of search."""

import math
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from statistics import fmean

import plybreed
from plybreed.games.position import Position

GAME = plybreed.load_game("checkers")
DEPTHS = range(1, 7)
POSITIONS, PLIES, GAMES = 12, 10, 200
OPPONENT = "classic,depth=3,selective=false"
# Minimax and alpha-beta choose the same moves, so the compiled engine plays their games for them.
SEARCHES = {
    "minimax": ("#555555", "search=minimax", None),
    "alpha-beta": ("#d55e00", "search=alphabeta", "selective=false,ordering=false"),
    "alpha-beta, ordered": ("#0072b2", "search=alphabeta,ordering=true", "selective=false"),
    "engine, selective": ("#009e73", "search=engine", "search=engine"),
}
DASHES = dict(zip(SEARCHES, ("2 3", "8 3", "none", "8 3 2 3"), strict=True))
WIDTH, HEIGHT, TOP = 320, 220, 40
Series = dict[
    str, list[tuple[float, float, float]]
]  # by depth: a value, with its low and high ends


def positions() -> Iterator[Position]:
    for seed in range(POSITIONS):
        random, position = Random(seed), GAME.position()
        for _ in range(PLIES):
            position = position.play(random.choice(position.legal_moves()))
        yield position


def mean_nodes(options: str, depth: int) -> tuple[float, float, float]:
    player = plybreed.load_player(f"classic,depth={depth},{options}", GAME)
    mean = fmean(player.analyse(position).nodes for position in positions())
    return mean, mean, mean


def strength(options: str, depth: int) -> tuple[float, float, float]:
    a, b = (
        plybreed.load_player(text, GAME) for text in (f"classic,depth={depth},{options}", OPPONENT)
    )
    result = plybreed.match(GAME, a, b, games=GAMES, openings="random")
    low, high = (
        unbounded if elo is None else 1 / (1 + 10 ** (-elo / 400))
        for elo, unbounded in ((result.elo_low, 0), (result.elo_high, 1))
    )
    return result.score, low, high


def panel(
    left: int, title: str, series: Series, ticks: dict[float, str], share: Callable[[float], float]
) -> Iterator[str]:
    def x(depth: int) -> float:
        return left + 15 + (WIDTH - 30) * (depth - 1) / (len(DEPTHS) - 1)

    def y(value: float) -> float:
        return round(TOP + HEIGHT * (1 - share(value)), 1)

    yield f'<text x="{left}" y="22" font-weight="bold">{title}</text>'
    for value, label in ticks.items():
        yield f'<path d="M{left} {y(value)}h{WIDTH}" stroke="#ddd"/>'
        yield f'<text x="{left - 6}" y="{y(value) + 4}" text-anchor="end">{label}</text>'
    for depth in DEPTHS:
        yield f'<text x="{x(depth)}" y="{TOP + HEIGHT + 18}" text-anchor="middle">{depth}</text>'
    for name, points in series.items():
        at = list(zip(map(x, DEPTHS), points, strict=True))
        line = "L".join(f"{across} {y(value)}" for across, (value, _, _) in at)
        bars = "".join(f"M{across} {y(low)}V{y(high)}" for across, (_, low, high) in at)
        yield f'<path d="M{line}" {stroke(name)}/><path d="{bars}" stroke="{SEARCHES[name][0]}"/>'


def stroke(name: str) -> str:
    colour = SEARCHES[name][0]
    return f'fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{DASHES[name]}"'


def main() -> None:
    nodes = {name: [mean_nodes(it[1], depth) for depth in DEPTHS] for name, it in SEARCHES.items()}
    scores = {
        name: [strength(it[2], depth) for depth in DEPTHS] for name, it in SEARCHES.items() if it[2]
    }
    powers = {10.0**power: f"{10**power:,}" for power in range(6)}
    shares = {step / 4: f"{step / 4:.0%}" for step in range(5)}
    shapes = [
        *panel(64, "Nodes for one move, by depth", nodes, powers, lambda it: math.log10(it) / 5),
        *panel(450, "Score against depth 3, by depth", scores, shares, lambda it: it),
    ]
    for index, name in enumerate(SEARCHES):
        left = 64 + 175 * index
        shapes.append(
            f'<path d="M{left} 306h30" {stroke(name)}/><text x="{left + 36}" y="310">{name}</text>'
        )
    Path("docs/images/depth.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="790" height="330" font-family="sans-serif" '
        'font-size="12"><rect width="790" height="330" fill="#fff"/>\n'
        + "\n".join(shapes)
        + "\n</svg>\n"
    )


if __name__ == "__main__":
    main()

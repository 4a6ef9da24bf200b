"""Matches, tournaments and the other events, on one worker, beside the kernels that play them."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

import plybreed
from benchmarks.speed.sweep.rows import (
    BUILT_IN,
    CLASS,
    KIT,
    Row,
    Work,
    here,
    kernels_row,
    repeated,
    some_way_in,
)

PAIRINGS = 200
FOUR = "random classic,depth=1 classic,depth=2 mcts,nodes=10"
COMMANDS = (
    f"match {BUILT_IN} classic,depth=1 random --games 200 --openings random",
    f"match {KIT} random random --games 50000 --openings random",
    f"match {KIT} classic,depth=2 mcts,nodes=10 --games 400 --openings random --sprt 0,5",
    f"match {CLASS} random random --games 60",
    "match hearts random random --games 4000",
    "match goofspiel,players=4 random random random random --games 8000",
    f"tournament {KIT} {FOUR} --games 200 --openings random",
    f"tournament {KIT} {FOUR} --games 200 --openings random --system swiss --out {{out}}",
    f"tournament {CLASS} random random mcts,nodes=2 --games 3",
    f"balance {KIT} --games 500 --player random --player mcts,nodes=10",
    "balance pig --games 1000 --player random --vary goal=20,30",
    f"balance {CLASS} --games 30 --player random",
    f"tune {KIT} mcts,nodes=20 --vary exploration=0..2 --games 100 --match-games 2",
)


def on_one_worker(text: str) -> Work:
    return here(f"{text} --workers 1")


def review() -> Work:
    here("match chess classic,depth=1 classic,depth=1 --games 2 --save review.pgn --force")()
    return on_one_worker("review review.pgn --player classic,nodes=1000")


def suite() -> Work:
    positions = some_way_in(plybreed.load_game("chess"), 100).past()[:-1]
    lines = (f"{str(it).rsplit(' ', 2)[0]} bm {it.legal_moves()[0]};\n" for it in positions)
    Path("large.epd").write_text("".join(lines))
    return on_one_worker("suite chess classic,nodes=2000 large.epd")


def small_matches(name: str) -> Work:
    """As an optimiser's loop would play them."""
    player = plybreed.load_player("mcts,nodes=20", game := plybreed.load_game(name))
    options = {"games": 2, "workers": 1, "openings": "random"}
    return repeated(partial(plybreed.match, game, player, player, **options), 10)


def pairings() -> tuple[Work, Work]:
    base, random = plybreed.load_player("classic,depth=1", "checkers"), np.random.default_rng(1)
    nearby = base.weights * random.normal(1, 0.01, (PAIRINGS, len(base.weights)))
    pairs = [(base.with_weights(weights), base) for weights in nearby]
    options = {"openings": "random", "workers": 1}
    return (
        partial(plybreed.play_pairs, "checkers", pairs, **options),
        partial(plybreed.match, "checkers", *pairs[0], games=2 * PAIRINGS, **options),
    )


def two_workers_and_one() -> tuple[Work, Work]:
    players = "gomoku,size=10", "reference", "reference"
    match = partial(plybreed.match, *players, games=6000, openings="random")
    return partial(match, workers=2), partial(match, workers=1)


def rows() -> Iterator[Row]:
    for text in COMMANDS:
        title = (
            text.replace(" --openings random", "").replace(" {out}", "").replace(FOUR, "of four")
        )
        yield kernels_row(f"{title}, command", partial(on_one_worker, text))
    yield Row("match gomoku, two workers", "one worker", 1.85, two_workers_and_one, True)
    yield kernels_row("review two games of chess, command", review)
    yield kernels_row("suite of 100 chess positions, command", suite)
    for name in ("checkers", KIT):
        yield kernels_row(f"match {name}, two games, Python", partial(small_matches, name))
    yield Row(f"play_pairs, {PAIRINGS} pairings, Python", "one match of as many", 0.8, pairings)

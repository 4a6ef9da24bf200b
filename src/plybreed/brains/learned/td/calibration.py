"""Settling how a brain reads a game, from the positions of random games."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plybreed.brains.learned.td import ntuples
from plybreed.brains.learned.td.network import BIT, CHOICE
from plybreed.brains.learned.td.reading import BOARD, Layout, new_reader, piece_codes, read
from plybreed.games.game import Game
from plybreed.games.number_encoding import SPAN, WORD, fit_ramps
from plybreed.games.random_play import random_states
from plybreed.games.rules import MOVER
from plybreed.games.symmetry_finding import symmetries_of
from plybreed.native import Floats, Singles, WordGrid, Words, bind

MOST_DIGITS = 16
FINEST = 1024  # steps in the range of a measure
MOST_NUMBERS = 10_000_000  # in all the positions that are looked at


class Calibration(NamedTuple):
    """A part that a brain lacks has empty arrays."""

    scales: Singles
    """By measure: what it is multiplied by, before it is rounded."""
    ramps: WordGrid
    usual: Words
    """These two are the network's, and the next two the n-tuples'."""
    ntuples: WordGrid
    edges: Words


def calibrate(game: Game, has_network: bool, has_ntuples: bool) -> Calibration:
    layout, nothing = Layout.of(game, has_network), np.zeros(0, np.int64)
    _, measures = _sample(game, layout, np.ones(layout.measures, np.float32))
    scales = np.array([_scale(it) for it in measures.T], np.float32)
    rows, _ = _sample(game, layout, scales)
    found = Calibration(scales, nothing.reshape(0, 3), nothing, nothing.reshape(0, 2), nothing)
    if has_network:
        ramps = [_ramps(game, layout, *each) for each in enumerate(rows.T.copy())]
        middles = np.quantile(rows, 0.5, axis=0, method="lower")
        usual = np.where([it[0, SPAN] == BIT for it in ramps], 0, middles)
        found = found._replace(ramps=np.concatenate(ramps), usual=usual)
    if has_ntuples:
        cells = rows[:, BOARD : BOARD + len(game.cell_words)]
        edges = _count_edges(cells) if game.holds_counts else np.arange(1, piece_codes(game))
        board = game.position().board()[:2]
        chosen = ntuples.choose(*board, symmetries_of(game), len(edges) + 1, game.players)
        found = found._replace(ntuples=chosen, edges=edges.astype(np.int64))
    return found


def _sample(game: Game, layout: Layout, scales: Singles) -> tuple[WordGrid, NDArray[np.float64]]:
    """Each position's numbers, and its measures as they were given. Its viewer moved last."""
    states = random_states(game)[: MOST_NUMBERS // layout.width]
    reader, viewer = new_reader(game, layout, scales), 0
    rows = np.zeros((len(states), layout.width), np.int64)
    measures, read_into = np.zeros((len(states), layout.measures)), bind(read, reader)
    for index, (state, mover) in enumerate(zip(states, states[:, MOVER].tolist(), strict=True)):
        read_into(state, viewer, rows[index])
        measures[index], viewer = reader.measures, mover if mover >= 0 else viewer
    return rows, measures


def _scale(measures: Floats) -> float:
    """It makes the least difference 1, so a count that the game has divided is a count again."""
    values = np.unique(measures[np.isfinite(measures)])
    if len(values) < 2:
        return 1.0
    return 1 / max(np.diff(values).min(), np.ptp(values) / FINEST, 1e-30)


def _ramps(game: Game, layout: Layout, number: int, values: Words) -> WordGrid:
    if number >= layout.choices:
        return fit_ramps(values, number)
    things = piece_codes(game) if number >= BOARD else game.players + 1
    return np.array([(number, thing, CHOICE) for thing in range(things)], np.int64)


def _count_edges(counts: WordGrid) -> Words:
    """One for each count that was seen. Good play reaches further, so their series goes on."""
    seen = np.unique(counts).tolist()
    if len(seen) > MOST_DIGITS:
        shares = np.linspace(0, 1, MOST_DIGITS)
        seen = np.unique(np.quantile(np.unique(counts), shares**2, method="nearest")).tolist()
    doubles = len(seen) > 3 and seen[-1] == 2 * seen[-2] == 4 * seen[-3] > 4
    for _ in range(min(len(seen), MOST_DIGITS - len(seen)) if len(seen) > 2 else 0):
        seen.append(2 * seen[-1] if doubles else seen[-1] + 1)
    edges = np.array(seen[1:] or [seen[0] + 1], np.int64)
    return edges[edges - edges[0] < ntuples.WIDEST_COUNTS]


def is_sound(found: Calibration, game: Game) -> bool:
    """Whether kernels, which check no bounds, can read this game by it."""
    scales, ramps, usual, members, edges = found
    layout = Layout.of(game, measured=len(usual) > 0)
    if (scales.shape, ramps.shape[1:]) != ((layout.measures,), (3,)) or members.ndim != 2:
        return False
    numbers, spans = ramps[:, WORD], ramps[:, SPAN]
    return bool(
        usual.shape in ((0,), (layout.width,))
        and np.array_equal(np.unique(numbers), np.arange(len(usual)))
        and np.all(np.diff(numbers) >= 0)
        and np.all((np.diff(numbers) > 0) | (np.diff(np.sign(spans)) == 0))
        and np.all(spans >= CHOICE)
        and edges.ndim == 1
        and _has_sound_ntuples(members, edges, game)
    )


def _has_sound_ntuples(members: WordGrid, edges: Words, game: Game) -> bool:
    if not 2 <= members.shape[1] <= 1 + ntuples.LONGEST or len(members) > ntuples.MOST_NTUPLES:
        return False
    if not len(members):
        return not len(edges)
    return bool(
        has_board(game)
        and len(edges)
        and np.all(np.diff(edges) > 0)
        and -(2**62) < int(edges[0]) <= int(edges[-1]) < int(edges[0]) + ntuples.WIDEST_COUNTS
        and members.min() >= 0
        and members[:, 1:].max() < len(game.cell_words)
        and ntuples.table_size(members, edges, game.players) <= 1 << 24
    )


def has_board(game: Game) -> bool:
    """Whether it has cells that n-tuples can read."""
    return len(game.cell_words) > 1 and (game.holds_counts or bool(Layout.of(game, False).pieces))

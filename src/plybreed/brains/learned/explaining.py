"""What a learned evaluation knows: piece values, good squares, numbers and patterns."""

from collections.abc import Container, Iterator
from itertools import zip_longest

import numpy as np

from plybreed.brains.brain import Explanation
from plybreed.brains.learned.evaluation import Weights
from plybreed.brains.learned.features import dense_inputs
from plybreed.brains.learned.line_network import ROW_ONE, THRESHOLD
from plybreed.brains.learned.lines import EDGE, ENEMY, OWN, REACH, line_rows, row_contents
from plybreed.brains.learned.nnue import QUANTISED_ONE
from plybreed.brains.learned.number_worths import explain_numbers
from plybreed.brains.learned.ramps import has_pieces
from plybreed.brains.learned.shape import Indexing, Layout, NTuple, Shape, lay_out
from plybreed.brains.seats import UNIT
from plybreed.brains.tensors import Tensor
from plybreed.games.board import square_name
from plybreed.games.caching import kept_for_each_game
from plybreed.games.game import Game
from plybreed.games.random_play import random_states
from plybreed.native import Floats, WordGrid

PATTERNS_SHOWN = 5  # of the best, and of the worst
LINES_SHOWN = {1: "one stone", 2: "two stones"}
THINNED_STARTS, SHARE_KEPT = 16, 0.65
NUMBERS_IN_BRIEF, STATES_APART = 6, 5
CONTENTS = ".XO"


def piece_values(shape: Shape, weights: Weights, game: Game) -> dict[str, float]:
    """Of each kind of piece and each feature, in mid-game: the mean of the two phases."""
    layout = lay_out(game, shape)
    totals = dict.fromkeys(layout.dense[1:], 0.0)
    slopes = weights.dense.mean(axis=1)
    if shape.mlp_units:
        slopes += _mlp_slopes(shape, weights, game)
    for name, weight in zip(layout.dense[1:], slopes[1:].tolist(), strict=True):
        totals[name] += weight
    for kind, own in _gains(layout, weights, game).items():
        totals[kind] += float(own.mean())
    unused = game.pieces.kinds if shape.calibration() and not has_pieces(game) else ()
    return {name: total for name, total in totals.items() if name not in unused}


def explain(shape: Shape, weights: Weights, game: Game) -> Explanation:
    layout, maps, squares = lay_out(game, shape), {}, game.pieces.squares.values()
    gains = _gains(layout, weights, game)
    worths = piece_values(shape, weights, game)
    bars = {game.label(name): worth for name, worth in worths.items()}
    for kind, own in gains.items():
        if own.any() and kind in worths:
            heats, rows = (own - own.mean()).tolist(), _rows_reached(game, kind)
            cells = {at: heat for at, heat in zip(squares, heats, strict=True) if at[1] in rows}
            maps[table_title(game, kind)] = cells
    width = max(map(len, bars), default=0)
    lines = [f"{name:{width}} {weight:z8.3f}" for name, weight in bars.items()]
    size = sum(tensor.size for tensor in weights)
    text = f"{size:,} learned weights."
    if lines:
        text += "\n".join(
            [
                " What each piece and feature is worth, in mid-game:",
                "",
                *(f"  {it}" for it in lines),
            ]
        )
    numbers = (
        explain_numbers(shape, weights, game) if shape.calibration() else Explanation("", [], {})
    )
    return Explanation(
        "\n\n".join(filter(None, [text, numbers.text])),
        lines[: len(gains)] or numbers.brief[:NUMBERS_IN_BRIEF],
        {"weights": size, "worths": worths, **numbers.data},
        bars,
        {**maps, **numbers.maps},
        [*_patterns(shape, layout, weights, _symbols(game)), *_urgent_lines(weights)],
    )


def table_title(game: Game, kind: str) -> str:
    return f"Where its {game.label(kind)} stand well"


@kept_for_each_game
def _rows_reached(game: Game, kind: str) -> Container[int]:
    """By the first side's pieces in random games. A pawn never stands on the last rank."""
    pieces = game.pieces
    lister, sets, seen = pieces.lister(), pieces.new_sets(), pieces.new_sets()
    for state in random_states(game)[::STATES_APART]:
        lister(state, sets)
        seen |= sets
    own, height = seen[pieces.kinds.index(kind)], game.position().board().height
    rows = {y for bit, (_, y) in pieces.squares.items() if own[bit >> 6] >> (bit & 63) & 1}
    return rows if len(rows) >= height - 2 and pieces.turned else range(height)


def _mlp_slopes(shape: Shape, weights: Weights, game: Game) -> Floats:
    """By dense input: what one more of it adds, as a mean over the positions of random games."""
    inputs = _usual_inputs(game, shape)
    first_layer = weights.mlp_inputs[:, : inputs.shape[1]]
    active = (inputs @ first_layer.T > 0).mean(axis=0)
    return (active * weights.mlp_outputs.mean(axis=0)) @ first_layer


@kept_for_each_game
def _usual_inputs(game: Game, shape: Shape) -> Tensor:
    return dense_inputs(shape, game, random_states(game)[::STATES_APART].copy())[0]


def _symbols(game: Game) -> str:
    """For an empty square and each side's first kind of piece, after which the kit names sides."""
    return "." + "".join(game.side_names) if game.cell_words else CONTENTS


def _gains(layout: Layout, weights: Weights, game: Game) -> dict[str, Floats]:
    """By kind and square: what one of the first side's pieces is worth, beyond its count.

    That is the mean of its gain with the move, and of the enemy's loss without it.
    """
    pieces = game.pieces
    own = np.add.outer(64 * pieces.words * np.arange(len(pieces.kinds)), list(pieces.squares))
    gains = _table_gains(layout.indexing, weights, own)
    if weights.outputs.size:
        gains += _nnue_gains(layout.indexing, weights, own, game)
    return dict(zip(pieces.kinds, gains / UNIT, strict=True))


def _table_gains(indexing: Indexing, weights: Weights, own: WordGrid) -> Floats:
    """On an empty board."""
    digits = indexing.digits[own].reshape(*own.shape, *indexing.bases.shape)
    by_perspective = weights.tables[indexing.bases + digits].sum(axis=(-2, -1)) / 2
    return (by_perspective[..., 0] - by_perspective[..., 1]) / 2


def _nnue_gains(indexing: Indexing, weights: Weights, own: WordGrid, game: Game) -> Floats:
    """A network never meets an empty board, so these are means over thinned starting positions."""
    sets, random = game.pieces.new_sets(), np.random.default_rng(0)
    game.pieces.lister()(game.position().state(), sets)
    standing = np.flatnonzero(np.unpackbits(sets.view(np.uint8), bitorder="little"))
    kinds = standing // (64 * game.pieces.words) % len(game.pieces.kinds)
    kept = random.random((THINNED_STARTS, len(standing))) < SHARE_KEPT
    kept |= np.array(game.pieces.kinds)[kinds] == game.pieces.king
    movers, others = weights.outputs.mean(axis=0).reshape(2, -1)
    gains = []
    for rows in indexing.nnue_rows[-2:]:  # mirrored, as chess's kings start
        sums = (weights.inputs[0] + kept @ weights.inputs[rows[standing]]).astype(np.float32)
        after = _activations(sums[:, None, None] + weights.inputs[rows[own]]).mean(axis=0)
        gains.append((after - _activations(sums).mean(axis=0)) @ (movers - others))
    return (gains[0] - gains[1]) / 2


def _activations(sums: Floats) -> Floats:
    return (sums / QUANTISED_ONE).clip(0, 1) ** 2


def _patterns(shape: Shape, layout: Layout, weights: Weights, symbols: str) -> Iterator[str]:
    tables = {
        int(base): ntuple
        for base, ntuple in zip(layout.indexing.bases[0], layout.ntuples, strict=True)
        if len(ntuple.squares) > 1
    }
    if not tables:
        return
    entries = np.concatenate(
        [np.arange(base, base + len(CONTENTS) ** len(it.squares)) for base, it in tables.items()]
    )
    values = weights.tables[entries].mean(axis=1) / UNIT
    order = np.argsort(-values, kind="stable")
    for title, chosen in (
        ("best", order[:PATTERNS_SHOWN]),
        ("worst", order[::-1][:PATTERNS_SHOWN]),
    ):
        drawings = []
        for entry, value in zip(entries[chosen].tolist(), values[chosen].tolist(), strict=True):
            base = max(base for base in tables if base <= entry)
            drawings.append(
                [
                    f"{value:+z.2f}",
                    *_draw(tables[base], entry - base, shape.weight_sharing, symbols),
                ]
            )
        yield f"The {title} patterns for {symbols[1]}, who is to move:\n{_side_by_side(drawings)}"


def _urgent_lines(weights: Weights) -> Iterator[str]:
    """By the logit of a square that sees just one line, on a board that is otherwise bare."""
    if not weights.line_query.any():
        return
    query = weights.line_hidden[-1].clip(0) @ weights.line_query[:-1] + weights.line_query[-1]
    units = (weights.lines[line_rows()] / ROW_ONE - THRESHOLD).clip(0)
    logits = np.zeros(len(weights.lines))
    logits[line_rows()[:, 0]] = units.reshape(len(units), -1) @ query
    stones = np.isin(row_contents(), (OWN, ENEMY)).sum(axis=1)
    for count, stones_said in LINES_SHOWN.items():
        rows = np.flatnonzero((stones == count) & (row_contents() != EDGE).all(axis=1))
        drawings = []
        for row in rows[np.argsort(-logits[rows], kind="stable")[:PATTERNS_SHOWN]]:
            marks = [CONTENTS[it] for it in row_contents()[row]]
            marks[REACH] = "*"
            drawings.append([f"{logits[row]:+z.2f}", "".join(marks)])
        title = f"The patterns of {stones_said} in a line that most draw X to play at the star:"
        yield f"{title}\n{_side_by_side(drawings)}"


def _draw(ntuple: NTuple, index: int, shared: bool, symbols: str) -> list[str]:
    """Its squares' contents from the top row down, and then where it lies if that matters."""
    contents = {
        at: symbols[index // len(CONTENTS) ** place % len(CONTENTS)]
        for place, at in enumerate(ntuple.squares)
    }
    if ntuple.table == ("line", len(contents)):
        return [" ".join(contents.values())]
    (left, right), (bottom, top) = ((min(axis), max(axis)) for axis in zip(*contents, strict=True))
    rows = [
        " ".join(contents.get((x, y), " ") for x in range(left, right + 1))
        for y in range(top, bottom - 1, -1)
    ]
    return rows if shared else [*rows, f"from {square_name((left, bottom))}"]


def _side_by_side(drawings: list[list[str]]) -> str:
    width = max(len(line) for drawing in drawings for line in drawing) + 4
    rows = zip_longest(*drawings, fillvalue="")
    return "\n".join(("  " + "".join(cell.ljust(width) for cell in row)).rstrip() for row in rows)

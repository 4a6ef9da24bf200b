"""What a `td` brain is made of, and what it expects of a game."""

import numpy as np

from plybreed.brains.brain import Explanation
from plybreed.brains.learned.td.afterstates import Valuer, as_evaluator
from plybreed.games.game import Game
from plybreed.native import Floats, WordGrid, Words

DEALS, SKETCHED = 32, 6


def explain(valuer: Valuer, ntuples: WordGrid, game: Game) -> Explanation:
    units, lines, sketches = len(valuer.network.activations), [], []
    tables, firsts = np.unique(ntuples[:, 0], return_index=True)
    if len(ntuples):
        lines.append(
            f"{len(ntuples)} n-tuples of {ntuples.shape[1] - 1} cells share {len(tables)} tables, "
            f"which have {valuer.ntuples.tables.size:,} weights."
        )
        sketches.append(_sketch([ntuples[it, 1:] for it in firsts[:SKETCHED]], game))
    if units:
        numbers, inputs = len(valuer.network.usual), len(valuer.network.ramps)
        lines.append(
            f"A network of {units} hidden units reads {numbers:,} numbers, as {inputs:,} inputs."
        )
    expected = dict(zip(game.side_names, _at_the_start(valuer, game).tolist(), strict=False))
    each = ", ".join(f"{it:z,.2f} for {name}" for name, it in expected.items())
    lines.append(f"Against itself and without search, it expects a return of {each}.")
    data = {
        "ntuples": len(ntuples),
        "hidden_units": units,
        "expected_returns": list(expected.values()),
    }
    opening = "It values what a move leaves, by the points that each side has still to get."
    return Explanation("\n".join([opening, *lines]), lines, data, sketches=sketches)


def _at_the_start(valuer: Valuer, game: Game) -> Floats:
    """After the best first move, and as the mean over some deals and first rolls."""
    evaluator, returns = as_evaluator(valuer._replace(looks_ahead=True)), []
    for seed in range(DEALS if game.has_chance or game.hides_information else 1):
        position = game.position(seed=seed).rolled(seed)
        if position.outcome:
            returns.append(np.array(position.outcome.returns))
            continue
        evaluator.focus(state := position.state())
        evaluator.evaluate(state)
        returns.append(evaluator.returns.copy())
    return np.mean(returns, axis=0)


def _sketch(ntuples: list[Words], game: Game) -> str:
    width, height = game.position().board()[:2]
    boards = [
        [" ".join(".#"[x * height + y in it] for x in range(width)) for y in range(height)[::-1]]
        for it in ntuples
    ]
    abreast = max(80 // (2 * width + 3), 1)
    bands = (zip(*boards[at : at + abreast], strict=True) for at in range(0, len(boards), abreast))
    drawn = ("\n".join("  " + "    ".join(row) for row in band) for band in bands)
    return "\n\n".join(["The cells that its first tables read:", *drawn])

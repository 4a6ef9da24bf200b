"""Letting a position share its entry in the table with its *images*: the board, turned.

Random games cannot show that a user's rules have a symmetry, since a rare rule may break it. So the
search checks it in every position that a proof rests on. By induction, the proof then holds for the
images too.
"""

from typing import NamedTuple

import numpy as np

from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.games.rules import Rules
from plybreed.games.symmetries import SYMMETRIES, Symmetry
from plybreed.native import (
    WordGrid,
    Words,
    bit,
    copy_words,
    inline_kernel,
    kernel,
    lowest_bit,
    mix,
    without_lowest_bit,
)
from plybreed.search.solving.keys import KEY_WORDS, WORD_BITS, rekey, salts_for

SUM_BITS = 15  # room for adding up a hash for each move


class Turns(NamedTuple):
    targets: WordGrid
    """By turn, from the identity on: where each bit of a state goes."""
    salts: WordGrid
    """By bit: those of each turn, side by side."""
    are_shared: bool
    """Whether new entries serve the images too. Old ones always do."""
    need_checks: bool
    image: Words
    child: Words
    moves: Words
    keys: Words
    sums: Words
    image_sums: Words


def new_turns(game: Game, words: int, names: list[str], are_shared: bool = True) -> Turns:
    """The symmetries that are named make a group, and keys take in so many words of a state."""
    targets = np.tile(np.arange(words * WORD_BITS), (1 + len(names), 1))
    for row, name in zip(targets[1:], names, strict=True):
        cells = game.cell_bits()
        sources = SYMMETRIES[name].sources(*game.position().board()[:2])
        row[cells[sources]] = cells
    salts = np.concatenate(salts_for(words)[targets], axis=1)
    scratch = (game.state_size, game.state_size, game.max_moves, *[salts.shape[1]] * 2, KEY_WORDS)
    need_checks = are_shared and bool(names and game.cell_words)  # ours are known to hold
    facts = targets, np.ascontiguousarray(salts), are_shared or not names, need_checks
    return Turns._make([*facts, *(np.zeros(it, np.int64) for it in scratch)])


def likely_symmetries(start: Position) -> list[str]:
    """Those that leave the position as it is. Where it is lopsided, images seldom meet."""
    game, (width, height) = start.game, start.board()[:2]
    cells = game.cell_bits()
    if len(cells) < 2:
        return []
    contents = start.state()[cells // WORD_BITS] >> cells % WORD_BITS & 1
    names, seen = [], {Symmetry().sources(width, height).tobytes()}
    for name, it in SYMMETRIES.items():
        if it.fits(width, height) and (sources := it.sources(width, height)).tobytes() not in seen:
            seen.add(sources.tobytes())  # on a board of one row, some are the same
            is_possible = game.cell_words or it in (game.symmetries or ())
            names += [name] * bool(is_possible and np.array_equal(contents[sources], contents))
    return names


@inline_kernel
def least_key(keys: Words) -> int:
    """Where it starts. It is the same key for a position and for each of its images."""
    least = 0
    for first in range(KEY_WORDS, len(keys), KEY_WORDS):
        least = first if keys[first] < keys[least] else least
    return least


@kernel
def sum_successors(turns: Turns, rules: Rules, state: Words, keys: Words, sums: Words) -> int:
    """For each of its keys, a hash of its successors' in any order. Returns their count."""
    count, child_keys = rules.legal_moves(state, turns.moves), turns.keys[: len(keys)]
    sums.fill(0)
    for move in turns.moves[:count]:
        copy_words(turns.child, state)
        rules.play(turns.child, move)
        copy_words(child_keys, keys)
        rekey(turns.salts, state, turns.child, child_keys)
        for lane in range(len(keys)):
            sums[lane] += mix(child_keys[lane], 0) >> SUM_BITS
    return count


@inline_kernel
def turn_state(targets: Words, state: Words, image: Words) -> None:
    words = len(targets) // WORD_BITS
    copy_words(image, state)
    image[:words].fill(0)
    for word in range(words):
        bits = state[word]
        while bits:
            target = targets[word * WORD_BITS + lowest_bit(bits)]
            image[target // WORD_BITS] |= bit(target % WORD_BITS)
            bits = without_lowest_bit(bits)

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
from plybreed.games.symmetries import SYMMETRIES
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


def new_turns(game: Game, words: int, names: list[str], are_shared: bool = True) -> Turns:
    """The symmetries that are named make a group, and keys take in so many words of a state."""
    targets = np.tile(np.arange(words * WORD_BITS), (1 + len(names), 1))
    for row, name in zip(targets[1:], names, strict=True):
        cells = game.cell_bits()
        sources = SYMMETRIES[name].sources(*game.position().board()[:2])
        row[cells[sources]] = cells
    salts = np.concatenate(salts_for(words)[targets], axis=1)
    scratch = (game.state_size, game.state_size, game.max_moves, salts.shape[1])
    return Turns._make(
        [
            *(targets, np.ascontiguousarray(salts), are_shared or not names),
            *(are_shared and bool(game.cell_words), *(np.zeros(it, np.int64) for it in scratch)),
        ]
    )


def likely_symmetries(start: Position) -> list[str]:
    """Those that leave the position as it is. Where it is lopsided, images seldom meet."""
    game, (width, height) = start.game, start.board()[:2]
    cells = game.cell_bits()
    if len(cells) < 2:
        return []
    contents = start.state()[cells // WORD_BITS] >> cells % WORD_BITS & 1
    return [
        name
        for name, it in SYMMETRIES.items()
        if it.fits(width, height)
        and (game.symmetries is None or game.cell_words or it in game.symmetries)
        and np.array_equal(contents[it.sources(width, height)], contents)
    ]


@inline_kernel
def least_key(keys: Words) -> int:
    """Where it starts. It is the same key for a position and for each of its images."""
    least = 0
    for first in range(KEY_WORDS, len(keys), KEY_WORDS):
        least = first if keys[first] < keys[least] else least
    return least


@kernel
def count_if_alike(turns: Turns, rules: Rules, state: Words, keys: Words, turn: int) -> int:
    """The image's count of moves, or -1 unless they lead to the images of the successors."""
    _turn(turns.targets[turn], state, turns.image)
    count, found = _sum_successors(turns, rules, turns.image, keys[KEY_WORDS * turn], 0)
    if count == 0:
        return 0
    lane = KEY_WORDS * turn
    return count if _sum_successors(turns, rules, state, keys[lane], lane)[1] == found else -1


@kernel
def _sum_successors(
    turns: Turns, rules: Rules, state: Words, key: int, lane: int
) -> tuple[int, int]:
    count, total = rules.legal_moves(state, turns.moves), 0
    for move in turns.moves[:count]:
        copy_words(turns.child, state)
        rules.play(turns.child, move)
        turns.keys[lane] = key
        rekey(turns.salts, state, turns.child, turns.keys)
        total = total + (mix(turns.keys[lane], 0) >> 16)
    return count, total


@inline_kernel
def _turn(targets: Words, state: Words, image: Words) -> None:
    words = len(targets) // WORD_BITS
    copy_words(image, state)
    image[:words].fill(0)
    for word in range(words):
        bits = state[word]
        while bits:
            target = targets[word * WORD_BITS + lowest_bit(bits)]
            image[target // WORD_BITS] |= bit(target % WORD_BITS)
            bits = without_lowest_bit(bits)

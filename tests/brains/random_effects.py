"""Generated games, in which a move writes a few cells, changes two numbers, and picks the mover.

Many moves differ in only one of those, and their numbers are alike modulo any that a network
uses. Even variants have each move's mirror image too.
"""

import numpy as np

from plybreed.kit import ONGOING

WIDTH, HEIGHT, EXTRA, PIECES = 5, 1, 4, "XOxo"
VARIANTS, MOVES, STEP, KEEP = 8, 40, 127 * 1021, -1
PLIES, TOTAL, FLAGS = 1, 2, 3  # in extra


def generate(variant):
    """By move: each cell's new content, what the total gains, a flag to flip, and the mover."""
    random = np.random.default_rng(variant)
    choices = [[KEEP, KEEP, *range(5)]] * WIDTH + [[-3, 0, 1, 7], [0, 3, 7 * variant], [0, 1]]
    effects = [[random.choice(each) for each in choices]]
    while len(effects) < MOVES:
        effect, part = list(effects[random.integers(len(effects))]), random.integers(len(choices))
        effect[part] = random.choice(choices[part])
        effects.append(effect)
    table = np.array(effects)
    if variant % 2 == 0:
        table[:, 0] = np.maximum(table[:, 0], 1)
        table[MOVES // 2 :] = table[: MOVES // 2, [*range(WIDTH)[::-1], 5, 6, 7]][::-1]
    return table


EFFECTS = np.array([generate(variant) for variant in range(VARIANTS)])


def legal_moves(state):
    """In even variants, only those that change a cell."""
    for index in range(MOVES):
        effect, allowed = EFFECTS[state.extra[0], index], state.extra[0] % 2 == 1
        for x in range(WIDTH):
            allowed |= effect[x] != KEEP and effect[x] != state.board[x, 0]
        if allowed:
            yield index * STEP


def play(state, move):
    effect = EFFECTS[state.extra[0], move // STEP]
    for x in range(WIDTH):
        if effect[x] != KEEP:
            state.board[x, 0] = effect[x]
    state.extra[PLIES] += 1
    state.extra[TOTAL] += effect[WIDTH]
    state.extra[FLAGS] ^= 1 << effect[WIDTH + 1]
    return effect[WIDTH + 2]


def winner(state):
    return ONGOING if state.extra[PLIES] < 5 else (state.extra[TOTAL] ^ state.extra[FLAGS] >> 3) & 1

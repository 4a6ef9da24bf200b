"""Kalah, with slices of the pits and a list of those that a move sows."""

from plybreed.kit import DRAW, ONGOING

EXTRA = 14  # each side's six pits, and then its store


def start(state):
    state.extra[0:6] = state.extra[7:13] = 4


def legal_moves(state):
    return [pit for pit in range(7 * state.side, 7 * state.side + 6) if state.extra[pit]]


def play(state, move):
    pits, store = state.extra, 7 * state.side + 6
    path = [it % 14 for it in range(move + 1, move + 15) if it % 14 != 19 - store]
    seeds, pits[move], last = pits[move], 0, move
    for seed in range(seeds):
        last = path[seed % 13]
        pits[last] += 1
    if last == store:
        return state.side
    if last // 7 == state.side and pits[last] == 1 and pits[12 - last]:
        pits[store] += 1 + pits[12 - last]
        pits[last] = pits[12 - last] = 0
    return 1 - state.side


def winner(state):
    if state.extra[0:6].sum() and state.extra[7:13].sum():
        return ONGOING
    lead = state.extra[:7].sum() - state.extra[7:].sum()
    return DRAW if lead == 0 else 0 if lead > 0 else 1

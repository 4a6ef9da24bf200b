"""Goofspiel with five cards and falling prizes. The first bid is sealed, so both bid at once."""

from plybreed.kit import DRAW, HIDDEN, ONGOING, random_number

WIDTH = HEIGHT = 1  # the sealed bid
COUNTS = HIDDEN_INFORMATION = True
EXTRA = 3  # each side's hand, and the first side's lead
OPENING_PLIES = 0
FULL_HAND, LEVEL = 0b111110, 50


def start(state, seed):
    state.extra[0] = state.extra[1] = FULL_HAND
    state.extra[2] = LEVEL


def hide(state, side):
    if side == 1 and state.side == 1:
        state.board[0, 0] = HIDDEN


def guess(state, side, seed):
    if state.board[0, 0] == HIDDEN:
        cards = hand(state, 0)
        state.board[0, 0] = cards[random_number(seed, 0, len(cards))]


def hand(state, side):
    return [card for card in range(1, 6) if state.extra[side] >> card & 1]


def legal_moves(state):
    return hand(state, state.side)


def play(state, move):
    if state.side == 0:
        state.board[0, 0] = move
        return 1
    bid, prize = state.board[0, 0], len(hand(state, 0))
    state.extra[2] += prize if bid > move else -prize if bid < move else 0
    state.extra[0] ^= 1 << bid
    state.extra[1] ^= 1 << move
    state.board[0, 0] = 0
    return 0


def winner(state):
    if state.extra[0]:
        return ONGOING
    return 0 if state.extra[2] > LEVEL else 1 if state.extra[2] < LEVEL else DRAW

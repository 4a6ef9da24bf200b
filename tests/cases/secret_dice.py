"""Each side rolls a loaded die that only it sees. The second then bets or folds, and ties win."""

from plybreed.kit import CHANCE, DRAW, HIDDEN, ONGOING, random_number

WIDTH = HEIGHT = 1
HIDDEN_INFORMATION = True
EXTRA = 3  # each side's die, and the second side's choice
OPENING_PLIES = 0
FOLD, BET = 1, 2
LOW, HIGH = 71, 73


def start(state, seed):
    return CHANCE


def chances(state):
    yield LOW, 3
    yield HIGH, 1


def hide(state, side):
    if state.extra[1 - side]:
        state.extra[1 - side] = HIDDEN


def guess(state, side, seed):
    if state.extra[1 - side] == HIDDEN:
        state.extra[1 - side] = LOW if random_number(seed, 0, 4) else HIGH


def legal_moves(state):
    yield FOLD
    yield BET


def play(state, move):
    if state.side != CHANCE:
        state.extra[2] = move
        return 0
    state.extra[1 if state.extra[0] else 0] = move
    return 1 if state.extra[1] else CHANCE


def winner(state):
    if state.extra[2] == BET:
        return 0 if state.extra[0] > state.extra[1] else 1
    return DRAW if state.extra[2] else ONGOING


def move_name(move):
    return {FOLD: "fold", BET: "bet", LOW: "low", HIGH: "high"}[move]

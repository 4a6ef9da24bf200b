"""A small game with hidden information.

Each side has five tokens, numbered 1 to 5 and shuffled face down along its edge. It sees only its
own. A token steps forward, straight or diagonally, and may step onto an enemy: the lower of the two
is removed, or both if they are equal. The first to reach the far edge wins, and so does the last
with any token.
"""

from plybreed.kit import DRAW, EMPTY, HIDDEN, ONGOING, random_number, square_name

WIDTH, HEIGHT = 5, 5
HIDDEN_INFORMATION = True
PIECES = "aAbBcCdDeE"  # the token of rank r, from 0, of side s is the piece 1 + 2 * r + s
EXTRA = 2  # by side: a bit for each rank that it has lost
OPENING_PLIES = 0
FEATURES = {"tokens": 0.6, "ranks": 0.2, "advance": 0.1}


def start(state, seed):
    for side in range(2):
        state.board[:, side * (HEIGHT - 1)] = HIDDEN
        guess(state, 1 - side, seed + side)


def hide(state, side):
    for x in range(WIDTH):
        for y in range(HEIGHT):
            if belongs_to(state.board[x, y], 1 - side):
                state.board[x, y] = HIDDEN


def guess(state, side, seed):
    """Shuffle the other side's remaining ranks. It forgets what earlier fights have shown."""
    ranks = [rank for rank in range(WIDTH) if not state.extra[1 - side] >> rank & 1]
    for x in range(WIDTH):
        for y in range(HEIGHT):
            if state.board[x, y] == HIDDEN:
                rank = ranks.pop(random_number(seed, len(ranks), len(ranks)))
                state.board[x, y] = 1 + 2 * rank + 1 - side


def legal_moves(state):
    for move in range(WIDTH * HEIGHT * WIDTH):
        x, y, to_x = read_move(move)
        if abs(to_x - x) > 1 or not belongs_to(state.board[x, y], state.side):
            continue
        if not belongs_to(state.board[to_x, y + forward(state.side)], state.side):
            yield move


def play(state, move):
    x, y, to_x = read_move(move)
    to_y = y + forward(state.side)
    own, other = state.board[x, y], state.board[to_x, to_y]
    state.board[x, y], state.board[to_x, to_y] = EMPTY, own
    if other != EMPTY:
        if rank_of(other) <= rank_of(own):
            state.extra[1 - state.side] |= 1 << rank_of(other)
        if rank_of(own) <= rank_of(other):
            state.extra[state.side] |= 1 << rank_of(own)
            state.board[to_x, to_y] = other if rank_of(own) < rank_of(other) else EMPTY
    return 1 - state.side


def winner(state):
    for x in range(WIDTH):
        for side in range(2):
            if belongs_to(state.board[x, (1 - side) * (HEIGHT - 1)], side):
                return side
    first, second = features(state, 0)[0], features(state, 1)[0]
    return ONGOING if first and second else 0 if first else 1 if second else DRAW


def features(state, side):
    tokens = ranks = advance = 0
    for x in range(WIDTH):
        for y in range(HEIGHT):
            if belongs_to(state.board[x, y], side):
                tokens += 1
                ranks += rank_of(state.board[x, y])
                advance += HEIGHT - 1 - y if side else y
    return tokens, ranks, advance


def move_name(move):
    x, y, to_x = read_move(move)
    return f"{square_name(x, y)}{square_name(to_x, 0)[0]}"


def read_move(move):
    return move // (HEIGHT * WIDTH), move // WIDTH % HEIGHT, move % WIDTH


def belongs_to(piece, side):
    return piece > EMPTY and (piece - 1) % 2 == side


def rank_of(piece):
    return (piece - 1) // 2


def forward(side):
    return 1 - 2 * side

"""A player for any game: more pieces and more moves are better."""


def evaluate(position):
    own, other = position.pieces(position.mover), position.pieces(1 - position.mover)
    return len(own) - len(other) + len(position.legal_moves()) / 100

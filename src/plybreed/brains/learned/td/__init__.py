"""A value for each side, of the position that a move leaves, as temporal differences teach it."""

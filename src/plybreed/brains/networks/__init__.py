"""Networks of dense layers: one that scores moves, and one that scores positions."""

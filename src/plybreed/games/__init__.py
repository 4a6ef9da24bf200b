"""Games: their rules, their notation, and what a brain may sense of a position."""

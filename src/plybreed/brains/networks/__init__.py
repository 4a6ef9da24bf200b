"""The networks that evolution breeds: one that scores moves, and one that scores positions."""

"""Trying each method on a game that nobody has tried, and keeping the one that wins."""

"""A network that picks a move directly, without search."""

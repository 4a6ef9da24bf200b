"""Search: one alpha-beta engine for every game, and plain minimax for teaching."""

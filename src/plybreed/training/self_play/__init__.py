"""Self-play: fitting an evaluation to TD(λ) targets from its own games."""

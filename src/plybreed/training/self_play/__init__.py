"""Self-play: search labels the positions of its own games, and the evaluation is fitted to them."""

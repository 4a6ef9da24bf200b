"""The brain that mixes its moves, by a table of probabilities."""

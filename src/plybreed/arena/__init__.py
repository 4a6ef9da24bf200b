"""The arena: it plays batches of games, pairs players, and turns results into ratings."""

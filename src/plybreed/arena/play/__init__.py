"""Playing batches of games: the loop, its hosts, and the threads or cluster that run it."""

"""Games as data for machine learning: a row for each position that a player moved from."""

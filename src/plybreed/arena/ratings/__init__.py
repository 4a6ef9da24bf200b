"""From results to Elo, with intervals and sequential tests."""

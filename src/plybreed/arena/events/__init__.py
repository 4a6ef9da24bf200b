"""What the arena is asked for: matches, tournaments, balance, tuning and reviews."""

"""A cast of opponents, bred by quality diversity: of like strength, and unlike in play."""

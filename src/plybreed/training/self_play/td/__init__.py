"""Self-play by temporal differences, for one to eight sides, with scores, dice or hidden cards."""

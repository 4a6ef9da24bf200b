"""Breeding the scripts that guide a tree search, to foresee the moves that it comes to prefer."""

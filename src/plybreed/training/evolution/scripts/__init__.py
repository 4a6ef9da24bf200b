"""Variation for script brains."""

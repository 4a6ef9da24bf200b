"""Matches, and other measures of how well players play."""

"""Asking a player about positions that others have set: test suites, and games to review."""

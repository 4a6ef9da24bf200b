"""Rates and times, each beside a peer."""

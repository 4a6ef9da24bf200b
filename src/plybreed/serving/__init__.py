"""Serving a player over a protocol, as a GUI or a tournament manager expects of an engine."""

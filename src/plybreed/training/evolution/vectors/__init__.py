"""Breeding brains that are vectors of weights."""

"""Fitting a learned evaluation to positions that come from elsewhere."""

"""Measurements behind docs/performance.md. Run each on an otherwise idle machine."""

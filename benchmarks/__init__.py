"""Measurements behind docs/reference/performance.md. Run each on an otherwise idle machine."""

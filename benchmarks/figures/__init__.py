"""The charts in the manual."""

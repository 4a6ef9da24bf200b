"""Balance studies for people: as sentences, as tables, and as a page."""

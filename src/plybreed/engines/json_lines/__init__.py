"""One JSON object a line, each way, for any game. See docs/guides/engines.md."""

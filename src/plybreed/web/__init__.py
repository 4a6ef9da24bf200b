"""The web page and its server. Like the command line, it holds no rules or statistics."""

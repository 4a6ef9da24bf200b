"""Players written in Python. Each runs in a process of its own, so that it can be stopped."""

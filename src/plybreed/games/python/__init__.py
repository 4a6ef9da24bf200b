"""Games in plain Python, under the compiled searchers and the compiled loop."""

"""Games that users write, as one ordinary Python file."""

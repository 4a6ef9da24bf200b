"""Games as a newcomer would first write them, with lists and small arrays."""

"""An exported bot's texts: the names of moves, and a game's own picture of a position.

The functions that write them are plain Python, with strings, lists and dicts that Numba cannot
compile. So `translator` turns them into code for `machine`, a small interpreter that is a kernel.
`library` has Python's built-ins for it, and `writers` picks a game's functions and checks them.
"""

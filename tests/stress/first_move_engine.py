"""A Gomocup engine that takes the first free square, and that only a kill can end."""

import sys
import time

size, taken = 0, set()
for line in sys.stdin:
    word, _, rest = line.strip().upper().partition(" ")
    if word in ("START", "RESTART"):
        size, taken = int(rest or size), set()
        print("OK", flush=True)
    elif word == "BOARD":
        taken = set()
    elif word == "ABOUT":
        print('name="first"', flush=True)
    elif word[:1].isdigit() or word == "TURN":
        taken.add(",".join((rest or word).split(",")[:2]))
    if word in ("BEGIN", "TURN", "DONE"):
        squares = (f"{x},{y}" for x in range(size) for y in range(size))
        taken.add(move := next(it for it in squares if it not in taken))
        print(move, flush=True)
time.sleep(60)

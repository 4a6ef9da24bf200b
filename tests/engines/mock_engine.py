"""A UCI engine that misbehaves as told: mock_engine.py FAULT FOLDER

It writes its process id, and its child's, into FOLDER. Without a fault it plays any legal move.
"""

import os
import subprocess
import sys
import time
from pathlib import Path

import chess

fault, folder = sys.argv[1], Path(sys.argv[2])
(folder / f"{os.getpid()}.pid").touch()
if fault == "dies-at-once":
    sys.exit("no weights file")
if fault == "hangs":
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
    (folder / f"{child.pid}.pid").touch()

board = chess.Board()
for line in sys.stdin:
    command, *words = line.split()
    if command == "uci" and fault != "mute":
        print("option name Skill Level type spin default 1 min 0 max 20\nuciok", flush=True)
    elif command == "setoption":
        (folder / "options").write_text(line)
    elif command == "isready":
        print("readyok", flush=True)
    elif command == "position":
        split = words.index("moves") if "moves" in words else len(words)
        board = chess.Board(" ".join(words[1:split]) or chess.STARTING_FEN)
        for move in words[split + 1 :]:
            board.push_uci(move)
    elif command == "go":
        if fault == "hangs":
            time.sleep(600)
        if fault == "crashes":
            sys.exit("out of cheese")
        while fault.startswith("floods"):
            stream = sys.stderr if fault == "floods-errors" else sys.stdout
            stream.write("x" * 999 + "\n" * (fault != "floods-one-line"))
        move = "e2e5" if fault == "illegal" else min(map(str, board.legal_moves))
        print(f"info score cp nan pv\ninfo string bestmove\nbestmove {move}", flush=True)
    elif command == "quit":
        break

"""An engine that follows a transcript: scripted_engine.py FILE

It expects each line that starts with `>`, as a regular expression, and says each that starts with
`<`, ending it with a lone CR. FILE.done appears once the whole transcript has been followed.
"""

import re
import sys
from pathlib import Path

path = Path(sys.argv[1])
for line in path.read_text().strip().splitlines():
    direction, text = line.strip().split(" ", 1)
    if direction == "<":
        print(text, end="\r", flush=True)
    elif not re.fullmatch(text, heard := sys.stdin.readline().strip()):
        sys.exit(f"expected {text}, heard {heard}")
path.with_suffix(".done").touch()
sys.stdin.read()

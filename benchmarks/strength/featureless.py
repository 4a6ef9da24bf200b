"""Five example games as their author might first write them, with no `features`."""

import re
from pathlib import Path

from plybreed.games.examples import example_file

GAMES = "hex", "connect-four", "othello", "breakthrough", "kalah"


def without_features(name: str, folder: Path) -> str:
    """Write the example there, and return its path. Rules that call `features` keep it, renamed."""
    source = re.sub(r"(?m)^FEATURES = .*\n", "", example_file(name).read_text(encoding="utf-8"))
    path = folder / example_file(name).name
    folder.mkdir(parents=True, exist_ok=True)
    path.write_text(re.sub(r"\bfeatures\b", "tally", source), encoding="utf-8")
    return str(path)

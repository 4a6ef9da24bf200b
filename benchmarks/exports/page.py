"""The size of a trained bot's page, and how soon it is ready in Chromium from a disk.

python -m benchmarks.exports.page [--minutes M] [--run FOLDER] [GAME]

It trains a bot first, for five minutes, unless it is given a run.
"""

import argparse
import shutil
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

import plybreed

VISITS = 5
READY = """() => new Promise((resolve) => {
  const look = () =>
    "ready" in document.body.dataset ? resolve(performance.now()) : setTimeout(look, 5);
  look();
})"""


def seconds_until_ready(path: Path) -> list[float]:
    """Each visit has a new profile, and so nothing is cached."""
    with sync_playwright() as playwright:
        browser, seconds = playwright.chromium.launch(executable_path=shutil.which("chromium")), []
        for _ in range(VISITS):
            with browser.new_context() as context:
                (page := context.new_page()).goto(path.as_uri())
                seconds.append(page.evaluate(READY) / 1000)
        return seconds


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("game", nargs="?", default="quoridor")
    parser.add_argument("--minutes", type=float, default=5)
    parser.add_argument("--run", type=Path)
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        game, path = plybreed.load_game(arguments.game), Path(scratch) / "game.html"
        if not (run := arguments.run):
            plybreed.train(game, minutes=arguments.minutes, out=(run := Path(scratch) / "run"))
        for turn in ("first", "second"):
            began = time.perf_counter()
            plybreed.export(player := plybreed.load_player(run, game), path, force=True)
            print(f"The {turn} export takes {time.perf_counter() - began:.1f} s.")
        seconds, kind = seconds_until_ready(path), player.require_brain("has no page").kind
        print(f"The page of a {kind} brain is {path.stat().st_size / 1e6:.2f} MB.")
        print(f"It is ready in {median(seconds):.2f} s, and in {max(seconds):.2f} s at worst.")


if __name__ == "__main__":
    main()

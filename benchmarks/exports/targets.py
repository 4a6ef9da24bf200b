"""Builds a library for each target, and runs the guide's programs wherever that can be done.

python -m benchmarks.exports.targets [--game GAME] [--player PLAYER] [TARGET...]

On x86-64 Linux it uses Debian's qemu-user, libc6-arm64-cross, wine64, wine and mono-mcs. The C
program must play the same game everywhere, on a processor without AVX too.
"""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import plybreed
from plybreed.native.shipping import LIBRARY_TARGETS, Target
from plybreed.native.shipping.zig import without_mingw, zig
from tests.helpers import ROOT, code_blocks

RUNNERS = {
    "linux-x86_64": [[], ["qemu-x86_64", "-cpu", "qemu64"]],
    "linux-arm64": [["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"]],
    "windows-x86_64": [["wine"]],
}
WINDOWS_START = """
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
int printf(const char *format, ...) {
    va_list items;
    va_start(items, format);
    return __stdio_common_vfprintf(0, stdout, format, NULL, items);
}
int main(void);
void __main(void) {}
void start(void) { exit(main()); }
"""
C_SHARP_GAME = """
class Game {
    static void Main() {
        using (var bot = new Bot()) {
            try { bot.Play("?"); } catch (System.InvalidOperationException) {}
            while (bot.Now.Over == 0)
                bot.Play(bot.Now.Mover == Bot.Chance ? bot.Roll()
                         : bot.Now.Mover == 0 ? bot.Choose(3) : bot.MoveName(0));
            System.Console.Write($"Winner: {bot.Now.Winner}, on {bot.Board(0).Length} cells");
        }
    }
}
"""


def games_played(target: Target, folder: Path) -> list[str]:
    others = [f"libbot{target.suffix}"]
    if target.system == "windows":
        (folder / "start.c").write_text(WINDOWS_START)
        others = ["bot.lib", "start.c", "-Wl,--entry=start", *without_mingw()]
    zig(
        folder, "cc", "-target", target.zig_triple, "-O2", "-s", "main.c", *others, "-o", "main.exe"
    )
    games = []
    for runner in RUNNERS.get(target.name, []):
        if not runner or shutil.which(runner[0]):
            games.append(_output([*runner, "./main.exe"], folder))
            print(f"  {' '.join(runner) or 'here'}: {games[-1]}", flush=True)
    if target.name == "linux-x86_64" and shutil.which("mcs"):
        (folder / "Game.cs").write_text(C_SHARP_GAME)
        subprocess.run(["mcs", "Game.cs", "Bot.cs"], cwd=folder, check=True)
        print(f"  mono: {_output(['mono', 'Game.exe'], folder)}", flush=True)
    return games


def _output(command: list[str], folder: Path) -> str:
    settings = {"LD_LIBRARY_PATH": ".", "WINEPREFIX": str(folder / "wine"), "WINEDEBUG": "-all"}
    return subprocess.check_output(
        command, cwd=folder, env=os.environ | settings, text=True
    ).strip()


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("targets", nargs="*", default=list(LIBRARY_TARGETS))
    parser.add_argument("--game", default="pig")
    parser.add_argument("--player", default="mcts")
    arguments, games = parser.parse_args(), []
    for target in map(LIBRARY_TARGETS.__getitem__, arguments.targets):
        with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            for _, title, body in code_blocks(ROOT / "docs/guides/c.md"):
                if title:
                    Path(scratch, title).write_text(body)
            path = Path(scratch, f"{'lib' * (target.system != 'windows')}bot{target.suffix}")
            plybreed.export(arguments.player, path, game=arguments.game, target=target.name)
            path.with_suffix(".h").rename(path.with_name("bot.h"))
            print(f"{target.name}: {path.stat().st_size >> 10} KB", flush=True)
            games += games_played(target, Path(scratch))
    sys.exit("The games differ." if len(set(games)) > 1 else 0)


if __name__ == "__main__":
    main()

"""A small program with no arguments that starts an engine, for GUIs that can take nothing else."""

import os
import re
import shlex
import sys
from contextlib import closing
from pathlib import Path

from plybreed.brains.ladders import TOP_LEVEL
from plybreed.engines.player import source_in_full
from plybreed.engines.session import Session
from plybreed.games.game import Game
from plybreed.games.titles import read_game_text
from plybreed.players.built_in import BUILT_IN
from plybreed.players.loading import names_outside_engine
from plybreed.players.options import split_options
from plybreed.support.errors import InputError, quote
from plybreed.support.files import find_path

GOMOCUP_PREFIX = "pbrain-"
WINDOWS = os.name == "nt"


def launcher_name(game: Game, player: str) -> str:
    """Piskvork tells a protocol by the name, in which it allows few characters."""
    source, options = split_options(player)
    about = options.get("name") or Path(source).stem
    words = re.findall(r"[A-Za-z0-9_]+", f"plybreed {Path(game.name).stem} {about}")
    prefix = GOMOCUP_PREFIX * (game.protocol == "gomocup")
    return prefix + "-".join(words)[:100] + ".bat" * WINDOWS


def engine_command(game: Game, player: str) -> list[str]:
    """It works from any folder and with any PATH, so every file is named in full."""
    source, options = split_options(player)
    if names_outside_engine(source):
        source = source_in_full(source, options)
    elif source.strip().lower() not in BUILT_IN:
        source = _in_full(source)
    for key in options.keys() & {"book", "dir"}:
        options[key] = _in_full(options[key])
    text = ",".join([source, *(f"{key}={value}" for key, value in reversed(options.items()))])
    named = read_game_text(str(game))
    rules = named.at(_in_full(named.name)) if named.is_file else game.title
    return [sys.executable, "-P", "-m", "plybreed", "engine", rules, text]


def launcher_text(command: list[str], windows: bool = WINDOWS) -> str:
    """GUIs may add arguments, such as Scan's `hub`, and they are ignored."""
    if not windows:
        return f"#!/bin/sh\nexec {shlex.join(command)}\n"
    for word in command:
        if '"' in word or not word.isprintable():
            raise InputError(
                f"A .bat file cannot hold a quote or a line break, as in {quote(word)}."
            )
    # Within quotes only % is special to cmd, and only a closing backslash to the program.
    words = (re.sub(r"(\\+)$", r"\1\1", word).replace("%", "%%") for word in command)
    line = " ".join(f'"{word}"' for word in words)
    return f"@echo off\r\nsetlocal DisableDelayedExpansion\r\nchcp 65001 <nul >nul\r\n{line}\r\n"


def compile_engine(game: Game, player: str) -> None:
    """Compile all that a GUI's options can need, since it would not wait for that."""
    with closing(Session(game, player, seed=1)) as session:
        for level, threads in (TOP_LEVEL, 2), (1, 1):
            session.configure(level=level, threads=threads)
            session.wait_until_ready()


def _in_full(text: str) -> str:
    return str((find_path(text) or Path(text)).absolute())

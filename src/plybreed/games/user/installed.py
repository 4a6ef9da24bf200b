"""A game that comes in a package. It is written as a user's file is, and goes by its name."""

from pathlib import Path
from typing import Any

from plybreed.games.examples import example_file
from plybreed.games.game import Game
from plybreed.games.user.game import UserGame
from plybreed.support.files import read_text
from plybreed.support.options import TypedOptions


class InstalledGame(UserGame):
    def __init__(self, name: str, path: Path, options: TypedOptions) -> None:
        super().__init__(path, read_text(path), options=options, name=name)
        if path == example_file(name):  # a release may rewrite it, and keep its rules and VERSION
            self.fingerprints = {}

    def __str__(self) -> str:
        return self.title

    def __reduce__(self) -> tuple[Any, ...]:
        return Game.__reduce__(self)

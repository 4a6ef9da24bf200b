"""All that one server has: its folder, its games, and the work under way."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import BoundedSemaphore
from typing import Annotated

from fastapi import Depends, Request

from plybreed.games.catalogue import GAMES, load_game, stored_game
from plybreed.games.game import Game
from plybreed.games.titles import names_own_game
from plybreed.native import available_cores
from plybreed.support.errors import InputError, printable, quote
from plybreed.training.folder import RECIPE_FILE
from plybreed.training.resuming import RUNS
from plybreed.web.jobs import BusyError, Events, Trainers
from plybreed.web.lines import Lines

MAX_WAITING = 24  # searches. The server has 40 threads, and moves must find one free
MAX_RUNS = 500
DEAL_KEY = ".deal-key"
RUN_DEPTH = 4  # folders below the served one


class Workspace:
    def __init__(self, folder: Path, extra_games: Sequence[Game]) -> None:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot serve {folder} as a folder: {error.strerror}.") from None
        self.folder = folder.resolve()
        self.games = {game.title: game for game in (*extra_games, *map(load_game, GAMES))}
        self.lines, self.trainers, self.events = Lines(self.folder / DEAL_KEY), Trainers(), Events()
        self._waiting = BoundedSemaphore(MAX_WAITING)
        self._cores = BoundedSemaphore(max(available_cores(), 2))

    def game(self, title: str) -> Game:
        """A built-in one with any options, or one that the command line named."""
        if names_own_game(title) and title not in self.games:
            raise InputError(
                f"{quote(title)} is not offered here. Start with: plybreed serve --game FILE.py"
            )
        return stored_game(title, self.games.get(title))

    def path(self, name: str) -> Path:
        """Of something inside the folder, with links followed. It need not exist."""
        path = self.folder if printable(name) != name or len(name) > 250 else self.folder / name
        if self.folder not in (path := path.resolve()).parents:
            raise InputError(f"{quote(name)} is not inside the served folder.")
        return path

    def name(self, path: Path) -> str:
        return path.relative_to(self.folder).as_posix()

    def runs(self) -> list[Path]:
        """The newest first. Links are not followed, nor runs looked into, unless one is `runs`."""
        level, found = [self.folder], set[Path]()
        for _ in range(RUN_DEPTH):
            level = [
                path
                for folder in level
                for path in folder.glob("[!.]*/")
                if path.is_dir() and not path.is_symlink()
            ]
            found |= {path for path in level if (path / RECIPE_FILE).exists()}
            level = [path for path in level if path.name == RUNS.name or path not in found]
        return sorted(found, key=lambda run: -(run / RECIPE_FILE).stat().st_mtime)[:MAX_RUNS]

    @contextmanager
    def search_slot(self) -> Iterator[None]:
        if not self._waiting.acquire(blocking=False):
            raise BusyError(f"{MAX_WAITING} searches are waiting already. Try again soon.")
        try:
            with self._cores:
                yield
        finally:
            self._waiting.release()

    def close(self) -> None:
        self.events.close()
        self.trainers.close()


async def _workspace_of(request: Request) -> Workspace:
    return request.app.state.workspace


Served = Annotated[Workspace, Depends(_workspace_of)]

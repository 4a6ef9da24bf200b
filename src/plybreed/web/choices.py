"""A player as a request names one: only a brain, which is data, and bounded limits."""

import os
from contextlib import suppress
from pathlib import Path
from threading import Lock
from typing import Annotated, Any

from pydantic import Field

from plybreed.brains.brain import Brain, Offer
from plybreed.brains.ladders import TOP_LEVEL
from plybreed.brains.weights import WeightsBrain
from plybreed.games.game import Game
from plybreed.players.built_in import BUILT_IN, built_in_brain
from plybreed.players.casts import Role, list_cast
from plybreed.players.options import Options
from plybreed.players.player import Player
from plybreed.players.ranking import strongest_first
from plybreed.players.searchers import brain_strategy
from plybreed.players.storage import (
    SUFFIXES,
    find_champion,
    read_header,
    read_player,
    suffix_for,
    write_player,
)
from plybreed.search.limits import MAX_DEPTH
from plybreed.support.errors import InputError, quote
from plybreed.training.folder import RunFolder
from plybreed.web.lines import Body, Text
from plybreed.web.workspace import Workspace

MAX_NODES, MAX_SECONDS = 20_000_000, 10
PLAYERS_FOLDER, MAX_SAVED_PLAYERS = "players", 1000
SEARCHED = Offer.VALUE | Offer.PLAYOUTS  # a brain with either takes limits

_saving = Lock()


class PlayerChoice(Body):
    source: Text
    """A built-in name, or else a path in the served folder."""
    level: int | None = Field(default=None, ge=1, le=TOP_LEVEL)
    depth: int | None = Field(default=None, ge=1, le=MAX_DEPTH)
    nodes: int | None = Field(default=None, ge=1, le=MAX_NODES)
    time: float | None = Field(default=None, ge=0.001, le=MAX_SECONDS)
    edits: dict[Text, Annotated[str, Field(max_length=20_000)] | float] = Field(
        default={}, max_length=5000
    )

    def brain(self, workspace: Workspace, game: Game) -> Brain:
        if self.source in BUILT_IN:
            return built_in_brain(self.source, game).edited(self.edits, game)
        path: Path | None = workspace.path(self.source)
        if path and path.is_dir():
            path = _best_of_run(path)
        if path is None or path.suffix.lower() not in SUFFIXES or not path.is_file():
            raise InputError(
                f"{quote(self.source)} is no built-in player, run or player file here."
            )
        return read_player(workspace.path(workspace.name(path)), game).brain.edited(
            self.edits, game
        )

    def player(self, workspace: Workspace, game: Game, timed: bool = True) -> Player:
        """Whatever its limits, it stops at the most nodes and, if `timed`, at the most time."""
        brain, options = self.brain(workspace, game), Options()
        options.lenient = True
        name = self.source.removeprefix("./") + " (edited)" * bool(self.edits)
        if brain.offers & SEARCHED:
            limits = self.model_dump(exclude={"source", "edits"}, exclude_none=True)
            options.update(
                {key: f"{it:.10g}" for key, it in limits.items()} or {"level": str(TOP_LEVEL)}
            )
            name += "".join(f",{key}={it}" for key, it in options.items())
            if options.keys() != {"level"}:
                options.setdefault("nodes", str(MAX_NODES))
                options.defaults = {"time": str(MAX_SECONDS)} if timed else {}
        elif self.level:
            options["level"], name = str(self.level), f"{name},level={self.level}"
        return Player(name, game, brain, brain_strategy(name, brain, options, game), name)


def players_for(workspace: Workspace, game: Game) -> list[dict[str, Any]]:
    """The strongest built-in first, and then the folder's runs and files."""
    kinds = {  # making `classic` may take a fit to random games
        name: WeightsBrain if name in game.evaluations else type(built_in_brain(name, game))
        for name in strongest_first(game)
    }
    homes: dict[str, str] = {}
    loose = sorted([*workspace.folder.glob("*.*"), *workspace.folder.glob(f"{PLAYERS_FOLDER}/*.*")])
    files: dict[Path, Path | None] = {}
    styles: dict[str, dict[str, str]] = {}
    for run in workspace.runs():
        files[run] = _best_of_run(run)
        for name, description, path in roles_in(workspace, run):
            files[path], label = path, f"{workspace.name(run)}: {name}"
            styles[f"./{workspace.name(path)}"] = {"label": label, "description": description}
    for place, file in (*files.items(), *((it, it) for it in loose if it.is_file())):
        header = read_header(file) if file and not file.is_symlink() else None
        if header and header.game.partition(",")[0] == game.name:
            kinds[source := f"./{workspace.name(place)}"], homes[source] = header.kind, header.game
    return [
        {
            "source": it,
            "label": it.removeprefix("./"),
            "searches": bool(kind.offers & SEARCHED),
            "evaluates": Offer.VALUE in kind.offers,
            "simulates": kind.searcher.startswith("mcts"),
            "game": homes.get(it, game.title),
            **styles.get(it, {}),
        }
        for it, kind in kinds.items()
    ]


def roles_in(workspace: Workspace, run: Path) -> list[Role]:
    """The styles of its cast that are inside the folder. A miswritten cast has none."""
    with suppress(InputError):
        return [it for it in list_cast(run) if workspace.path(workspace.name(it.file))]
    return []


def unique_name(stem: str, brain: Brain) -> str:
    return f"{stem}-{brain.identity()[:8]}"


def save_player(workspace: Workspace, name: str, game: Game, brain: Brain) -> str:
    """Returns its source. It replaces no other player."""
    (folder := workspace.path(PLAYERS_FOLDER)).mkdir(exist_ok=True)
    path = folder / f"{name}{suffix_for(brain)}"
    with _saving:
        if not path.exists() and len(list(folder.iterdir())) >= MAX_SAVED_PLAYERS:
            raise InputError(f"{folder} holds {MAX_SAVED_PLAYERS:,} players. Delete some.")
        if os.path.lexists(path) and not _holds(path, game, brain):
            raise InputError(f"Another player is saved as {quote(name)}. Choose another name.")
        write_player(path, game, brain)
    return workspace.name(path)


def _holds(path: Path, game: Game, brain: Brain) -> bool:
    with suppress(InputError):
        return (
            not path.is_symlink() and read_player(path, game).brain.identity() == brain.identity()
        )
    return False


def _best_of_run(path: Path) -> Path | None:
    """Its champion, which stays until another is chosen, or before that its latest generation."""
    hall = RunFolder(path).hall()
    return find_champion(path) or (hall[max(hall)] if hall else None)

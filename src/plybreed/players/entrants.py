"""A tournament's field: players, and folders of them, of which some may not load."""

import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from plybreed.games.game import Game
from plybreed.games.titles import read_game_text
from plybreed.players.built_in import BUILT_IN
from plybreed.players.loading import build_player
from plybreed.players.options import Options, split_options
from plybreed.players.player import Player
from plybreed.players.python.file import neighbours
from plybreed.players.storage import SUFFIXES, find_champion
from plybreed.players.strategy import Absent, UnloadableError
from plybreed.support.errors import InputError, printable
from plybreed.support.files import find_path, names_python_file
from plybreed.support.folders import is_litter

RUN_MARKER = "recipe.toml"
NAMES_SHOWN = 10

log = logging.getLogger(__name__)


class Entrant(NamedTuple):
    source: str | Path
    """A Path if it was found in a folder."""
    options: Options


def list_entrants(texts: Sequence[str], game: Game) -> list[Entrant]:
    """A folder that is no run stands for the players in it, and its options go to each."""
    entrants = []
    for source, options in map(split_options, texts):
        folder = None if source.strip().lower() in BUILT_IN else find_path(source)
        if not (folder and folder.is_dir()) or _is_run(folder):
            entrants.append(Entrant(source, options))
        elif "name" in options:
            raise InputError(f"{folder} holds several players, so it takes no 'name'.")
        else:
            options.lenient = True
            entrants += [Entrant(path, copy(options)) for path in _players_in(folder, game)]
    return entrants


def load_entrants(
    entrants: Sequence[Entrant], game: Game, defaults: Mapping[str, str]
) -> list[Player]:
    """One that will not load is absent from its games. One from a folder has its file's name."""
    loaded = [_load(entrant, game, defaults) for entrant in entrants]
    files = (it.files[0] for it in loaded if it.files and names_python_file(it.files[0]))
    imported = {path for file in files for path in neighbours(file)}
    file_names, players = Counter(Path(entrant.source).name for entrant in entrants), []
    for (source, _), player in zip(entrants, loaded, strict=True):
        if not isinstance(source, Path):
            players.append(player)
        elif source in imported and isinstance(player.strategy, Absent):
            log.warning("Note: %s is no player, but one imports it.", printable(str(source)))
        else:
            name = source.name if file_names[source.name] == 1 else str(source)
            players.append(replace(player, name=printable(name)))
    return players


def _load(entrant: Entrant, game: Game, defaults: Mapping[str, str]) -> Player:
    source, options = entrant
    options.defaults = defaults
    try:
        return build_player(source, options, game)
    except UnloadableError as error:
        if not (isinstance(source, Path) or names_python_file(source)):
            raise
        text = ",".join([str(source), *options.typed])
        name, files = printable(options.get("name") or text), filter(None, [find_path(str(source))])
        return Player(name, game, None, Absent(f"It will not load. {error}"), text, tuple(files))


def _is_run(folder: Path) -> bool:
    return bool(find_champion(folder)) or (folder / RUN_MARKER).exists()


def _players_in(folder: Path, game: Game) -> list[Path]:
    named = read_game_text(str(game))
    own_file = find_path(named.name) if named.is_file else None
    own_files = [own_file, *neighbours(own_file)] if own_file else []
    contents = [
        path
        for path in sorted(folder.iterdir())
        if not (is_litter(path) or path.name.startswith((".", "__")))
        and not (path.exists() and any(map(path.samefile, own_files)))
    ]
    players = [
        path
        for path in contents
        if (_is_run(path) if path.is_dir() else path.suffix.lower() in (".py", *SUFFIXES))
    ]
    if others := [printable(path.name) for path in contents if path not in players]:
        more = f" and {len(others) - NAMES_SHOWN:,} more" * (len(others) > NAMES_SHOWN)
        shown = ", ".join(others[:NAMES_SHOWN]) + more
        log.warning("Note: these in %s are no players, and are left out: %s.", folder, shown)
    if not players:
        raise InputError(f"{folder} holds no player: no .py, .toml or .safetensors file, or run.")
    return players

"""The files that a run can be fitted to, told apart by their names."""

import logging
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from plybreed.brains.seats import NO_SCORE
from plybreed.games.courses import Plies, in_groups
from plybreed.games.game import Game
from plybreed.games.rules import MOVER
from plybreed.native import Singles, WordGrid, Words
from plybreed.records.game_files import FILE_TYPES, GameFile
from plybreed.records.replay import Record
from plybreed.records.transcript import Returns
from plybreed.support.errors import InputError, printable, quote
from plybreed.support.files import find_path, read_toml
from plybreed.training import replay
from plybreed.training.folder import RunFolder
from plybreed.training.self_play.recipe import Learning
from plybreed.training.self_play.samples import Shard
from plybreed.training.supervised.examples import CHUNK, Examples
from plybreed.training.supervised.lines import read_scored_lines
from plybreed.training.supervised.tables import read_dataset

ERRORS_SHOWN = 5

log = logging.getLogger(__name__)


def find_data(text: str) -> Path:
    if (path := find_path(text)) is None:
        raise InputError(f"data: {quote(text)} is no file or run folder.")
    return path


def with_data(sources: Iterable[str], data: Iterable[str]) -> list[str]:
    """As a player's `started_from` has them."""
    described = (_describe(find_data(text)) for text in data)
    return list(dict.fromkeys(chain(sources, *described)))


def _describe(path: Path) -> list[str]:
    name = printable(path.resolve().name)
    if not path.is_dir():
        return [f"the data in {name}"]
    return [*_checkpoint(path).get("started_from", []), f"the games of the run {name}"]


def read_data(
    path: Path, game: Game, learning: Learning, with_moves: bool = False
) -> Iterator[tuple[WordGrid, Singles]]:
    """The samples of its quiet positions, and their targets, some at a time."""
    if path.is_dir():
        return _replay_buffer(path, game, with_moves)
    return (examples.labelled(game, learning, with_moves) for examples in read_examples(path, game))


def read_examples(path: Path, game: Game) -> Iterator[Examples]:
    suffix = path.suffix.lower()
    read = _read_games if suffix in FILE_TYPES else read_scored_lines
    return (read_dataset if suffix in (".npz", ".parquet") else read)(path, game)


def _read_games(path: Path, game: Game) -> Iterator[Examples]:
    for states, moves, returns in played_moves(path, game):
        results = abs((states[:, MOVER] == 1) - (1 + returns[:, 0]) / 2)
        yield Examples(states, np.full(len(states), np.nan), results, moves)


def played_moves(path: Path, game: Game) -> Iterator[tuple[WordGrid, Words, NDArray[Any]]]:
    """Those of a game file, some at a time: the states, the moves, and their games' returns."""
    games = ((it.course, returns) for it, returns in finished_games(path, game) if it.course)
    for group in in_groups(games, lambda it: len(it[0].moves), CHUNK):
        courses, returns = zip(*group, strict=True)
        plies = Plies.of(game, courses)
        if (kept := ~plies.is_jump).any():
            yield plies.states[kept], plies.moves[kept], plies.spread(np.array(returns))[kept]


def finished_games(path: Path, game: Game) -> Iterator[tuple[Record, Returns]]:
    errors = unfinished = 0
    for record in GameFile(path, game):
        if record.error:
            if (errors := errors + 1) <= ERRORS_SHOWN:
                log.warning("Left out of %s: %s", path, record.error)
        elif (returns := record.returns) is None:
            unfinished += 1
        else:
            yield record, returns
    if errors or unfinished:
        message = "Note: games left out of %s: %s with an error, and %s with no result."
        log.warning(message, path, f"{errors:,}", f"{unfinished:,}")


def _replay_buffer(path: Path, game: Game, with_moves: bool) -> Iterator[tuple[WordGrid, Singles]]:
    folder, stored = RunFolder(path), _checkpoint(path).get("learner", {})
    if "squares" not in stored or "window" not in stored:
        raise InputError(f"The folder {path} is no run of self-play. Name the files in it.")
    if (own := read_toml(folder.recipe).get("game")) != game.title:
        raise InputError(f"The run in {path} played {own}, not {game}.")
    for entry in stored["window"]:
        [shard] = replay.read_window(folder, [entry], Shard)
        padded = np.pad(shard.states, ((0, 0), (0, 1)), constant_values=NO_SCORE)
        yield padded[:, : game.state_size + with_moves], shard.targets


def _checkpoint(path: Path) -> dict[str, Any]:
    return RunFolder(path).load_checkpoint() or {}

"""From a request for a data set to its file."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from plybreed.arena.events import Event
from plybreed.datasets import sources
from plybreed.datasets.npz import write_npz
from plybreed.datasets.rows import ScoredGame, in_chunks, rows_of
from plybreed.errors import InputError, check_range, require_extra
from plybreed.files import check_new_file, replacing
from plybreed.games.game import Game
from plybreed.players.loading import load_player
from plybreed.players.player import Player

USUAL_GAMES, MAX_GAMES = 1000, 100_000_000
NPZ, PARQUET = ".npz", ".parquet"

Show = Callable[[float, str], None]
"""Takes the share that is done, and a line about it."""


class Source(NamedTuple):
    files: Sequence[Path]
    player: Player | None
    """It plays the games, or scores the positions of those in the files."""
    games: int | None


@dataclass
class Dataset:
    """The `file` that was written, and how many `games` and `positions` it holds."""

    file: Path
    games: int = 0
    positions: int = 0
    skipped: int = 0
    """Games of the files that had errors, and were left out."""


def write_dataset(path: Path, event: Event, source: Source, force: bool, show: Show) -> Dataset:
    """The file appears only once it is whole."""
    if (suffix := path.suffix.lower()) not in (NPZ, PARQUET):
        raise InputError(f"A data set is written as {NPZ} or {PARQUET}, not as {path.name}.")
    if suffix == PARQUET:
        require_extra("export", "Parquet", "pyarrow")
    check_new_file(path, force)
    if source.games is not None:
        check_range("The number of games", source.games, 1, MAX_GAMES)
    written = Dataset(path)
    chunks = in_chunks(_rows(event, source, written, show), event.game.planes.shape)
    with replacing(path) as file:
        if suffix == NPZ:
            write_npz(file, chunks, path.parent)
        else:
            from plybreed.datasets.parquet import write_parquet

            write_parquet(file, chunks, event.game)
        if not written.positions:
            raise InputError("These games have no move that could be read, so nothing is written.")
    return written


def _rows(event: Event, source: Source, tally: Dataset, show: Show) -> Iterator[dict[str, Any]]:
    reader, games = sources.Reader(event.game, source.files), source.games
    played: Iterator[ScoredGame]
    if not source.files:
        games = games or USUAL_GAMES
        played = sources.self_play(event, source.player or _usual_player(event.game), games)
    else:
        played = islice(reader, games)
        played = sources.scored_by(source.player, played, event.seed) if source.player else played
    for game in played:
        for row in rows_of(tally.games, game):
            tally.positions += 1
            yield row
        tally.games += 1
        share = tally.games / games if games else reader.files_read / len(source.files)
        show(share, f"{tally.games:,} games and {tally.positions:,} positions")
    tally.skipped = reader.skipped


def _usual_player(game: Game) -> Player:
    """A game with no features of its own has only a count of pieces for its `classic`."""
    counts_pieces = game.evaluations["classic"] is game.evaluations.get("material")
    return load_player("mcts,nodes=200" if counts_pieces else "classic", game)

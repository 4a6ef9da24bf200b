"""From a request for a data set to its file."""

import logging
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from plybreed.arena.events.event import Event
from plybreed.games.game import Game
from plybreed.interop.datasets.output import Output, check_suffix
from plybreed.interop.datasets.reading import GameFileReader
from plybreed.interop.datasets.repeats import Seen
from plybreed.interop.datasets.rows import NewGames
from plybreed.interop.datasets.self_play import DistinctGames
from plybreed.players.loading import load_player
from plybreed.players.player import Player
from plybreed.players.ranking import has_own_evaluation
from plybreed.support.errors import InputError, check_range
from plybreed.support.interrupts import run_then_save
from plybreed.support.writing import sole_writer

USUAL_GAMES, MAX_GAMES = 1000, 100_000_000

log = logging.getLogger(__name__)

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
    repeats: int = 0
    """Games that it had already, and that were left out."""


def write_dataset(path: Path, event: Event, source: Source, force: bool, show: Show) -> Dataset:
    """The file appears only once it is whole, which after a stop is with the games so far."""
    check_suffix(path)
    if (most := source.games) is not None:
        check_range("The number of games", most, 1, MAX_GAMES)
    with sole_writer(path, force), closing(Seen()) as seen:
        reader = GameFileReader(event, source.files, seen)
        if source.files:
            games = reader.games(most, source.player, event.seed)
        else:
            most = most or USUAL_GAMES
            games = DistinctGames(
                event, source.player or _usual_player(event.game), most, seen
            ).games()

        def progress(output: Output) -> None:
            share = output.games / most if most else reader.files_read / len(source.files)
            show(share, f"{output.games:,} games and {output.positions:,} positions")

        with closing(games):
            output = _write(path, event.game, games, progress)
    if not output.games:
        raise InputError("These games have no move that could be read, so nothing is written.")
    return Dataset(path, output.games, output.positions, reader.skipped, seen.repeats)


def _write(
    path: Path, game: Game, games: Iterable[NewGames], progress: Callable[[Output], None]
) -> Output:
    """An error keeps the games so far too, unless they would replace a file."""
    output = Output(path, game)

    def add_games() -> None:
        try:
            for new in games:
                output.add(new)
                progress(output)
        except Exception:
            output.wanted = not path.exists()
            raise

    try:
        run_then_save(add_games, output.close)
    except BaseException:
        if output.saved:
            log.warning("Note: %s has the %s games so far.", path, f"{output.games:,}")
        raise
    return output


def _usual_player(game: Game) -> Player:
    return load_player("classic" if has_own_evaluation(game) else "mcts,nodes=200", game)

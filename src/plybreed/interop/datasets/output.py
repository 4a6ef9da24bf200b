"""Writing a data set on a thread of its own, where Ctrl-C cannot tear it."""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue

from plybreed.games.game import Game
from plybreed.interop.datasets.npz import write_npz
from plybreed.interop.datasets.rows import Chunk, NewGames
from plybreed.support.cancellation import CancelledError, result_of
from plybreed.support.errors import InputError, require_extra
from plybreed.support.interrupts import uninterrupted
from plybreed.support.writing import replacing

NPZ, PARQUET = ".npz", ".parquet"
MOST_WAITING, PAUSE_SECONDS = 2, 0.002  # groups of games, and the wait for there to be fewer


def check_suffix(path: Path) -> None:
    if (suffix := path.suffix.lower()) not in (NPZ, PARQUET):
        raise InputError(f"A data set is written as {NPZ} or {PARQUET}, not as {path.name}.")
    if suffix == PARQUET:
        require_extra("export", "Parquet", "pyarrow")


class Output:
    """The file appears at `close`, unless it would be empty or is no longer `wanted`."""

    def __init__(self, path: Path, game: Game) -> None:
        self._path, self._game = path, game
        self.games = self.positions = 0
        self.wanted, self.saved = True, False
        self._waiting, self._pool = SimpleQueue[NewGames | None](), ThreadPoolExecutor(1)
        self._work: Future[None] | None = None

    def add(self, games: NewGames) -> None:
        self._waiting.put(games)
        with uninterrupted():  # or nobody would wait for a thread that had started
            self._work = self._work or self._pool.submit(self._write)
        while self._waiting.qsize() > MOST_WAITING:
            if wait([self._work], PAUSE_SECONDS).done:
                self._work.result()  # which raises what ended it

    def close(self) -> None:
        self._waiting.put(None)
        with self._pool, suppress(CancelledError):
            if self._work:
                result_of(self._work)

    def _write(self) -> None:
        chunks = self._chunks()
        with replacing(self._path) as file:
            if self._path.suffix.lower() == NPZ:
                write_npz(file, chunks, self._path.parent)
            else:
                from plybreed.interop.datasets.parquet import write_parquet

                write_parquet(file, chunks, self._game)
        self.saved = True

    def _chunks(self) -> Iterator[Chunk]:
        for games, chunks in iter(self._waiting.get, None):
            yield from chunks
            self.games += games
            self.positions += sum(len(it["games"]) for it in chunks)
        if not self.wanted:
            raise CancelledError

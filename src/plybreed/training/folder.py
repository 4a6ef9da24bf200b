"""A run's folder: one writer, and files that survive any kill. See docs/guides/runs.md."""

import hashlib
import json
import logging
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from plybreed.brains.brain import Brain
from plybreed.games.game import Game
from plybreed.players.storage import CHAMPION, SUFFIXES, find_champion, suffix_for, write_player
from plybreed.support.errors import InputError
from plybreed.support.files import check_format
from plybreed.support.folders import ResumableFolder
from plybreed.support.inputs.record import Inputs
from plybreed.support.old_names import OLD_NAMES
from plybreed.support.plain_data import from_json, to_json
from plybreed.support.writing import discard, remove, write_from, write_safely

FORMAT = 1
RECIPE_FILE = "recipe.toml"
RESULT_FILE, LINEAGE_FILE, ARCHIVE_FILE = "result.jsonl", "lineage.jsonl", "archive.jsonl"
HALL_FILE = re.compile(r"generation-([0-9]{6,})\.(toml|safetensors)")

log = logging.getLogger(__name__)


class RunFolder(ResumableFolder):
    def __init__(self, path: Path) -> None:
        super().__init__(path, "run", RECIPE_FILE)
        self.recipe = self.settings_file
        self.metrics = path / "metrics.jsonl"
        self.checkpoint = path / "checkpoint.jsonl"
        self.previous_checkpoint = path / "checkpoint.previous.jsonl"
        self._first_save = path / ".first-save"
        self.started_from: Sequence[str] = ()
        """What the players that are written here say that they started from."""
        self.inputs: Inputs | None = None
        """Those of the run that is being trained here, which are recorded with its checkpoints."""

    @property
    def has_record(self) -> bool:
        """Of the inputs of a checkpoint."""
        checkpoints = self.checkpoint, self.previous_checkpoint
        return super().has_record and any(map(Path.exists, checkpoints))

    def begin_first_save(self) -> None:
        """Until it ends, metrics with no checkpoint are a crash's, and may be written over."""
        write_safely(self._first_save, "The first checkpoint is being written.\n")

    def save_checkpoint(self, contents: Mapping[str, Any]) -> None:
        """Two lines: a header with a checksum, and the contents."""
        if self.inputs:
            self.inputs.store(self.path)
        body = to_json(contents, separators=(",", ":"))
        header = json.dumps({"format": FORMAT, "sha256": _checksum(body.encode())})
        write_safely(self.checkpoint, f"{header}\n{body}\n", self.previous_checkpoint)
        discard(self._first_save)

    def load_checkpoint(self) -> dict[str, Any] | None:
        """The latest whole checkpoint, or None if none was ever written."""
        damaged = None
        for path in (self.checkpoint, self.previous_checkpoint):
            try:
                contents = _read_checkpoint(path)
            except FileNotFoundError:  # a run that is saving has no latest one for a moment
                continue
            if contents is None:
                damaged = path
                continue
            if damaged:
                log.warning("Note: %s is damaged; resuming from the one before it.", damaged)
                remove(damaged)  # or the next save would keep it in place of the good one
            discard(self._first_save)
            return contents
        if damaged:
            raise self._cannot_resume("damaged")
        has_trained = self.metrics.exists() or self.hall()
        if find_champion(self.path) or (has_trained and not self._first_save.exists()):
            raise self._cannot_resume("missing")
        return None

    def _cannot_resume(self, state: str) -> InputError:
        return InputError(
            f"The checkpoints in {self.path} are {state}, so the run cannot go on, and starting "
            f"again there would replace its players and metrics. Restore {self.checkpoint.name} "
            f"from a copy, or train {self.recipe} into another --out: the same seed gives the "
            "same players."
        )

    def append_metrics(self, length: int, records: Iterable[Mapping[str, Any]]) -> int:
        """Cut the metrics back to `length` bytes, add `records`, and return the new length."""
        if length and (not self.metrics.exists() or self.metrics.stat().st_size < length):
            log.warning("Note: %s was cut short, so some generations are missing.", self.metrics)
            length = sum(map(len, self.metrics_lines()))
        lines = _json_lines(records).encode()
        write_from(self.metrics, length, lines)
        return length + len(lines)

    def stream_metrics(self) -> Iterator[dict[str, Any]]:
        return (self.read_metrics(*each) for each in enumerate(self.metrics_lines(), 1))

    def read_metrics(self, number: int, line: bytes) -> dict[str, Any]:
        try:
            record = dict(json.loads(line))
        except (ValueError, TypeError, RecursionError):
            raise InputError(f"Line {number:,} of {self.metrics} is damaged.") from None
        check_format(record.pop("format", None), FORMAT, self.metrics)
        for old, new in OLD_NAMES["metric"].items():
            if old in record and record.setdefault(new, record[old]) == record[old]:
                del record[old]
        return record

    def write_records(self, name: str, records: Iterable[Mapping[str, Any]]) -> None:
        write_safely(self.path / name, _json_lines(records))

    def keep(self, game: Game, brain: Brain) -> Brain:
        """A longer run may choose another, so each chosen player is also kept under its id."""
        (self.path / "champions").mkdir(exist_ok=True)
        brain = brain.descended_from(self.started_from)
        write_player(self.path / "champions" / (brain.identity() + suffix_for(brain)), game, brain)
        return brain

    def write_champion(self, game: Game, brain: Brain) -> Path:
        brain = self.keep(game, brain)
        write_player(path := self.path / (CHAMPION + suffix_for(brain)), game, brain)
        for suffix in set(SUFFIXES) - {path.suffix}:  # an earlier champion of another kind
            remove(path.with_suffix(suffix))
        return path

    def read_records(self, name: str) -> list[dict[str, Any]]:
        """There are none if the file is missing."""
        path = self.path / name
        try:
            return list(map(from_json, path.read_bytes().splitlines())) if path.exists() else []
        except (ValueError, TypeError, RecursionError):
            raise InputError(
                f"{path} is damaged. `plybreed train {self.path}` writes it again."
            ) from None

    def result(self) -> dict[str, Any]:
        """What `train` last reported, if it has ever finished."""
        return next(iter(self.read_records(RESULT_FILE)), {})

    def hall(self) -> dict[int, Path]:
        """The kept generations' player files, in order."""
        names = ((HALL_FILE.fullmatch(it.name), it) for it in (self.path / "hall").glob("*"))
        return dict(sorted((int(name[1]), path) for name, path in names if name))

    def write_hall(
        self, game: Game, brains: Mapping[int, Brain], stays: Callable[[int], bool] | None = None
    ) -> None:
        """A player file for each of these generations. Any other goes, unless it `stays`."""
        (hall := self.path / "hall").mkdir(exist_ok=True)
        present = self.hall()
        for number in brains.keys() - present.keys():
            brain = brains[number].descended_from(self.started_from)
            write_player(hall / f"generation-{number:06}{suffix_for(brain)}", game, brain)
        for number in present.keys() - brains.keys():
            if not (stays and stays(number)):
                discard(present[number])

    def metrics_lines(self, offset: int = 0) -> Iterator[bytes]:
        """The whole ones, from a byte on."""
        if self.metrics.exists():
            with self.metrics.open("rb") as file:
                file.seek(offset)
                yield from (line for line in file if line.endswith(b"\n"))


def _json_lines(records: Iterable[Mapping[str, Any]]) -> str:
    return "".join(to_json({"format": FORMAT, **record}) + "\n" for record in records)


def _read_checkpoint(path: Path) -> dict[str, Any] | None:
    try:
        first, body = path.read_bytes().splitlines()
        header = json.loads(first)
        version, checksum = header["format"], header["sha256"]
    except (ValueError, KeyError, TypeError):
        return None
    check_format(version, FORMAT, path)
    return from_json(body) if checksum == _checksum(body) else None


def _checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()

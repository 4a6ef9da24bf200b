"""The folder of a tournament or a tuning, which goes on only as it began."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from plybreed.arena.events.event import Event
from plybreed.arena.play.balanced_openings import usual_judge
from plybreed.arena.play.hosting import Conditions
from plybreed.brains.predictors import PlayoutBrain
from plybreed.players.player import Player
from plybreed.players.storage import SUFFIXES, read_player, suffix_for, write_player
from plybreed.support.errors import InputError
from plybreed.support.files import check_format, read_json
from plybreed.support.folders import holds_other_files, locked_folder
from plybreed.support.inputs.fingerprints import without_folders
from plybreed.support.inputs.record import INPUTS_FILE, Inputs
from plybreed.support.writing import write_safely

JUDGE = "judge"
UNPLAYED = ("GRID", "SYMMETRIES")  # parts of a game that only training reads


class EventFolder:
    def __init__(self, path: Path, work: str, newest_format: int) -> None:
        """`work` is what it holds, and names the file of its settings."""
        self.path, self.work, self.format = path, work, newest_format
        self.file = path / f"{work}.json"

    def stored(self) -> dict[str, Any]:
        """Empty if nothing has begun here."""
        if not self.file.is_file():
            return {}
        stored = read_json(self.file, "Choose another --out.")
        check_format(stored.get("format"), self.format, self.file)
        return stored

    @property
    def has_record(self) -> bool:
        """Of its inputs."""
        return (self.path / INPUTS_FILE).exists()

    def with_own_judge(self, event: Event) -> Event:
        """A champion that judges the openings is kept here, since a release may ship another."""
        if path := self._judge_file():
            return replace(event, judge=read_player(path, event.game).brain)
        return replace(event, judge=PlayoutBrain()) if self.has_record else event

    @contextmanager
    def locked(self, activity: str) -> Iterator[None]:
        if self.path.is_file() or holds_other_files(self.path, self.file.name):
            raise InputError(
                f"{self.path} holds other files and no {self.work}. Choose another --out."
            )
        with locked_folder(self.path, activity):
            yield

    def check(
        self, settings: Mapping[str, Any], inputs: Inputs, digests: Mapping[str, Any]
    ) -> None:
        """`digests` are the settings that hash an input. They come last, as they explain least."""
        self.check_settings(settings)
        inputs.resume(self.path, self.work, lambda: "start afresh with another --out")
        self.check_settings(digests)

    def write(self, contents: Mapping[str, Any]) -> None:
        write_safely(self.file, json.dumps({"format": self.format, **contents}, indent=2) + "\n")

    def record(self, inputs: Inputs, event: Event) -> None:
        if event.is_balanced and not self._judge_file():
            judge = event.judge or usual_judge(event.game)
            if not isinstance(judge, PlayoutBrain):
                write_player(self.path / (JUDGE + suffix_for(judge)), event.game, judge)
        inputs.store(self.path)

    def _judge_file(self) -> Path | None:
        return next(filter(Path.exists, (self.path / (JUDGE + it) for it in SUFFIXES)), None)

    def check_settings(self, asked: Mapping[str, Any]) -> None:
        """Where the record says what was in each file, the files may have moved."""
        stored = self.stored()
        for key, value in json.loads(json.dumps(asked)).items():
            was = stored.get(key)
            if was != value and not (self.has_record and _unplaced(was) == _unplaced(value)):
                raise InputError(
                    f"The {self.work} in {self.path} has {key} = {json.dumps(was)}, and "
                    f"cannot go on with {json.dumps(value)}. Repeat its command, or change --out."
                )


def event_inputs(event: Event, players: Sequence[Player], conditions: Conditions) -> Inputs:
    game = event.game
    rules = {name: it for name, it in game.fingerprints.items() if name not in UNPLAYED}
    values: dict[str, object] = {f"{name} in {game.title}": it for name, it in rules.items()}
    values["the version of the rules"] = game.rules_version
    values["the openings"] = [(it.start.tolist(), it.moves) for it in conditions.openings]
    for number, player in enumerate(players, 1):
        values[f"player {number} ({without_folders(player.text)})"] = player
    return Inputs(values)


def _unplaced(setting: object) -> object:
    if isinstance(setting, list):
        return list(map(_unplaced, setting))
    return without_folders(setting) if isinstance(setting, str) else setting

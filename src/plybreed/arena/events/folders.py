"""The folder of a tournament or a tuning, which goes on only as it began."""

import json
from collections.abc import Container, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from plybreed.arena.events.event import Event
from plybreed.arena.play.balanced_openings import usual_judge
from plybreed.arena.play.hosting import Conditions
from plybreed.brains.predictors import PlayoutBrain
from plybreed.players.player import Player
from plybreed.players.storage import SUFFIXES, read_player, suffix_for, write_player
from plybreed.support.files import check_format, read_json
from plybreed.support.folders import ResumableFolder
from plybreed.support.inputs.fingerprints import without_folders
from plybreed.support.inputs.record import Inputs
from plybreed.support.old_names import migrate_player
from plybreed.support.writing import write_safely

JUDGE = "judge"
UNPLAYED = ("GRID", "SYMMETRIES")  # parts of a game that only training reads


class EventFolder(ResumableFolder):
    def __init__(self, path: Path, work: str, newest_format: int) -> None:
        super().__init__(path, work, f"{work}.json")
        self.format = newest_format

    def stored(self) -> dict[str, Any]:
        """Empty if nothing has begun here."""
        if not self.settings_file.is_file():
            return {}
        stored = read_json(self.settings_file, "Choose another --out.")
        check_format(stored.get("format"), self.format, self.settings_file)
        return stored

    def with_own_judge(self, event: Event) -> Event:
        """A champion that judges the openings is kept here, since a release may ship another."""
        if path := self._judge_file():
            return replace(event, judge=read_player(path, event.game).brain)
        return replace(event, judge=PlayoutBrain()) if self.has_record else event

    def check(
        self, settings: Mapping[str, Any], inputs: Inputs | None, digests: Container[str]
    ) -> None:
        """`digests` are the settings that hash an input. They come last, as they explain least."""
        stored, asked = _migrated(self.stored()), _migrated(json.loads(json.dumps(settings)))
        plain = {key: it for key, it in asked.items() if key not in digests}
        self.check_settings(stored, plain, files=asked)
        if inputs:
            self.check_inputs(inputs)
        self.check_settings(stored, asked, files=asked)

    def write(self, contents: Mapping[str, Any]) -> None:
        write_safely(
            self.settings_file, json.dumps({"format": self.format, **contents}, indent=2) + "\n"
        )

    def record(self, inputs: Inputs, event: Event) -> None:
        if event.is_balanced and not self._judge_file():
            judge = event.judge or usual_judge(event.game)
            if not isinstance(judge, PlayoutBrain):
                write_player(self.path / (JUDGE + suffix_for(judge)), event.game, judge)
        inputs.store(self.path)

    def _judge_file(self) -> Path | None:
        return next(filter(Path.exists, (self.path / (JUDGE + it) for it in SUFFIXES)), None)


def event_inputs(event: Event, players: Sequence[Player], conditions: Conditions) -> Inputs:
    game = event.game
    rules = {name: it for name, it in game.fingerprints.items() if name not in UNPLAYED}
    values: dict[str, object] = {f"{name} in {game.title}": it for name, it in rules.items()}
    values["the version of the rules"] = game.rules_version
    values["the openings"] = [(it.start.tolist(), it.moves) for it in conditions.openings]
    for number, player in enumerate(players, 1):
        values[f"player {number} ({without_folders(player.text)})"] = player
    return Inputs(values)


def _migrated(settings: dict[str, Any]) -> dict[str, Any]:
    """With today's names for the players' options."""
    match settings:
        case {"player": str(text)}:
            return settings | {"player": migrate_player(text)}
        case {"players": list(texts)}:
            return settings | {"players": [migrate_player(str(it)) for it in texts]}
    return settings

"""A cast: the styles that a run offers beside its champion, as its `cast.toml` lists them."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import tomli_w

from plybreed.brains.brain import Brain
from plybreed.games.game import Game
from plybreed.players.storage import TEXT_SUFFIX, read_player, write_player
from plybreed.support.errors import InputError, printable
from plybreed.support.files import check_format, read_toml
from plybreed.support.writing import remove, write_safely

FORMAT = 1
CAST_FILE, STYLES_FOLDER = "cast.toml", "styles"
HEADING = "# You may rename, reword or delete these styles. Further training replaces them.\n"
MOST_STYLES = 64


class Style(NamedTuple):
    name: str
    description: str
    brain: Brain


class Role(NamedTuple):
    """A style, as its cast lists it."""

    name: str
    description: str
    file: Path

    def style(self, game: Game) -> Style:
        return Style(self.name, self.description, read_player(self.file, game).brain)


def write_cast(folder: Path, game: Game, styles: Sequence[Style]) -> list[Role]:
    """It takes the place of any earlier cast, and of that one's files."""
    try:
        earlier = {it.file for it in list_cast(folder)}
    except InputError:
        earlier = set()
    (home := folder / STYLES_FOLDER).mkdir(exist_ok=True)
    roles = list[Role]()
    for number, (name, description, brain) in enumerate(styles, 1):
        stem = "-".join(re.findall("[a-z0-9]+", name.lower()))[:60] or "style"
        is_taken = any(it.file.stem == stem for it in roles)
        write_player(file := home / f"{stem}{f'--{number}' * is_taken}{TEXT_SUFFIX}", game, brain)
        roles.append(Role(name, description, file))
    listed = [it._asdict() | {"file": it.file.relative_to(folder).as_posix()} for it in roles]
    write_safely(folder / CAST_FILE, HEADING + tomli_w.dumps({"format": FORMAT, "styles": listed}))
    for file in earlier - {it.file for it in roles}:
        if file.parent == home:
            remove(file)
    return roles


def list_cast(folder: Path) -> list[Role]:
    """There is none unless the folder has a cast. A style whose file is gone is left out."""
    if not (path := folder / CAST_FILE).is_file():
        return []
    table = read_toml(path)
    check_format(table.get("format"), FORMAT, path)
    listed = table.get("styles", [])
    if not isinstance(listed, list) or len(listed) > MOST_STYLES:
        raise InputError(f"{path} needs a list of up to {MOST_STYLES} [[styles]].")
    roles = [_role(path, it) for it in listed]
    if len({it.name.casefold() for it in roles}) < len(roles):
        raise InputError(f"Two styles in {path} have the same name.")
    return [it for it in roles if it.file.is_file()]


def _role(path: Path, fields: Mapping[str, Any]) -> Role:
    texts = [fields.get(key) for key in Role._fields] if isinstance(fields, dict) else [None]
    if not all(isinstance(it, str) for it in texts) or not str(texts[0]).strip():
        raise InputError(f"Each style in {path} needs a name, a description and a file, as texts.")
    name, description, file = (printable(str(it)) for it in texts)
    if Path(file).anchor or ".." in Path(file).parts:
        raise InputError(f"The file of {name} in {path} must be inside {path.parent}.")
    return Role(name, description, path.parent / file)

"""A bot as a C library, with its header. Both are made from the files in `c`."""

import json
import re
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

from plybreed.interop.export.bots import build_bot
from plybreed.native.shipping import library, library_target, licences
from plybreed.native.shipping.errors import CODES
from plybreed.players.player import Player

CONSTANTS = (
    *("game", "player", "sides", "width", "height", "extra", "levels", "max_moves"),
    *("position_words", "hidden", "styles"),
)


def library_files(player: Player, path: Path, target_name: str | None) -> dict[Path, bytes]:
    target = library_target(target_name, path.suffix.lower())
    notices, bot, prefix = licences(target), build_bot(player), prefix_for(path)
    facts = bot.facts | {key: len(bot.facts[key]) for key in ("sides", "styles")}
    header = Template(_named("bot.h", prefix)).substitute(
        facts=_definitions(prefix, {it: facts[it] for it in CONSTANTS}),
        errors=_definitions(prefix, CODES),
        licences=notices,
    )
    sources = {
        "interface.h": header,
        "interface.c": _named("bot.c", prefix),
        "facts.json": json.dumps(bot.facts),
        "licences.txt": notices,
    }
    made = library(bot.program, target, path.stem, sources)
    beside = {path.with_suffix(suffix): it for suffix, it in made.items() if suffix == ".lib"}
    return {path: made[target.suffix], path.with_suffix(".h"): header.encode(), **beside}


def prefix_for(path: Path) -> str:
    """Of its functions, so that one program can link several bots. `libgo.so` gives `go`."""
    stem = path.stem.lower()
    if path.suffix.lower() != ".dll":
        stem = re.sub("^lib(?=.)", "", stem)
    return re.sub("^(?![a-z])", "bot_", "_".join(re.findall("[a-z0-9]+", stem))).rstrip("_")


def _named(file: str, prefix: str) -> str:
    text = files(__package__).joinpath("c", file).read_text("utf-8")
    return re.sub(
        r"\b(bot|BOT)_", lambda it: f"{prefix if it[1] == 'bot' else prefix.upper()}_", text
    )


def _definitions(prefix: str, values: dict[str, Any]) -> str:
    return "\n".join(
        f"#define {prefix.upper()}_{key.upper()} {_literal(it)}" for key, it in values.items()
    )


def _literal(value: str | int) -> str:
    """Of a text, only letters, digits and the like are written as themselves."""
    if isinstance(value, int):
        return str(value) if value >= 0 else f"({value}LL)"
    data = value.encode(errors="replace")
    return '"' + re.sub(rb"[^\w ,.=-]", lambda it: b"\\%03o" % it[0][0], data).decode() + '"'

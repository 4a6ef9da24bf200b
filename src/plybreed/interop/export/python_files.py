"""A bot as one Python file: `python_bot`, filled in with a library and with WebAssembly."""

import base64
import inspect
import lzma
import re
from collections.abc import Iterable
from pathlib import Path
from pprint import pformat
from typing import Any

from plybreed.games.game import Game
from plybreed.games.rules import CHANCE
from plybreed.games.user.game import UserGame
from plybreed.interop.export import python_bot
from plybreed.interop.export.bots import build_bot
from plybreed.interop.export.entries import HEADER, Bot, adopt
from plybreed.native import bind
from plybreed.native.shipping import (
    WEBASSEMBLY,
    bridged_library,
    library_target,
    licences,
    machines,
    webassembly,
)
from plybreed.players.player import Player

MARK = "# What follows is this bot's own.\n"
ENDING = '\nif __name__ == "__main__":\n    main()\n'
SYSTEMS = {"linux": "Linux", "windows": "Windows", "macos": "Darwin"}  # as `platform` has them


def python_files(player: Player, path: Path, target_name: str | None) -> dict[Path, bytes]:
    target = library_target(target_name)
    notices, built = licences(target, WEBASSEMBLY), build_bot(player)
    bot: Bot = built.program.entries["start"].record.value
    program = built.program._replace(entries={**built.program.entries, "adopt": bind(adopt, bot)})
    library = bridged_library(program, target)
    facts = built.facts | _further_facts(player.game, bot)
    facts |= {"target": target.name, "system": SYSTEMS[target.system], "suffix": target.suffix}
    code = base64.b85encode(lzma.compress(library + webassembly(program))).decode()
    text = (
        f"{_template()}{MARK}"
        f"FACTS = {pformat(facts | {'library_bytes': len(library)}, sort_dicts=False)}\n"
        f"LICENCES = {_literal(notices.splitlines(keepends=True))}\n"
        f"CODE = {_literal(re.findall('.{1,90}', code))}\n{ENDING}"
    )
    return {path: text.encode()}


def _template() -> str:
    """With the text of `machines` in place of its import."""
    text = inspect.getsource(python_bot).partition(MARK)[0]
    before, after = re.split(rf"from {machines.__name__} import .*\n", text)
    return before + inspect.getsource(machines).partition("\n\n")[2] + "\n" + after


def _further_facts(game: Game, bot: Bot) -> dict[str, Any]:
    movers = [*range(game.players), *[CHANCE] * game.has_chance]
    return {
        "symbols": _symbols(game),
        "movers": {game.mover_name(it): it for it in movers},
        "has_scores": game.has_scores,
        "header_words": HEADER,
        "state_words": game.state_size,
        "history_words": len(bot.parts.history),
        "recalls": bool(len(bot.parts.memory)),
    }


def _symbols(game: Game) -> list[str]:
    """For each piece. There are none where cells hold counts."""
    if isinstance(game, UserGame):
        return [] if game.holds_counts else list(game.definition.pieces)
    if len(kinds := game.pieces.kinds) == 1:
        return ["X", "O"]
    return [case(kind[:2]) for kind in kinds for case in (str.upper, str.lower)]


def _literal(lines: Iterable[str]) -> str:
    return "(\n" + "".join(f"    {line!r}\n" for line in lines) + ")"

"""One HTML file that plays a game against a bot, with no server."""

import hashlib
import json
import re
from html import escape
from pathlib import Path
from string import Template
from typing import Any

from plybreed.games.looks.fitting import FittedLook
from plybreed.interop.export.bots import build_bot
from plybreed.interop.export.bundling import bundle, read_static
from plybreed.interop.export.web_files import packed, wasm_of
from plybreed.native.shipping import WEBASSEMBLY, licences
from plybreed.players.player import Player

STYLES = "colours.css", "drawing/drawing.css", "export.css"


def page_files(player: Player, path: Path, target: str | None) -> dict[Path, bytes]:
    return {path: page_text(player).encode(errors="replace")}


def page_text(player: Player) -> str:
    bot, game = build_bot(player), player.game
    wasm, look = wasm_of(bot), game.look
    if not bot.facts["has_picture"]:
        look = FittedLook(look.declared, look.frame._replace(has_text=False))
    data = {
        "look": look.data,
        "level": bot.facts["level"],
        "topNodes": bot.facts["top_nodes"],
        "fullNodes": bot.facts["full_nodes"],
        "hidesOnlyChoices": game.hides_only_choices,
        "key": f"plybreed {hashlib.sha256(wasm).hexdigest()[:16]}",
        "worker": bundle("worker.js"),
        "packed": packed(wasm),
    }
    title = re.sub("[-_]", " ", game.name.removesuffix(".py"))
    return Template(read_static("page.html")).substitute(
        title=escape(title[:1].upper() + title[1:]),
        style="".join(map(read_static, STYLES)),
        licences=escape(licences(WEBASSEMBLY)),
        script=f"const DATA = JSON.parse({_quoted(data)});\n{bundle('page.js')}",
    )


def _quoted(data: Any) -> str:
    """Its JSON as a string literal, which no text in it can end, or make end the script."""
    return json.dumps(json.dumps(data)).replace("<", "\\u003c")

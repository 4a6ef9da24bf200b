"""A bot for the web: bare WebAssembly, an ES module with its types, or a page that plays it."""

import base64
import hashlib
import json
import posixpath
import re
import zlib
from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

from plybreed.games.looks.data import look_data
from plybreed.interop.export.bots import BuiltBot, build_bot
from plybreed.native.shipping import WEBASSEMBLY, licences, webassembly
from plybreed.players.player import Player

# A script may import from either, so the page's drawing is the served page's own.
FOLDERS = "interop/export/static", "web/static"
STYLES = "colours.css", "drawing/drawing.css", "export.css"
TYPES_SUFFIXES = {".js": ".d.ts", ".mjs": ".d.mts"}
IMPORT = re.compile(r'^import (\{[^}]*\}) from "([^"]+)";\n', re.MULTILINE)
EXPORT = re.compile(r"^export (?=(?:async function|function|class|const) (\w+))", re.MULTILINE)


def wasm_files(player: Player, path: Path, target: str | None) -> dict[Path, bytes]:
    return {path: _wasm(build_bot(player))}


def module_files(player: Player, path: Path, target: str | None) -> dict[Path, bytes]:
    notices = f"/*! A bot that plybreed exported.\n\n{licences(WEBASSEMBLY)}*/\n"
    packed = f'const PACKED = "{_packed(_wasm(build_bot(player)))}";\n'
    types = path.with_suffix(TYPES_SUFFIXES[path.suffix.lower()])
    module = notices + packed + bundle("module.js")
    return {path: module.encode(), types: _read("bot.d.ts").encode()}


def page_files(player: Player, path: Path, target: str | None) -> dict[Path, bytes]:
    bot, game = build_bot(player), player.game
    wasm = _wasm(bot)
    data = {
        "look": look_data(game),
        "level": bot.facts["level"],
        "hidesOnlyChoices": game.hides_only_choices,
        "key": f"plybreed {hashlib.sha256(wasm).hexdigest()[:16]}",
        "worker": bundle("worker.js"),
        "packed": _packed(wasm),
    }
    title = re.sub("[-_]", " ", game.name.removesuffix(".py"))
    page = Template(_read("page.html")).substitute(
        title=escape(title[:1].upper() + title[1:]),
        style="".join(map(_read, STYLES)),
        licences=escape(licences(WEBASSEMBLY)),
        script=f"const DATA = JSON.parse({_quoted(data)});\n{bundle('page.js')}",
    )
    return {path: page.encode(errors="replace")}


def bundle(name: str) -> str:
    """A script, after all that it imports. Each of those keeps a scope of its own."""
    scopes: dict[str, str] = {}

    def linked(name: str) -> str:
        def scope_of(found: re.Match[str]) -> str:
            other = posixpath.normpath(posixpath.join(posixpath.dirname(name), found[2]))
            variable = re.sub(r"\W", "_", other)
            if other not in scopes:
                text = linked(other)
                body = f"{EXPORT.sub('', text)}return {{ {', '.join(EXPORT.findall(text))} }};"
                scopes[other] = f"const {variable} = (() => {{\n{body}\n}})();\n"
            return f"const {found[1].replace(' as ', ': ')} = {variable};\n"

        return IMPORT.sub(scope_of, _read(name))

    last = linked(name)
    return "".join([*scopes.values(), last])


def _read(name: str) -> str:
    places = (files("plybreed").joinpath(folder, name) for folder in FOLDERS)
    return next(it for it in places if it.is_file()).read_text("utf-8")


def _wasm(bot: BuiltBot) -> bytes:
    """With its facts as JSON, in a custom section."""
    section = b"\x05facts" + json.dumps(bot.facts).encode()
    size = bytes(len(section) >> shift & 0x7F | 0x80 * (shift < 28) for shift in range(0, 35, 7))
    return webassembly(bot.program) + b"\0" + size + section


def _packed(wasm: bytes) -> str:
    return base64.b64encode(zlib.compress(wasm)).decode()


def _quoted(data: Any) -> str:
    """Its JSON as a string literal, which no text in it can end, or make end the script."""
    return json.dumps(json.dumps(data)).replace("<", "\\u003c")

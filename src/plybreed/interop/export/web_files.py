"""A bot for the web: bare WebAssembly, or an ES module with its types."""

import base64
import json
import zlib
from pathlib import Path

from plybreed.interop.export.bots import BuiltBot, build_bot
from plybreed.interop.export.bundling import bundle, read_static
from plybreed.native.shipping import WEBASSEMBLY, licences, webassembly
from plybreed.players.player import Player

TYPES_SUFFIXES = {".js": ".d.ts", ".mjs": ".d.mts"}


def wasm_files(player: Player, path: Path, target: str | None) -> dict[Path, bytes]:
    return {path: wasm_of(build_bot(player))}


def module_files(player: Player, path: Path, target: str | None) -> dict[Path, bytes]:
    notices = f"/*! A bot that plybreed exported.\n\n{licences(WEBASSEMBLY)}*/\n"
    constant = f'const PACKED = "{packed(wasm_of(build_bot(player)))}";\n'
    types = path.with_suffix(TYPES_SUFFIXES[path.suffix.lower()])
    module = notices + constant + bundle("module.js")
    return {path: module.encode(), types: read_static("bot.d.ts").encode()}


def wasm_of(bot: BuiltBot) -> bytes:
    return webassembly(bot.program, facts=json.dumps(bot.facts))


def packed(wasm: bytes) -> str:
    return base64.b64encode(zlib.compress(wasm)).decode()

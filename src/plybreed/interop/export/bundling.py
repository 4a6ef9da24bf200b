"""The scripts and styles of an export, joined so that one file holds them all."""

import posixpath
import re
from importlib.resources import files

# A script may import from either, so an exported page's drawing is the served page's own.
FOLDERS = "interop/export/static", "web/static"
IMPORT = re.compile(r'^import (\{[^}]*\}) from "([^"]+)";\n', re.MULTILINE)
EXPORT = re.compile(r"^export (?=(?:async function|function|class|const) (\w+))", re.MULTILINE)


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

        return IMPORT.sub(scope_of, read_static(name))

    last = linked(name)
    return "".join([*scopes.values(), last])


def read_static(name: str) -> str:
    places = (files("plybreed").joinpath(folder, name) for folder in FOLDERS)
    return next(it for it in places if it.is_file()).read_text("utf-8")

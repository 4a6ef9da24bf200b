"""A route for taking a run's champion away, as a page of its own."""

from dataclasses import replace
from pathlib import Path

from fastapi import APIRouter

from plybreed.players.loading import load_player
from plybreed.players.storage import find_champion
from plybreed.support.errors import InputError, quote
from plybreed.web.lines import Body, Data, Text
from plybreed.web.workspace import Served

routes = APIRouter()


class WantedPage(Body):
    game: Text
    run: Text


@routes.post("/export")
def export_page(workspace: Served, wanted: WantedPage) -> Data:
    from plybreed.interop.export.forms import FORMS

    game, run = workspace.game(wanted.game), workspace.path(wanted.run)
    if not (champion := run.is_dir() and find_champion(run)):
        raise InputError(f"{quote(wanted.run)} has no champion.")
    player = load_player(workspace.path(workspace.name(champion)), game)
    path = Path(f"{run.name}.html")
    with workspace.search_slot():
        page = FORMS[path.suffix].files(replace(player, name=run.name), path, None)[path]
    return {"name": path.name, "text": page.decode()}

"""The page's requests, in this process. `benchmarks.speed.web` times them under load."""

from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

import plybreed
from benchmarks.speed.sweep.rows import (
    BARE,
    BUILT_IN,
    CLASS,
    KIT,
    Row,
    Work,
    kernels_row,
    repeated,
    some_way_in,
)

PORT = 8000  # which only names it: nothing listens
LONG_GAMES = {BUILT_IN: 200, KIT: 30, CLASS: 40}


@cache
def client() -> Any:
    from fastapi.testclient import TestClient

    from plybreed.web.server import HOST, build_app
    from plybreed.web.workspace import Workspace

    return TestClient(
        build_app(Workspace(Path.cwd(), []), PORT), f"http://{HOST}:{PORT}/api/"
    ).__enter__()


def request(route: str, name: str, plies: int, times: int = 5, **body: object) -> Work:
    moves = [it.last_move_name for it in some_way_in(plybreed.load_game(name), plies).past()[1:]]
    asked = {"game": name, "moves": moves, **body}
    return repeated(lambda: client().post(route, json=asked).raise_for_status(), times)


def beside_the_least(*arguments: Any, **body: object) -> tuple[Work, Work]:
    return request(*arguments, **body), repeated(partial(client().get, "games"), 5)


def rows() -> Iterator[Row]:
    least, classic = "the least request", {"source": "classic"}
    for name, plies in LONG_GAMES.items():
        for it in (0, plies):
            prepare = partial(beside_the_least, "position", name, it)
            yield Row(f"{name}, show a position after {it} plies", least, BARE / 2, prepare)
        prepare = partial(beside_the_least, "move", name, plies, player={"source": "random"})
        yield Row(f"{name}, a random move after {plies} plies", least, BARE / 2, prepare)
        for route in ("move", "scores"):
            player = {"source": "mcts", "level": 5} if name == CLASS else classic | {"level": 7}
            prepare = partial(request, route, name, 6, 1, player=player)
            yield kernels_row(
                f"{name}, {route} of {player['source']},level={player['level']}", prepare
            )
    review = partial(request, "review", BUILT_IN, 20, 1, names=["A", "B"])
    yield kernels_row(f"{BUILT_IN}, review 20 plies", review)

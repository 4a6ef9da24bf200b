"""The page's requests, in this process. `benchmarks.speed.web` times them under load."""

import time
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


def explaining(name: str, player: str) -> tuple[Work, Work]:
    asked = {"game": name, "player": {"source": player}}
    brain = plybreed.load_player(player, game := plybreed.load_game(name)).brain
    return (
        lambda: client().post("brain", json=asked).raise_for_status(),
        lambda: (client().get("games"), brain.explain(game)),
    )


def match(name: str, games: int) -> tuple[Work, Work]:
    def on_the_page() -> None:
        event = client().post("events", json=asked).raise_for_status().json()
        while event["status"] == "playing":
            time.sleep(0.1)
            event = client().get(f"events/{event['number']}").json()
        assert event["played"] == games, event["error"]

    asked = {"game": name, "players": [{"source": "classic", "level": 3}] * 2, "games": games}
    return on_the_page, partial(plybreed.match, name, *["classic,level=3"] * 2, games=games)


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
    for route, body in [
        ("tree", {"player": classic, "depth": 2, "pruning": True}),
        ("growing-tree", {"player": {"source": "mcts"}, "simulations": 50}),
    ]:
        prepare = partial(beside_the_least, route, KIT, 6, **body)
        yield Row(f"{KIT}, a small {route}", least, BARE / 2, prepare)
    title, prepare = f"{BUILT_IN}, inside the champion", partial(explaining, BUILT_IN, "champion")
    yield Row(title, "the least request and explain", BARE, prepare)
    yield Row(f"{KIT}, a match of 500 games", "the match in Python", BARE, partial(match, KIT, 500))

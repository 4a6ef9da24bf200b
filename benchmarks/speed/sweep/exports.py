"""Exported bots beside the same players here. `benchmarks.exports.speed` has more of them."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from random import Random

import plybreed
from benchmarks.exports import speed
from benchmarks.exports.library import Library
from benchmarks.speed.sweep.rows import (
    BARE,
    BUILT_IN,
    KIT,
    Done,
    Row,
    Work,
    command,
    new_name,
    program,
)
from benchmarks.speed.sweep.stepping import IN_OPEN_SPIEL, named_plies
from plybreed.native.shipping import library_target

BOTS = {BUILT_IN: ("champion", 30_000), KIT: ("mcts", 5000)}
SEARCHES, WARM_UPS, UNTIL_OPTIMISED = 4, 2, 24


def exported(name: str, suffix: str) -> Path:
    Path(folder := new_name()).mkdir()
    return plybreed.export(BOTS[name][0], Path(folder, f"bot{suffix}").absolute(), game=name)


def searching(name: str, nodes: int, in_node: bool, warm_ups: int = WARM_UPS) -> tuple[Work, Work]:
    """Node optimises on another thread during its first searches, and that time counts too."""
    game, times = plybreed.load_game(name), 1 if nodes > 100 else 100
    lines = speed.openings(game, warm_ups + SEARCHES) * times
    names = [[it.last_move_name for it in line[1:]] for line in lines]
    player = plybreed.load_player(f"{BOTS[name][0]},nodes={nodes}", game)

    def natively() -> Done:
        return counted([speed.timed(player.analyse, line[-1]) for line in lines])

    def from_library(moves: list[str]) -> float:
        bot.start(0)
        for move in moves:
            bot.play(move)
        return speed.timed(bot.choose, nodes=nodes, seed=1)

    def counted(seconds: list[float]) -> Done:
        return Done(SEARCHES * times, sum(seconds[warm_ups * times :]))

    if in_node:
        script, asked = Path(speed.__file__).with_suffix(".mjs"), {"lines": names, "nodes": nodes}
        run = program("node", script, exported(name, ".mjs"), given=json.dumps(asked))
        return lambda: counted(json.loads(run())), natively
    bot = Library(exported(name, library_target().suffix))
    return lambda: counted(list(map(from_library, names))), natively


def stepping(name: str) -> tuple[Work, Work]:
    """Through ctypes, whose own cost is in both."""

    def through_library() -> int:
        for _ in range(200):
            if bot.status().over:
                bot.start(0)
            bot.play(random.choice(bot.legal_moves()))
        return 200

    def calls_alone() -> int:
        for _ in range(200):
            for _ in range(calls):
                bot.status()
        return 200

    bot, random = Library(exported(name, library_target().suffix)), Random(1)
    bot.start(0)
    calls = 3 + len(bot.legal_moves())
    return through_library, calls_alone


def stepping_in_node(name: str) -> tuple[Work, Work]:
    """Both name every move, and keep every position."""
    run = program("node", Path(speed.__file__).with_name("stepping.mjs"), exported(name, ".mjs"))
    return lambda: Done(*json.loads(run())), named_plies(IN_OPEN_SPIEL[name])


def exporting(name: str, suffix: str) -> tuple[Work, Work]:
    player = BOTS[name][0]
    return (
        command("export", player, f"bot{suffix}", "--game", name, "--force"),
        command("analyse", name, f"{player},nodes=10"),
    )


def rows() -> Iterator[Row]:
    for name, (player, most) in BOTS.items():
        for nodes in (10, most):
            for form, in_node, target in (("library", False, 0.8), ("Node", True, 0.4)):
                prepare = partial(searching, name, nodes, in_node)
                yield Row(f"{name}, {player},nodes={nodes}, {form}", "analyse", target, prepare)
        prepare = partial(searching, name, most, True, UNTIL_OPTIMISED)
        yield Row(f"{name}, {player},nodes={most}, Node, once optimised", "analyse", 0.4, prepare)
        yield Row(f"{name}, stepping, library", "as many idle calls", 0.25, partial(stepping, name))
        prepare = partial(stepping_in_node, name)
        yield Row(f"{name}, stepping, Node", "OpenSpiel from Python, with names", BARE, prepare)
    for name, suffix in ((BUILT_IN, ".mjs"), (KIT, ".html"), (KIT, library_target().suffix)):
        prepare = partial(exporting, name, suffix)
        yield Row(f"{name}, export to {suffix} again, command", "a command's start", 0.1, prepare)

"""Each command on a small input, from its start to its end, beside importing what it needs."""

import sys
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

from benchmarks.speed.sweep.rows import (
    BUILT_IN,
    CLASS,
    KIT,
    Row,
    Work,
    command,
    here,
    new_name,
    program,
)

TARGET = 0.25
LIBRARIES = "import numpy, llvmlite.binding, typer, rich.console"
BRIEF = "--generations 1 --set measure.retest_games=2"
IN_EVERY_GAME = (
    "match {game} random random --games 6",
    "play {game} random",
    "perft {game} 2",
    "dataset {game} {{out}}.npz --player random --games 2",
)
COMMANDS = (
    *(it.format(game=game) for it in IN_EVERY_GAME for game in (BUILT_IN, KIT, CLASS)),
    *(f"analyse {it} mcts,nodes=10" for it in (BUILT_IN, KIT, f"{CLASS} --moves 3")),
    *("--help", "list", "show champion --game chess", "show run", "new-game {out}"),
    *("engine chess classic", f"engine {KIT} classic", "launcher chess classic --out {out}"),
    f"tournament {KIT} random classic,depth=1 mcts,nodes=5 --games 2",
    "balance tictactoe --games 10 --player random",
    *(f"check-game {it} --games 2" for it in ("kuhn-poker", CLASS)),
    "analyse hex classic,depth=1",
    "show reference --game gomoku,size=10",
    "solve tictactoe",
    "exploitability kuhn-poker random",
    "replay game.pgn",
    "book chess {out}.bin game.pgn",
    "suite chess classic,depth=1 suite.epd",
    "review game.pgn --player classic,depth=1",
    "tune tictactoe mcts,nodes=5 --vary exploration=0..2 --games 4 --match-games 2",
    f"train tictactoe-weights {BRIEF} --out {{out}}",
    f"sweep tictactoe-weights --seeds 1-2 {BRIEF} --out {{out}}",
    "report run --out {out}.html",
)
INPUT = {"engine chess": "uci\nisready\ngo depth 1\n", "engine": '{"command": "go", "depth": 1}\n'}


@cache
def write_inputs() -> None:
    Path("game.pgn").write_text('[Event "?"]\n\n1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0\n')
    Path("suite.epd").write_text("6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8#;\n")
    here(f"train tictactoe-weights {BRIEF} --out run")()


def prepare(text: str) -> tuple[Work, Work]:
    write_inputs()
    given = next((it for start, it in INPUT.items() if text.startswith(start)), "")
    return (
        lambda: command(*text.format(out=new_name()).split(), given=given)(),
        program(sys.executable, "-c", LIBRARIES),
    )


def rows() -> Iterator[Row]:
    for text in COMMANDS:
        title = " ".join(it for it in text.split(" --")[0].split() if "{out}" not in it)
        yield Row(
            f"{title}, small, command", "importing its libraries", TARGET, partial(prepare, text)
        )

"""Whether exported bots know the rules and choose the moves that their players do.

python -m benchmarks.exports.agreement [--form mjs|library] [--positions N] [GAME[:PLAYER]...]

Each bot follows random games. At every ply it must give the mover, the moves, the chances and the
returns that plybreed does, and in some of those positions it chooses a move under several limits.
"""

import argparse
import json
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import plybreed
from benchmarks.exports.brains import random_brain
from benchmarks.exports.library import follow_in_library
from plybreed.games.catalogue import GAMES
from plybreed.games.courses import Course
from plybreed.games.examples import EXAMPLES
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.native.shipping import library_target
from plybreed.players.player import Player
from plybreed.players.storage import save_player
from plybreed.records.books import BookBuilder

OWN_LIMIT = "nodes=300"
LEVEL_ASKS = {}, {"level": 2}
ASKS = *LEVEL_ASKS, {"nodes": 1500}, {"level": 10, "nodes": 200}
LONGEST_LINE = 400
# Beside `classic` and `mcts` in every game. A name that is no player's is a kind of brain.
FURTHER_CASES = (
    *(f"{it}:champion" for it in ("tictactoe", "gomoku", "checkers", "draughts", "chess")),
    *("schnapsen:champion", "schnapsen:classic,search=pimc", "schnapsen:mcts,search=ismcts"),
    *("gomoku:reference", "gomoku:random", "chess:policy", "checkers:mlp", "checkers:spatial"),
    *("checkers:classic,book", "chess:classic,book", "othello:classic,search=mcts"),
    *("hex:resnet", "hex:resnet,search=engine", "hex:learned", "kalah:learned,search=mcts"),
    *("backgammon:td", "backgammon:td,search=mcts", "2048:td,search=none", "hearts:td"),
    *("hearts:resnet", "kuhn-poker:cfr", "goofspiel,cards=3:cfr", "tictactoe:solved"),
)
Data = dict[str, Any]


class Line(NamedTuple):
    seed: int
    positions: list[Position]
    asks: list[list[Data]]
    """By ply, the options under which to choose."""

    def as_data(self) -> Data:
        moves = [it.last_move_name for it in self.positions[1:]]
        return {"seed": self.seed, "moves": moves, "asks": self.asks}


class Tally(NamedTuple):
    plies: int
    choices: int
    same_choices: int


def random_lines(game: Game, count: int, asks: Sequence[Data]) -> list[Line]:
    """With so many positions to choose in, among which is the first of each line."""
    lines, random = list[Line](), Random(1)
    while count > 0:
        positions = [game.position(seed=len(lines))]
        while (moves := positions[-1].legal_moves()) and len(positions) < LONGEST_LINE:
            positions.append(positions[-1].play(random.choice(moves)))
        turns = [at for at, it in enumerate(positions) if it.mover >= 0 and not it.outcome]
        chosen = turns[:: len(turns) // 12 + 1][:count]
        asked = [
            [it | {"seed": ply << 32 | len(lines)} for it in asks if ply in chosen]
            for ply in range(len(positions))
        ]
        lines.append(Line(len(lines), positions, asked))
        count -= len(chosen)
    return lines


def compare(lines: Sequence[Line], found: Sequence[Sequence[Data]], text: str) -> Tally:
    """Raises AssertionError if the rules differ. `text` is the player's, without any limits."""
    game, plies, verdicts = lines[0].positions[0].game, 0, []
    players: dict[str, Player] = {}
    for line, answers in zip(lines, found, strict=True):
        for position, asked, answer in zip(line.positions, line.asks, answers, strict=True):
            rules = {key: it for key, it in answer.items() if key != "choices"}
            assert rules == _facts(position), (position, rules)
            plies += 1
            for options, choice in zip(asked, answer["choices"], strict=True):
                if (limited := _limited(text, options, game)) not in players:
                    players[limited] = plybreed.load_player(limited, game)
                verdicts.append(
                    choice == players[limited].analyse(position, seed=options["seed"]).best
                )
    return Tally(plies, len(verdicts), sum(verdicts))


def _facts(position: Position) -> Data:
    outcome = position.outcome
    return {
        "mover": position.mover,
        "returns": outcome and list(outcome.returns),
        "moves": position.legal_moves(),
        "chances": position.chances(),
    }


def _limited(text: str, options: Mapping[str, int], game: Game) -> str:
    limits = [f"{key}={it}" for key, it in options.items() if key != "seed"]
    return ",".join([text, *(limits or [OWN_LIMIT] * searches(text, game))])


def searches(text: str, game: Game) -> bool:
    return hasattr(
        getattr(it := plybreed.load_player(text, game).strategy, "strategy", it), "limits"
    )


def follow_in_node(module: Path, lines: Sequence[Line]) -> Any:
    command = ["node", Path(__file__).with_name("follow.mjs"), module]
    asked = json.dumps([it.as_data() for it in lines]).encode()
    return json.loads(
        subprocess.run(command, input=asked, stdout=subprocess.PIPE, check=True).stdout
    )


FORMS = {"mjs": (".mjs", follow_in_node), "library": (library_target().suffix, follow_in_library)}


def agreement(game: Game, text: str, form: str, positions: int, folder: Path) -> Tally:
    suffix, follow = FORMS[form]
    path = plybreed.export(_limited(text, {}, game), folder / f"bot{suffix}", game=game, force=True)
    has_levels = plybreed.load_player(text, game).strategy.ladder
    asks = ASKS if searches(text, game) else LEVEL_ASKS if has_levels else [{}]
    lines = random_lines(game, positions, asks)
    return compare(lines, follow(path, lines), text)


def player_text(name: str, game: Game, folder: Path) -> str:
    """It makes any file that the player needs."""
    source, *options = name.split(",")
    if "book" in options:
        builder = BookBuilder(game, plies=LONGEST_LINE)
        for line in random_lines(game, 600, []):  # which begin with those that the bot will follow
            builder.add(Course.leading_to(line.positions[-1]), None)
        builder.write(folder / "book", min_games=1)
        options[options.index("book")] = f"book={folder / 'book'}"
    if source == "cfr":
        source = str(plybreed.train("cfr", game=game, out=folder / "run", generations=2).folder)
    elif source == "solved":
        plybreed.solve(game, out=(source := str(folder / "solved.safetensors")))
    elif source not in ("classic", "mcts", "champion", "reference", "random"):
        source = str(save_player(folder / "brain.safetensors", game, random_brain(source, game)))
    return ",".join([source, *options])


def cases(names: Sequence[str]) -> Iterator[tuple[Game, str]]:
    for name in names or [*GAMES, *EXAMPLES, *FURTHER_CASES]:
        title, _, player = name.partition(":")
        if not (game := plybreed.load_game(title)).is_interpreted:
            yield from ((game, it) for it in ([player] if player else ["classic", "mcts"]))


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("cases", nargs="*")
    parser.add_argument("--form", choices=FORMS, action="append")
    parser.add_argument("--positions", type=int, default=36)
    arguments, tallies = parser.parse_args(), []
    for game, name in cases(arguments.cases):
        with TemporaryDirectory() as scratch:
            text = player_text(name, game, Path(scratch))
            for form in arguments.form or FORMS:
                tallies.append(agreement(game, text, form, arguments.positions, Path(scratch)))
                plies, choices, same = tallies[-1]
                print(
                    f"{game!s:18} {name:26} {form:8} {plies:5} plies, {same} of {choices}",
                    flush=True,
                )
    plies, choices, same = map(sum, zip(*tallies, strict=True))
    print(f"The rules agree at all {plies:,} plies, and {same:,} of {choices:,} moves do.")


if __name__ == "__main__":
    main()

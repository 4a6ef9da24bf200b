"""Feeds each of our parsers damaged copies of good input. Only an InputError may come back.

NUMBA_BOUNDSCHECK=1 python -m tests.stress.fuzzing [COUNT [PARSER...]]

Each input is a function of the parser's name and its number, so a fault can be repeated.
"""

import faulthandler
import io
import logging
import re
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import chdir
from functools import cache, partial
from pathlib import Path
from random import Random
from typing import NamedTuple

from plybreed import InputError, load_game, load_player
from plybreed.brains.scripts.brain import ScriptBrain
from plybreed.engines.hub import client as hub
from plybreed.engines.service import Service
from plybreed.engines.uci import client as uci
from plybreed.games.courses import Course
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.players.searchers import strategy_for
from plybreed.players.storage import read_player, write_player
from plybreed.records.books import BookBuilder, open_book
from plybreed.records.game_files import FILE_TYPES, GameFile
from plybreed.records.openings import read_openings
from plybreed.records.transcript import Heading, PlayedGame
from plybreed.search.limits import Limits
from plybreed.training.recipe_files import SHIPPED, read_recipe_table, resolve

KNAPSACK = Path(__file__).parents[1] / "cases/knapsack.py"
STORED = Path(__file__).parents[1] / "stored" / "format-1"
GAMES = ("gomoku,size=9", "checkers", "draughts", "chess", "schnapsen")
HANG_SECONDS = 120  # which allows for compiling
LINES_AT_ONCE = 100  # to one engine
ODDITIES = [
    *(bytes([byte]) for byte in b"\0\n\r\t \"'\\()[]{},;:=-+./*?x0\xff"),
    *(
        text.encode()
        for text in ("\ufeff", "²", "٣", "İ", "ß", "\u2028", "♠", "\\ud800", "(" * 2000)
    ),
]
NUMBERS = [b"0", b"-1", b"1", b"65", b"1e308", b"nan", b"inf", b"0.5", b"9" * 19, b"9" * 5000]
WORD = re.compile(rb"[0-9]+|[A-Za-z_]+|.", re.DOTALL)


class Case(NamedTuple):
    read: Callable[[bytes], object]
    sample: bytes


def damaged(sample: bytes, other: bytes, random: Random) -> bytes:
    """Whole words change more often than bytes, so that input gets past the first checks."""
    words, spares = WORD.findall(sample), WORD.findall(other) or [b""]
    for _ in range(random.choice((1, 1, 1, 2, 3, 6))):
        at, span = random.randrange(len(words) + 1), random.choice((1, 1, 1, 2, 5, 50))
        numbers = [place for place, word in enumerate(words) if word.isdigit()]
        match random.randrange(8):
            case 0:
                del words[at : at + span]
            case 1:
                words[at:at] = words[at : at + span] * random.choice((1, 1, 3, 30))
            case 2:
                words[at : at + random.randrange(2)] = [random.choice(ODDITIES)]
            case 3:
                words[at : at + 1] = [random.randbytes(1)]
            case 4 if numbers:
                words[random.choice(numbers)] = random.choice(NUMBERS)
            case 5 if numbers:
                words[random.choice(numbers)] = b"%d" % random.randrange(60)
            case _:
                start = random.randrange(len(spares))
                words[at : at + span] = spares[start : start + span]
    return b"".join(words)


def as_text(read: Callable[[str], object], sample: str) -> Case:
    """Bytes that are no text arrive as a command line would give them."""
    return Case(lambda data: read(data.decode(errors="surrogateescape")), sample.encode())


def as_file(name: str, read: Callable[[Path], object], sample: bytes) -> Case:
    def write_and_read(data: bytes) -> None:
        Path(name).unlink(missing_ok=True)  # a book may still be mapped
        Path(name).write_bytes(data)
        read(Path(name))

    return Case(write_and_read, sample)


@cache
def random_game(name: str, plies: int) -> Position:
    position, random = load_game(name).position(), Random(plies)
    while len(position.past()) <= plies and (moves := position.legal_moves()):
        position = position.play(random.choice(moves))
    return position


def run_kernels(position: Position) -> None:
    """What a parser accepts must be safe for the rules, the evaluation and the search."""
    position.board().svg()
    if position.game.position(str(position)) != position:
        raise AssertionError(f"{position} does not read back")
    if not position.outcome:
        position.play(shallow_player(position.game.title).analyse(position).best)


@cache
def shallow_player(game: str):
    return load_player("classic,nodes=30", load_game(game))


def scripts() -> Iterator[Case]:
    position = random_game("gomoku,size=6", 6)

    def read(text: str) -> None:
        brain = ScriptBrain.from_fields(
            {"attack": text, "defence": "", "combine": "A=O;"}, position.game
        )
        strategy_for(brain, position.game).analyse(position, False, 1)
        brain.explain(position.game)

    for text in (*position.game.reference_scripts.values(), "A=T*T;B+=A/3-7;"):
        yield as_text(read, text)


def positions() -> Iterator[Case]:
    for game in map(load_game, GAMES):
        for position in (random_game(game.title, plies) for plies in (3, 9, 70)):
            for text in {str(position): 0, position.view(position.mover): 0}:
                yield as_text(lambda text, game=game: run_kernels(game.position(text)), text)


def moves() -> Iterator[Case]:
    for position in (random_game(name, plies) for name in GAMES for plies in (2, 7, 40)):
        for move in position.legal_moves()[:4]:
            yield from (as_text(position.play, it) for it in (move, position.describe(move)))


def game_files(suffix: str, *games: str) -> Iterator[Case]:
    for name in games:
        played = PlayedGame.by_the_rules(Course.leading_to(random_game(name, 9)))
        [text] = FILE_TYPES[suffix].write([(played, Heading("Event", "1", ("A", 'B "b"')))])
        for each in (text, text.replace(" 2. ", " {note} $1 (2. a3; x\n) 2. ") * 2):
            yield as_file(f"games{suffix}", lambda path: list(GameFile(path)), each.encode())


def openings() -> Iterator[Case]:
    for game in map(load_game, GAMES):
        line = random_game(game.title, 4).past()
        text = f"# note\n{' '.join(it.last_move_name for it in line[1:])}\n{line[-1]}\n"
        text += "0,0, 1,1, -1,2\n" * (game.protocol == "gomocup")
        read = partial(read_openings, game=game, wanted=5, seed=1)
        yield as_file("openings.txt", read, text.encode())


def player_text() -> Iterator[Case]:
    """An outside engine is only described here. Nothing starts one."""
    read = partial(load_player, game=load_game("chess"))
    for text in (
        "classic,depth=3,nodes=100,time=0.5,name=a b",
        "lecture,clock=10+0.1,level=3,hash=8,without=futility+tt-cutoffs,selective=true",
        "classic,search=minimax,ordering=true",
        'uci:absent "a b" -x,option.Hash=16,timeout=2',
    ):
        yield as_text(read, text)
    yield from (as_text(load_game, it) for it in ("mnk,m=7,n=6,k=4", "gomoku,size=10,exact=true"))


def player_files() -> Iterator[Case]:
    def read(own: Game | None, path: Path) -> None:
        game, brain = read_player(path, own)
        strategy_for(brain, game, Limits(depth=1)).analyse(game.position(), False, 1)

    game = load_game("schnapsen")
    write_player(Path("cards.toml"), game, load_player("classic", game).brain)
    for path in (
        Path("cards.toml"),
        STORED / "weights.toml",
        *(STORED / f"{name}.safetensors" for name in ("mlp", "spatial")),
        *(it for it in sorted(STORED.glob("*run/champion.*")) if it.stat().st_size < 20_000),
    ):
        own = load_game(KNAPSACK) if path.parent.name == "td-run" else None
        yield as_file(f"player{path.suffix}", partial(read, own), path.read_bytes())


def recipes() -> Iterator[Case]:
    for name in ("gomoku-scripts", "gomoku-islands", "draughts-mlp", "tictactoe", "chess-policy"):
        text = re.sub(rb" *#.*", b"", SHIPPED[name].read_bytes())
        yield as_file("recipe.toml", lambda path: resolve(read_recipe_table(path), {}, path), text)


def books() -> Iterator[Case]:
    for game in map(load_game, ("chess", "checkers")):
        builder, line = BookBuilder(game, 6), random_game(game.title, 6).past()
        builder.add(Course.leading_to(line[-1]), None)
        builder.write(Path("book"), 1)

        def read(path: Path, line: Sequence[Position] = line) -> None:
            book = open_book(str(path), line[0].game)
            for position in line[:2]:
                [position.play(move) for move in book.moves(position)]

        yield as_file("book", read, Path("book").read_bytes())


def commands(game: str, *lines: str) -> Iterator[Case]:
    """Damaged lines are mixed with whole ones, so that an engine gets into every state."""
    service, waiting = (
        Service(load_game(game), "classic,nodes=20,hash=1", load_game(game).protocol, 1),
        [],
    )

    def read(data: bytes) -> None:
        waiting.extend([data, Random(data).choice(lines).encode()])
        if len(waiting) == 2 * LINES_AT_ONCE:
            text = b"\n".join(waiting)
            waiting.clear()
            service.converse(io.BytesIO(text), io.BytesIO())

    return (Case(read, line.encode()) for line in lines)


def answers() -> Iterator[Case]:
    """Of outside engines."""
    chess, draughts = load_game("chess").position(), load_game("draughts").position()

    def read_uci(line: str) -> None:
        uci._read_declaration(line)
        if (words := line.split()) and uci._is_best_line(words):
            uci._read_info(chess, words)

    def read_hub(line: str) -> None:
        if line.strip():
            hub._read_declaration(arguments := hub.read_line(line)[1])
            hub._read_info(draughts, arguments)

    yield as_text(read_uci, "info depth 3 multipv 1 score mate 2 nodes 9 time 4 pv e2e4 e7e5")
    yield as_text(read_uci, "option name Hash type spin default 16 min 1 max 1024")
    yield as_text(read_hub, 'info depth=3 score=0.12 nodes=99 time=0.1 pv="32-28 19-23 28x19x23"')
    yield as_text(read_hub, 'param name=size value=24 type=int min=16 max=30 values="a b"')


PARSERS: dict[str, Callable[[], Iterator[Case]]] = {
    "scripts": scripts,
    "positions": positions,
    "moves": moves,
    "pgn": partial(game_files, ".pgn", "chess", "schnapsen"),
    "pdn": partial(game_files, ".pdn", "draughts", "checkers"),
    "psq": partial(game_files, ".psq", "gomoku"),
    "openings": openings,
    "player-text": player_text,
    "player-files": player_files,
    "recipes": recipes,
    "books": books,
    "answers": answers,
    "uci": partial(
        commands,
        "chess",
        "setoption name MultiPV value 2",
        "position startpos moves e2e4 e7e5",
        "position fen 4k3/8/8/8/8/8/4P3/4K3 w - - 0 1 moves e2e4",
        "go wtime 1000 btime 1000 winc 10 binc 10 movestogo 5",
        "go ponder depth 2 nodes 9 mate 1 movetime 50 searchmoves e2e4",
        "ponderhit",
    ),
    "hub": partial(
        commands,
        "draughts",
        "set-param name=level value=10",
        f'pos pos=W{"b" * 20}{"e" * 10}{"w" * 20} moves="32-28 19-23 28x19x23"',
        "level moves=10 time=5 inc=0.1",
        "level depth=2 nodes=9 move-time=0.1",
        "go think",
    ),
    "gomocup": partial(
        commands,
        "gomoku",
        "START 15",
        "INFO timeout_turn 1000\nINFO time_left 9000\nINFO rule 0",
        "BOARD\n7,7,1\n8,8,2\nDONE",
        "TURN 3,4",
        "TAKEBACK 3,4",
    ),
    "json": partial(
        commands,
        "checkers",
        '{"command": "ready", "level": 10}',
        '{"command": "look", "position": "B:W21,K22:B1,9", "moves": ["9-13"]}',
        '{"command": "go", "moves": ["11-15"], "clock": 5, "increment": 0.1, "lines": 2}',
        '{"command": "go", "time": 0.1, "depth": 2, "nodes": 9, "infinite": true}',
    ),
}


def fuzz(name: str, count: int) -> int:
    """Returns how many inputs were accepted. It writes files in the current folder."""
    cases, accepted = list(PARSERS[name]()), 0
    for case in cases:
        case.read(case.sample)
    for number in range(count):
        random = Random(f"{name} {number}")
        case = random.choice(cases)
        data = damaged(case.sample, random.choice(cases).sample, random)
        try:
            case.read(data)
            accepted += 1
        except InputError as error:
            if isinstance(error.__cause__, IndexError):  # a kernel went out of bounds
                raise AssertionError(f"{name} {number}: {data[:2000]!r}") from error
        except Exception as error:
            raise AssertionError(f"{name} {number}: {data[:2000]!r}") from error
        if number % LINES_AT_ONCE == 0 and __name__ == "__main__":
            faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
    return accepted


def main() -> None:
    count = int(sys.argv[1]) if sys.argv[1:] else 100_000
    logging.disable()
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for name in sys.argv[2:] or PARSERS:
            started, accepted = time.perf_counter(), fuzz(name, count)
            seconds = time.perf_counter() - started
            print(
                f"{name}: no fault in {count:,}, {accepted:,} accepted, {seconds:.0f} s", flush=True
            )


if __name__ == "__main__":
    main()

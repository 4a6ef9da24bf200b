"""The Hub protocol for international draughts, version 2: its lines, and a GUI's side of it."""

import math
import re
import time
from dataclasses import replace

from plybreed.engines.client import (
    HANDSHAKE_SECONDS,
    LATE_SECONDS,
    LOADING_SECONDS,
    Client,
    DeclaredOption,
    checked_options,
    illegal_move,
    is_number,
    legal_line,
    principal_variation,
    read_number,
)
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.search.analysis import Analysis, Listener, mate_score
from plybreed.search.requests import UNLIMITED, Request
from plybreed.support.errors import (
    IllegalMoveError,
    InputError,
    MalformedMoveError,
    printable,
    quote,
)
from plybreed.support.processes import EngineError

SQUARES = range(1, 51)
ARGUMENT = re.compile(r'([^\s="]+)(?:\s*=\s*(?:"([^"]*)"?|([^\s"]*)))?')
WIN, LONGEST_WIN = 100.0, 10.0  # Scan scores a win as 100 men, less a hundredth for each ply

Arguments = dict[str, str]


def read_line(line: str) -> tuple[str, Arguments]:
    """A flag's value is empty."""
    command, rest = [*line.split(maxsplit=1), "", ""][:2]
    return command, {name: quoted or bare for name, quoted, bare in ARGUMENT.findall(rest)}


def write_line(command: str, arguments: dict[str, object]) -> str:
    """A value cannot hold a double quote, so it gets a single one."""
    values = {name: printable(str(it)).replace('"', "'") for name, it in arguments.items()}
    pairs = (
        f"{name}={value}" if re.fullmatch(r"[^\s=]+", value) else f'{name}="{value}"'
        for name, value in values.items()
    )
    return " ".join([command, *pairs])


def write_position(position: Position) -> str:
    pieces = position.pieces(0) | position.pieces(1)
    return "WB"[position.mover] + "".join(pieces.get(str(square), "e") for square in SQUARES)


def read_position(game: Game, text: str) -> Position:
    if not re.fullmatch(r"[WB][wbWBe]{50}", text):
        raise InputError(f"{quote(text)} is not W or B and then 50 of w, b, W, B and e.")
    lists = (
        colour
        + ",".join(
            f"{'K' * text[at].isupper()}{at}" for at in SQUARES if text[at].upper() == colour
        )
        for colour in "WB"
    )
    return game.position(":".join([text[0], *lists]))


def write_move(position: Position, move: str) -> str:
    """A capture is its start, its end, and then the squares that it takes."""
    if "x" not in move:
        return move
    other, squares = 1 - position.mover, move.split("x")
    taken = position.pieces(other).keys() - position.play(move).pieces(other).keys()
    return "x".join([squares[0], squares[-1], *sorted(taken, key=int)])


def write_moves(position: Position, moves: list[str]) -> list[str]:
    written = []
    for move in moves:
        written.append(write_move(position, move))
        position = position.play(move)
    return written


def read_move(position: Position, text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,2}([-x][0-9]{1,2}){1,25}", text):
        raise MalformedMoveError(f"{quote(text)} is not a move.")
    start, end, *taken = map(int, re.split("[-x]", text))
    if not taken:
        return position.read_move(text)
    for move in position.legal_moves():
        same_ends = move.startswith(f"{start}x") and move.endswith(f"x{end}")
        if same_ends and set(map(int, write_move(position, move).split("x")[2:])) == set(taken):
            return position.read_move(move)
    raise IllegalMoveError(f"{text} is not legal here.")


def write_score(analysis: Analysis) -> str:
    if mate := analysis.mate:
        return f"{math.copysign(WIN - (2 * abs(mate) - (mate > 0)) / 100, mate):.2f}"
    return f"{min(max(analysis.score, LONGEST_WIN - WIN), WIN - LONGEST_WIN):.2f}"


class HubClient(Client):
    def handshake(self) -> None:
        self.send("hub")
        declared = []
        for command, arguments in map(read_line, self.lines_within(HANDSHAKE_SECONDS, "wait")):
            if command == "wait":
                break
            declared += [_read_declaration(arguments)] if command == "param" else []
        for name, value in checked_options(self.setup.options, declared).items():
            self.send(write_line("set-param", {"name": name, "value": value}))
        self._exchange("init", "ready", LOADING_SECONDS)

    def new_game(self) -> bool:
        self.send("new-game")
        self._exchange("ping", "pong", LATE_SECONDS)
        return True

    def think(self, position: Position, request: Request, listener: Listener | None) -> Analysis:
        started, latest = time.perf_counter(), {}
        mode = "analyze" if request.analysing else "think"
        self.send(_write_pos(position), _write_level(request), f"go {mode}")
        for command, arguments in map(read_line, self.search_lines(request)):
            _check_for_error(command, arguments)
            if command == "done":
                break
            if command == "info" and is_number(arguments.get("score")):
                latest = arguments
                if listener and (found := _read_info(position, latest)):
                    listener(found, 1)
        move = arguments.get("move", "")
        if not (best := legal_line(position, [move], read_move)):
            raise illegal_move(move)
        found = (latest and _read_info(position, latest, best[0])) or Analysis.unscored(best[0])
        return replace(found, seconds=time.perf_counter() - started)

    def _exchange(self, question: str, answer: str, seconds: float) -> None:
        self.send(question)
        for command, arguments in map(read_line, self.lines_within(seconds, answer)):
            _check_for_error(command, arguments)
            if command == answer:
                return


def _check_for_error(command: str, arguments: Arguments) -> None:
    if command == "error":
        raise EngineError(f"reported the error {quote(arguments.get('message', ''))}")


def _read_declaration(arguments: Arguments) -> DeclaredOption:
    choices = "true false" if arguments.get("type") == "bool" else arguments.get("values", "")
    low, high = arguments.get("min"), arguments.get("max")
    return DeclaredOption(
        arguments.get("name", ""),
        read_number(low, -math.inf),
        read_number(high, math.inf),
        choices.split(),
    )


def _write_pos(position: Position) -> str:
    """The moves since the last capture are all that the drawing rules need."""
    moves: list[str] = []
    while position.previous and "-" in position.last_move_name:
        moves.append(position.last_move_name)
        position = position.previous
    history = f' moves="{" ".join(reversed(moves))}"' if moves else ""
    return f"pos pos={write_position(position)}{history}"


def _write_level(request: Request) -> str:
    limits: dict[str, object] = {}
    if clock := request.clock:  # the engine credits an increment before its move
        increment = min(clock.increment, clock.base)
        limits |= {"moves": clock.moves_to_go} if clock.moves_to_go else {}
        limits |= {"time": f"{clock.base - increment:.3f}"}
        limits |= {"inc": f"{increment:.3f}"} if increment else {}
    limits |= {"move-time": f"{request.seconds:.3f}"} if request.seconds < math.inf else {}
    limits |= {"depth": request.depth} if request.depth < UNLIMITED else {}
    limits |= {"nodes": request.nodes} if request.nodes < UNLIMITED else {}
    return write_line("level", limits) if limits else "level infinite"


def _read_info(
    position: Position, arguments: Arguments, best: str | None = None
) -> Analysis | None:
    moves = arguments.get("pv", "").split()
    line = principal_variation(legal_line(position, moves, read_move), best)
    if not line:
        return None
    score, depth, nodes, seconds = (
        read_number(arguments.get(key)) for key in ("score", "depth", "nodes", "time")
    )
    mate = None
    if WIN - LONGEST_WIN < abs(score) < WIN:
        mate = int(math.copysign((round((WIN - abs(score)) * 100) + 1) // 2, score))
    score = mate_score(mate) if mate else score
    return Analysis(
        line[0], score, mate or None, line, max(int(depth), 1), int(nodes), seconds, None
    )

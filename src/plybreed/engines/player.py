"""Another program as a player: `uci:`, `hub:`, `gomocup:` or `json:`, and its command."""

import math
import os
import shlex
import shutil
import subprocess
import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from plybreed.brains.seats import UNIT
from plybreed.engines.client import Client, EngineSetup
from plybreed.engines.gomocup.client import GomocupClient
from plybreed.engines.hub.client import HubClient
from plybreed.engines.json_lines.client import JsonClient
from plybreed.engines.uci.client import UciClient
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.games.rules import DRAW
from plybreed.players.options import Options
from plybreed.players.strategy import Choice, ForfeitError, Host, Strategy, TimeForfeitError, Turn
from plybreed.search.analysis import Analysis, best_first
from plybreed.search.limits import MAX_DEPTH
from plybreed.search.requests import UNLIMITED, Request
from plybreed.search.scores import final_score
from plybreed.support.cancellation import Cancellation
from plybreed.support.errors import InputError, printable, quote
from plybreed.support.files import find_path
from plybreed.support.inputs.fingerprints import without_folders
from plybreed.support.processes import EngineError, EngineTimeoutError

CLIENTS: dict[str, type[Client]] = {
    "uci": UciClient,
    "hub": HubClient,
    "gomocup": GomocupClient,
    "json": JsonClient,
}
PROCESS_OPTIONS = ("time", "clock", "timeout", "option", "dir")
DEFAULT_SECONDS = 0.1
SCRIPTS = (".py", ".js", ".jar", ".sh")


class OutsideEngine(Strategy):
    """Each seat runs a process of its own, and `analyse` keeps another."""

    games_at_once = 1

    def __init__(self, source: str, options: Options, game: Game) -> None:
        protocol, _, command = (part.strip() for part in source.partition(":"))
        if (protocol := protocol.lower()) not in (game.protocol, "json"):
            raise InputError(
                f"A {protocol} engine does not play {game}. Write {game.protocol}:COMMAND."
            )
        _check_guesses_travel(game)
        self.name, self.client_type = printable(source), CLIENTS[protocol]
        allowed = PROCESS_OPTIONS + ("depth", "nodes") * self.client_type.has_search_limits
        given, options = options, options.allow_only(allowed, f"{self.name} is an outside engine")
        self.limits, folder = _own_limits(options, given), _working_folder(options)
        self.timed = self.limits.clock is not None or self.limits.seconds < math.inf
        self.setup = EngineSetup(
            _split_command(command, folder), options.for_engine(), options.timeout(), folder
        )
        self._analyst = _OutsideHost(self, game, Cancellation())
        self._analysing, self._request = threading.Lock(), (source, given, game)

    def __reduce__(self) -> tuple[object, ...]:
        return OutsideEngine, self._request

    def arguments(self) -> list[str]:
        return list(map(without_folders, self.setup.command[1:]))

    def files(self) -> list[Path]:
        """Its program, any script, and what its options name, such as a network. A log is none."""
        program, *arguments = self.setup.command
        names = [program] * (not Path(program).name.lower().startswith("python"))
        names += [it for it in arguments if it.lower().endswith(SCRIPTS)]
        names += [it for key, it in self.setup.options.items() if "log" not in key.lower()]
        found = (_file_in(self.setup.folder or Path(), name) for name in names)
        return [Path(it) for it in found if it]

    def host(self, game: Game, cancellation: Cancellation) -> Host:
        host = _OutsideHost(self, game, cancellation)
        host.start()
        return host

    def analyse(self, position: Position, all_moves: bool, seed: int) -> Analysis:
        if all_moves and not self.client_type.has_search_limits:
            raise InputError(f"{self.name} gives no scores, so it cannot score every move.")
        with self._analysing:
            found = self._analyse(position)
            if not all_moves:
                return found
            scores = self._scores(position)
        return replace(found, moves=best_first(scores, found.best))

    def _analyse(self, position: Position, *among: int) -> Analysis:
        self._analyst.begin()
        request = Request(self.limits.clock, moves=among, analysing=True)
        return self._analyst.think(Turn(position, 0, request))

    def _scores(self, position: Position) -> dict[str, float]:
        """In JSON lines the next mover need be no opponent, so each move is asked about."""
        names = position.legal_moves()
        if self.client_type is not JsonClient:
            return {move: self._score(position, move) for move in names}
        answers = {move: self._analyse(position, position.read_move(move)) for move in names}
        if not all(found.depth and found.best == move for move, found in answers.items()):
            raise InputError(f"{self.name} does not score the moves that it is asked about.")
        return {move: found.score for move, found in answers.items()}

    def _score(self, position: Position, move: str) -> float:
        after = position.play(move)
        if outcome := after.outcome:
            result = DRAW if outcome.winner is None else outcome.winner
            return final_score(result, position.mover, 1) / UNIT
        return 0.0 - self._analyse(after).score


class _OutsideHost(Host):
    def __init__(self, engine: OutsideEngine, game: Game, cancellation: Cancellation) -> None:
        self.name, self.client_type, self.setup = engine.name, engine.client_type, engine.setup
        self.limits, self.clock = engine.limits, engine.limits.clock
        self.game, self.cancellation = game, cancellation
        self._running: list[Client] = []  # none or one
        weakref.finalize(self, _end, self._running, politely=True)

    def start(self) -> None:
        """An engine that cannot start is no forfeit: it stops whatever it was to play in."""
        self.close()
        try:
            self._running.append(self.client_type(self.setup, self.game, self.cancellation))
            self._running[0].handshake()
        except BaseException as error:
            _end(self._running, politely=False)
            if not isinstance(error, EngineError | InputError):
                raise
            cause = f"It {error}." if isinstance(error, EngineError) else error
            raise InputError(f"The engine {self.name} cannot start. {cause}") from None

    def begin(self) -> None:
        with self._faults_forfeited():
            if not (
                self._running and self._running[0].process.running and self._running[0].new_game()
            ):
                self.start()

    def choose(self, turn: Turn) -> Choice:
        found = self.think(turn)
        return Choice(turn.position.read_move(found.best), found.score if found.depth else None)

    def think(self, turn: Turn) -> Analysis:
        asked, own = turn.request, self.limits
        request = asked._replace(
            seconds=min(asked.seconds, own.seconds),
            depth=min(asked.depth, own.depth),
            nodes=min(asked.nodes, own.nodes),
        )
        if not self._running:
            self.start()
        with self._faults_forfeited():
            return self._running[0].think(turn.position, request, turn.listener)

    def close(self) -> None:
        _end(self._running, politely=True)

    @contextmanager
    def _faults_forfeited(self) -> Iterator[None]:
        try:
            yield
        except EngineError as error:
            _end(self._running, politely=False)
            kind = TimeForfeitError if isinstance(error, EngineTimeoutError) else ForfeitError
            raise kind(f"The engine {error}.") from None
        except BaseException:  # such as Ctrl-C, which leaves it searching
            _end(self._running, politely=False)
            raise


def _check_guesses_travel(game: Game) -> None:
    if game.hides_information and game.is_interpreted:
        from plybreed.games.python.game import PythonGame

        if isinstance(game, PythonGame):
            raise InputError(
                f"An engine cannot be sent a position of {game}: its moves would tell what is "
                "hidden, and a guess has no text. Write the player as a Python function."
            )


def _end(running: list[Client], politely: bool) -> None:
    while running:
        running.pop().end(politely)


def source_in_full(source: str, options: Options) -> str:
    """With the program's whole path, so that it names the same engine from any folder."""
    protocol, _, command = (part.strip() for part in source.partition(":"))
    words = _split_command(command, _working_folder(options))
    return f"{protocol}:{subprocess.list2cmdline(words) if os.name == 'nt' else shlex.join(words)}"


def _own_limits(options: Options, given: Options) -> Request:
    """Our own search's ceiling on depth is a limit for another engine only if it was typed."""
    if not options.bounded:
        return Request(seconds=DEFAULT_SECONDS)
    limits = options.limits()
    return Request(
        limits.clock,
        seconds=limits.seconds or math.inf,
        depth=limits.depth if "depth" in given or limits.depth < MAX_DEPTH else UNLIMITED,
        nodes=limits.nodes if "nodes" in options else UNLIMITED,
    )


def _working_folder(options: Options) -> Path | None:
    if "dir" not in options:
        return None
    if not (folder := find_path(options["dir"])) or not folder.is_dir():
        raise InputError(f"dir must name a folder, and {quote(options['dir'])} is none.")
    return folder.absolute()


def _split_command(command: str, folder: Path | None) -> list[str]:
    """The path of a program, which may hold spaces, or else words as a shell would split them."""
    if program := _file_in(folder, command) or _file_in(Path(), command):
        return [program]
    try:
        words = shlex.split(command, posix=os.name != "nt")
    except ValueError as error:
        raise InputError(f"Cannot read the command {quote(command)}: {error}.") from None
    if not words:
        raise InputError("An outside engine needs its command, as in uci:stockfish.")
    words = [word.strip('"') for word in words] if os.name == "nt" else words
    return [_find_program(words[0], folder), *words[1:]]


def _find_program(name: str, folder: Path | None) -> str:
    """In the engine's folder, as cutechess has it, and then where a shell would look.

    The path is whole, since Windows and POSIX start a relative one from different folders.
    """
    name = os.path.expanduser(name)  # noqa: PTH111 - Path's can raise
    places = os.pathsep.join([str(folder), *os.get_exec_path()]) if folder else None
    found = _file_in(folder, name) or shutil.which(name, path=places)
    return str(Path(found).absolute()) if found else name


def _file_in(folder: Path | None, name: str) -> str | None:
    path = folder and find_path(str(folder / os.path.expanduser(name)))  # noqa: PTH111
    return str(path.absolute()) if path and path.is_file() else None

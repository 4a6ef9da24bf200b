"""Being a UCI engine."""

import math
from collections.abc import Callable
from itertools import takewhile

from plybreed.errors import InputError, check_range, known_name, printable
from plybreed.games.position import Position
from plybreed.protocols.uci import CENTIPAWNS, MILLISECONDS, word_after
from plybreed.search.analysis import Analysis
from plybreed.search.clocks import Clock
from plybreed.search.levels import TOP_LEVEL
from plybreed.search.limits import MAX_DEPTH, MAX_NODES, MAX_TABLE_MEGABYTES
from plybreed.search.requests import Request
from plybreed.serving.server import AUTHOR, VERSION, Server, follow, number
from plybreed.serving.session import Answer, Job, Session

MAX_LINES = 256
NULL_MOVE = "0000"
OPTIONS = ("hash", "level", "multipv", "ponder")


class UciServer(Server):
    def __init__(self, session: Session, send: Callable[[str], None]) -> None:
        super().__init__(session, send)
        self.position: Position | None = None
        self.lines, self.lost = 1, False
        self.commands: dict[str, Callable[[list[str]], None]] = {
            "uci": self._identify,
            "isready": self._confirm_ready,
            "setoption": self._set_option,
            "ucinewgame": lambda _: session.new_game(),
            "position": self._set_position,
            "go": self._go,
            "stop": lambda _: session.stop(),
            "ponderhit": lambda _: session.ponder_hit(),
            "quit": self._quit,
            "debug": lambda _: None,
        }

    def obey(self, line: str) -> None:
        """Unknown words before a command are skipped, as the protocol asks."""
        words = line.split()
        at = next((at for at, word in enumerate(words) if word in self.commands), 0)
        self.commands[known_name(words[at], self.commands, "command")](words[at + 1 :])

    def complain(self, message: str) -> None:
        self.send(f"info string {printable(message)}")

    def _identify(self, _: list[str]) -> None:
        session = self.session
        self.send(f"id name plybreed {VERSION} {session.name}")
        self.send(f"id author {AUTHOR}")
        self.send(
            f"option name Hash type spin default {session.table} min 1 max {MAX_TABLE_MEGABYTES}"
        )
        self.send(f"option name Level type spin default {session.level} min 1 max {TOP_LEVEL}")
        self.send(f"option name MultiPV type spin default 1 min 1 max {MAX_LINES}")
        self.send("option name Ponder type check default false")
        self.send("uciok")
        session.load()

    def _confirm_ready(self, _: list[str]) -> None:
        try:
            self.session.wait_until_ready()
        finally:
            self.send("readyok")

    def _set_option(self, words: list[str]) -> None:
        name = known_name(" ".join(takewhile("value".__ne__, words[1:])), OPTIONS, "option")
        if name == "ponder":
            return
        value = int(number(name, word_after(words, "value")))
        if name == "multipv":
            self.lines = check_range("MultiPV", value, 1, MAX_LINES)
        elif name == "hash":
            self.session.configure(table=value)
        else:
            self.session.configure(level=value)

    def _set_position(self, words: list[str]) -> None:
        self.lost = True  # a move for some other position would be worse than none
        origin = list(takewhile("moves".__ne__, words))
        if origin != ["startpos"] and origin[:1] != ["fen"]:
            raise InputError("A position is startpos, or fen and a FEN, and then any moves.")
        game = self.session.game
        position = game.position(" ".join(origin[1:]) if origin[0] == "fen" else None)
        moves = words[len(origin) + 1 :]
        self.position, self.lost = follow(position, moves, self.position, _read_move), False

    def _go(self, words: list[str]) -> None:
        try:
            if self.lost:
                raise InputError("The last position could not be read.")
            position = (self.position or self.session.game.position()).played_on()
            job = Job(position, self._read_request(position, words), self._inform, self._answer)
        except InputError as error:
            self.session.finish()
            self._answer(Answer(None, error=str(error)))
            return
        if "ponder" in words:
            self.session.ponder(job)
        elif "infinite" in words:
            self.session.think_until_stopped(job, hold=True)
        else:
            self.session.think(job)

    def _read_request(self, position: Position, words: list[str]) -> Request:
        def given(key: str, default: float) -> float:
            return number(key, word_after(words, key)) if key in words else default

        def clock(side: str) -> Clock | None:
            base, increment = (given(side + key, 0) / MILLISECONDS for key in ("time", "inc"))
            moves = max(int(given("movestogo", 0)), 0)
            return Clock(base, max(increment, 0), moves) if f"{side}time" in words else None

        listed = words[words.index("searchmoves") :] if "searchmoves" in words else []
        legal = position.legal_moves()
        depth = given("depth", 2 * given("mate", MAX_DEPTH) + 2)
        return Request(
            clock("wb"[position.mover]),
            clock("bw"[position.mover]),
            seconds=max(given("movetime", math.inf), 1) / MILLISECONDS,
            depth=min(max(int(depth), 1), MAX_DEPTH),
            nodes=max(int(given("nodes", MAX_NODES)), 1),
            moves=tuple(position.read_move(move) for move in legal if move in listed),
            lines=self.lines,
        )

    def _inform(self, found: Analysis, rank: int) -> None:
        score = f"mate {found.mate}" if found.mate else f"cp {round(found.score * CENTIPAWNS)}"
        self.send(
            f"info depth {found.depth} multipv {rank} score {score} nodes {found.nodes} "
            f"nps {round(found.nodes / max(found.seconds, 1e-6))} "
            f"time {round(found.seconds * MILLISECONDS)} pv {' '.join(found.pv)}"
        )

    def _answer(self, answer: Answer) -> None:
        if answer.error:
            self.complain(answer.error)
        ponder = f" ponder {answer.ponder}" if answer.ponder else ""
        self.send(f"bestmove {answer.move or NULL_MOVE}{ponder}")

    def _quit(self, _: list[str]) -> None:
        self.open = False


def _read_move(position: Position, move: str) -> Position:
    if move == NULL_MOVE:
        return Position(position.game, position.game.after_null_move(position.state()))
    return position.play(move)

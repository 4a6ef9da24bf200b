"""Being a UCI engine."""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from plybreed.brains.ladders import TOP_LEVEL
from plybreed.engines.server import AUTHOR, Server, count_limit, follow, number
from plybreed.engines.session import Answer, SearchJob, Session
from plybreed.engines.uci import scales
from plybreed.engines.uci.client import CENTIPAWNS, MILLISECONDS, word_after
from plybreed.games.position import Position
from plybreed.search.analysis import Analysis
from plybreed.search.clocks import Clock
from plybreed.search.limits import DEFAULT_HASH_MEGABYTES, MAX_HASH_MEGABYTES, MAX_THREADS
from plybreed.search.requests import Request
from plybreed.support.errors import InputError, check_range, known_name, printable
from plybreed.support.version import VERSION

NULL_MOVE = "0000"
NO_MOVE = "(none)"  # Stockfish's word. python-chess would play a null move as a pass
FIXED_LIMITS = {"movetime", "depth", "nodes", "mate"}
USUAL_ELO = 1500


class Option(NamedTuple):
    name: str
    type: str
    default: int | str
    bounds: tuple[int, int] | None = None
    ignored_because: str = ""
    """Clients refuse to start an engine that lacks an option in their configuration."""

    def __str__(self) -> str:
        bounds = " min {} max {}".format(*self.bounds) if self.bounds else ""
        return f"option name {self.name} type {self.type} default {self.default}{bounds}"


OPTIONS = {
    option.name.lower(): option
    for option in (
        Option("Hash", "spin", DEFAULT_HASH_MEGABYTES, (1, MAX_HASH_MEGABYTES)),
        Option("Level", "spin", TOP_LEVEL, (1, TOP_LEVEL)),
        Option("MultiPV", "spin", 1, (1, 256)),
        Option("Ponder", "check", "false"),
        Option("Move Overhead", "spin", 0, (0, 60_000)),
        Option("Threads", "spin", 1, (1, 1024)),
        Option("SyzygyPath", "string", "<empty>", None, "no tablebases are probed"),
        Option("UCI_ShowWDL", "check", "false"),
        Option("UCI_LimitStrength", "check", "false"),
        Option("UCI_Elo", "spin", USUAL_ELO, (scales.LOWEST_ELO, scales.HIGHEST_ELO)),
    )
}


class UciServer(Server):
    keepalive = "info string thinking\n"

    def __init__(self, session: Session, send: Callable[[str], None]) -> None:
        super().__init__(session, send)
        self.position: Position | None = None
        self.position_error: str | None = None
        self.multipv, self.move_overhead = 1, 0.0
        self.level, self.elo = TOP_LEVEL, USUAL_ELO
        self.limits_strength = self.shows_wdl = False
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

    def execute(self, line: str) -> None:
        """Unknown words before a command are skipped, as the protocol asks."""
        words = line.split()
        at = next((at for at, word in enumerate(words) if word in self.commands), 0)
        self.commands[known_name(words[at], self.commands, "command")](words[at + 1 :])

    def report_error(self, message: str) -> None:
        self.send(f"info string {printable(message)}")

    def _identify(self, _: list[str]) -> None:
        session = self.session
        self.send(f"id name plybreed {VERSION} {session.name}")
        self.send(f"id author {AUTHOR}")
        for option in OPTIONS.values():
            self.send(str(option))
        self.send("uciok")
        session.load()

    def _confirm_ready(self, _: list[str]) -> None:
        try:
            self.session.wait_until_ready()
        finally:
            self.send("readyok")

    def _set_option(self, words: list[str]) -> None:
        named = list(takewhile("value".__ne__, words))
        option = OPTIONS[known_name(" ".join(named[1:]), OPTIONS, "option")]
        text = " ".join(words[len(named) + 1 :])
        if option.ignored_because:
            if text.lower() not in (str(option.default), ""):
                self.report_error(f"{option.name} has no effect: {option.ignored_because}.")
        elif option.bounds:
            value = check_range(option.name, int(number(option.name, text)), *option.bounds)
            match option.name:
                case "Hash":
                    self.session.configure(hash_megabytes=value)
                case "Level":
                    self.level = value
                case "UCI_Elo":
                    self.elo = value
                case "Threads":
                    self.session.configure(threads=min(value, MAX_THREADS))
                case "MultiPV":
                    self.multipv = value
                case "Move Overhead":
                    self.move_overhead = value / MILLISECONDS
        elif option.name == "UCI_ShowWDL":
            self.shows_wdl = _is_true(option, text)
        elif option.name == "UCI_LimitStrength":
            self.limits_strength = _is_true(option, text)
        self.session.configure(
            level=scales.level_for(self.elo) if self.limits_strength else self.level
        )

    def _set_position(self, words: list[str]) -> None:
        origin, self.position_error = list(takewhile("moves".__ne__, words)), None
        try:
            if origin != ["startpos"] and origin[:1] != ["fen"]:
                raise InputError("A position is startpos, or fen and a FEN, and then any moves.")
            start = self.session.game.position(" ".join(origin[1:]) if origin[0] == "fen" else None)
            self.position = follow(start, words[len(origin) + 1 :], self.position, _read_move)
        except InputError as error:
            self.position_error = f"The last position could not be read. {error}"
            raise

    def _go(self, words: list[str]) -> None:
        """A GUI waits for `bestmove` whatever happens, and no move beats one for another board."""
        position = (self.position or self.session.game.position()).played_on()
        request = self._read_request(position, words)
        send_info = partial(
            self._send_info, scales.share_of_material(position) if self.shows_wdl else None
        )
        job = SearchJob(position, request, send_info, self._send_answer, self.position_error)
        if position.outcome and not self.position_error:
            self.session.finish()
            self.send(f"info depth 0 score {'cp' if position.outcome.winner is None else 'mate'} 0")
        if "ponder" in words:
            self.session.ponder(job)
        elif "infinite" in words:
            self.session.search_infinite(job, hold=True)
        else:
            self.session.search(job)

    def _read_request(self, position: Position, words: list[str]) -> Request:
        def given(key: str, default: float = math.inf) -> float:
            try:
                return number(key, word_after(words, key)) if key in words else default
            except InputError as error:
                self.report_error(f"{error} It is ignored.")
                return default

        def clock(side: str) -> Clock | None:
            left, increment = given(f"{side}time"), max(given(f"{side}inc", 0), 0)
            if left == math.inf and not increment:
                return None
            left = 0 if left == math.inf else left
            return Clock(left / MILLISECONDS, increment / MILLISECONDS, moves_to_go)

        moves_to_go = max(int(given("movestogo", 0)), 0)
        own, other = clock("wb"[position.mover]), clock("bw"[position.mover])
        if own == other == Clock(0, 0, moves_to_go) and FIXED_LIMITS.intersection(words):
            own = other = None  # as Stockfish reads two empty clocks
        mate = given("mate")
        return Request(
            own,
            other,
            seconds=given("movetime") / MILLISECONDS,
            depth=count_limit(given("depth", 2 * mate + 2)),
            nodes=count_limit(given("nodes")),
            moves=_read_searchmoves(position, words),
            lines=self.multipv,
            overhead=self.move_overhead,
            mate=max(int(mate), 0) if mate < math.inf else 0,
        )

    def _send_info(self, material: float | None, found: Analysis, multipv: int) -> None:
        score = f"mate {found.mate}" if found.mate else f"cp {round(found.score * CENTIPAWNS)}"
        if material is not None:
            score += " wdl {} {} {}".format(*scales.win_draw_loss(found, material))
        scored = f" score {score}" if found.depth else ""
        self.send(
            f"info depth {found.depth} multipv {multipv}{scored} nodes {found.nodes} "
            f"nps {round(found.nodes / max(found.seconds, 1e-6))} "
            f"time {round(found.seconds * MILLISECONDS)} pv {' '.join(found.pv)}"
        )

    def _send_answer(self, answer: Answer) -> None:
        if answer.error:
            self.report_error(answer.error)
        ponder = f" ponder {answer.ponder}" if answer.ponder else ""
        self.send(f"bestmove {answer.move or (NO_MOVE if answer.error else NULL_MOVE)}{ponder}")

    def _quit(self, _: list[str]) -> None:
        self.open = False


def _is_true(option: Option, text: str) -> bool:
    return known_name(text, ("true", "false"), f"value of {option.name}") == "true"


def _read_searchmoves(position: Position, words: list[str]) -> tuple[int, ...]:
    codes = set()
    for word in words[words.index("searchmoves") :] if "searchmoves" in words else ():
        with suppress(InputError):  # other arguments may follow
            codes.add(position.read_move(word))
    return tuple(code for code in position.move_codes().tolist() if code in codes)


def _read_move(position: Position, move: str) -> Position:
    if move == NULL_MOVE:
        return Position(position.game, position.game.after_null_move(position.state()))
    return position.play(move)

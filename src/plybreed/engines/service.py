"""Carrying a protocol over standard input and output, or over a loopback socket."""

import os
import socket
import stat
import time
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from pkgutil import resolve_name
from typing import IO, NamedTuple

import psutil

from plybreed.engines.connection import Connection, Log
from plybreed.engines.printing import prints_relayed
from plybreed.engines.server import Server
from plybreed.engines.session import Session
from plybreed.games.game import Game
from plybreed.support.cancellation import LONGEST_WAIT
from plybreed.support.errors import InputError

SERVERS = {
    "uci": "uci.server:UciServer",
    "hub": "hub.server:HubServer",
    "gomocup": "gomocup.server:GomocupServer",
    "json": "json_lines.server:JsonServer",
}
LOOPBACK = "127.0.0.1"
STDIN, STDOUT = 0, 1
SCRIPT_SECONDS = 0.5  # a script's input has ended before its last search is this old
KEEPALIVE_SECONDS = 1.0


class GuiGoneError(Exception):
    pass


class Service(NamedTuple):
    game: Game
    player: str
    protocol: str
    seed: int | None = None
    log: Path | None = None

    def serve_standard_streams(self, parent: int) -> None:
        """`parent` is the process that started us. Commands from a file may outlive it."""
        from_file = stat.S_ISREG(os.fstat(STDIN).st_mode)
        existed = psutil.pid_exists(parent)

        def orphaned() -> bool:
            """POSIX gives an orphan a new parent, and Windows keeps the id of the dead one."""
            return not from_file and (os.getppid(), psutil.pid_exists(parent)) != (parent, existed)

        # Python aborts at exit if a thread is reading sys.stdin, or complains if sys.stdout broke.
        reader = os.fdopen(STDIN, "rb", closefd=False)
        writer = os.fdopen(STDOUT, "wb", buffering=0, closefd=False)
        self.converse(reader, writer, orphaned, relay_prints=True)

    def converse(
        self,
        reader: IO[bytes],
        writer: IO[bytes],
        orphaned: Callable[[], bool] = lambda: False,
        relay_prints: bool = False,
    ) -> None:
        """Until the other side quits or has gone, or all its commands have been answered."""
        server_type: type[Server] = resolve_name(f"{__package__}.{SERVERS[self.protocol]}")
        with ExitStack() as stack:
            connection = Connection(writer, server_type.line_ending, Log(self.log))
            stack.callback(connection.close)
            if relay_prints and (prefix := server_type.message_prefix):
                stack.enter_context(prints_relayed(lambda line: connection.send(prefix + line)))
            session = stack.enter_context(closing(Session(self.game, self.player, self.seed)))
            server = server_type(session, connection.send)
            session.while_waiting = lambda: _check_on_gui(connection, server, orphaned)
            connection.start_reading(reader, server.last_command)
            with suppress(GuiGoneError):
                _answer_commands(connection, server)
            server.open = False

    def listen(self, port: int, announce: Callable[[str], None]) -> None:
        """Serve one connection after another, each with a fresh player, for ever."""
        try:
            listener = socket.create_server((LOOPBACK, port))
        except OSError as error:
            reason = os.strerror(error.errno or 0)
            raise InputError(f"Cannot listen on port {port}: {reason}. Choose another.") from None
        with listener:
            announce(f"{LOOPBACK}:{listener.getsockname()[1]}")
            listener.settimeout(LONGEST_WAIT)
            while True:
                with suppress(TimeoutError, ConnectionError):
                    self._serve_socket(listener.accept()[0])

    def _serve_socket(self, peer: socket.socket) -> None:
        with peer, peer.makefile("rb") as reader, peer.makefile("wb") as writer:
            peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            try:
                self.converse(reader, writer)
            finally:
                with suppress(OSError):
                    peer.shutdown(socket.SHUT_RDWR)  # which wakes the thread that reads


def _answer_commands(connection: Connection, server: Server) -> None:
    for command in connection.commands(server.session.while_waiting):
        try:
            if isinstance(command, InputError):
                raise command
            server.execute(command)
        except InputError as error:
            server.report_error(str(error))
        if not server.open:
            return
    server.session.finish()


def _check_on_gui(connection: Connection, server: Server, orphaned: Callable[[], bool]) -> None:
    """The end of input may be that of a piped script, whose reader still wants its answers."""
    if connection.broken or orphaned():
        raise GuiGoneError
    searching_since, ended_at = server.session.searching_since, connection.input_ended_at
    if searching_since is None or ended_at is None:
        return
    if ended_at - searching_since > SCRIPT_SECONDS and not connection.has_commands:
        if connection.told_to_end:
            raise GuiGoneError
        server.session.interrupt()
    elif time.perf_counter() - max(connection.written_at, searching_since) > KEEPALIVE_SECONDS:
        connection.write(server.keepalive)

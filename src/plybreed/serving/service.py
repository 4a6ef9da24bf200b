"""Carrying a protocol over standard input and output, or over a loopback socket."""

import os
import socket
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from datetime import datetime
from pkgutil import resolve_name
from typing import IO, NamedTuple

from plybreed.errors import InputError, printable
from plybreed.games.game import Game
from plybreed.serving.server import Server
from plybreed.serving.session import Session

SERVERS = {
    "uci": "uci:UciServer",
    "hub": "hub:HubServer",
    "gomocup": "gomocup:GomocupServer",
    "json": "json_lines:JsonServer",
}
LOOPBACK = "127.0.0.1"
MAX_LINE_BYTES = 200_000  # the longest game of chess fits three times


class Service(NamedTuple):
    game: Game
    player: str
    protocol: str
    seed: int | None = None
    log: IO[str] | None = None

    def converse(self, reader: IO[bytes], writer: IO[bytes]) -> None:
        """Until the other side quits or its input ends."""
        server_type: type[Server] = resolve_name(f"{__package__}.{SERVERS[self.protocol]}")
        writing = threading.Lock()

        def send(line: str) -> None:
            with writing, suppress(OSError):  # a GUI that has gone is noticed by the reader
                self._note("<", line)
                writer.write((line + server_type.line_ending).encode(errors="replace"))
                writer.flush()

        with closing(Session(self.game, self.player, self.seed)) as session:
            server = server_type(session, send)
            while server.open and (data := reader.readline(MAX_LINE_BYTES)):
                if len(data) == MAX_LINE_BYTES:
                    server.complain(f"A line has at most {MAX_LINE_BYTES:,} bytes.")
                    while data and not data.endswith(b"\n"):
                        data = reader.readline(MAX_LINE_BYTES)
                elif line := data.decode("utf-8-sig", "replace").strip():
                    self._note(">", line)
                    server.hear(line)
            if server.open:  # commands piped from a file are answered in full
                session.finish()

    def listen(self, port: int, announce: Callable[[str], None]) -> None:
        """Serve one connection after another, each with a fresh player, for ever."""
        try:
            listener = socket.create_server((LOOPBACK, port))
        except OSError as error:
            reason = os.strerror(error.errno or 0)
            raise InputError(f"Cannot listen on port {port}: {reason}. Choose another.") from None
        with listener:
            announce(f"{LOOPBACK}:{listener.getsockname()[1]}")
            while True:
                connection, _ = listener.accept()
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
                with (
                    suppress(ConnectionError),
                    connection,
                    connection.makefile("rb") as reader,
                    connection.makefile("wb") as writer,
                ):
                    self.converse(reader, writer)

    def _note(self, direction: str, line: str) -> None:
        if self.log:
            self.log.write(f"{datetime.now():%H:%M:%S.%f} {direction} {printable(line)}\n")

"""Ctrl-C, a batch queue's SIGTERM and a closed terminal's SIGHUP all stop a command alike.

The first becomes a KeyboardInterrupt in the main thread, so the command saves as it unwinds. A
second Ctrl-C ends the process at once. Python runs a handler only between its own instructions, so
a thread listens too: it answers even while the main thread is in a kernel.
"""

import atexit
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NoReturn

SIGNALS = [it for it in signal.Signals if it.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")]
KERNEL_SECONDS = 5.0  # the wait for the main thread to hear of a signal
ECHO_SECONDS = 0.1  # `timeout` signals a process, and then its whole group
EXIT_SECONDS = 1.0  # Python's own exit waits for a thread that is compiling
RETRY_SECONDS = 0.05


class _State:
    received = 0
    """The first signal's number."""
    owed = False
    """Whether its KeyboardInterrupt is still to be raised."""
    held = 0
    """How many `uninterrupted` blocks the main thread is in."""
    acknowledged = threading.Lock()


_state = _State()


@contextmanager
def stopping_on_signals() -> Iterator[None]:
    """For a whole command. After a signal the process ends with the block, and its children too."""
    reader, writer = socket.socketpair()
    writer.setblocking(False)
    threading.Thread(target=_listen, args=(reader,), daemon=True).start()
    wakeup, hook = signal.set_wakeup_fd(writer.fileno()), sys.unraisablehook
    sys.unraisablehook = lambda lost: _retry() if _is_ours(lost.exc_value) else hook(lost)
    heeded = [it for it in SIGNALS if it == signal.SIGINT or signal.getsignal(it) != signal.SIG_IGN]
    handlers = {number: signal.signal(number, _handle) for number in heeded}  # as nohup asks
    try:
        yield
    finally:
        if _state.received:
            with suppress(OSError):
                sys.stdout.flush()
            _later(EXIT_SECONDS, _exit, _state.received)
            sys.exit(128 + _state.received)
        for number, handler in handlers.items():
            signal.signal(number, handler)
        signal.set_wakeup_fd(wakeup)
        sys.unraisablehook = hook
        writer.close()


@contextmanager
def uninterrupted() -> Iterator[None]:
    """For a short write that must not be torn. A signal takes effect when the block ends."""
    main = threading.current_thread() is threading.main_thread()
    _state.held += main
    try:
        yield
    finally:
        _state.held -= main
        if main:
            _raise_if_owed()


def run_then_save(work: Callable[[], None], save: Callable[[], None]) -> None:
    """Save however the work ends, even if a signal comes just as it ends by itself.

    A closed terminal does that: it fails a read, and then signals. Only one KeyboardInterrupt is
    ever raised, so if it strikes before signals are held, it cannot strike the saving too.
    """
    try:
        try:
            work()
        finally:
            _state.held = 1
    finally:
        try:
            save()
        finally:
            _state.held = 0
    _raise_if_owed()


def descendants(process_id: int) -> list[Any]:
    import psutil

    try:
        return psutil.Process(process_id).children(recursive=True)
    except psutil.Error:
        return []


def kill_all(processes: Iterable[Any]) -> None:
    import psutil

    for process in processes:
        with suppress(psutil.Error):
            process.kill()


@atexit.register
def _leave_no_process() -> None:
    if _state.received:
        kill_all(descendants(os.getpid()))


def _handle(number: int, frame: Any) -> None:
    if not _state.received:
        _state.received, _state.owed = number, True
        if signal.Signals(number).name == "SIGHUP":
            _leave_terminal()
        _acknowledge()
    _raise_if_owed()


def _acknowledge() -> None:
    """Once, from whichever thread hears first."""
    if _state.acknowledged.acquire(blocking=False):
        with suppress(OSError):
            os.write(2, b"\nStopping. Press Ctrl-C again to stop at once.\n")


def _raise_if_owed() -> None:
    if _state.owed and not _state.held:
        _state.owed = False
        raise KeyboardInterrupt


def _is_ours(error: BaseException | None) -> bool:
    return bool(_state.received) and isinstance(error, KeyboardInterrupt)


def _retry() -> None:
    """Python drops an exception that is raised in a finalizer or a callback."""
    _state.owed = True
    _later(RETRY_SECONDS, signal.raise_signal, signal.SIGTERM)


def _leave_terminal() -> None:
    """Writing to one that is closed would fail, and cut the saving short."""
    for stream in (1, 2):
        try:
            os.write(stream, b"")
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream)


def _listen(reader: socket.socket) -> None:
    """Only Ctrl-C insists: a terminal or a batch queue may well send its signal twice."""
    with reader:
        numbers = (it[0] for it in iter(lambda: reader.recv(1), b""))
        # The web server handles signals itself for a time, and then passes them on.
        ours = (number for number in numbers if signal.getsignal(number) is _handle)
        if first := next(ours, 0):
            _acknowledge()
            _later(KERNEL_SECONDS, lambda: _state.received or _exit(first))
            echoes_end = time.monotonic() + ECHO_SECONDS
            if any(it == signal.SIGINT and time.monotonic() > echoes_end for it in ours):
                _exit(first)


def _later(seconds: float, function: Callable[..., object], *arguments: object) -> None:
    timer = threading.Timer(seconds, function, arguments)
    timer.daemon = True
    timer.start()


def _exit(number: int) -> NoReturn:
    kill_all(descendants(os.getpid()))
    os._exit(128 + number)

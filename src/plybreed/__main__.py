import gc
import sys
import threading
from typing import Any

from plybreed.support.interrupts import stopping_on_signals

START_SECONDS = 1.0


def main() -> None:
    """Signals are heeded from before the command line is imported, which takes a moment.

    Starting makes many objects and little garbage, so the collector sits it out, and the exit too.
    """
    gc.disable()
    resuming = threading.Timer(START_SECONDS, gc.enable)
    resuming.daemon = True
    resuming.start()
    try:
        with stopping_on_signals():
            from plybreed.cli import app, run

            # Typer would read the annotations of every command, to run one.
            named = [it for it in app.registered_commands if [_name_of(it)] == sys.argv[1:2]]
            app.registered_commands = named or app.registered_commands
            run()
    finally:
        gc.freeze()


def _name_of(command: Any) -> str:
    return command.name or command.callback.__name__


if __name__ == "__main__":
    main()

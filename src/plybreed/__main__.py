import gc
import os
import signal
import threading

from plybreed.support.interrupts import stopping_on_signals

START_SECONDS = 1.0
YOUNG_OBJECTS = 50_000  # so that a batch of games has come and gone before any is looked at


def main() -> None:
    """Signals are heeded from before the command line is imported, which takes a moment.

    Starting makes many objects and little garbage, so the collector sits it out, and the exit too.
    """
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")  # or its idle threads spin for 0.1 s
    gc.disable()
    gc.set_threshold(YOUNG_OBJECTS)
    resuming = threading.Timer(START_SECONDS, gc.enable)
    resuming.daemon = True
    resuming.start()
    try:
        with stopping_on_signals():
            from plybreed.cli import run

            run()
    finally:
        gc.freeze()
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            signal.signal(signal.SIGINT, signal.SIG_DFL)  # the exit may yet wait for a thread


if __name__ == "__main__":
    main()

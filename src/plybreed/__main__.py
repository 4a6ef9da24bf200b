from plybreed.support.interrupts import stopping_on_signals


def main() -> None:
    """Signals are heeded from before the command line is imported, which takes a moment."""
    with stopping_on_signals():
        from plybreed.cli import run

        run()


if __name__ == "__main__":
    main()

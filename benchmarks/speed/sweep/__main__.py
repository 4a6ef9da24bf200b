import argparse
import json
import os
import pkgutil
import sys
import time
from collections.abc import Iterator
from contextlib import chdir
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed import sweep
from benchmarks.speed.sweep.rows import MOST_ROUNDS, Figure, Row, measure

UNITS = (1, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns")


def chosen_rows(words: list[str]) -> Iterator[Row]:
    for area in pkgutil.iter_modules(sweep.__path__):
        if area.name not in ("__main__", "rows"):
            for row in import_module(f"{sweep.__name__}.{area.name}").rows():
                title = f"{area.name}: {row.title}"
                if all(word in title for word in words):
                    yield row._replace(title=title)


def line(figure: Figure) -> str:
    size, unit = next((it for it in UNITS if figure.seconds >= it[0]), UNITS[-1])
    spread = f"{min(figure.speeds):.2f} to {max(figure.speeds):.2f}" * (len(figure.speeds) > 1)
    cells = figure.title, f"{figure.seconds / size:.3g} {unit}", figure.beside
    return f"| {' | '.join(cells)} | {figure.speed:.2f} | {spread} | {figure.target:.3g} |"


def measure_all(rows: list[Row], most_rounds: int) -> list[Figure]:
    """A row that fails is reported, and the rest go on."""
    figures = []
    with TemporaryDirectory() as folder, chdir(folder):
        for row in rows:
            started = time.perf_counter()
            try:
                figures.append(measure(row, most_rounds))
                said = f"{line(figures[-1])} in {time.perf_counter() - started:.1f} s"
            except Exception as error:
                said = f"FAILED {row.title}: {repr(error)[:500]}"
            print(said, file=sys.stderr, flush=True)
    return sorted(figures, key=lambda it: it.share_of_target)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=sweep.__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("words", nargs="*")
    parser.add_argument("--list", action="store_true", help="only name the rows")
    parser.add_argument("--once", action="store_true", help="time one round of each")
    parser.add_argument("--json", type=Path, help="also write the figures there")
    given = parser.parse_args()
    sys.path[:] = map(os.path.abspath, sys.path)  # since the rows run in a folder of their own
    rows = list(chosen_rows(given.words))
    if given.list:
        print(*(it.title for it in rows), sep="\n")
        return
    figures = measure_all(rows, 1 if given.once else MOST_ROUNDS)
    print("| Work | Ours, each | Beside | Speed | Its range | Target |\n" + "|---" * 6 + "|")
    print(*map(line, figures), sep="\n")
    if given.json:
        given.json.write_text(json.dumps([it._asdict() for it in figures]))
    sys.exit(len(figures) < len(rows) or not rows)


if __name__ == "__main__":
    main()

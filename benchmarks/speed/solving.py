"""Solves games whose values are known, and times each.

python -m benchmarks.speed.solving [WORD]    # only the games whose names have that word
"""

import sys
from pathlib import Path

import plybreed

DOMINEERING = Path(__file__).parents[2] / "tests" / "cases" / "domineering.py"
CONNECT_FOUR = {(4, 4): 0, (5, 4): 0, (5, 5): 0, (6, 4): -1, (7, 4): 0, (6, 5): 0, (6, 6): -1}
FIRST_SIDE_GETS = {
    "kuhn-poker": -1 / 18,  # Kuhn, 1950
    "leduc-poker": -0.0856,  # OpenSpiel
    "pig": 2 * 0.5306 - 1,  # Neller and Presser, 2004
    **{  # John Tromp's table
        f"connect-four,width={width},height={height}": value
        for (width, height), value in CONNECT_FOUR.items()
    },
    **{  # Breuker, Uiterwijk and van den Herik, 2000
        f"{DOMINEERING},size={size}": value for size, value in {4: 1, 5: -1, 6: 1, 7: 1}.items()
    },
}


def main(word: str = "") -> None:
    wrong = 0
    for name, value in FIRST_SIDE_GETS.items():
        if word in name:
            found = plybreed.solve(name, minutes=30)
            is_right = found.returns is not None and abs(found.returns[0] - value) < 1e-4
            known = sum(it is not None for it in found.moves.values())
            print(
                f"{Path(name).name}: {found.returns}, {'right' if is_right else 'WRONG'}, with "
                f"{known} of {len(found.moves)} moves; {found.positions:,} positions in "
                f"{found.seconds:.1f} s",
                flush=True,
            )
            wrong += not is_right
    sys.exit(bool(wrong))


if __name__ == "__main__":
    main(*sys.argv[1:])

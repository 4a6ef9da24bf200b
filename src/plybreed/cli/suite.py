"""`plybreed suite`"""

from __future__ import annotations

import time
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument

from plybreed.cli.common import AsJson, GameName, PlayerName, Seed, Workers, report, tell
from plybreed.support.errors import check_range

if TYPE_CHECKING:
    from plybreed.arena.events.reviews.suites import Attempt


def suite(
    game: GameName,
    player: PlayerName,
    file: Annotated[Path, Argument(metavar="FILE", help="EPD positions with bm, am or dm.")],
    seed: Seed = 1,
    workers: Workers = None,
    as_json: AsJson = False,
) -> None:
    """Run a player over a suite of test positions."""
    from plybreed.arena.events.reviews.suites import attempts
    from plybreed.cli.progress import Display
    from plybreed.games.catalogue import load_game
    from plybreed.native import MAX_SEED
    from plybreed.players.loading import load_player
    from plybreed.records.epd import read_problems

    problems = read_problems(file.expanduser(), rules := load_game(game))
    solver, seed = load_player(player, rules), check_range("The seed", seed, 0, MAX_SEED)
    done, started = list["Attempt"](), time.perf_counter()
    try:
        with Display() as display, closing(attempts(solver, problems, seed, workers)) as results:
            for attempt in results:
                done.append(attempt)
                display.update(len(done) / len(problems), lambda: _tally(done))
    except KeyboardInterrupt:
        tell(f"So far: {_tally(done)}.")
        raise
    failures = [it for it in done if not it.solved]
    facts = {
        "positions": len(done),
        "solved": len(done) - len(failures),
        "failed": [it.problem.id for it in failures],
        "moves": [it.move for it in done],
        "seconds": time.perf_counter() - started,
    }
    report(
        as_json, facts, "\n".join([*map(_describe, failures), f"{solver.name}: {_tally(done)}."])
    )


def _tally(done: list[Attempt]) -> str:
    return f"{sum(it.solved for it in done):,} of {len(done):,} solved"


def _describe(attempt: Attempt) -> str:
    problem, describe = attempt.problem, attempt.problem.position.describe
    if attempt.move is None:
        return f"{problem.id}: {attempt.fault}"
    played = f"{problem.id}: played {describe(attempt.move)}"
    if attempt.move in problem.avoid:
        return f"{played}, which is to be avoided"
    wanted, mate = list(map(describe, problem.best)), problem.mate or 0
    if mate < 0 and not wanted:
        return f"{played}, and did not see that it is mated in {-mate}"
    return f"{played}, not {' or '.join(wanted + [f'a mate in {mate}'] * (mate > 0))}"

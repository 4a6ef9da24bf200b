"""How much of a clock's share a move gets: more while the search is unsure, less once it is not."""

from plybreed.brains.seats import UNIT
from plybreed.native import Words, shared
from plybreed.search.alpha_beta.thread import SearchThread
from plybreed.search.stopwatch import HARD, SOFT, is_past

PATIENCE = (2.4, 1.9, 1.55, 1.3, 1.15, 1.05, 0.95)  # by the iterations that kept the best move
WORRY = 0.6  # the further share of the time for each unit that the score has fallen
LEAST_WORRY, MOST_WORRY = -0.1, 0.5
SCORES_BACK = 3  # iterations


@shared
def has_time(thread: SearchThread) -> bool:
    """Whether another iteration may start."""
    root, stopwatch = thread.root, thread.task.stopwatch
    soft, hard, done = stopwatch.budget[SOFT], stopwatch.budget[HARD], root.depth[0]
    if soft < hard and not thread.setup.has_returns:  # or else it has a fixed time, or no unit
        soft *= stretch(root.best_moves[:done], root.best_scores[:done])
    return not is_past(stopwatch, min(soft, hard))


@shared
def stretch(moves: Words, scores: Words) -> float:
    """What to multiply the soft limit by, given each iteration's best move and score."""
    steady = 0
    while steady + 1 < min(len(moves), len(PATIENCE)) and moves[-2 - steady] == moves[-1]:
        steady += 1
    fall = scores[max(len(scores) - 1 - SCORES_BACK, 0)] - scores[-1]
    return PATIENCE[steady] * (1 + min(max(WORRY * fall / UNIT, LEAST_WORRY), MOST_WORRY))

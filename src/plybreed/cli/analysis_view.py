"""An analysis, as people read it."""

from itertools import groupby
from textwrap import fill

from rich.console import Console

from plybreed.brains.brain import Term
from plybreed.cli.board import Marks, print_board
from plybreed.games.position import Position
from plybreed.search.analysis import Analysis, moves_to_mate

PAGE_WIDTH = 79


def draw(position: Position, best: str) -> None:
    print_board(Console(), position.board(position.mover), Marks(hint=position.path(best)))


def describe(position: Position, name: str, analysis: Analysis, terms: list[Term]) -> list[str]:
    """Paragraphs: the move, then each move's score and the evaluation's terms, if there are any."""
    side, best = position.game.side_names[position.mover], position.describe(analysis.best)
    if analysis.samples:
        return [f"{side} to move: {name} plays {best}.", _chances(position, analysis)]
    outlook = _mate(analysis.mate) if analysis.mate else f"score {analysis.score:.10g}"
    if analysis.depth == 0 and analysis.nodes == 0:
        outlook = "no score"
    lines = [f"{side} to move: {name} plays {best} ({outlook})."]
    if analysis.depth > 1 or len(analysis.pv) > 1:
        lines.append(
            f"Depth {analysis.depth}, {analysis.nodes:,} nodes in {analysis.seconds:.2f} s."
        )
        lines.append(
            fill(
                _line(position, analysis.pv),
                PAGE_WIDTH,
                initial_indent="Line: ",
                subsequent_indent=" " * 6,
                break_on_hyphens=False,
            )
        )
    blocks = ["\n".join(lines)]
    if analysis.moves:
        blocks.append(_scores(position, analysis.moves, searched=bool(terms) or analysis.depth > 1))
    return [*blocks, _terms(side, terms)] if terms else blocks


def _chances(position: Position, analysis: Analysis) -> str:
    chances, errors = analysis.moves or {}, analysis.errors or {}
    effort = f"{analysis.nodes:,} nodes in {analysis.seconds:.2f} s"
    if analysis.samples == 1 and not any(errors.values()):
        heading = f"Chances of winning, with nothing left to guess ({effort}):"
    else:
        heading = (
            f"Chances of winning and their standard errors, over {analysis.samples:,} guesses at "
            f"what is hidden\n(depth {analysis.depth}, {effort}):"
        )
    rows = (
        f"  {position.describe(move):10}{chance:7.1%}"
        + f" ± {errors[move]:.1%}" * bool(errors[move])
        for move, chance in chances.items()
    )
    return "\n".join([heading, *rows])


def _mate(moves: int) -> str:
    return f"{'wins' if moves > 0 else 'loses'} in {abs(moves)}"


def _line(position: Position, moves: list[str]) -> str:
    names = []
    for move in moves:
        names.append(position.describe(move))
        position = position.play(move)
    return " ".join(names)


def _scores(position: Position, scores: dict[str, float], searched: bool) -> str:
    lines = []
    for score, group in groupby(scores, key=scores.__getitem__):
        mate = moves_to_mate(position, [], score) if searched else None
        label = f"{_mate(mate) if mate else format(score, '.10g'):>12}  "
        names = " ".join(map(position.describe, group))
        lines.append(
            fill(
                names,
                PAGE_WIDTH,
                initial_indent=label,
                subsequent_indent=" " * len(label),
                break_on_hyphens=False,
            )
        )
    return "\n".join(lines)


def _terms(side: str, terms: list[Term]) -> str:
    width = max(len(term.feature) for term in terms) + 2
    rows = [
        f"  {term.feature:{width}}{term.lead:8.4g}{term.weight:9.4g}{term.score:+10.3f}"
        for term in terms
        if term.lead
    ]
    total = f"  {'total':{width + 17}}{sum(term.score for term in terms):+10.3f}"
    if not rows:
        return f"Without search, the position scores 0 for {side}: every feature is level."
    return "\n".join(
        [
            f"Without search, for {side}:",
            f"  {'':{width}}{'lead':>8}{'weight':>9}{'score':>10}",
            *rows,
            total,
        ]
    )

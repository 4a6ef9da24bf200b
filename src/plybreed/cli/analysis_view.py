"""An analysis, as people read it."""

from itertools import groupby
from textwrap import fill, indent

from rich.console import Console

from plybreed.brains.brain import Term
from plybreed.cli.board import Marks, dressed_board, print_board
from plybreed.cli.common import columns
from plybreed.games.position import Position
from plybreed.search.analysis import Analysis, best_first, moves_to_mate, plies_to_mate

PAGE_WIDTH, MOVES_SHOWN = 79, 8
RESULTS = {0.0: "loss", 0.5: "draw", 1.0: "win"}


def draw(position: Position, best: str) -> None:
    print_board(Console(), dressed_board(position, position.mover), Marks(hint=position.path(best)))


def describe(position: Position, name: str, analysis: Analysis, terms: list[Term]) -> list[str]:
    """Paragraphs: the move, then each move's score and the evaluation's terms, if there are any."""
    side, best = position.game.side_names[position.mover], position.describe(analysis.best)
    if analysis.policy:
        return [f"{side} to move: {name} plays {best}.", _policy(position, analysis)]
    if analysis.samples:
        return [f"{side} to move: {name} plays {best}.", _samples(position, analysis)]
    score = _mate(analysis.mate) if analysis.mate else _verdict(analysis)
    if analysis.depth == 0 and analysis.nodes == 0:
        score = "no score"
    lines = [f"{side} to move: {name} plays {best} ({score})."]
    if analysis.depth > 1 or len(analysis.pv) > 1:
        unit = "simulations" if analysis.visits else "nodes"
        lines.append(
            f"Depth {analysis.depth}, {analysis.nodes:,} {unit} in {analysis.seconds:.2f} s."
        )
        lines.append(_wrapped("Line: ", _line(position, analysis.pv)))
    if len(known := [it for it in analysis.returns or () if it is not None]) > 1:
        returns = zip(position.game.side_names, map(_points, known), strict=True)
        lines.append(
            _wrapped(
                f"{_prospect_name(analysis, 's').capitalize()}: ", ", ".join(map(" ".join, returns))
            )
        )
    blocks = ["\n".join(lines)]
    if analysis.visits:
        blocks.append(_visits(position, analysis))
    elif analysis.moves and analysis.returns:
        rows = [[position.describe(move), _points(it)] for move, it in analysis.moves.items()]
        blocks.append(
            f"Each move's {_prospect_name(analysis)}:\n{indent(columns(rows, left={0}), '  ')}"
        )
    elif analysis.moves and analysis.chances:
        rows = [[position.describe(move), f"{it:.2%}"] for move, it in analysis.moves.items()]
        blocks.append(f"Chances of winning:\n{indent(columns(rows, left={0}), '  ')}")
    elif analysis.moves:
        blocks.append(_scores(position, analysis.moves, searched=bool(terms) or analysis.depth > 1))
    return [*blocks, _terms(side, terms)] if terms else blocks


def _wrapped(label: str, text: str) -> str:
    margin = " " * len(label)
    return fill(
        text, PAGE_WIDTH, initial_indent=label, subsequent_indent=margin, break_on_hyphens=False
    )


def _prospect_name(analysis: Analysis, plural: str = "") -> str:
    return f"score{plural} at the horizon" if analysis.at_horizon else f"expected return{plural}"


def _points(expected: float) -> str:
    return f"{expected:z,.{0 if abs(expected) >= 1000 else 2}f}"


def _verdict(analysis: Analysis) -> str:
    if analysis.returns:
        name = "proven return" if analysis.proven else _prospect_name(analysis)
        return f"{name} {_points(analysis.score)}"
    if analysis.visits is not None:
        win_rate = (analysis.win_rates or {}).get(analysis.best)
        if win_rate is None:
            return "untried, since the moves that were tried lose"
        return f"a proven {RESULTS[win_rate]}" if analysis.proven else f"win rate {win_rate:.1%}"
    if analysis.chances:
        return f"chance of winning {analysis.score:.2%}"
    return (analysis.depth > 1 and _forced_end(analysis.score)) or f"score {analysis.score:.10g}"


def _visits(position: Position, analysis: Analysis) -> str:
    visits, heading = analysis.visits or {}, "mean" if analysis.returns else "win rate"
    if analysis.returns:
        results = {move: _points(it) for move, it in (analysis.mean_returns or {}).items()}
    else:
        results = {move: f"{it:.1%}" for move, it in (analysis.win_rates or {}).items()}
    rows = [[position.describe(it), f"{visits[it]:,}", results.get(it, "")] for it in visits]
    return _move_table(["move", "visits", heading], rows, analysis)


def _policy(position: Position, analysis: Analysis) -> str:
    policy = best_first(analysis.policy or {}, analysis.best)
    rows = [[position.describe(move), f"{it:.1%}"] for move, it in policy.items()]
    table = _move_table(["move", "probability"], rows, analysis)
    return f"It mixes its moves, so another --seed may give another.\n{table}"


def _move_table(headings: list[str], rows: list[list[str]], analysis: Analysis) -> str:
    """The first few rows, unless all moves were asked for."""
    shown = rows[: None if analysis.moves else MOVES_SHOWN]
    table, rest = indent(columns([headings, *shown], left={0}), "  "), len(rows) - len(shown)
    return f"{table}\n  and {rest:,} more, which --all lists" if rest else table


def _samples(position: Position, analysis: Analysis) -> str:
    prospects, errors = analysis.moves or {}, analysis.errors or {}
    effort = f"{analysis.nodes:,} nodes in {analysis.seconds:.2f} s"
    title = _prospect_name(analysis, "s").capitalize() if analysis.returns else "Chances of winning"
    shown = _points if analysis.returns else "{:.1%}".format
    if analysis.samples == 1 and errors and not any(errors.values()):
        heading = f"{title}, with nothing left to guess ({effort}):"
    else:
        heading = (
            f"{title}{' and their standard errors' * bool(errors)}, over {analysis.samples:,} "
            f"guesses at what is hidden\n(depth {analysis.depth}, {effort}):"
        )
    rows = [
        [position.describe(move), shown(it), f"± {shown(errors[move])}" if errors.get(move) else ""]
        for move, it in prospects.items()
    ]
    return f"{heading}\n{indent(columns(rows, left={0, 2}), '  ')}"


def _mate(moves: int) -> str:
    return f"{'wins' if moves > 0 else 'loses'} in {abs(moves)}"


def _forced_end(score: float) -> str:
    """If the score is one. With extra turns, it does not say how many plies are the mover's."""
    plies = plies_to_mate(score)
    return f"{'wins' if score > 0 else 'loses'} in {plies} plies" if plies else ""


def _line(position: Position, moves: list[str]) -> str:
    names = []
    for move in moves:
        names.append(position.describe(move))
        position = position.play(move)
    return " ".join(names)


def _scores(position: Position, scores: dict[str, float], searched: bool) -> str:
    def worth(score: float) -> str:
        mate = moves_to_mate(position, [], score) if searched else None
        return _mate(mate) if mate else (searched and _forced_end(score)) or f"{score:.10g}"

    lines, width = [], max(10, *(len(worth(score)) for score in scores.values())) + 2
    for score, group in groupby(scores, key=scores.__getitem__):
        label = f"{worth(score):>{width}}  "
        lines.append(_wrapped(label, " ".join(map(position.describe, group))))
    return "\n".join(lines)


def _terms(side: str, terms: list[Term]) -> str:
    rows = [
        [term.feature, f"{term.lead:.4g}", f"{term.weight:.4g}", f"{term.score:+.3f}"]
        for term in terms
        if term.lead
    ]
    if not rows:
        return f"Without search, the position scores 0 for {side}: every feature is level."
    total = ["total", "", "", f"{sum(term.score for term in terms):+.3f}"]
    table = columns([["", "lead", "weight", "score"], *rows, total], left={0})
    return f"Without search, for {side}:\n{indent(table, '  ')}"

"""Stepping through a recorded game in the terminal."""

import sys

from rich.console import Console

from plybreed.cli.board import Marks, by_side, dressed_board, print_board
from plybreed.games.position import Position
from plybreed.games.rules import CHANCE
from plybreed.records.replay import Record, move_numbers, numbering

PROMPT = "Enter for the next move, b for back, a ply's number, or q: "
MAX_LINE = 100


def step_through(record: Record) -> None:
    """With nobody at the keyboard, it reads what commands there are and then shows the end."""
    console = Console(markup=False, highlight=False, emoji=False)
    positions, ply = record.positions(), 0
    numbers, last = list(move_numbers(positions)) if positions else [], len(positions) - 1
    while positions:
        _show(console, positions[ply], f"Ply {ply} of {last}", numbers[ply - 1])
        console.print(PROMPT, style="bold", end="")
        line = sys.stdin.readline(MAX_LINE)
        command = line.strip().lower()
        if not sys.stdin.isatty():
            console.print()
        if command.startswith("q") or (not command and ply == last):
            return
        if not line or command.isdecimal():
            ply = min(int(command or last), last)
        else:
            ply = max(ply - 1, 0) if command.startswith("b") else min(ply + 1, last)


def _show(console: Console, position: Position, place: str, number: int) -> None:
    before, touched = position.previous, []
    if before and position.last_move is not None:
        touched = before.path(position.last_move_name)
    console.print()
    print_board(console, dressed_board(position), Marks(touched))
    if before:
        lead = "chance gives" if before.mover == CHANCE else numbering(number, before.mover)
        if before.game.players > 2 and before.mover != CHANCE:
            lead = f"{number}. {before.game.side_names[before.mover]} plays"
        place += f": {lead} {position.describe_last_move()}"
    console.print(f"{place} ({position.outcome.reason})" if position.outcome else place)
    if scores := position.open_scores():
        console.print(f"Scores: {by_side(position.game, scores)}.")

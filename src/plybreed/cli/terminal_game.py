"""A person's game against a player, typed a line at a time."""

import sys
from difflib import get_close_matches
from itertools import groupby, pairwise

from rich.console import Console

from plybreed.cli.board import Marks, print_board
from plybreed.games.dice import awaits_roll, before_last_rolls, next_roll, touched_lately
from plybreed.games.position import Position
from plybreed.games.rules import CHANCE
from plybreed.native import derive_seed
from plybreed.players.player import Player
from plybreed.support.errors import InputError, MalformedMoveError

COMMANDS = ("undo", "hint", "moves", "position", "help", "quit")
PERSON = "Human"
MAX_LINE = 1000


class TerminalGame:
    def __init__(
        self, console: Console, player: Player, side: int, start: Position, seed: int
    ) -> None:
        self.console, self.player, self.side, self.seed = console, player, side, seed
        self.positions = [start]
        self.moves: list[str] = []

    @property
    def position(self) -> Position:
        return self.positions[-1]

    @property
    def names(self) -> tuple[str, str]:
        """By side."""
        return (self.player.name, PERSON) if self.side else (PERSON, self.player.name)

    def run(self) -> None:
        game = self.player.game
        self.console.print(
            f"You are {game.side_names[self.side]}, against {self.player.name} at {game}."
        )
        self._help()
        self._reply_and_show()
        while (line := self._ask()).lower() not in ("quit", "q", "exit", "resign"):
            self._obey(line)

    def summary(self) -> dict[str, object]:
        winner, reason = self.position.outcome or (None, "unfinished")
        return {
            "moves": self.moves,
            "position": str(self.position)
            if self.position.outcome
            else self.position.view(self.side),
            "winner": winner,
            "reason": reason,
        }

    def _ask(self) -> str:
        """The next line. A finished game waits only for a person, who may want to undo."""
        over = self.position.outcome is not None
        if over and not sys.stdin.isatty():
            return "quit"
        self.console.print(
            "undo, or Enter to quit: " if over else "Your move: ", style="bold", end=""
        )
        line = sys.stdin.readline(MAX_LINE)
        if not line or not sys.stdin.isatty():
            self.console.print()
        return "quit" if not line or (over and line.isspace()) else line.strip()

    def _obey(self, line: str) -> None:
        match line.lower():
            case "":
                pass
            case "undo" | "u":
                self._undo()
            case "hint":
                self._hint()
            case "moves":
                self.console.print(
                    " ".join(map(self.position.describe, self.position.legal_moves()))
                )
            case "position":
                self.console.print(self.position.view(self.side), soft_wrap=True)
            case "help" | "?":
                self._help()
            case _:
                self._try_move(line)

    def _help(self) -> None:
        legal = [] if awaits_roll(self.position) else self.position.legal_moves()
        example = f" such as {self.position.describe(legal[len(legal) // 2])}" if legal else ""
        self.console.print(f"Type a move{example}, or: {', '.join(COMMANDS)}.", style="dim")

    def _try_move(self, text: str) -> None:
        try:
            self._make(text)
        except InputError as error:
            near = get_close_matches(text.lower(), COMMANDS, n=1)
            meant = (
                f" Or did you mean '{near[0]}'?"
                if near and isinstance(error, MalformedMoveError)
                else ""
            )
            self.console.print(f"{error}{meant}", style="red")
        else:
            self._reply_and_show()

    def _make(self, text: str) -> None:
        self.moves.append(self.position.name(self.position.read_move(text)))
        self.positions.append(self.position.play(text))

    def _undo(self) -> None:
        """Go back to just before the person's last move."""
        turns = [ply for ply, at in enumerate(self.positions[:-1]) if at.mover == self.side]
        if not turns:
            self.console.print("There is no move of yours to undo.")
            return
        del self.moves[turns[-1] :], self.positions[turns[-1] + 1 :]
        self._show(f"Move taken back. {self._tell_rolls(before_last_rolls(self.position)[1])}")

    def _hint(self) -> None:
        if self.position.outcome:
            self.console.print("The game is over.")
            return
        best = self._players_move()
        self._show(f"{self.player.name} would play {self.position.describe(best)}.", hint=best)

    def _players_move(self) -> str:
        return self.player.analyse(self.position, seed=derive_seed(self.seed, len(self.moves))).best

    def _reply_and_show(self) -> None:
        known = len(self.moves)
        while self.position.mover != self.side and not self.position.outcome:
            rolling = self.position.mover == CHANCE
            self._make(next_roll(self.position, self.seed) if rolling else self._players_move())
        self._show(self._tell_replies(self.positions[known:]))
        if outcome := self.position.outcome:
            results = {
                None: "A draw",
                self.side: "You win",
                1 - self.side: f"{self.player.name} wins",
            }
            self.console.print(f"{results[outcome.winner]}: {outcome.reason}.", style="bold")

    def _tell_replies(self, positions: list[Position]) -> str:
        """A line for the player's moves in a row, with the rolls that follow them."""
        text = ""
        for mover, plies in groupby(pairwise(positions), lambda ply: ply[0].mover):
            names = [after.describe_last_move() for _, after in plies]
            if mover == CHANCE:
                text += f" {self._tell_rolls(names)}"
            else:
                text += f"\n{self.player.name} plays {', '.join(names)}."
        return text

    def _tell_rolls(self, rolls: list[str]) -> str:
        """Where information is hidden a roll may be too, so only the board tells of it."""
        if not rolls or self.player.game.hides_information:
            return ""
        return f"Chance gives {', '.join(rolls)}."

    def _show(self, message: str, hint: str = "") -> None:
        last_move = touched_lately(self.position) if self.moves else ()
        self.console.print()
        marks = Marks(last_move, self.position.path(hint) if hint else ())
        print_board(self.console, self.position.board(self.side), marks, self.side)
        if message := message.strip():
            self.console.print(message)

"""A game of people and players, typed a line at a time."""

import sys
from collections.abc import Sequence
from difflib import get_close_matches
from functools import cached_property
from itertools import groupby

from rich.console import Console

from plybreed.cli.board import Marks, by_side, dressed_board, print_board
from plybreed.games.courses import Course
from plybreed.games.dice import awaits_roll, before_last_rolls, next_roll, touched_lately
from plybreed.games.position import Position
from plybreed.games.rules import CHANCE
from plybreed.games.secret_moves import SECRET, is_sealed, is_secret
from plybreed.native import derive_seed
from plybreed.players.loading import load_player
from plybreed.players.player import Player
from plybreed.records.transcript import Ending, PlayedGame
from plybreed.support.errors import InputError, MalformedMoveError

COMMANDS = ("undo", "hint", "moves", "position", "help", "quit")
PERSON = "Human"
USUAL_ADVISER = "mcts"
MAX_LINE = 1000
CLEAR_SCROLLBACK = "\x1b[3J"


class TerminalGame:
    """`seats` has each side's player, or None for a person. Any `adviser` gives the hints."""

    def __init__(
        self,
        console: Console,
        seats: Sequence[Player | None],
        adviser: Player | None,
        start: Position,
        seed: int,
    ) -> None:
        self.console, self.seats, self.game, self.seed = console, seats, start.game, seed
        self.people = [side for side, player in enumerate(seats) if player is None]
        self.positions, self._named_adviser = [start], adviser
        self.side = self.people[0]
        """That of the person who has the screen."""
        self._told = dict.fromkeys(self.people, 0)
        """How many plies each of them has heard of."""

    @property
    def position(self) -> Position:
        return self.positions[-1]

    @property
    def names(self) -> list[str]:
        """By side."""
        return [player.name if player else PERSON for player in self.seats]

    def run(self) -> None:
        self.console.print(self._introduction())
        if goal := self.game.look.goal:
            self.console.print(goal)
        self._help()
        self._reply_and_show()
        while (line := self._ask()).lower() not in ("quit", "q", "exit", "resign") or (
            line in self.position.legal_moves() and line != "quit"
        ):
            self._obey(line)

    def played(self) -> PlayedGame:
        course = Course.leading_to(self.position)
        if self._is_over and not self.position.outcome:
            return PlayedGame(course, None, Ending.ADJUDICATION, "it reached the limit on plies")
        return PlayedGame.by_the_rules(course)

    def summary(self) -> dict[str, object]:
        played, viewer = self.played(), None if self._is_over else self.side
        return {
            "moves": [
                SECRET if is_secret(self.positions, ply, viewer) else after.last_move_name
                for ply, after in enumerate(self.positions[1:])
            ],
            "position": str(self.position) if viewer is None else self.position.view(viewer),
            "winner": played.winner,
            "reason": played.reason,
            "returns": played.returns,
        }

    @property
    def _is_over(self) -> bool:
        return bool(self.position.outcome) or len(self.positions) > self.game.max_plies

    @cached_property
    def _side_names(self) -> list[str]:
        return self.game.look.typed_names

    @cached_property
    def _adviser(self) -> Player:
        return self._named_adviser or load_player(USUAL_ADVISER, self.game)

    def _introduction(self) -> str:
        game, own = self.game, self._side_names[self.side]
        if game.players == 1:
            return f"You play {game} alone."
        if game.players == 2 and len(self.people) == 1:
            word = "with" if len(set(game.teams)) == 1 else "against"
            return f"You are {own}, {word} {self.names[1 - self.side]} at {game}."
        who = "you" if len(self.people) == 1 else "a person"
        seats = [
            _with_player(name, player.name if player else who)
            for name, player in zip(self._side_names, self.seats, strict=False)
        ]
        teams = [self._team_of(side) for side in range(game.players)]
        partners = [f" {it} are partners." for it in dict.fromkeys(teams) if " and " in it]
        return f"At {game}, the sides are {', '.join(seats)}.{''.join(partners)}"

    def _team_of(self, side: int) -> str:
        teams, names = self.game.teams, self._side_names
        return " and ".join(names[at] for at, team in enumerate(teams) if team == teams[side])

    def _ask(self) -> str:
        """The next line. A finished game waits only for a person, who may want to undo."""
        if self._is_over and not sys.stdin.isatty():
            return "quit"
        whose = "Your" if len(self.people) == 1 else f"{self._side_names[self.side]}'s"
        line = self._read("undo, or Enter to quit: " if self._is_over else f"{whose} move: ")
        return "quit" if not line or (self._is_over and line.isspace()) else line.strip()

    def _read(self, prompt: str) -> str:
        self.console.print(prompt, style="bold", end="")
        line = sys.stdin.readline(MAX_LINE)
        if not line or not sys.stdin.isatty():
            self.console.print()
        return line

    def _obey(self, line: str) -> None:
        """A move outranks a command of the same name."""
        match None if line in self.position.legal_moves() else line.lower():
            case "":
                pass
            case "undo" | "u":
                self._undo()
            case "hint":
                self._hint()
            case "moves":
                moves = list(map(self.position.describe, self.position.legal_moves()))
                self.console.print((" | " if " " in "".join(moves) else " ").join(moves))
            case "position":
                self.console.print(self.position.view(self.side), soft_wrap=True)
            case "help" | "?":
                self._help()
            case _:
                self._try_move(line)

    def _help(self) -> None:
        """Another side's move would show its hand."""
        is_open = self.position.mover == self.side or not self.game.hides_information
        legal = self.position.legal_moves() if is_open and not awaits_roll(self.position) else []
        example = f" such as {self.position.describe(legal[len(legal) // 2])}" if legal else ""
        self.console.print(f"Type a move{example}, or: {', '.join(COMMANDS)}.", style="dim")

    def _try_move(self, text: str) -> None:
        try:
            self.positions.append(self.position.play(text))
        except InputError as error:
            near = get_close_matches(text.lower(), COMMANDS, n=1)
            meant = (
                f" Or did you mean '{near[0]}'?"
                if near and isinstance(error, MalformedMoveError)
                else ""
            )
            self.console.print(f"{error}{meant}", style="red")
        else:
            self._told[self.side] += not self.game.is_simultaneous
            self._reply_and_show()

    def _undo(self) -> None:
        """Go back to just before the last move that a person made."""
        turns = [ply for ply, at in enumerate(self.positions[:-1]) if at.mover in self.people]
        if not turns:
            self.console.print("There is no move of yours to undo.")
            return
        del self.positions[turns[-1] + 1 :]
        self._hand_over()
        self._told = {side: min(told, self._opened()) for side, told in self._told.items()}
        rolls = before_last_rolls(self.position)[1]
        is_told = rolls and not is_secret(self.positions, turns[-1] - 1, self.side)
        self._show(f"Move taken back. {self.game.look.describe_chance(rolls) if is_told else ''}")

    def _hint(self) -> None:
        if self._is_over:
            self.console.print("The game is over.")
            return
        try:
            best = self._move_of(self._adviser)
        except InputError as error:
            self.console.print(f"There is no hint. {error}", style="red")
        else:
            self._show(f"{self._adviser.name} would play {self.position.describe(best)}.", best)

    def _move_of(self, player: Player) -> str:
        seed = derive_seed(self.seed, len(self.positions) - 1)
        return player.analyse(self.position, seed=seed).best

    def _reply_and_show(self) -> None:
        while not self._is_over and (mover := self.position.mover) not in self.people:
            player = None if mover == CHANCE else self.seats[mover]
            move = self._move_of(player) if player else next_roll(self.position, self.seed)
            self.positions.append(self.position.play(move))
        self._hand_over()
        self._show(self._news())
        if self._is_over:
            self._announce(self.played())

    def _hand_over(self) -> None:
        """Where people have secrets from each other, the screen is cleared between them."""
        if self._is_over or self.position.mover == self.side:
            return
        self.side = self.position.mover
        if not self.game.hides_information:
            self._told[self.side] = max(self._told.values())
        elif sys.stdin.isatty():
            if self.console.is_terminal:
                self.console.clear()
                self.console.file.write(CLEAR_SCROLLBACK * (not self.console.legacy_windows))
            self._read(f"Give the screen to {self._side_names[self.side]}, and press Enter: ")

    def _opened(self) -> int:
        """How many plies there are, but for any choices that are still sealed."""
        plies = len(self.positions) - 1
        while plies and is_sealed(self.positions[plies]):
            plies -= 1
        return plies

    def _news(self) -> str:
        """A line for each side's moves in a row, with the rolls that follow them."""
        plies, text = range(self._told[self.side], self._opened()), ""
        self._told[self.side] = plies.stop
        for mover, turn in groupby(plies, lambda ply: self.positions[ply].mover):
            names = [
                SECRET
                if is_secret(self.positions, ply, self.side)
                else self.positions[ply + 1].describe_last_move()
                for ply in turn
            ]
            if mover == CHANCE:
                told = "" if SECRET in names else self.game.look.describe_chance(names)
                text += f" {told}".rstrip()
            elif set(names) == {SECRET}:
                text += f"\n{self._called(mover)} moves in secret."
            else:
                text += f"\n{self._called(mover)} plays {', '.join(names)}."
        return text

    def _called(self, side: int) -> str:
        player, name = self.seats[side], self._side_names[side]
        if not player:
            return name
        return player.name if len(self.seats) == 2 else _with_player(name, player.name)

    def _announce(self, played: PlayedGame) -> None:
        verdict = self._verdict(played.winner)
        self.console.print(f"{verdict}: {played.reason}.", style="bold")
        if not self.game.is_plain_duel and (returns := played.returns):
            self.console.print(f"Returns: {by_side(self.game, returns)}.")

    def _verdict(self, winner: int | None) -> str:
        teams = self.game.teams
        if winner is None:
            is_drawn = len(set(teams)) == 2 or not self.game.has_scores
            return "A draw" if is_drawn and len(set(teams)) > 1 else "The game is over"
        if {teams[side] for side in self.people} == {teams[winner]}:
            return "You win"
        if teams.count(teams[winner]) > 1:
            return f"{self._team_of(winner)} win"
        return f"{self._called(winner)} wins"

    def _show(self, message: str, hint: str = "") -> None:
        last_move = touched_lately(self.position) if self.positions[1:] else ()
        self.console.print()
        marks = Marks(last_move, self.position.path(hint) if hint else ())
        print_board(self.console, dressed_board(self.position, self.side), marks, self.side)
        if message := message.strip():
            self.console.print(message)
        if (scores := self.position.open_scores()) and not (self._is_over and self.game.has_scores):
            self.console.print(f"Scores: {by_side(self.game, scores)}.")


def _with_player(side: str, player: str) -> str:
    return f"{side[:-1]}, {player})" if side.endswith(")") else f"{side} ({player})"

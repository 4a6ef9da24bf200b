"""A player: a strategy with a name, loaded for one game."""

from dataclasses import dataclass
from pathlib import Path

from plybreed.brains.brain import Brain, Term
from plybreed.errors import InputError, check_range
from plybreed.games.dice import require_player_to_move
from plybreed.games.game import Game, Position
from plybreed.native import MAX_SEED, derive_seed
from plybreed.players.strategy import Strategy, Trace
from plybreed.search.analysis import Analysis
from plybreed.search.teaching.minimax import MAX_RECORDED_NODES


@dataclass(frozen=True)
class Player:
    """A player that is ready for one game. Its `name` is the one that results show."""

    name: str
    game: Game
    brain: Brain | None
    """None for a Python file or an outside engine."""
    strategy: Strategy
    text: str = ""
    """Its source and options, with any that a command gave it."""
    files: tuple[Path, ...] = ()
    """Those that decide its play, besides a brain's: its Python file, and its book."""

    def analyse(self, position: Position, *, all_moves: bool = False, seed: int = 1) -> Analysis:
        """The move that this player would make. `seed` settles ties."""
        seed = self._check(position, seed)
        return self.strategy.analyse(position.determinized(seed), all_moves, seed)

    def trace(self, position: Position, seed: int, most_nodes: int = MAX_RECORDED_NODES) -> Trace:
        """As `analyse`, with the record of a teaching search."""
        self.game.require_perfect_information("A search tree")
        return self.strategy.trace(position, self._check(position, seed), most_nodes)

    def terms(self, position: Position) -> list[Term]:
        """The parts of its evaluation of a position, if it has such parts and may see them."""
        if self.game.hides_information or self.brain is None:
            return []
        return [
            it._replace(feature=self.game.label(it.feature)) for it in self.brain.terms(position)
        ]

    def check_game(self, game: Game) -> None:
        if game != self.game:
            raise InputError(
                f"{self.name} was loaded for {self.game}, not {game}. Load it for {game}."
            )

    def _check(self, position: Position, seed: int) -> int:
        """Check a request to analyse, and return the seed for it."""
        self.check_game(position.game)
        if outcome := position.outcome:
            raise InputError(f"There is nothing to analyse: the game is over ({outcome.reason}).")
        require_player_to_move(position, "Play one first, by its name, as you would a move.")
        return derive_seed(check_range("The seed", seed, 0, MAX_SEED), "analysis")

"""A player: a strategy with a name, loaded for one game."""

from dataclasses import dataclass

from plybreed.brains.brain import Brain
from plybreed.errors import InputError, check_range
from plybreed.games.game import Game, Position
from plybreed.native import MAX_SEED, derive_seed
from plybreed.players.strategy import Analysis, Strategy


@dataclass(frozen=True)
class Player:
    name: str
    game: Game
    brain: Brain
    strategy: Strategy

    def analyse(self, position: Position, *, all_moves: bool = False, seed: int = 1) -> Analysis:
        """The move that this player would make. `seed` settles ties."""
        self.check_game(position.game)
        tie_break = derive_seed(check_range("The seed", seed, 0, MAX_SEED), "analysis")
        if outcome := position.outcome:
            raise InputError(f"There is nothing to analyse: the game is over ({outcome.reason}).")
        return self.strategy.analyse(position, all_moves, tie_break)

    def check_game(self, game: Game) -> None:
        if game != self.game:
            raise InputError(
                f"{self.name} was loaded for {self.game}, not {game}. Load it for {game}."
            )

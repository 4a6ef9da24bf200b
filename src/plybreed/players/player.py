"""A player, and its opinion of a position."""

import time
from dataclasses import dataclass

from plybreed.brains.brain import Brain, new_mind
from plybreed.errors import InputError, check_range
from plybreed.games.game import Game, Position
from plybreed.native import MAX_SEED, derive_seed


@dataclass(frozen=True)
class Analysis:
    best: str
    score: float
    """For the side to move, in the player's own unit."""
    mate: int | None
    """Own moves to a forced win, negative for a loss, or None if the player sees neither."""
    pv: list[str]
    depth: int
    nodes: int
    seconds: float
    moves: dict[str, float] | None
    """Each legal move's score, best first, if they were asked for."""


@dataclass(frozen=True)
class Player:
    name: str
    game: Game
    brain: Brain

    def analyse(self, position: Position, *, all_moves: bool = False, seed: int = 1) -> Analysis:
        """The move that this player would make. `seed` settles ties."""
        self.check_game(position.game)
        tie_break = derive_seed(check_range("The seed", seed, 0, MAX_SEED), "analysis")
        if outcome := position.outcome:
            raise InputError(f"There is nothing to analyse: the game is over ({outcome.reason}).")
        mind = new_mind(self.game, self.brain.parameters(), self.brain.scratch_rows(self.game))
        choose, rules = self.brain.chooser(), self.game.rules
        started = time.perf_counter()
        index, _ = choose(rules, position.state(), position.move_codes(), mind, tie_break)
        seconds = time.perf_counter() - started

        names = position.legal_moves()
        best, scores = names[index], dict(zip(names, mind.scores.tolist(), strict=False))
        ranking = sorted(names, key=lambda name: (-scores[name], name != best))
        after = position.play(best).outcome
        return Analysis(
            best=best,
            score=scores[best],
            mate=1 if after and after.winner == position.mover else None,
            pv=[best],
            depth=1,
            nodes=len(names),
            seconds=seconds,
            moves={name: scores[name] for name in ranking} if all_moves else None,
        )

    def check_game(self, game: Game) -> None:
        if game != self.game:
            raise InputError(
                f"{self.name} was loaded for {self.game}, not {game}. Load it for {game}."
            )

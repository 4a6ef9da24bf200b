"""What the environments share: the spaces, and a game that goes on by actions."""

import logging
import operator
from functools import cache
from typing import Any

import numpy as np
from gymnasium import spaces

from plybreed.games.actions import action_count, legal_actions
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.games.random_play import return_range
from plybreed.games.returns import fill_returns, team_return
from plybreed.games.rules import CHANCE, DRAW
from plybreed.native import MAX_SEED, Floats
from plybreed.support.callbacks import shown
from plybreed.support.errors import IllegalMoveError, InputError, known_name

RENDER_MODES = ["ansi", "human"]
LARGEST_NUMBER = 2.0**63

Observation = dict[str, np.ndarray[Any, Any]]

log = logging.getLogger(__name__)


def observation_space(game: Game) -> spaces.Space[Any]:
    low, high = np.zeros(game.planes.shape, np.float32), np.ones(game.planes.shape, np.float32)
    low[game.planes.flag_count :], high[game.planes.flag_count :] = -LARGEST_NUMBER, LARGEST_NUMBER
    mask = spaces.Box(0, 1, (action_count(game),), np.int8)
    return spaces.Dict({"observation": spaces.Box(low, high), "action_mask": mask})


class Episodes:
    """One game at a time. Dice are rolled at once, so a player is always to move, or it is over."""

    def __init__(self, game: Game, render_mode: str | None) -> None:
        self.game, self.action_count = game, action_count(game)
        self.render_mode = render_mode and known_name(render_mode, RENDER_MODES, "render mode")
        self.position, self._moves = game.position(), dict[int, int]()
        self.offender: int | None = None
        """The side that has lost by an illegal action."""
        self._paid = np.zeros(game.players)

    def start(self, random: np.random.Generator) -> None:
        self._random, self._plies, self.offender = random, 0, None
        self._paid = np.zeros(self.game.players)
        self._arrive(self.game.position(seed=self.new_seed()))

    def new_seed(self) -> int:
        return int(self._random.integers(MAX_SEED))

    @property
    def terminated(self) -> bool:
        return self.offender is not None or not self._moves

    @property
    def truncated(self) -> bool:
        return not self.terminated and self._plies >= self.game.max_plies

    @property
    def is_over(self) -> bool:
        return self.terminated or self.truncated

    def act(self, action: Any) -> None:
        """An illegal one loses, since agents and checkers that ignore the mask expect no error."""
        if self.is_over:
            raise IllegalMoveError("No episode is under way. Call reset to start one.")
        if (move := self._moves.get(self.read(action))) is None:
            _warn_of_illegal_actions()
            self.offender = self.position.mover
        else:
            self.play(move)

    def play(self, move: int) -> None:
        self._plies += 1
        self._arrive(self.position.after(move))

    def collect_rewards(self) -> list[float]:
        """What each side has gained since the last call. They add up to its team's return."""
        if not (self.game.has_scores or self.is_over):
            return [0.0] * self.game.players
        teams, standing = np.array(self.game.teams), self._standing()
        due = np.array([team_return(teams, standing, side) for side in range(len(teams))])
        if not (self._plies or self.is_over):  # points that a side starts with wait for a step
            return [0.0] * len(teams)
        rewards, self._paid = due - self._paid, due
        return (rewards + 0.0).tolist()

    def _standing(self) -> Floats:
        """Scores are paid as they are made, unless they could tell of what is hidden."""
        game, returns = self.game, np.zeros(self.game.players)
        if self.offender is None and not self._moves and (outcome := self.position.outcome):
            return np.array(outcome.returns)
        if self.is_over:
            fill_returns(game.rules.stakes, self.position.state(), DRAW, returns)
        elif game.has_scores:
            returns[:] = self.position.open_scores() or 0
        if self.offender is not None:
            is_partner = np.array(game.teams) == game.teams[self.offender]
            if game.has_scores:
                # It must be no way out of a game that is going badly.
                returns[is_partner] = min(returns.min(), return_range(game)[0], 0) - 1
            else:
                returns = np.where(is_partner, -1, is_partner.sum() / max(sum(~is_partner), 1))
        return returns

    def observe(self, side: int, turn: Position | None = None) -> Observation:
        """`turn` is a later position, in which that side chooses at the same time as the mover."""
        array = (turn or self.position).array_for(side)
        return {"observation": array, "action_mask": self.mask(side, turn)}

    def mask(self, side: int, turn: Position | None = None) -> np.ndarray[Any, Any]:
        mask = np.zeros(self.action_count, np.int8)
        if turn:
            mask.put(list(legal_actions(turn, self.action_count)), 1)
        elif side == self.position.mover and self.offender is None:
            mask.put(list(self._moves), 1)
        return mask

    def info(self) -> dict[str, Any]:
        return {} if self.offender is None else {"illegal_action": True}

    def legal_actions(self) -> dict[str, int]:
        return {self.position.name(move): action for action, move in sorted(self._moves.items())}

    def render(self, side: int) -> str | None:
        text = self.position.view(side) if self.render_mode else None
        if self.render_mode == "human":
            print(text)
            return None
        return text

    def _arrive(self, position: Position) -> None:
        self.position = position.rolled(self.new_seed()) if position.mover == CHANCE else position
        self._moves = legal_actions(self.position, self.action_count)

    def read(self, action: Any) -> int:
        try:
            number = operator.index(action)
        except TypeError:
            number = -1
        if not 0 <= number < self.action_count:
            raise InputError(
                f"An action is a whole number below {self.action_count}, not {shown(action)}."
            )
        return number


@cache
def _warn_of_illegal_actions() -> None:
    log.warning("Note: an action outside the action_mask loses its game. This is said only once.")

"""A game, alone or among our players, as a Gymnasium environment."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np

from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.interop.environments.episodes import (
    RENDER_MODES,
    Episodes,
    Observation,
    observation_space,
)
from plybreed.interop.environments.opponent import Opponent
from plybreed.players.player import Player
from plybreed.support.errors import InputError, check_range

MOST_STARTS = 1000  # a game that ends before the agent's first turn is no episode

Info = dict[str, Any]


class OneAgentEnv(gymnasium.Env[Observation, Any]):
    """A step is the agent's move, and any of the other sides' until the agent's next turn."""

    def __init__(
        self, game: Game, opponents: Sequence[Player], side: int | None, render_mode: str | None
    ) -> None:
        """`opponents` take the other sides, in order."""
        self._fixed_side = None if side is None else check_range("side", side, 0, game.players - 1)
        self._episodes, self._side = Episodes(game, render_mode), self._fixed_side or 0
        self._opponents = list(map(Opponent, opponents))
        self.metadata = {"render_modes": RENDER_MODES, "render_fps": 1}
        self.render_mode, self.observation_space = (
            self._episodes.render_mode,
            observation_space(game),
        )
        self.action_space = gymnasium.spaces.Discrete(self._episodes.action_count)

    @property
    def position(self) -> Position:
        """The game's, with all that is hidden from the agent."""
        return self._episodes.position

    def legal_actions(self) -> dict[str, int]:
        """Each legal move's action, by the move's name."""
        return self._episodes.legal_actions()

    def action_masks(self) -> np.ndarray[Any, Any]:
        """Under the name that Stable-Baselines3's MaskablePPO calls."""
        return self._episodes.mask(self._side).astype(bool)

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        super().reset(seed=seed)
        for _ in range(MOST_STARTS):
            drawn = int(self.np_random.integers(self._episodes.game.players))
            self._side = drawn if self._fixed_side is None else self._fixed_side
            self._episodes.start(self.np_random)
            for opponent in self._opponents:
                opponent.begin()
            if self._let_the_others_move():
                return self._episodes.observe(self._side), {"side": self._side}
        raise InputError(f"{MOST_STARTS:,} games in a row ended before the agent's first turn.")

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, Info]:
        (episodes := self._episodes).act(action)
        self._let_the_others_move()
        ending = episodes.collect_rewards()[self._side], episodes.terminated, episodes.truncated
        return episodes.observe(self._side), *ending, episodes.info()

    def render(self) -> Any:
        return self._episodes.render(self._side)

    def close(self) -> None:
        for opponent in self._opponents:
            opponent.close()

    def _let_the_others_move(self) -> bool:
        """Returns whether the game goes on."""
        episodes = self._episodes
        while not episodes.is_over and (mover := episodes.position.mover) != self._side:
            opponent = self._opponents[mover - (mover > self._side)]
            episodes.play(opponent.choose(episodes.position, episodes.new_seed()))
        if self.render_mode == "human":
            self.render()
        return not episodes.is_over

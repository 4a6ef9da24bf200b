"""A game as PettingZoo's agent-environment cycle."""

from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.interop.environments.episodes import (
    RENDER_MODES,
    Episodes,
    Observation,
    observation_space,
)

AGENTS = ("player_0", "player_1")  # by side


class TwoAgentEnv(AECEnv):
    """`player_0` starts the game. A side may move twice in a row."""

    def __init__(self, game: Game, render_mode: str | None) -> None:
        super().__init__()
        self._episodes, self._random = Episodes(game, render_mode), np.random.default_rng()
        self.metadata = {
            "name": game.title,
            "render_modes": RENDER_MODES,
            "is_parallelizable": False,
        }
        self.possible_agents, self.render_mode = list(AGENTS), self._episodes.render_mode
        self.observation_spaces = {agent: observation_space(game) for agent in AGENTS}
        self.action_spaces = {
            agent: spaces.Discrete(self._episodes.action_count) for agent in AGENTS
        }
        self.reset()

    @property
    def position(self) -> Position:
        """The game's, with all that is hidden from the agents."""
        return self._episodes.position

    def legal_actions(self) -> dict[str, int]:
        """Each legal move's action, by the move's name."""
        return self._episodes.legal_actions()

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[Any]":
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._random = self._random if seed is None else np.random.default_rng(seed)
        self._episodes.start(self._random)
        self.agents, self.infos = list(AGENTS), {agent: dict[str, Any]() for agent in AGENTS}
        self.rewards, self._cumulative_rewards = (dict.fromkeys(AGENTS, 0.0) for _ in range(2))
        self.terminations, self.truncations = (dict.fromkeys(AGENTS, False) for _ in range(2))
        self._skip_agent_selection = None
        self._hand_over()

    def step(self, action: Any) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        self._episodes.act(action)
        self._hand_over()

    def observe(self, agent: str) -> Observation:
        return self._episodes.observe(AGENTS.index(agent))

    def render(self) -> str | None:
        return self._episodes.render(AGENTS.index(self.agent_selection))

    def close(self) -> None:
        """It holds nothing."""

    def _hand_over(self) -> None:
        """Rewards come only at the end, so until then there are none to clear."""
        episodes = self._episodes
        self.agent_selection: str = AGENTS[max(episodes.position.mover, 0)]
        if episodes.terminated or episodes.truncated:
            for side, agent in enumerate(AGENTS):
                self.rewards[agent] = self._cumulative_rewards[agent] = episodes.reward(side)
                self.terminations[agent], self.truncations[agent] = (
                    episodes.terminated,
                    episodes.truncated,
                )
                self.infos[agent] = episodes.info()
        if self.render_mode == "human":
            self.render()

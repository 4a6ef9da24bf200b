"""A game as PettingZoo's environments, with an agent for each side."""

from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv, ParallelEnv

from plybreed.games.actions import legal_actions
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.games.secret_moves import is_sealed
from plybreed.interop.environments.episodes import (
    RENDER_MODES,
    Episodes,
    Observation,
    observation_space,
)
from plybreed.support.errors import IllegalMoveError, InputError

Info = dict[str, Any]


class _Agents:
    """`player_0` has the first side."""

    def __init__(self, game: Game, render_mode: str | None) -> None:
        self._episodes, self._random = Episodes(game, render_mode), np.random.default_rng()
        self.metadata = {
            "name": game.title,
            "render_modes": RENDER_MODES,
            "is_parallelizable": False,
        }
        self.possible_agents = [f"player_{side}" for side in range(game.players)]
        self.render_mode = self._episodes.render_mode
        self.observation_spaces = {it: observation_space(game) for it in self.possible_agents}
        self.action_spaces = {
            agent: spaces.Discrete(self._episodes.action_count) for agent in self.possible_agents
        }

    @property
    def position(self) -> Position:
        """The game's, with all that is hidden from the agents."""
        return self._episodes.position

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[Any]":
        return self.action_spaces[agent]

    def render(self) -> str | None:
        return self._episodes.render(max(self.position.mover, 0))

    def close(self) -> None:
        """It holds nothing."""

    def _start(self, seed: int | None) -> None:
        self._random = self._random if seed is None else np.random.default_rng(seed)
        self._episodes.start(self._random)
        self.agents = list(self.possible_agents)

    def _results(
        self,
    ) -> tuple[dict[str, float], dict[str, bool], dict[str, bool], dict[str, Info]]:
        """A step's rewards, terminations, truncations and infos."""
        episodes, agents = self._episodes, self.possible_agents
        if self.render_mode == "human":
            self.render()
        return (
            dict(zip(agents, episodes.collect_rewards(), strict=True)),
            dict.fromkeys(agents, episodes.terminated),
            dict.fromkeys(agents, episodes.truncated),
            {agent: episodes.info() for agent in agents},
        )


class TurnEnv(_Agents, AECEnv):
    """One agent acts in each step. A side may move twice in a row."""

    def __init__(self, game: Game, render_mode: str | None) -> None:
        super().__init__(game, render_mode)
        self.reset()

    def legal_actions(self) -> dict[str, int]:
        """Each legal move's action, by the move's name."""
        return self._episodes.legal_actions()

    def reset(self, seed: int | None = None, options: Info | None = None) -> None:
        self._start(seed)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self._skip_agent_selection = None
        self._hand_over()

    def step(self, action: Any) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        self._episodes.act(action)
        self._cumulative_rewards[self.agent_selection] = 0.0
        self._hand_over()

    def observe(self, agent: str) -> Observation:
        return self._episodes.observe(self.possible_agents.index(agent))

    def _hand_over(self) -> None:
        self.agent_selection: str = self.possible_agents[max(self.position.mover, 0)]
        self.rewards, self.terminations, self.truncations, self.infos = self._results()
        self._accumulate_rewards()


class SimultaneousEnv(_Agents, ParallelEnv):
    """All that choose at once act in one step. Any other has an empty mask, and is not heard."""

    def __init__(self, game: Game, render_mode: str | None) -> None:
        super().__init__(game, render_mode)
        self.reset()

    def legal_actions(self, agent: str) -> dict[str, int]:
        """Each of its legal moves' actions, by the move's name."""
        turn = self._turns.get(agent)
        actions = legal_actions(turn, self._episodes.action_count) if turn else {}
        return {turn.name(move): action for action, move in sorted(actions.items()) if turn}

    def reset(
        self, seed: int | None = None, options: Info | None = None
    ) -> tuple[dict[str, Observation], dict[str, Info]]:
        self._start(seed)
        return self._observe(), {agent: {} for agent in self.agents}

    def step(self, actions: dict[str, Any]) -> tuple[dict[str, Any], ...]:
        if not self.agents:
            raise IllegalMoveError("No episode is under way. Call reset to start one.")
        if missing := [agent for agent in self._turns if agent not in actions]:
            raise InputError(f"This step needs an action for {', '.join(missing)}.")
        for action in [self._episodes.read(actions[agent]) for agent in self._turns]:
            if not self._episodes.is_over:
                self._episodes.act(action)
        self.agents = [] if self._episodes.is_over else self.agents
        return self._observe(), *self._results()

    def _observe(self) -> dict[str, Observation]:
        """No side sees an earlier one's choice, so any choice shows what the next will face."""
        self._turns, turn = dict[str, Position](), self.position
        while not self._episodes.is_over and (not self._turns or is_sealed(turn)):
            self._turns[self.possible_agents[turn.mover]] = turn
            if not turn.game.is_simultaneous:
                break
            turn = turn.after(int(turn.move_codes()[0]))
        return {
            agent: self._episodes.observe(side, self._turns.get(agent))
            for side, agent in enumerate(self.possible_agents)
        }

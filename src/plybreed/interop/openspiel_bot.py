"""A player of ours as a bot of OpenSpiel's."""

from typing import Any

import pyspiel

from plybreed.games.position import Position
from plybreed.games.python.openspiel.adapters import SpielAdapter
from plybreed.games.python.openspiel.loading import SpielGame
from plybreed.native import MAX_SEED, derive_seed
from plybreed.players.player import Player
from plybreed.players.strategy import Turn
from plybreed.support.cancellation import Cancellation
from plybreed.support.errors import InputError, check_range


class SpielBot(pyspiel.Bot):
    """It reads all that it needs from the state of each `step`, so it need not be told of moves.

    The player is given a determinization or an observation, as in our own games.
    """

    def __init__(self, player: Player, side: int | None, seed: int) -> None:
        super().__init__()
        if not isinstance(game := player.game, SpielGame):
            raise InputError(
                f"{player.name} plays {game}, which is no game of OpenSpiel. "
                "Load it for a game such as 'openspiel:connect_four'."
            )
        if side is None and game.is_simultaneous:
            raise InputError(
                f"In {game} the sides choose at once, and OpenSpiel does not tell a bot which it "
                "is. Give its side, as in openspiel_bot(player, side=0)."
            )
        self._game, self._seed = game, check_range("The seed", seed, 0, MAX_SEED)
        self._side = side if side is None else check_range("The side", side, 0, game.players - 1)
        self._host, self._steps = player.strategy.host(game, Cancellation()), 0
        self._policy = player.strategy.policy(game)
        self.restart()

    def restart(self) -> None:
        self._history, self._position = list[int](), self._game.position()
        self._host.begin()

    def restart_at(self, state: Any) -> None:
        self.restart()

    def inform_action(self, state: Any, player_id: int, action: int) -> None:
        pass

    def inform_actions(self, state: Any, actions: list[int]) -> None:
        pass

    def provides_policy(self) -> bool:
        return True

    def get_policy(self, state: Any) -> list[tuple[int, float]]:
        return self.step_with_policy(state)[0]

    def step_with_policy(self, state: Any) -> tuple[list[tuple[int, float]], int]:
        """Unless the player states its odds, all the probability is on the action it chose."""
        action = self.step(state)
        if self._policy is None:
            return [(action, 1.0)], action
        position = self._position_of(state)
        return list(
            zip(position.move_codes().tolist(), self._policy(position), strict=True)
        ), action

    def step(self, state: Any) -> int:
        position, self._steps = self._position_of(state), self._steps + 1
        if len(moves := position.move_codes()) == 1:
            return int(moves[0])
        guessing, choosing = (derive_seed(self._seed, it, self._steps) for it in ("guess", "move"))
        return int(self._host.choose(Turn(position.determinized(guessing), choosing)).move)

    def _position_of(self, state: Any) -> Position:
        if not self._game.has_state(state):
            raise InputError(
                f"This bot plays {self._game}, and the state is of {state.get_game()}."
            )
        side = (self._side or 0) if state.is_simultaneous_node() else state.current_player()
        if side < 0 or not state.legal_actions(side):
            raise InputError("The bot has no move in this state: it is over, or chance is to move.")
        return self._followed(state) or self._game.adopted(state, side)

    def _followed(self, state: Any) -> Position | None:
        """By its moves from the start, if they tell all. A search can then keep its tree."""
        if type(self._game.adapter) is not SpielAdapter:
            return None
        history, known = state.history(), len(self._history)
        if history[:known] != self._history:
            self._position, known = self._game.position(), 0
        position, self._history = self._position, history[:known]
        for action in history[known:]:
            if action not in position.move_codes():
                return None
            position = position.after(action)
        self._history, self._position = history, position
        return position if self._game.referee.picture(position.state()) == str(state) else None

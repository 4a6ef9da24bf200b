"""OpenSpiel's states as snapshots. A move and its code are both the action's number."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from random import Random
from typing import Any

import pyspiel

from plybreed.games.planes import Array
from plybreed.games.python.adapter import Adapter, Traits, word_of
from plybreed.games.python.openspiel.guessing import guesser_for
from plybreed.games.python.openspiel.traits import find_teams, find_traits
from plybreed.games.python.openspiel.views import TensorReader, text_seen_by
from plybreed.games.python.survey import survey
from plybreed.games.rules import CHANCE
from plybreed.support.errors import InputError, RulesError, printable

Kind = pyspiel.GameType
CHANCE_PLAYER, SIMULTANEOUS = int(pyspiel.PlayerId.CHANCE), int(pyspiel.PlayerId.SIMULTANEOUS)
FEW_GAMES = 6
SEED_PARAMETERS = ("rng_seed", "seed")
SEEDS = 2**31 - 1  # a parameter is a C int
DRAWS = list(range(16))  # the outcomes that stand for a draw which OpenSpiel makes out of sight


class Snapshot:
    __slots__ = "choices", "first", "seed", "state"

    def __init__(self, state: Any, choices: tuple[int, ...] = (), first: int = 0, seed: int = 0):
        self.state, self.choices, self.first, self.seed = state, choices, first, seed
        """`choices` are those made so far in a simultaneous turn. `first` is the side that is
        asked first in one. `seed` is the latest that a game with its own generator was given."""


class SpielAdapter(Adapter):
    """As it is, for a game that is played in turn, and lists the outcomes of chance."""

    limits_cure = "Give the game a parameter that makes it smaller or shorter."
    names_by_position = True

    def __init__(self, game: Any, title: str) -> None:
        self.game, self.title, kind = game, title, game.get_type()
        self.teams = tuple(range(game.num_players()))
        self.has_chance = kind.chance_mode == Kind.ChanceMode.EXPLICIT_STOCHASTIC
        self.has_secrets = kind.information == Kind.Information.IMPERFECT_INFORMATION
        self.hides_information = self.has_secrets
        self.observations_recall = self.has_secrets and kind.provides_information_state_string
        self._tensors = TensorReader(game)
        self._guess, self.cannot_guess = guesser_for(game)
        self._counts_points = kind.reward_model == Kind.RewardModel.REWARDS

    def traits(self) -> Traits:
        """The game declares most of them, but it takes many games to tell its teams."""
        found = survey(self) if len(self.teams) > 2 else survey(self, FEW_GAMES)
        self.teams = find_teams(self.game, found.returns)
        return find_traits(self, self.game, found)._replace(array_shape=self._tensors.shape)

    def start(self, seed: int) -> Snapshot:
        return Snapshot(self.game.new_initial_state())

    def adopt(self, state: Any, side: int) -> Snapshot:
        """For somebody else's state, in which that side is to move."""
        return Snapshot(state.clone())

    def copy(self, snapshot: Snapshot) -> Snapshot:
        return Snapshot(snapshot.state.clone(), snapshot.choices, snapshot.first, snapshot.seed)

    def mover(self, snapshot: Snapshot) -> int:
        player: int = snapshot.state.current_player()
        return player if player >= 0 else CHANCE if player == CHANCE_PLAYER else 0

    def legal_moves(self, snapshot: Snapshot) -> tuple[Sequence[int], list[int]]:
        actions = snapshot.state.legal_actions()
        return actions, actions

    def chances(self, snapshot: Snapshot) -> Sequence[float]:
        odds = dict(snapshot.state.chance_outcomes())
        return [odds.get(action, 0.0) for action in snapshot.state.legal_actions()]

    def play(self, snapshot: Snapshot, move: int) -> None:
        snapshot.state.apply_action(move)

    def scores(self, snapshot: Snapshot, is_over: bool) -> Sequence[float]:
        return (
            snapshot.state.returns() if is_over or self._counts_points else [0.0] * len(self.teams)
        )

    def key(self, snapshot: Snapshot) -> int:
        """A state's text may leave out what bears on play, so its past is part of its key."""
        state, more = snapshot.state, (snapshot.choices, snapshot.first, snapshot.seed)
        return word_of(f"{state.history_str()} {more} {state}".encode(errors="replace"))

    def key_after(self, snapshot: Snapshot, key: int, code: int) -> int:
        """Python's hashes of numbers are the same in every process."""
        return hash((key, code))

    def names(self, snapshot: Snapshot, moves: Sequence[int]) -> list[str]:
        """OpenSpiel's own. Those that several moves share are followed by the action's number."""
        player = CHANCE_PLAYER if (side := self.mover(snapshot)) == CHANCE else side
        names = list(map(partial(snapshot.state.action_to_string, player), moves))
        if " ".join(names).split() == names and len(set(names)) == len(names):
            return names
        names = [" ".join(it.split()) for it in names]
        counts = Counter(names)
        return [
            name if name and counts[name] == 1 else f"{name}#{move}"
            for name, move in zip(names, moves, strict=True)
        ]

    def picture(self, snapshot: Snapshot) -> str:
        return str(snapshot.state)

    def observation(self, snapshot: Snapshot, side: int) -> str:
        return text_seen_by(snapshot.state, side) if self.has_secrets else str(snapshot.state)

    def guess(self, snapshot: Snapshot, side: int, seed: int) -> Snapshot | None:
        guessed = self._guess(snapshot.state, side, Random(seed))
        return None if guessed is None else Snapshot(guessed)

    def fill_array(self, snapshot: Snapshot, side: int, array: Array) -> None:
        self._tensors.fill(snapshot.state, side, array)

    def fault(self, error: BaseException) -> BaseException:
        if not isinstance(error, pyspiel.SpielError):
            return error
        return RulesError(f"{self.title} failed inside OpenSpiel: {summary_of(error)}")


class SimultaneousAdapter(SpielAdapter):
    """The sides choose in turn, each unseen by the rest, and the last choice plays them all."""

    def __init__(self, game: Any, title: str) -> None:
        super().__init__(game, title)
        self.hides_information |= len(self.teams) > 1

    def adopt(self, state: Any, side: int) -> Snapshot:
        """Nobody knows what the earlier sides have chosen, so any choices will do."""
        snapshot = super().adopt(state, side)
        while state.is_simultaneous_node() and self.mover(snapshot) < side:
            snapshot.choices += (state.legal_actions(self.mover(snapshot))[0],)
        return snapshot

    def mover(self, snapshot: Snapshot) -> int:
        if snapshot.state.current_player() != SIMULTANEOUS:
            return super().mover(snapshot)
        return self._choosers(snapshot)[len(snapshot.choices)]

    def legal_moves(self, snapshot: Snapshot) -> tuple[Sequence[int], list[int]]:
        if snapshot.state.current_player() != SIMULTANEOUS:
            return super().legal_moves(snapshot)
        actions = snapshot.state.legal_actions(self.mover(snapshot))
        return actions, actions

    def play(self, snapshot: Snapshot, move: int) -> None:
        if snapshot.state.current_player() != SIMULTANEOUS:
            super().play(snapshot, move)
            return
        snapshot.choices += (move,)
        if len(snapshot.choices) == len(sides := self._choosers(snapshot)):
            chosen, snapshot.choices = dict(zip(sides, snapshot.choices, strict=True)), ()
            everyone = range(len(self.teams))
            snapshot.state.apply_actions(
                [chosen.get(it, pyspiel.INVALID_ACTION) for it in everyone]
            )

    def guess(self, snapshot: Snapshot, side: int, seed: int) -> Snapshot | None:
        """Every other choice is drawn at random, as it is in a game of the kit."""
        guess, random = Snapshot(snapshot.state.clone(), first=side + 1), Random(seed)
        if guess.state.is_simultaneous_node():
            others = self._choosers(guess)[:-1]
            guess.choices = tuple(random.choice(guess.state.legal_actions(it)) for it in others)
        return guess

    def reopened(self, snapshot: Snapshot) -> Snapshot | None:
        if not snapshot.choices:
            return None
        return Snapshot(snapshot.state.clone(), first=self.mover(snapshot))

    def _choosers(self, snapshot: Snapshot) -> list[int]:
        sides = [it for it in range(len(self.teams)) if snapshot.state.legal_actions(it)]
        return sorted(sides, key=lambda it: (it - snapshot.first) % len(self.teams))


class SampledAdapter(SpielAdapter):
    """For a game that draws from a generator of its own, which all of its states share.

    Each draw is made in a new copy of the game with a seed of ours. So the same moves lead to the
    same position, and a search neither uses up the true game's draws nor foresees them.
    """

    deals = True

    def __init__(self, game: Any, title: str) -> None:
        super().__init__(game, title)
        known = game.get_type().parameter_specification
        if not (names := [it for it in SEED_PARAMETERS if it in known]):
            raise InputError(
                f"{title} draws its own random numbers and takes no seed, so its games could "
                "not be repeated. Give it a parameter rng_seed, or explicit chance outcomes."
            )
        self._seed_name, self._parameters = names[0], game.get_parameters()

    def start(self, seed: int) -> Snapshot:
        seed = hash((seed, self._parameters.get(self._seed_name, 0)))
        state = self._seeded(seed).new_initial_state()
        while state.is_chance_node():
            state.apply_action(state.legal_actions()[0])
        return Snapshot(state, seed=seed)

    def legal_moves(self, snapshot: Snapshot) -> tuple[Sequence[int], list[int]]:
        if snapshot.state.is_chance_node():
            self.has_chance = True
            return DRAWS, DRAWS
        return super().legal_moves(snapshot)

    def chances(self, snapshot: Snapshot) -> Sequence[float]:
        return [1.0] * len(DRAWS)

    def play(self, snapshot: Snapshot, move: int) -> None:
        if (before := snapshot.state).is_chance_node():
            snapshot.seed = hash((snapshot.seed, move))
            snapshot.state = self._seeded(snapshot.seed).deserialize_state(before.serialize())
            if str(snapshot.state) != str(before):
                raise RulesError(f"{self.title} cannot be seeded anew in the course of a game.")
            move = before.legal_actions()[0]
        snapshot.state.apply_action(move)

    def names(self, snapshot: Snapshot, moves: Sequence[int]) -> list[str]:
        if snapshot.state.is_chance_node():
            return [f"draw{it}" for it in moves]
        return super().names(snapshot, moves)

    def _seeded(self, seed: int) -> Any:
        parameters = self._parameters | {self._seed_name: seed % SEEDS}
        return pyspiel.load_game(self.game.get_type().short_name, parameters)


def adapter_for(game: Any, title: str) -> SpielAdapter:
    kind = game.get_type()
    is_simultaneous = kind.dynamics == Kind.Dynamics.SIMULTANEOUS
    if kind.chance_mode != Kind.ChanceMode.SAMPLED_STOCHASTIC:
        return (SimultaneousAdapter if is_simultaneous else SpielAdapter)(game, title)
    if is_simultaneous:
        raise InputError(
            f"{title} has simultaneous moves and draws its own random numbers. Load it as "
            "turn-based, or give it explicit chance outcomes."
        )
    return SampledAdapter(game, title)


def summary_of(error: object) -> str:
    """OpenSpiel's messages start with a path on the machine that built it, and may be long."""
    lines = str(error).strip().splitlines()[:2]
    words = [it.rpartition("/")[2] if it.startswith("/") else it for it in " ".join(lines).split()]
    return printable(" ".join(words))[:300]

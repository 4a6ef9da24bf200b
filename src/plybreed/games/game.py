"""A game as Python knows it: its rules, and the facts that brains and searchers ask of it."""

from __future__ import annotations

import math
from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

import numpy as np

from plybreed.games.encodings import Encoding
from plybreed.games.features import SENSORS, Evaluation
from plybreed.games.move_patterns import MovePatterns
from plybreed.games.notation import Notation
from plybreed.games.notes import gathering_notes
from plybreed.games.observations import Observer, perfect_information
from plybreed.games.pieces import Pieces, square_evaluation
from plybreed.games.planes import PiecePlanes, Planes
from plybreed.games.position import Position
from plybreed.games.random_play import Rush, has_opposed_returns, no_rush
from plybreed.games.rounds import Round, reopen_round
from plybreed.games.rules import CHANCE, OpeningMoves, Rules
from plybreed.games.senses import Senses, Sensor
from plybreed.games.stepping import Stepper
from plybreed.games.symmetries import Symmetry
from plybreed.games.tactics import Facts, Tactics, plain_tactics
from plybreed.games.templates import Template, new_template
from plybreed.native import Singles, WordGrid, Words, bind
from plybreed.support.errors import IllegalMoveError, InputError

if TYPE_CHECKING:
    from plybreed.games.looks.fitting import FittedLook, Frame

SEVERAL_POSITIONS = (
    "The text holds several positions. Give one, or play from them all with --openings."
)


class Game(Notation):
    """One game with its options settled. `str(game)` is text that `load_game` reads back.

    Kernels compile on first use. Each `new_` method makes kernels for one thread alone.
    """

    name: str
    rules_version: int
    """Raised when a change of rules or sensors would change how a stored player plays."""
    loader: Callable[[str], Game]
    """What made it from its title."""
    side_names: Sequence[str]
    teams: tuple[int, ...] = (0, 1)
    """Each side's. Without partners it is the side's own number."""
    has_scores = False
    """Whether a side's return is its score. If not, the game is won, drawn or lost."""
    hints_scores = False
    """Whether it is won or lost, but has scores that tell how it is going."""
    score_bounds = (-math.inf, math.inf)
    """No final score is beyond these. A search that reaches the second need look no further."""
    is_simultaneous = False
    """Whether the sides ever choose at once. To compiled code those are hidden moves in turn."""
    hides_only_choices = False
    """Whether all that it hides is what the sides have chosen for a turn that they take at once."""
    protocol = "json"
    """The one that its engines and GUIs speak."""
    file_type = ".pgn"
    """The one that its games are usually kept in. PGN can hold any game."""
    hides_information = False
    """Whether a side may be unable to see all of a state. If so it overrides `observer`."""
    observations_recall = False
    """Whether an observation is known to hold all that its side has seen before."""
    cannot_guess = ""
    """Why it has no determinizations, if it hides information and has none, and the cure."""
    is_interpreted = False
    """Whether its rules run as plain Python, so that only processes can share out its games."""
    can_rush = False
    """Whether `new_rush` plays a game out much faster than its `rules` do."""
    has_chance = False
    """Whether CHANCE is ever the mover."""
    alternates = True
    """Whether the sides are known to move in turn, with no extra turns and no dice."""
    holds_counts = False
    """Whether a cell holds a number, such as of seeds, which belongs to neither side."""
    symmetries: Sequence[Symmetry] | None = None
    """Ways to turn the board that the rules cannot tell apart. None leaves them to be found."""

    state_size: int
    cell_words = range(0)
    """Where a state has a word for each cell, column by column, if that is how it is laid out."""
    extra_words = range(0)
    """Where a state has numbers that are not on the board, which learning must see too."""
    max_moves: int
    """No position has more legal moves."""
    max_plies: int
    """No game is longer."""
    most_samples = 1000
    """How many random games are worth playing, to learn what is usual in it."""
    limits_cure = ""
    """What its author can do about a game that goes past its limits."""
    opening_plies: int
    """How many random moves open a match game."""
    has_own_numbers = False
    """Whether its author numbered its moves, so that only play can tell how far they range."""
    array_shape: tuple[int, ...] = ()
    """Planes, height and width, if it is a Python game that `new_array_reader` can read."""
    longest_text = 10_000
    """Of a position."""
    marks: Mapping[str, int] = MappingProxyType({})
    """Words of a state that are sets of squares and no pieces, by the names of their planes."""
    other_words: Sequence[int] = ()
    """The rest that bear on play, such as a draw's counter. Only a `resnet` brain reads them."""

    evaluations: Mapping[str, Evaluation]
    """The hand-set ones, by their built-in players' names. Every game has `classic`."""
    further_features: Mapping[str, Evaluation] = MappingProxyType({})
    """Sets whose weights are all left to training."""
    usual_features = "classic"
    """The set that evolution weighs unless it is told another."""
    facts = Facts()
    lettered_sensors: Mapping[str, Sensor] = MappingProxyType({})
    """By letter. C and D, which take no arguments, are where those script variables start."""
    encodings: Mapping[str, Encoding] = MappingProxyType({})
    """The ways in which a policy network can take its positions and score its moves."""
    move_patterns: MovePatterns | None = None
    reference_scripts: Mapping[str, str] | None = None
    """The hand-written scripts that evolved ones are measured against, if it has any."""

    @property
    def players(self) -> int:
        """How many sides it has."""
        return len(self.teams)

    @cached_property
    def is_duel(self) -> bool:
        """Whether it has two sides, and each gains by what the other loses."""
        return self.teams == (0, 1) and (not self.has_scores or has_opposed_returns(self))

    @property
    def is_plain_duel(self) -> bool:
        """Whether it is a duel without scores, so that one side's chance tells all."""
        return not self.has_scores and self.is_duel

    def require_duel(self, subject: str, instead: str) -> None:
        """`instead` is a sentence that names what would work."""
        if not self.is_duel:
            sides = {1: "one side", 2: "two whose returns are not opposed"}
            has = sides.get(self.players, f"{self.players} sides")
            raise InputError(f"{subject} needs two opposed sides, and {self} has {has}. {instead}")

    def position(self, text: str | None = None, *, seed: int = 0) -> Position:
        """The starting position, or the one that `text` describes. `seed` settles any deal."""
        if text is None:
            return self._blank.new_game(seed)
        lines = text[: self.longest_text].strip().splitlines()
        if len(lines) > 1 and sum(map(self._is_position, lines)) > 1:
            raise InputError(SEVERAL_POSITIONS)
        if len(text) > self.longest_text:
            raise InputError(f"A position has at most {self.longest_text:,} characters.")
        return Position(self, self.read_state(text), source=text)

    def read_plain_states(self, texts: Sequence[str]) -> tuple[WordGrid, Sequence[int]]:
        """A row for each text, and the indices of those that are left for `position` to read.

        It is for a game that can read its usual form much faster, many at a time.
        """
        return np.zeros((len(texts), self.state_size), np.int64), range(len(texts))

    def text_template(self) -> Template:
        """How its states are written. A game that gives none overrides `write_state`."""
        return new_template(())

    def write_state(self, state: Words) -> str:
        if not (texts := self.stepper.write(state[None])):
            raise NotImplementedError
        return texts[0]

    def write_states(self, states: WordGrid) -> list[str]:
        return self.stepper.write(states) or list(map(self.write_state, states))

    def write_observations(self, states: WordGrid, viewers: Words) -> list[str]:
        if not self.hides_information:
            return self.write_states(states)
        return list(map(self.write_observation, states, viewers.tolist()))

    def write_played(self, states: WordGrid, moves: Words) -> list[str]:
        """The name of each move, which is legal in its state. For fixed names one state will do."""
        played, room = moves.tolist(), np.empty(self.max_moves, np.int64)
        fixed = [it for it in set(played) if self.have_fixed_names([it])]
        known = {it: self.write_moves(states[0], [it])[0] for it in fixed}

        def name(ply: int) -> str:
            legal = room[: self.rules.legal_moves(states[ply], room)].tolist()
            return self.write_move(states[ply], legal, played[ply])

        return [known.get(move) or name(ply) for ply, move in enumerate(played)]

    def describe_played(self, states: WordGrid, moves: Words) -> list[str]:
        """The same for people, as `describe_move` has them."""
        return self.write_played(states, moves)

    def mover_name(self, mover: int) -> str:
        """A side's name, or `chance`."""
        return "chance" if mover == CHANCE else self.side_names[mover]

    @cached_property
    def look(self) -> FittedLook:
        """How it is shown to people."""
        from plybreed.games.looks.fitting import Frame

        return self.fit_look(Frame(self.side_names, self.teams))

    def fit_look(self, frame: Frame) -> FittedLook:
        """`frame` has its sides. A game that declares no look is shown as its board's text."""
        from plybreed.games.looks.fitting import FittedLook
        from plybreed.games.looks.look import Look

        return FittedLook(Look(), frame._replace(reads_words=False, has_text=True))

    def look_at(self, state: Words) -> FittedLook:
        """Only a class's look can differ between states, which may be observations."""
        return self.look

    def label(self, name: str) -> str:
        """A feature's name, as player files have it, in the words that people are shown."""
        return name

    def _is_position(self, text: str) -> bool:
        with suppress(InputError), gathering_notes():
            self.read_state(text)
            return True
        return False

    @cached_property
    def title(self) -> str:
        """How files name it: the name with any options."""
        return self.name

    def __str__(self) -> str:
        return self.title

    def __repr__(self) -> str:
        return f"<game {self}>"

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Game) and str(self) == str(other))

    def __hash__(self) -> int:
        return hash(str(self))

    def __reduce__(self) -> tuple[Any, ...]:
        """Kernels belong to their process, so another one loads the game afresh."""
        return self.loader, (self.title,)

    def __deepcopy__(self, memo: object) -> Game:
        """It never changes."""
        return self

    @cached_property
    def fingerprints(self) -> Mapping[str, str]:
        """Of each part of a user's game, by name. In ours, `rules_version` stands for them."""
        return {}

    def named_inputs(self) -> Mapping[str, object]:
        return {"the name": self.title, **self.fingerprints}

    @property
    @abstractmethod
    def rules(self) -> Rules: ...

    @cached_property
    def stepper(self) -> Stepper:
        return Stepper(self.rules, self.state_size, self.max_moves, self.text_template(), True)

    @cached_property
    def _blank(self) -> Position:
        return Position.blank(self)

    @cached_property
    def observer(self) -> Observer:
        return perfect_information()

    def sealed_moves(self, state: Words) -> int:
        """How many sides have chosen for a turn that they take at once, while others have not."""
        return 0

    def new_round_opener(self) -> Callable[[Words], None]:
        """(determinization): where the sides choose at once, take back the guesses at the others'
        choices, so that its mover is the first to be asked."""
        return bind(reopen_round, Round(asked=0))

    def pack(self, state: Words) -> Any:
        """With all that another process needs to `unpack` it."""
        return state

    def unpack(self, packed: Any) -> Words:
        return np.asarray(packed)

    def require_guesses(self, subject: str) -> None:
        if self.cannot_guess:
            raise InputError(f"{subject} cannot play {self}. {self.cannot_guess}")

    def require_perfect_information(self, subject: str) -> None:
        if self.hides_information:
            raise InputError(f"{subject} needs the whole position, and {self} hides some.")

    @property
    @abstractmethod
    def pieces(self) -> Pieces: ...

    @cached_property
    def feature_sets(self) -> Mapping[str, Evaluation]:
        """All that weights can be given to."""
        squares = square_evaluation(self.pieces, self.position().board().name)
        sets = {**self.evaluations, **self.further_features, "squares": squares}
        return sets | {SENSORS: self.sensor_features}

    @cached_property
    def sensor_features(self) -> Evaluation:
        from plybreed.games.sensors.weighing import sensor_evaluation

        return sensor_evaluation(self)

    @cached_property
    def planes(self) -> Planes:
        """How a side's observation becomes an array."""
        return self.board_planes

    @cached_property
    def board_planes(self) -> Planes:
        """The same for the pieces as brains have them, which only a card game tells apart."""
        width, height = self.position().board()[:2]
        return PiecePlanes(self.pieces, height, width, self.marks)

    @property
    def position_words(self) -> int:
        """How many of a state's words hold its position and its counters."""
        return self.state_size

    def cell_bits(self) -> WordGrid:
        """By cell, column by column: where its bits are among a state's, if it has its own."""
        return 64 * np.array(self.cell_words, np.int64)[:, None] + np.arange(64)

    @property
    def array_size(self) -> int:
        return math.prod(self.array_shape) if self.array_shape else 0

    def new_array_reader(self) -> Callable[[Words, int, Singles], None]:
        """(state, side, array): fill in what the side sees, flat. It needs an `array_shape`."""
        raise NotImplementedError

    @property
    def plane_names(self) -> list[str]:
        """What each plane of `position.to_array()` holds."""
        return list(self.planes.names)

    @property
    def fewest_actions(self) -> int:
        return self.max_moves

    def actions_of(self, moves: Words, sides: Words | int) -> Words:
        """Moves' numbers for a network, on the board as its `planes` show it to each one's side."""
        return moves

    def new_opening_moves(self) -> OpeningMoves:
        return self.rules.legal_moves

    def new_rush(self) -> Rush:
        return no_rush()

    def new_tactics(self) -> Tactics:
        return plain_tactics(self.rules)

    @property
    def own_features(self) -> Evaluation | None:
        """Those that its author wrote, if any."""
        return self.evaluations["classic"]

    @cached_property
    def sensors(self) -> Mapping[str, Sensor]:
        """By key: all that a script can read."""
        from plybreed.games.sensors.catalogue import sensors_of

        return sensors_of(self)

    def new_senses(self, lettered: bool = True, named: bool = True) -> Senses:
        """A kind of sensor that is left out is not compiled, and must not be read."""
        from plybreed.games.sensors.reader import named_senses

        own = self.new_lettered_senses() if lettered and self.lettered_sensors else None
        return own if own and not named else named_senses(self, own)

    def new_lettered_senses(self) -> Senses:
        """Only a game that lists `lettered_sensors` is asked for them."""
        raise NotImplementedError

    def after_null_move(self, state: Words) -> Words:
        """The state with the turn handed over, as annotated game files may ask."""
        raise IllegalMoveError(f"A side cannot skip its turn in {self}.")

    def can_win(self, state: Words, side: int) -> bool:
        """False if no play could win it for `side`, so that its opponent's flag only draws."""
        return True

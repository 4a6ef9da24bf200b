"""Schnapsen."""

from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from plybreed.games.game import Game
from plybreed.games.observations import Observer
from plybreed.games.planes import Planes
from plybreed.games.returns import won_or_lost
from plybreed.games.rules import OpeningMoves, Rules, never, no_chances
from plybreed.games.schnapsen import dealing, display, features, layout, notation, rules
from plybreed.games.schnapsen.planes import CardPlanes
from plybreed.games.tactics import Facts, Tactics, basic_tactics
from plybreed.native import Nothing, Words, bind, bind_all

if TYPE_CHECKING:
    from plybreed.games.looks.fitting import FittedLook, Frame


class Schnapsen(Game):
    name = "schnapsen"
    rules_version = 1
    side_names = display.SIDE_NAMES
    hides_information, alternates = True, False
    state_size = layout.STATE_SIZE
    max_moves = layout.HAND_SIZE + 2
    max_plies = layout.CARDS + 2  # one exchange, and one closing
    opening_plies = 0  # each pair of games has a deal of its own
    other_words = range(layout.HANDS, layout.IDENTITY_WORDS)  # its pieces show no plain suits
    evaluations = MappingProxyType({"classic": features.CLASSIC})
    facts = Facts(tactical=True)
    pieces = display.PIECES
    read_state = staticmethod(notation.read_deal)
    write_state = write_observation = staticmethod(notation.write_deal)
    read_move = staticmethod(notation.read_move)
    board = staticmethod(display.lay_out)
    caption = staticmethod(display.caption_of)
    path = staticmethod(display.path_of)

    @cached_property
    def rules(self) -> Rules:
        kernels = rules.start, rules.legal_moves, rules.play, rules.result, never
        bound: list[Any] = [*bind_all(Nothing(), *kernels), no_chances()]
        return Rules._make([layout.IDENTITY_WORDS, 0, *bound, won_or_lost(), False])

    @cached_property
    def observer(self) -> Observer:
        return Observer(*bind_all(Nothing(), dealing.observe, dealing.fill_in))

    @cached_property
    def planes(self) -> Planes:
        return CardPlanes()

    @property
    def fewest_actions(self) -> int:
        return layout.CLOSE + 1

    def new_opening_moves(self) -> OpeningMoves:
        return bind(rules.card_moves, Nothing())

    def new_tactics(self) -> Tactics:
        return basic_tactics(*bind_all(Nothing(), rules.is_forced, rules.candidates))

    def fit_look(self, frame: "Frame") -> "FittedLook":
        from plybreed.games.schnapsen.look import schnapsen_look

        return schnapsen_look(frame)

    def have_fixed_names(self, moves: list[int]) -> bool:
        return True

    def write_moves(self, state: Words, moves: list[int]) -> list[str]:
        return list(map(notation.write_move, moves))

    def explain_result(self, state: Words, can_move: bool) -> str:
        if (points := state[layout.POINTS :][:2].max()) >= layout.GOAL:
            return f"{points} points"
        closed = state[layout.CLOSER] != layout.NONE
        return "the closer fell short of 66" if closed else "the last trick"

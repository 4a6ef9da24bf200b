"""Schnapsen."""

from functools import cached_property
from types import MappingProxyType

from plybreed.games.board import Board, Square
from plybreed.games.game import Game
from plybreed.games.pieces import Pieces
from plybreed.games.rules import OpeningMoves, Rules
from plybreed.games.schnapsen import dealing, features, layout, notation, rules, table
from plybreed.games.secrets import Secrets
from plybreed.games.tactics import Device, Tactics, basic_tactics
from plybreed.native import Nothing, Words, bind, bind_all


class Schnapsen(Game):
    name = "schnapsen"
    rules_version = 1
    side_names = table.SIDE_NAMES
    has_secrets = True
    state_size = layout.STATE_SIZE
    max_moves = layout.HAND_SIZE + 2
    max_plies = layout.CARDS + 2  # one exchange, and one closing
    opening_plies = 0  # each pair of games has a deal of its own
    evaluations = MappingProxyType({"classic": features.CLASSIC})
    devices = Device.TABLE | Device.QUIESCENCE

    @cached_property
    def rules(self) -> Rules:
        kernels = rules.start, rules.legal_moves, rules.play, rules.result, rules.is_drawn
        return Rules(layout.IDENTITY_WORDS, False, *bind_all(Nothing(), *kernels))

    @cached_property
    def secrets(self) -> Secrets:
        return Secrets(*bind_all(Nothing(), dealing.conceal, dealing.guess))

    @property
    def pieces(self) -> Pieces:
        return table.PIECES

    def new_opening_moves(self) -> OpeningMoves:
        return bind(rules.card_moves, Nothing())

    def new_tactics(self, devices: Device) -> Tactics:
        is_urgent, candidates = bind_all(Nothing(), rules.is_urgent, rules.candidates)
        return basic_tactics(is_urgent, candidates)

    def read_state(self, text: str) -> Words:
        return notation.read_deal(text)

    def write_state(self, state: Words) -> str:
        return notation.write_deal(state)

    def write_view(self, view: Words, side: int) -> str:
        return notation.write_deal(view, side)

    def read_move(self, state: Words, moves: list[int], text: str) -> int:
        return notation.read_move(state, moves, text)

    def write_moves(self, state: Words, moves: list[int]) -> list[str]:
        return list(map(notation.write_move, moves))

    def explain_result(self, state: Words, can_move: bool) -> str:
        if (points := state[layout.POINTS :][:2].max()) >= layout.GOAL:
            return f"{points} points"
        closed = state[layout.CLOSER] != layout.NONE
        return "the closer fell short of 66" if closed else "the last trick"

    def board(self, state: Words) -> Board:
        return table.lay_table(state)

    def path(self, state: Words, move: int) -> list[Square]:
        return table.path_of(state, move)

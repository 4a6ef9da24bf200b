"""Traits: what an opponent would notice of a player, each with words for its two extremes.

Nearly all are a sensor's mean reading for the moves that the player chose.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from plybreed.games.game import Game
from plybreed.games.random_play import random_games
from plybreed.games.rules import CHANCE, MOVER
from plybreed.games.sensors.catalogue import IS_MOVE, PERCENT, REPLIES, probes_of
from plybreed.games.sensors.survey import Reading, survey_sensors
from plybreed.games.sensors.terrain import has_pieces
from plybreed.support.callbacks import check_callable, shown
from plybreed.support.errors import InputError

MOST_FEATURES, MOST_MOVES, MOST_OWN = 12, 16, 32
FEW_MOVES = 4  # whose shares say more than their order does

OwnTraits = Mapping[str, Callable[..., Any]]


class Pole(NamedTuple):
    name: str
    """For a style that is known by it."""
    habit: str
    """What such a style does."""


class Trait(NamedTuple):
    name: str
    high: Pole
    low: Pole
    unit: str
    """What follows its figure."""
    key: str = ""
    """That of its sensor, if it has one."""
    is_rivals: bool = False

    def write(self, figure: float) -> str:
        if self.unit.startswith("of "):
            return f"{figure:.{0 if figure >= 0.1 else 1}%}"
        return f"{figure:z,.0f}" if abs(figure) >= 100 else f"{figure:z.{3 - (abs(figure) < 1)}g}"


def _trait(name: str, key: str, unit: str, high: str, low: str) -> Trait:
    """A key that starts with a minus is read for the rival. A pole is `Name: habit`."""
    poles = (Pole._make(it.split(": ", 1)) for it in (high, low))
    return Trait(name, next(poles), next(poles), unit, key.lstrip("-"), key.startswith("-"))


LENGTH = _trait(
    "length", "", "moves in a game", "Grinder: plays long games", "Sprinter: plays short games"
)
# fmt: off
MOVE_ORDER = _trait(
    "move_order", "[move_rank]", "legal moves numbered below its own",
    "High Roller: plays high-numbered moves", "Low Roller: plays low-numbered moves",
)
OF_THE_RULES = (
    _trait("points", "[score_gained_x100]", "points a move",
           "Grabber: goes for points at once", "Investor: gains few points by its own moves"),
    _trait("extra_turns", "[moves_next]", "of its moves",
           "Juggler: often moves again at once", "Plodder: seldom moves again at once"),
    _trait("freedom", "-[replies]", "replies to a move",
           "Host: leaves its rival many moves", "Strangler: leaves its rival few moves"),
    _trait("stock", "[half_count]", "in its half",
           "Hoarder: keeps its own half full", "Spender: keeps its own half bare"),
)
OF_PIECES = (
    _trait("captures", "[takes]", "pieces taken a move",
           "Raider: takes many pieces", "Pacifist: takes few pieces"),
    _trait("exposure", "-[can_take]", "pieces left open to a reply",
           "Daredevil: leaves pieces to be taken", "Guardian: keeps its pieces safe"),
    _trait("edge", "[edge]", "of its moves",
           "Edge Runner: plays on the edge", "Inlander: avoids the edge"),
    _trait("centre", "[edge_distance]", "steps from the edge",
           "Centrist: heads for the centre", "Outsider: stays out of the centre"),
    _trait("contact", "-[neighbours]", "rival pieces beside its move",
           "Brawler: plays up against rival pieces", "Loner: keeps away from rival pieces"),
    _trait("cohesion", "[neighbours]", "friends beside its move",
           "Huddler: keeps its pieces together", "Scatterer: spreads its pieces out"),
    _trait("lines", "[line]", "pieces in the line that it makes",
           "Builder: makes long lines", "Drifter: makes short lines"),
    _trait("blocks", "-[line]", "pieces in the line that its rival would make there",
           "Blocker: gets in the way of lines", "Dreamer: leaves its rival's lines alone"),
    _trait("groups", "[groups]", "groups",
           "Islander: keeps many separate groups", "Linker: joins its pieces up"),
)
OF_MOVING_PIECES = (
    _trait("stride", "[stride]", "steps forward a move",
           "Charger: moves forward", "Lingerer: is slow to move forward"),
    _trait("reach", "[furthest]", "steps from home for its furthest piece",
           "Spearhead: sends a piece far ahead", "Phalanx: lets no piece run ahead"),
    _trait("home_guard", "[home]", "pieces on its home edge",
           "Homebody: keeps pieces at home", "Rover: brings its pieces out"),
)
# fmt: on


def traits_of(game: Game) -> list[Trait]:
    """Those that it may have. Only games can show whether one varies among good players."""
    of_pieces = (*OF_PIECES, *OF_MOVING_PIECES) * _has_pieces(game)
    sensed = [it for it in (*of_pieces, *OF_THE_RULES) if _suits(it, game)]
    every = [*_of_features(game), *sensed, *_of_moves(game), LENGTH]
    return list({it.name: it for it in reversed(every)}.values())[::-1]


def check_own_traits(traits: OwnTraits) -> None:
    if not isinstance(traits, Mapping) or len(traits) > MOST_OWN:
        raise InputError(f"traits is a dict of up to {MOST_OWN} functions, not {shown(traits)}.")
    for name, trait in traits.items():
        if not (isinstance(name, str) and name.strip() and name.isprintable()):
            raise InputError(f"A trait's name is a word or a few, not {shown(name)}.")
        check_callable(trait, f"The trait {name}", "position", "move")


def own_trait(name: str) -> Trait:
    words = name.replace("_", " ")
    high, low = (Pole(f"{it} {words}".title(), f"has {it} {words}") for it in ("high", "low"))
    return Trait(name, high, low, "on average")


def _has_pieces(game: Game) -> bool:
    """A card game may keep its cards in the cells of a board, which nobody sees as one."""
    return has_pieces(game) and not game.hides_information and game.look.declared.has_board


def _suits(trait: Trait, game: Game) -> bool:
    """Whether the game has its sensor, and its words would be true to what that reads."""
    probe, varying = probes_of(game).get(trait.key), survey_sensors(game)
    if probe is None:
        return False
    if trait in OF_MOVING_PIECES:
        return any(Reading(it, (), False) in varying for it in ("[stride]", "[leaves_home]"))
    if probe.family in REPLIES:  # which the survey leaves out where they are too dear
        return Reading(trait.key, (), True) in varying
    match trait.name:
        case "freedom":
            return game.players > 1 and not (game.has_chance or game.is_simultaneous)
        case "extra_turns":
            movers = (it.states[:-1, MOVER] for it in random_games(game))
            return any(((it[1:] == it[:-1]) & (it[1:] != CHANCE)).any() for it in movers)
        case "stock":
            return game.players == 2 and not game.hides_information
    return True


def _of_features(game: Game) -> Iterator[Trait]:
    exact = [it for it in probes_of(game).items() if it[0][0] == "{" and it[1].scale == PERCENT]
    for key, probe in exact[:MOST_FEATURES]:
        words = (name := probe.name.removesuffix("_x100")).replace("_", " ")
        high = Pole(f"{words.title()} Seeker", f"keeps '{words}' high")
        low = Pole(f"{words.title()} Shunner", f"keeps '{words}' low")
        yield Trait(name, high, low, "on average", key)


def _of_moves(game: Game) -> Iterator[Trait]:
    """Those that change no board. Of two moves, one tells all."""
    moves = {key: it for key, it in probes_of(game).items() if it.family == IS_MOVE}
    for key, probe in list(moves.items())[len(moves) == 2 :]:
        move = probe.meaning.partition("'")[2][:-1]
        is_word = len(move) > 2 and move.isalpha()
        if is_word or len(moves) <= MOST_MOVES:
            high, low = ("Quick to", "Slow to") if is_word else ("Fond of", "Shy of")
            title = move.title() if is_word else move
            often = Pole(f"{high} {title}", f"often plays '{move}'")
            seldom = Pole(f"{low} {title}", f"seldom plays '{move}'")
            yield Trait(probe.name, often, seldom, "of its choices", key)
    if "[move_rank]" in probes_of(game) and not (_has_pieces(game) or 0 < len(moves) <= FEW_MOVES):
        yield MOVE_ORDER

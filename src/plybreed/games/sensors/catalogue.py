"""The sensors that a game's board and rules give it: their names, and how each is read."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from plybreed.games.caching import kept_for_each_game
from plybreed.games.random_play import random_games
from plybreed.games.rules import CHANCE, MOVER
from plybreed.games.senses import Sensor
from plybreed.games.sensors import boards, chains, numbers, shapes, terrain, territory

if TYPE_CHECKING:
    from plybreed.games.game import Game

# Families. Each reads its own kind of thing.
MOVE_NUMBER, MOVE_RANK, IS_MOVE = range(3)
PLACE, START_PLACE, STRIDE, SHAPE, GROUP, DETOUR, BOARD = range(3, 10)
BEFORE, AFTER, CHANGE, BEST_REPLY, BEST_REPLY_CHANGE = range(10, 15)  # of the `numbers`
REPLIES = BEST_REPLY, BEST_REPLY_CHANGE

GIVEN = -1  # in place of a fixed argument
PERCENT = 100
PLAYS = "plays_"  # starts the name of each move's own sensor
MOST_NAMED_MOVES, MOST_EXTRAS, MOST_INPUTS = 128, 64, 128
LINE_LENGTHS, BOTH_WAYS = (3, 4, 5), ((0,), (1,))
ACROSS = "way 0 is its own way across the board, and 1 the other"
NEAREST = "the empty cells that the side's first kind of piece is the nearest to"
TERRITORIES = {
    "territory": (territory.STEPS, f"{NEAREST}, by steps"),
    "sliding_territory": (territory.SLIDES, f"{NEAREST}, by a queen's moves"),
}
WORDS_OF_THE_LANGUAGE = {*"abcd", "if", "and", "go", "to", "return", "attack", "defence"}

Arguments = tuple[tuple[int, ...], ...]


class Probe(NamedTuple):
    """A sensor, and how it is read."""

    name: str
    meaning: str
    family: int
    what: int = 0
    fixed: int = GIVEN
    """Its first argument, if a script does not give it."""
    parameters: tuple[str, ...] = ()
    useful: Arguments = ((),)
    """The arguments that are worth trying."""
    scale: int = 1


def sensors_of(game: Game) -> dict[str, Sensor]:
    """By key. Where two would share a name, the game's own feature keeps it."""
    named = {
        key: Sensor(it.name, it.parameters, it.meaning, _useful_numbers(it.useful))
        for key, it in probes_of(game).items()
    }
    sensors, taken = {**game.lettered_sensors, **named}, set(WORDS_OF_THE_LANGUAGE)
    for key in sorted(sensors, key=lambda key: not key.startswith("{")):
        name = sensors[key].name
        while name in taken:
            name = f"{'own' if key.startswith('{') else 'general'}_{name}"
        sensors[key] = sensors[key]._replace(name=name)
        taken.add(name)
    return sensors


@kept_for_each_game
def probes_of(game: Game) -> Mapping[str, Probe]:
    """By key. Where nothing can guess at what is hidden, no move can be tried."""
    general = [*_of_the_move(game)]
    if not game.cannot_guess:
        general = [*_of_the_rules(game), *_of_the_board(game), *general]
    own = {f"{{{it.name}}}": it for it in _of_the_features(game)}
    return own | {f"[{it.name}]": it for it in general}


def position_probes(game: Game) -> list[Probe]:
    """Those that describe a position, whatever move led to it.

    The furthest piece is left out, since a search would give up any number of pieces to raise it.
    """
    described = numbers.SCORE, numbers.KIND, numbers.COUNT, numbers.HALF_COUNT, numbers.HALF_ZEROS
    of_pieces = numbers.PIECES, numbers.TERRITORY
    return [
        it
        for it in (*_of_the_rules(game), *_of_the_board(game))
        if (it.family == BOARD and it.what != boards.FURTHEST)
        or (it.family == AFTER and it.what in (*described, *of_pieces) and it.scale == 1)
    ]


def may_have_walls(game: Game) -> bool:
    """Whether it is a kit game with a further kind of piece, which may only be in the way."""
    return bool(game.cell_words) and len(game.pieces.kinds) > 1 and terrain.has_pieces(game)


def _useful_numbers(useful: Arguments) -> range:
    return range(1 + max((number for each in useful for number in each), default=0))


def _names(texts: Iterable[str], prefix: str = "") -> list[str]:
    """Each as one word of a script, and no two alike."""
    names = dict[str, None]()
    for text in texts:
        name = prefix + "_".join(re.findall(r"[^\W_]+", text.lower()))
        name = name if name[:1].isalpha() else f"feature_{name}"
        while name in names:
            name += "_"
        names[name] = None
    return list(names)


def _with_hundredths(probe: Probe) -> Iterator[Probe]:
    """A script has only whole numbers."""
    yield probe
    meaning = f"{probe.meaning}, in hundredths"
    yield probe._replace(name=f"{probe.name}_x100", meaning=meaning, scale=PERCENT)


def _of_the_features(game: Game) -> Iterator[Probe]:
    if not (own := game.own_features):
        return
    family, when = (BEFORE, "before") if game.cannot_guess else (AFTER, "after")
    suffix, whose = ("", "the side's") if own.own_counter else ("_lead", "the side's lead in the")
    for index, (name, text) in enumerate(zip(_names(own.features), own.features, strict=True)):
        meaning = f"{whose} feature '{text}' {when} the move"
        yield from _with_hundredths(Probe(name + suffix, meaning, family, numbers.FEATURE, index))


def _of_the_move(game: Game) -> Iterator[Probe]:
    if game.extra_words or not terrain.has_board(game):
        moves = _named_moves(game)
        for name, (code, text) in zip(_names(moves.values(), PLAYS), moves.items(), strict=True):
            yield Probe(name, f"1 if the move is '{text}'", IS_MOVE, code)
        yield Probe("move_number", "the number that the rules give the move", MOVE_NUMBER)
        yield Probe("move_rank", "how many legal moves have a lower number", MOVE_RANK)
    if game.array_shape:
        useful = tuple(product(range(min(game.array_size, MOST_INPUTS))))
        meaning = "number n of the array that the mover sees before the move"
        yield from _with_hundredths(
            Probe("input", meaning, BEFORE, numbers.ARRAY, GIVEN, ("n",), useful)
        )


def _named_moves(game: Game) -> dict[int, str]:
    """By their codes: the first that random games meet, of those that leave any board alone."""
    moves, cells = dict[int, str](), game.cell_words
    for states, played in random_games(game):
        is_aside = ~np.diff(states[:, cells.start : cells.stop], axis=0).any(axis=1)
        for ply in np.flatnonzero(is_aside & (states[:-1, MOVER] != CHANCE)):
            if (move := played.item(ply)) not in moves and len(moves) < MOST_NAMED_MOVES:
                moves[move] = game.write_moves(states[ply], [move])[0]
    return dict(sorted(moves.items()))


def _reply(game: Game, name: str, meaning: str, family: int, what: int) -> Probe:
    meaning = f"if the side moves next, {meaning}"
    if not game.has_chance:
        return Probe(name, meaning, family, what)
    return Probe(name, f"{meaning}: the mean over any roll, x100", family, what, scale=PERCENT)


def _of_the_rules(game: Game) -> Iterator[Probe]:
    yield Probe("wins", "1 if the move wins for the side, and -1 if it loses", AFTER, numbers.WINS)
    yield Probe("moves_next", "1 if the side is the next to move", AFTER, numbers.TO_MOVE)
    yield Probe("replies", "if the side moves next, how many moves it has", AFTER, numbers.MOVES)
    yield _reply(game, "can_win", "1 if it can win at once", BEST_REPLY, numbers.WINS)
    meaning = "1 if it can earn another move"
    yield _reply(game, "can_move_again", meaning, BEST_REPLY, numbers.TO_MOVE)
    if game.has_chance:
        yield Probe("rolls", "1 if chance moves next", AFTER, numbers.DICE)
    if game.has_scores or game.hints_scores:
        for probe in (
            Probe("score_gained", "the points that the side gains", CHANGE, numbers.SCORE),
            Probe("score", "the side's points after the move", AFTER, numbers.SCORE),
        ):
            yield from _with_hundredths(probe)
        meaning = "the most points that it can gain"
        yield _reply(game, "can_score", meaning, BEST_REPLY_CHANGE, numbers.SCORE)
    useful = tuple(product(range(min(len(game.extra_words), MOST_EXTRAS))))
    for name, what, word in (
        ("extra", numbers.EXTRA, "extra[n]"),
        ("own_extra", numbers.OWN_EXTRA, "extra[n + side]"),
    )[: 2 * bool(useful)]:
        yield Probe(f"{name}_gained", f"what {word} gains", CHANGE, what, GIVEN, ("n",), useful)
        yield Probe(name, f"{word} before the move", BEFORE, what, GIVEN, ("n",), useful)


def _of_the_board(game: Game) -> Iterator[Probe]:
    if not terrain.has_board(game):
        return
    yield from _of_counts(game) if game.holds_counts else _of_pieces(game)
    for name, meaning, table in (
        ("centrality", "how much nearer the centre the cell is than a corner", terrain.CENTRALITY),
        ("corner", "1 if the cell is a corner", terrain.CORNER),
        ("edge", "1 if the cell is on an edge", terrain.EDGE),
        ("edge_distance", "the steps from the cell to an edge", terrain.EDGE_DISTANCE),
        ("corner_distance", "the steps from the cell to a corner", terrain.CORNER_DISTANCE),
        ("progress", "the steps from the side's home edge to the cell", terrain.PROGRESS),
        ("column", "the cell's column as the side sees it, from 0", terrain.COLUMN),
        ("rank", "the cell's row as the side sees it, from 0", terrain.ROW),
    ):
        yield Probe(name, meaning, PLACE, table)
    if not game.holds_counts:
        yield from _of_shapes()
        yield from _of_the_whole_board()


def _of_counts(game: Game) -> Iterator[Probe]:
    cell = "the count in column x and row y, as the side sees the board"
    useful = tuple(game.pieces.squares.values())[:MOST_EXTRAS]
    for probe in (
        Probe("count_gained", f"what the move adds to {cell}", CHANGE, numbers.COUNT),
        Probe("count", f"{cell}, after the move", AFTER, numbers.COUNT),
        _reply(game, "can_add", f"the most it can add to {cell}", BEST_REPLY_CHANGE, numbers.COUNT),
    ):
        yield probe._replace(parameters=("x", "y"), useful=useful)
    half = "in the side's half of the board after the move"
    yield Probe("half_count", f"the sum of the counts {half}", AFTER, numbers.HALF_COUNT)
    yield Probe("half_empty", f"the empty cells {half}", AFTER, numbers.HALF_ZEROS)


def _of_pieces(game: Game) -> Iterator[Probe]:
    yield Probe("takes", "the pieces that the side's rivals lose", CHANGE, numbers.RIVALS_GONE)
    yield Probe("pieces_gained", "the pieces that the side gains", CHANGE, numbers.PIECES)
    yield Probe("material", "the side's pieces after the move", AFTER, numbers.PIECES)
    meaning = "the most pieces that it can take"
    yield _reply(game, "can_take", meaning, BEST_REPLY_CHANGE, numbers.RIVALS_GONE)
    kinds = game.pieces.kinds if len(game.pieces.kinds) > 1 else ()
    for kind, name in enumerate(_names(kinds, "number_of_")):
        yield Probe(name, f"the side's {kinds[kind]} after the move", AFTER, numbers.KIND, kind)
    for name, (way, meaning) in TERRITORIES.items() if may_have_walls(game) else ():
        yield Probe(name, meaning, AFTER, numbers.TERRITORY, way)
    yield Probe("stride", "the steps that the piece advances", STRIDE, terrain.PROGRESS)
    yield Probe("leaves_home", "1 if the piece leaves the home edge", START_PLACE, terrain.HOME)


def _of_shapes() -> Iterator[Probe]:
    for name, meaning, shape in (
        ("line", "the longest unbroken line that the side makes at the cell", shapes.LINE),
        ("open_ends", "the empty ends of the longest line through the cell", shapes.OPEN_ENDS),
        ("space", "the empty cells round the cell", shapes.SPACE),
        ("bridges", "the side's pieces that two empty cells link to the cell", shapes.BRIDGES),
        ("by_empty_corner", "1 if the cell touches an empty corner", shapes.BY_EMPTY_CORNER),
    ):
        yield Probe(name, meaning, SHAPE, shape)
    for name, where, pattern in (
        ("neighbours", "round the cell", terrain.AROUND),
        ("ahead", "straight ahead of the cell", terrain.AHEAD),
        ("diagonally_ahead", "diagonally ahead of the cell", terrain.DIAGONALLY_AHEAD),
        ("beside", "left and right of the cell", terrain.BESIDE),
        ("behind", "straight behind the cell", terrain.BEHIND),
        ("diagonally_behind", "diagonally behind the cell", terrain.DIAGONALLY_BEHIND),
    ):
        yield Probe(name, f"the side's pieces {where}", SHAPE, shapes.PATTERN, pattern)
    lines = "lines of k cells through the cell with n other pieces, all the side's"
    useful = tuple((k, n) for k in LINE_LENGTHS for n in range(k))
    yield Probe("lines", f"the {lines}", SHAPE, shapes.LINES, GIVEN, ("k", "n"), useful)
    meaning = f"the directions that have two or more {lines}"
    useful = tuple((k, k - 2) for k in LINE_LENGTHS) + tuple((k, k - 3) for k in LINE_LENGTHS[1:])
    yield Probe("open_lines", meaning, SHAPE, shapes.OPEN_LINES, GIVEN, ("k", "n"), useful)
    for name, meaning, what in (
        ("group_size", "the pieces in", chains.GROUP_SIZE),
        ("group_edges", "the edges that are touched by", chains.GROUP_EDGES),
        ("liberties", "the empty cells that touch", chains.LIBERTIES),
    ):
        yield Probe(name, f"{meaning} the side's group at the cell", GROUP, what)
    for safe, (name, best) in enumerate((("detour", "shortest"), ("safe_detour", "safest"))):
        meaning = f"how far the cell is off the side's {best} path between two edges ({ACROSS})"
        yield Probe(name, meaning, DETOUR, safe, GIVEN, ("way",), BOTH_WAYS)


def _of_the_whole_board() -> Iterator[Probe]:
    for name, meaning, what, fixed in (
        ("centre", "the centrality of all the side's pieces", boards.PLACES, terrain.CENTRALITY),
        ("corners", "the side's pieces in corners", boards.PLACES, terrain.CORNER),
        ("edges", "the side's pieces on edges", boards.PLACES, terrain.EDGE),
        ("advance", "the progress of all the side's pieces", boards.PLACES, terrain.PROGRESS),
        ("home", "the side's pieces on its home edge", boards.PLACES, terrain.HOME),
        ("furthest", "the progress of the side's furthest piece", boards.FURTHEST, 0),
        ("by_empty_corners", "the side's pieces by an empty corner", boards.BY_EMPTY_CORNERS, 0),
        ("frontier", "the side's pieces that touch an empty cell", boards.FRONTIER, 0),
        ("huddle", "the neighbours of all the side's pieces", boards.NEIGHBOURS, terrain.AROUND),
        (
            "support",
            "the side's pieces diagonally behind each of its pieces",
            boards.NEIGHBOURS,
            terrain.DIAGONALLY_BEHIND,
        ),
        ("groups", "the side's groups of pieces", boards.GROUPS, 0),
    ):
        yield Probe(name, meaning, BOARD, what, fixed)
    meaning = "the lines of k cells with n pieces, all the side's"
    useful = tuple((k, n) for k in LINE_LENGTHS for n in range(max(k - 3, 1), k))
    yield Probe("all_lines", meaning, BOARD, boards.ALL_LINES, GIVEN, ("k", "n"), useful)
    meaning = "the empty cells that would give the side a line of k"
    yield Probe("threats", meaning, BOARD, boards.THREATS, GIVEN, ("k",), (*product(LINE_LENGTHS),))
    for name, what, best in (
        ("crossing", boards.CROSSING, "shortest"),
        ("safe_crossing", boards.SAFE_CROSSING, "safest"),
    ):
        meaning = f"the empty cells on the side's {best} path between two edges ({ACROSS})"
        yield Probe(name, meaning, BOARD, what, GIVEN, ("way",), BOTH_WAYS)

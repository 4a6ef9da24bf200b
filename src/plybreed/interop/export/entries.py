"""The kernels that an exported bot offers, the same for WebAssembly and for C.

Each works on the bot's `position`, which its caller copies in and out, and leaves its results in
`words`, `numbers` or `text`. A move is its index among the legal ones, and a viewer is a side or
ALL_SEEING.

A position is its seal, its plies and its result, and then a state, a history and a memory for
perfect recall. For a brain that remembers, the first state and the moves since then follow.
"""

from typing import NamedTuple
from zlib import crc32

from plybreed.brains.ladders import TOP_LEVEL
from plybreed.brains.seats import Seat
from plybreed.games.information import KEY, Recall, look, note_move
from plybreed.games.observations import Observer, determinize
from plybreed.games.pieces import ListPieces
from plybreed.games.returns import fill_returns
from plybreed.games.rules import CHANCE, DRAW, MOVER, ONGOING, Rules, judge
from plybreed.games.rules import roll as drawn_outcome
from plybreed.games.secret_moves import GUESSES
from plybreed.games.user.state import EVERYONE
from plybreed.interop.export.texts.machine import FAILED, Bytes, Write
from plybreed.interop.export.thinking import DEPTH, LEVEL, MICROSECONDS, NODES
from plybreed.native import (
    Floats,
    Ints,
    WordGrid,
    Words,
    copy_words,
    inline_kernel,
    kernel,
    mix,
)
from plybreed.native.shipping.errors import (
    BAD_ARGUMENT,
    BAD_POSITION,
    ILLEGAL_MOVE,
    NO_MOVE,
    RULES_FAILED,
    CallError,
)
from plybreed.records.book_entries import Weigh, pick
from plybreed.search.limits import MAX_DEPTH, MAX_NODES

SEAL, PLIES, RESULT, HEADER = range(4)
ALL_SEEING = NOBODY = -1
ANALYSIS = crc32(b"analysis")  # the seed's purpose, as a player's `analyse` has it


class Parts(NamedTuple):
    """Views of a position. Those that a bot has no use for are empty."""

    state: Words
    history: Words
    memory: Words
    first_state: Words
    line: Words


class Layout(NamedTuple):
    """Where a state has its board and its other numbers."""

    extra_words: Words
    cell_words: Words
    """Empty unless each cell is a word. The board is then made from the sets of pieces."""
    cell_count: int
    list_pieces: ListPieces
    sets: WordGrid
    cells: Words
    """By bit of a set: its cell, or -1."""
    highest_cell: int
    """-1 if a cell may hold any number."""
    round_word: int
    """Which counts the sides that have been asked, if they ever choose at once, and otherwise 0."""
    can_set_up: bool


class Mind(NamedTuple):
    seat: Seat
    parameters: Ints
    """The player's, and then those of each style of its cast."""
    bounds: Words
    """Where each of those starts, and the last one's end."""
    style: Words
    """One word: which of them chooses."""
    asked: Words
    """The limits of this move, which a searching seat reads."""
    book: Weigh
    recall: Recall


class Room(NamedTuple):
    """Working memory."""

    moves: Words
    weights: Words
    other_moves: Words
    history: Words
    seen: Words
    states: WordGrid
    text: Bytes


class Bot(NamedTuple):
    rules: Rules
    observer: Observer
    has_chance: bool
    hides_information: bool
    hides_only_choices: bool
    tells_scores: bool
    max_plies: int
    salt: int
    """Of the seal, so that another game's position is known for one."""
    layout: Layout
    write_name: Write
    write_picture: Write
    mind: Mind
    room: Room
    parts: Parts
    position: Words
    words: Words
    numbers: Floats
    text: Bytes


@kernel
def start(bot: Bot, seed: int) -> None:
    _check_seed(seed)
    bot.position.fill(0)
    bot.rules.start(bot.parts.state, seed)
    _settle(bot)


@kernel
def set_up(bot: Bot, count: int) -> None:
    """From so many `words`: the mover, the extra numbers, and the cells column by column."""
    layout, fresh, words = bot.layout, bot.parts.state, bot.words
    if not layout.can_set_up:
        raise CallError(BAD_POSITION, "In this game a position is reached only by playing moves.")
    if count != 1 + len(layout.extra_words) + len(layout.cell_words):
        raise CallError(BAD_POSITION, "A position is the mover, each extra number and each cell.")
    is_round = words[0] == EVERYONE and layout.round_word > 0
    is_side = 0 <= words[0] < len(bot.rules.stakes.teams)
    if not (is_side or is_round or (words[0] == CHANCE and bot.has_chance)):
        raise CallError(BAD_POSITION, "The mover is none of this game's.")
    bot.position.fill(0)
    fresh[layout.round_word if is_round else MOVER] = 1 if is_round else words[0]
    for index in range(len(layout.extra_words)):
        fresh[layout.extra_words[index]] = words[1 + index]
    for index in range(len(layout.cell_words)):
        cell = words[1 + len(layout.extra_words) + index]
        if layout.highest_cell >= 0 and not 0 <= cell <= layout.highest_cell:
            raise CallError(BAD_POSITION, "A cell holds 0, or the number of one of the pieces.")
        fresh[layout.cell_words[index]] = cell
    _settle(bot)


@kernel
def play(bot: Bot, index: int) -> None:
    move, parts = _move_at(bot, index), bot.parts
    if len(parts.memory):
        note_move(parts.memory, parts.state[MOVER], move)
    if len(parts.line):
        parts.line[bot.position[PLIES]] = move
    bot.rules.play(parts.state, move)
    bot.position[PLIES] += 1
    _settle(bot)


@kernel
def mover(bot: Bot) -> int:
    _check(bot)
    return bot.parts.state[MOVER]


@kernel
def plies(bot: Bot) -> int:
    _check(bot)
    return bot.position[PLIES]


@kernel
def over(bot: Bot) -> bool:
    _check(bot)
    return bot.position[RESULT] != ONGOING


@kernel
def winner(bot: Bot) -> int:
    """NOBODY unless the game is over, with one side or team alone ahead."""
    return bot.position[RESULT] if over(bot) and bot.position[RESULT] != DRAW else NOBODY


@kernel
def move_count(bot: Bot) -> int:
    """It leaves the moves in the bot's room."""
    return 0 if over(bot) else bot.rules.legal_moves(bot.parts.state, bot.room.moves)


@kernel
def move_name(bot: Bot, index: int) -> int:
    """Returns its length in bytes."""
    count = move_count(bot)
    _check_index(index, count)
    return _name(bot, count, index, bot.text)


@kernel
def find_move(bot: Bot, length: int) -> int:
    """The first whose name is so many bytes of `text`."""
    count = move_count(bot)
    for index in range(count):
        if _name(bot, count, index, bot.room.text) == length:
            same = 0
            while same < length and bot.text[same] == bot.room.text[same]:
                same += 1
            if same == length:
                return index
    _check_index(-1, count)
    return -1


@kernel
def chances(bot: Bot) -> int:
    """Each outcome's probability. There are none unless chance is to move."""
    count, weights, total = _weigh_outcomes(bot), bot.room.weights, 0
    for weight in weights[:count]:
        total += weight
    for index in range(count):
        bot.numbers[index] = weights[index] / total
    return count


@kernel
def roll(bot: Bot, seed: int) -> int:
    """An outcome, drawn by its probability."""
    _check_seed(seed)
    count = _weigh_outcomes(bot)
    if count == 0:
        raise CallError(NO_MOVE, "Chance is not to move.")
    return drawn_outcome(bot.room.weights[:count], mix(seed, 0))


@kernel
def returns(bot: Bot) -> int:
    """Each side's. There are none until the game is over."""
    if not over(bot):
        return 0
    stakes = bot.rules.stakes
    fill_returns(stakes, bot.parts.state, bot.position[RESULT], bot.numbers[: len(stakes.teams)])
    return len(stakes.teams)


@kernel
def scores(bot: Bot) -> int:
    """Each side's points so far. There are none where they could tell of what is hidden."""
    is_open = over(bot) or not bot.hides_information or bot.hides_only_choices
    if not (is_open and bot.tells_scores):
        return 0
    stakes = bot.rules.stakes
    stakes.scores(bot.parts.state, bot.numbers[: len(stakes.teams)])
    return len(stakes.teams)


@kernel
def state(bot: Bot, viewer: int) -> int:
    """All its words, for drawing."""
    _observe(bot, viewer)
    copy_words(bot.words, bot.room.seen)
    return len(bot.parts.state)


@kernel
def board(bot: Bot, viewer: int) -> int:
    """Column by column. A piece is numbered from 1, with the sides in turn for each kind."""
    _observe(bot, viewer)
    layout, seen, sides = bot.layout, bot.room.seen, len(bot.rules.stakes.teams)
    if len(layout.cell_words):
        return _gather(bot, layout.cell_words[: layout.cell_count])
    bot.words[: layout.cell_count].fill(0)
    layout.list_pieces(seen, layout.sets)
    for row in range(len(layout.sets)):
        side, kind = divmod(row, len(layout.sets) // sides)
        for place in range(len(layout.cells)):
            if layout.sets[row, place >> 6] >> (place & 63) & 1:
                bot.words[layout.cells[place]] = 1 + kind * sides + side
    return layout.cell_count


@kernel
def extra(bot: Bot, viewer: int) -> int:
    _observe(bot, viewer)
    return _gather(bot, bot.layout.extra_words)


@kernel
def describe(bot: Bot, viewer: int) -> int:
    """The game's own picture, which is empty if it has none. Returns its length in bytes."""
    _observe(bot, viewer)
    length = bot.write_picture(bot.room.seen, bot.room.moves[:0], viewer, bot.text)
    if length == FAILED:
        raise CallError(RULES_FAILED, "The game's describe failed.")
    return length


@kernel
def is_secret(bot: Bot, index: int, viewer: int) -> bool:
    """Whether a move would be kept from the viewer, as `games.secret_moves` has it.

    While sides that choose at once have others to wait for, it is.
    """
    _observe(bot, viewer)
    move, now, seen = _move_at(bot, index), bot.parts.state, bot.room.seen
    if not bot.hides_information or viewer == ALL_SEEING or viewer == now[MOVER]:
        return False
    if now[MOVER] == CHANCE:
        return not bot.hides_only_choices
    round_word, sides = bot.layout.round_word, len(bot.rules.stakes.teams)
    is_sealed = round_word > 0 and 0 < now[round_word] < sides
    if is_sealed or bot.hides_only_choices:
        return is_sealed
    guess, outcome, other = bot.room.states[1], bot.room.states[2], bot.room.states[3]
    _view_after(bot, now, move, viewer, outcome)
    has_choice = False
    for seed in range(-1, GUESSES):
        copy_words(guess, now if seed < 0 else seen)
        if seed >= 0:
            bot.observer.fill_in(guess, viewer, seed)
        count = (
            bot.rules.legal_moves(guess, bot.room.other_moves) if guess[MOVER] == now[MOVER] else 0
        )
        has_choice |= count > int(seed < 0)
        for rival in bot.room.other_moves[:count]:
            _view_after(bot, guess, rival, viewer, other)
            if rival != move and _are_equal(other, outcome):
                return True
    return not has_choice


@kernel
def set_style(bot: Bot, style: int) -> None:
    """Who chooses from now on: one of the cast, from 1, or the player itself."""
    if not 0 <= style < len(bot.mind.bounds) - 1:
        raise CallError(BAD_ARGUMENT, "That is none of this bot's styles.")
    bot.mind.style[0] = style


@kernel
def choose(bot: Bot, level: int, nodes: int, depth: int, microseconds: int, seed: int) -> int:
    """The move that the player's `analyse` gives. A limit of 0 is none."""
    count, mind, room = move_count(bot), bot.mind, bot.room
    _ask(mind.asked, level, nodes, depth, microseconds)
    _check_seed(seed)
    if count == 0:
        raise CallError(NO_MOVE, "There is no move to choose: the game is over.")
    if bot.parts.state[MOVER] == CHANCE:
        raise CallError(NO_MOVE, "Chance is to move, and not a player. Roll first.")
    seed, known, moves = mix(seed, ANALYSIS), room.states[0], room.other_moves
    mind.seat.begin(mind.parameters[mind.bounds[mind.style[0]] : mind.bounds[mind.style[0] + 1]])
    _relive(bot, seed)
    copy_words(known, bot.parts.state)
    copy_words(room.history, bot.parts.history)
    if len(mind.seat.recall):
        mind.seat.recall[0] = look(mind.recall, bot.parts.memory, known)
    if bot.hides_information:
        determinize(bot.observer, known, seed)
        room.history.fill(0)
        judge(bot.rules, known, room.history, count)
    moves = moves[: bot.rules.legal_moves(known, moves)]
    index = _book_move(bot, known, moves, seed)
    if index < 0:
        index = mind.seat.choose(known, room.history, moves, seed)
    for place in range(count if 0 <= index < len(moves) else 0):
        if room.moves[place] == moves[index]:
            return place
    raise CallError(RULES_FAILED, "The game's guess changed the mover's legal moves.")


ENTRIES = (
    *(start, set_up, play, mover, plies, over, winner, move_count, move_name, find_move, chances),
    *(roll, returns, scores, state, board, extra, describe, is_secret, set_style, choose),
)


@kernel
def adopt(bot: Bot, information_key: int) -> None:
    """Trust the state and history that plybreed has put in the position. Only `.py` has it."""
    _settle(bot)
    if len(bot.parts.memory) and bot.parts.state[MOVER] != CHANCE:
        bot.parts.memory[2 * bot.parts.state[MOVER] + KEY] = information_key
    bot.position[SEAL] = _seal(bot)


@kernel
def _seal(bot: Bot) -> int:
    """Every call checks it, and most of a position is a history that is still empty."""
    seal = bot.salt
    for index in range(SEAL + 1, len(bot.position)):
        if bot.position[index]:
            seal = mix(seal ^ index, bot.position[index])
    return seal


@inline_kernel
def _check(bot: Bot) -> None:
    if bot.position[SEAL] != _seal(bot):
        raise CallError(BAD_POSITION, "That is no position of this bot's.")


@kernel
def _settle(bot: Bot) -> None:
    """Judge a new state, and seal its position. A game that reaches its limit is cut short."""
    parts, position = bot.parts, bot.position
    if position[PLIES] == 0:
        copy_words(parts.first_state, parts.state[: len(parts.first_state)])
    count = bot.rules.legal_moves(parts.state, bot.room.moves)
    result = judge(bot.rules, parts.state, parts.history, count)
    position[RESULT] = DRAW if result == ONGOING and position[PLIES] >= bot.max_plies else result
    if len(parts.memory) and result == ONGOING:
        look(bot.mind.recall, parts.memory, parts.state)
    position[SEAL] = _seal(bot)


@inline_kernel
def _check_seed(seed: int) -> None:
    if seed < 0:
        raise CallError(BAD_ARGUMENT, "A seed is a whole number from 0.")


@inline_kernel
def _check_index(index: int, count: int) -> None:
    if count == 0:
        raise CallError(ILLEGAL_MOVE, "No move is legal: the game is over.")
    if not 0 <= index < count:
        raise CallError(ILLEGAL_MOVE, "That move is not legal here.")


@inline_kernel
def _move_at(bot: Bot, index: int) -> int:
    _check_index(index, move_count(bot))
    return bot.room.moves[index]


@inline_kernel
def _name(bot: Bot, count: int, index: int, text: Bytes) -> int:
    moves = bot.room.moves[:count]
    length = bot.write_name(bot.parts.state, moves, moves[index], text)
    if length == FAILED:
        raise CallError(RULES_FAILED, "The game's move_name failed.")
    return length


@inline_kernel
def _weigh_outcomes(bot: Bot) -> int:
    if over(bot) or bot.parts.state[MOVER] != CHANCE:
        return 0
    return bot.rules.chances(bot.parts.state, bot.room.moves, bot.room.weights)


@inline_kernel
def _observe(bot: Bot, viewer: int) -> None:
    """It leaves the viewer's observation in the bot's room."""
    _check(bot)
    if not ALL_SEEING <= viewer < len(bot.rules.stakes.teams):
        raise CallError(BAD_ARGUMENT, "The viewer is none of this game's sides.")
    copy_words(bot.room.seen, bot.parts.state)
    if viewer != ALL_SEEING:
        bot.observer.observe(bot.room.seen, viewer)


@inline_kernel
def _gather(bot: Bot, places: Words) -> int:
    for index in range(len(places)):
        bot.words[index] = bot.room.seen[places[index]]
    return len(places)


@inline_kernel
def _view_after(bot: Bot, before: Words, move: int, viewer: int, view: Words) -> None:
    copy_words(view, before)
    bot.rules.play(view, move)
    bot.observer.observe(view, viewer)


@inline_kernel
def _are_equal(first: Words, second: Words) -> bool:
    differences = 0
    for index in range(len(first)):
        differences |= first[index] ^ second[index]
    return differences == 0


@inline_kernel
def _ask(asked: Words, level: int, nodes: int, depth: int, microseconds: int) -> None:
    if not 0 <= level <= TOP_LEVEL:
        raise CallError(BAD_ARGUMENT, "The level is from 1 to 10.")
    if not (0 <= nodes <= MAX_NODES and 0 <= microseconds <= MAX_NODES):
        raise CallError(BAD_ARGUMENT, "The nodes or the time are below 0, or beyond all reason.")
    if not 0 <= depth <= MAX_DEPTH:
        raise CallError(BAD_ARGUMENT, "The depth is from 1 to 64.")
    asked[LEVEL], asked[NODES], asked[DEPTH], asked[MICROSECONDS] = (
        level,
        nodes,
        depth,
        microseconds,
    )


@inline_kernel
def _relive(bot: Bot, seed: int) -> None:
    """Take a brain that remembers through the mover's earlier turns."""
    parts, room, then = bot.parts, bot.room, bot.room.states[0]
    copy_words(then, parts.first_state)
    room.history.fill(0)
    for move in parts.line[: bot.position[PLIES]]:
        moves = room.other_moves[: bot.rules.legal_moves(then, room.other_moves)]
        judge(bot.rules, then, room.history, len(moves))
        if then[MOVER] == parts.state[MOVER]:
            bot.mind.seat.choose(then, room.history, moves, seed)
        bot.rules.play(then, move)


@inline_kernel
def _book_move(bot: Bot, known: Words, moves: Words, seed: int) -> int:
    """-1 outside the book."""
    weights = bot.room.weights[: len(moves)]
    bot.mind.book(known, moves, weights)
    for weight in weights:
        if weight:
            return pick(weights, seed)
    return -1

"""The state of a Python game: a key, and the *trail* of choices that leads to the position.

So a state is whole, as any other game's is. It may be copied, kept for ever or sent to another
process, and nothing in it needs to be freed. Only `seals` makes an exception. Each choice is a
field of bits, and no field straddles two words. A move is its index among the legal ones. The index
after the last marks a guess, whose side and seed follow.
"""

from plybreed.native import Words

KEY, PLIES, USED, DEAL = range(1, 5)  # after the MOVER. USED counts the trail's bits
VIEWER, TRUE_KEY = 5, 6  # of an observation: its side plus 1, and the key of what it observes
TRAIL = 7

WORD_BITS = 63
SIDE_BITS = 3
SEED_BITS = WORD_BITS - SIDE_BITS
REOPENED = (1 << SEED_BITS) - 1  # in place of a guess's seed, for a round that is opened anew
OVERFLOWED = -1  # in USED. Such a state lasts only while its position is cached, as in a playout


def state_size(bits: int) -> int:
    return TRAIL + -(-bits // WORD_BITS)


def extend(state: Words, field: int, width: int) -> None:
    used = state.item(USED)
    word, shift = divmod(used, WORD_BITS)
    if shift + width > WORD_BITS:
        word, shift = word + 1, 0
    if used == OVERFLOWED or TRAIL + word >= len(state):
        state[USED] = OVERFLOWED
    else:
        state[TRAIL + word] = state.item(TRAIL + word) | field << shift
        state[USED] = word * WORD_BITS + shift + width


def leads_on_from(state: Words, earlier: Words) -> bool:
    """Whether its trail begins with all of the other's."""
    used = earlier.item(USED)
    if state.item(DEAL) != earlier.item(DEAL) or not 0 < used <= state.item(USED):
        return False
    words, bits = divmod(used - 1, WORD_BITS)
    *whole, last = state[TRAIL : TRAIL + words + 1].tolist()
    return bool([*whole, last & (2 << bits) - 1] == earlier[TRAIL : TRAIL + words + 1].tolist())


class TrailReader:
    def __init__(self, state: Words, bits_skipped: int = 0) -> None:
        self._words, self._end, self._at = state[TRAIL:].tolist(), state.item(USED), bits_skipped

    def __bool__(self) -> bool:
        return bool(self._at < self._end)

    def take(self, width: int) -> int:
        word, shift = divmod(self._at, WORD_BITS)
        if shift + width > WORD_BITS:
            word, shift = word + 1, 0
        self._at = word * WORD_BITS + shift + width
        return int(self._words[word] >> shift & (1 << width) - 1)

"""What a weak level of alpha-beta overlooks below the root: replies, plans and threats.

That is settled afresh for each turn, and holds for both sides throughout that search.
"""

from typing import NamedTuple

from plybreed.games.tactics import FORCING, FORCING_MOVES, THREAT_REPLIES, Tactics
from plybreed.native import Words, bind_all, inline_kernel, kernel, mix, random_below

CHANCES = 10_000
QUIET_BLINDNESS = 1.4  # times the oversight: the share of quiet moves that it misses
THREAT_BLINDNESS = 4.2  # likewise, the share of turns on which it follows no threats
THREATS = -1  # an address under the seed, beside those of the moves


class _Sight(NamedTuple):
    tactics: Tactics
    quiet_chances: int
    forcing_chances: int
    threat_chances: int
    seed: Words


def with_oversights(tactics: Tactics, oversight: float, seed: Words) -> Tactics:
    """`seed` is one word, which the search changes with each turn."""
    quiet = min(QUIET_BLINDNESS * oversight, 1)
    shares = quiet, quiet**2, THREAT_BLINDNESS * oversight
    sight = _Sight._make([tactics, *(round(CHANCES * it) for it in shares), seed])
    candidates, find_win = bind_all(sight, _seen_moves, _seen_win)
    return tactics._replace(candidates=candidates, find_win=find_win)


@kernel
def _seen_moves(sight: _Sight, state: Words, moves: Words, scores: Words, flags: int) -> int:
    """They come shuffled. A side that must move always sees one way to."""
    if _lot(sight, THREATS) < sight.threat_chances:
        flags &= ~THREAT_REPLIES
    count, kept, plainest = sight.tactics.candidates(state, moves, scores, flags), 0, -CHANCES - 1
    for index in range(count):
        move, score = moves[index], scores[index]
        chances = sight.forcing_chances if score >= FORCING else sight.quiet_chances
        plainness = _lot(sight, move) - chances
        if plainness >= 0:
            place = random_below(mix(sight.seed[0] ^ kept, move), kept + 1)
            moves[kept], scores[kept] = moves[place], scores[place]
            moves[place], scores[place] = move, score
            kept += 1
        elif kept == 0 and plainness > plainest:
            moves[0], scores[0], plainest = move, score, plainness
    return kept if flags & FORCING_MOVES else max(kept, min(count, 1))


@kernel
def _seen_win(sight: _Sight, state: Words, slow_threats: int, nodes: int) -> int:
    if _lot(sight, THREATS) >= sight.threat_chances:
        return sight.tactics.find_win(state, slow_threats, nodes)
    sight.tactics.nodes[0] = 0
    return 0


@inline_kernel
def _lot(sight: _Sight, address: int) -> int:
    return random_below(mix(~sight.seed[0], address), CHANCES)

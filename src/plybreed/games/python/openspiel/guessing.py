"""Determinizations, for the games in which one can be drawn without giving anything away.

That a game has `resample_from_infostate` is not enough. In some, what it draws depends on what the
side cannot see. So of OpenSpiel's own games only those are trusted whose resampling is known to be
sound, and any other game's is put to a test.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from random import Random
from typing import Any

import pyspiel

from plybreed.games.python.openspiel.redealing import DEALS, redeal
from plybreed.games.python.openspiel.views import IMPERFECT, text_seen_by

Guesser = Callable[[Any, int, Random], Any]
"""(state, side, random): a state that the side cannot tell from this, or None if it sees all."""

SOUND = {"bargaining", "blackjack", "bridge", "gin_rummy", "kuhn_poker", "leduc_poker"}
LEAKS = {"colored_trails": "keeps the other side's secret proposal"}
TRIAL_GAMES, TWINS_TRIED, LONGEST_TRIAL = 24, 40, 200
CURE = "Players that need only what their side sees can play it, such as random."


def guesser_for(game: Any) -> tuple[Guesser, str]:
    """With the reason why it may not be used, if there is one."""
    kind, parameters = game.get_type(), game.get_parameters()
    name = kind.short_name
    if kind.information != IMPERFECT or name == "solitaire":  # whose cards are drawn as they show
        return _see_all, ""
    if name in DEALS:
        return redeal, ""
    is_heads_up_poker = name == "universal_poker" and game.num_players() == 2
    if name in SOUND or (is_heads_up_poker and parameters.get("numHoleCards", 1) <= 2):
        return _resample, ""
    fault = LEAKS.get(name, "")
    if not (fault or type(game).__module__.startswith("pyspiel")):
        with suppress(pyspiel.SpielError, NotImplementedError):
            if not leaks(game, _resample):
                return _resample, ""
            fault = "depends on what the side cannot see"
    reason = (
        f"its resample_from_infostate {fault}"
        if fault
        else "OpenSpiel cannot draw a state from what one side knows"
    )
    return _see_all, f"It hides information, and {reason}, so a search would have to cheat. {CURE}"


def leaks(game: Any, guess: Guesser) -> bool:
    """Whether one seed ever gives two guesses from states that their mover cannot tell apart."""
    for seed, (state, twin) in enumerate(twins(game)):
        side = state.current_player()
        first, second = (guess(it, side, Random(seed)) for it in (state, twin))
        if str(first) != str(second) or _views(first) != _views(second):
            return True
    return False


def twins(game: Any) -> Iterator[tuple[Any, Any]]:
    """Pairs of states that differ in a past action, and have always looked alike to their mover."""
    for seed in range(TRIAL_GAMES):
        random = Random(seed)
        if not (turns := list(islice(_random_turns(game, random), LONGEST_TRIAL))):
            continue
        for _ in range(TWINS_TRIED):
            state = random.choice(turns)
            if (twin := _twin_of(state, random)) is not None:
                yield state, twin


def _random_turns(game: Any, random: Random) -> Iterator[Any]:
    state = game.new_initial_state()
    while not (state.is_terminal() or state.is_simultaneous_node()):
        if state.is_player_node() and state.history():
            yield state
        state = state.child(random.choice(state.legal_actions()))


def _twin_of(state: Any, random: Random) -> Any:
    """One action gives way to another, and takes that one's place wherever it comes later."""
    side, history = state.current_player(), state.history()
    changed, swaps = random.randrange(len(history)), dict[int, int]()
    original, twin = (state.get_game().new_initial_state() for _ in range(2))
    for ply, action in enumerate(history):
        if ply == changed:
            if (
                twin.current_player() == side
                or (other := random.choice(twin.legal_actions())) == action
            ):
                return None
            swaps = {action: other, other: action}
        played = swaps.get(action, action) if ply == changed or twin.is_chance_node() else action
        if played not in twin.legal_actions():
            return None
        original.apply_action(action)
        twin.apply_action(played)
        if twin.current_player() != original.current_player():
            return None
        if text_seen_by(twin, side) != text_seen_by(original, side):
            return None
    return twin


def _views(state: Any) -> list[str]:
    return [text_seen_by(state, side) for side in range(state.num_players())]


def _resample(state: Any, side: int, random: Random) -> Any:
    return state.resample_from_infostate(side, random.random)


def _see_all(state: Any, side: int, random: Random) -> None:
    return None

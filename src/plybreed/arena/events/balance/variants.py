"""Variants of a game side by side. Each has its own seeds, so that their errors are independent."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod

from plybreed.arena.events.balance.estimates import Strength
from plybreed.arena.events.balance.study import Balance, Progress, measure_balance
from plybreed.arena.ratings.means import Estimate, difference
from plybreed.games.catalogue import load_game
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.games.titles import with_options
from plybreed.native import derive_seed
from plybreed.players.player import Player
from plybreed.support.errors import InputError, check_range, quote

MAX_VARIANTS = 32


@dataclass(frozen=True)
class Difference:
    """A variant's figure less that of the first variant, for one strength."""

    game: str
    baseline: str
    player: str
    figure: str
    side: str | None
    """That of a `win_share` or a `mean`."""
    difference: float
    low: float | None
    high: float | None

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.difference, self.low, self.high)


def read_variations(texts: list[str]) -> dict[str, list[str]]:
    variations: dict[str, list[str]] = {}
    for text in texts:
        option, _, listed = (part.strip() for part in text.partition("="))
        values = [it.strip() for it in listed.split(",")]
        if not option or not all(values):
            raise InputError(
                f"An option is varied as OPTION=A,B..., such as size=7,9, not {quote(text)}."
            )
        variations.setdefault(option, []).extend(values)
    return variations


def list_variants(games: Sequence[Game | str], vary: Mapping[str, Sequence[object]]) -> list[Game]:
    """Each game with each combination of the options' values."""
    check_range(
        "The number of variants", len(games) * prod(map(len, vary.values())), 1, MAX_VARIANTS
    )
    choices = [dict(zip(vary, values, strict=True)) for values in product(*vary.values())]
    named = [with_options(str(game), it) if it else game for game in games for it in choices]
    variants = [it if isinstance(it, Game) else load_game(it) for it in named]
    for index, game in enumerate(variants):
        if game in variants[:index]:
            raise InputError(f"{game} is among the variants twice. Name each once.")
    return variants


def measure_variants(
    variants: Sequence[Game],
    set_up: Callable[[Game], tuple[Sequence[Player], Position | None]],
    games: int | None,
    seed: int,
    workers: int | None,
    progress: Progress,
    cut_short: Callable[[list[Balance]], object] = lambda found: None,
) -> list[Balance]:
    """`set_up` gives a variant's players and its start. All are set up before any is played.

    If it is stopped or fails, `cut_short` is first given what was found of the variants so far.
    """
    found = list[Balance]()
    for index, (game, own) in enumerate([(game, set_up(game)) for game in variants]):

        def show(title: str, done: int, game: Game = game) -> None:
            progress(f"{game}, " * (len(variants) > 1) + title, done)

        own_seed = derive_seed(seed, "variant", index) if index else seed
        try:
            found.append(measure_balance(game, *own, games, own_seed, workers, show, found.append))
        except BaseException:
            if found:
                cut_short(found)
            raise
    return found


def compare(variants: Sequence[Game], found: Sequence[Balance]) -> list[Difference]:
    """At each strength that both reached. Seats are compared only where the sides are the same."""
    (baseline, *others), differences = variants, []
    for game, balance in zip(others, found[1:], strict=True):
        for before, after in zip(found[0].strengths, balance.strengths, strict=False):
            by_seat = game.teams == baseline.teams
            theirs = dict(_figures(baseline, before, by_seat))
            for (figure, side), ours in _figures(game, after, by_seat):
                if other := theirs.get((figure, side)):
                    labels = after.player, figure, None if side is None else game.side_names[side]
                    differences.append(
                        Difference(str(game), str(baseline), *labels, *difference(ours, other))
                    )
    return differences


def _figures(
    game: Game, strength: Strength, by_seat: bool
) -> Iterator[tuple[tuple[str, int | None], Estimate]]:
    teams = len(set(game.teams))
    if not by_seat and teams > 1 and (first := strength.seats[0].won):
        yield ("first_advantage", None), first.scaled(1, -1 / teams)
    for side, seat in enumerate(strength.seats if by_seat else ()):
        if seat.won:
            yield ("win_share", side), seat.won
        if game.has_scores:
            yield ("mean", side), seat.earned
    for name in ("draws", "mean_moves", "branching")[teams == 1 :]:
        yield (name, None), strength.estimate(name)
    if strength.skill and (by_seat or game.has_scores):
        yield ("skill", None), strength.skill.lead_estimate

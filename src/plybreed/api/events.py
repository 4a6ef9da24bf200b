"""Matches, tournaments, balance studies and lists of pairings."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from plybreed.api.arguments import AnyGame, AnyPlayer, listed, load_game, player_loader
from plybreed.api.notebooks import TournamentResult, counting_games, progress_bar
from plybreed.arena.events.balance.variants import list_variants, measure_variants
from plybreed.arena.events.event import Event
from plybreed.arena.events.matches import MatchResult, match_lineup, planned_games, play_match
from plybreed.arena.events.pairs import play_pairings
from plybreed.arena.events.tournaments import plan_tournament, play_tournament
from plybreed.games.game import Game
from plybreed.native import Floats
from plybreed.players.entrants import list_entrants, load_entrants
from plybreed.players.player import Player
from plybreed.records.game_files import GameSaver, Save
from plybreed.reports.balance.report import Report, report_on
from plybreed.support.callbacks import finite_number, shown
from plybreed.support.errors import InputError
from plybreed.support.files import Location


def match(
    game: AnyGame,
    a: AnyPlayer,
    b: AnyPlayer | None = None,
    *others: AnyPlayer,
    games: int | None = None,
    seed: int = 1,
    workers: int | None = None,
    openings: Location = "balanced",
    sprt: Sequence[float] | None = None,
    save: Location | None = None,
    progress: Callable[[int], None] | None = None,
    scheduler: str | None = None,
) -> MatchResult:
    """Rate `a` against `b`. On each deal `a` takes every side or team in turn, and `b` the rest.

    With `others`, each side or team has its own player. In a solo game each plays alone.
    `openings` is "balanced", "random", "none" or a file. With `sprt=(elo0, elo1)` the match ends
    once it can tell the two apart. `save` names a new game file. `progress` is called with the
    number of games played since its last call. `scheduler` is the address of a Dask cluster.
    """
    load = player_loader(game := load_game(game))
    players = [load(it) for it in (a, b, *others) if it is not None]
    total = planned_games(games, sprt is not None, match_lineup(game, len(players)).rotation)
    saver = _saver(save, game)
    with counting_games(total, progress) as advance:
        event = Event(
            game, seed, workers, openings, save=saver, progress=advance, scheduler=scheduler
        )
        return play_match(event, players, games, sprt)


def tournament(
    game: AnyGame,
    players: Iterable[AnyPlayer],
    *,
    system: str = "round-robin",
    games: int = 100,
    rounds: int | None = None,
    anchor: tuple[str, float] | None = None,
    seed: int = 1,
    workers: int | None = None,
    openings: Location = "balanced",
    save: Location | None = None,
    progress: Callable[[int], None] | None = None,
    scheduler: str | None = None,
) -> TournamentResult:
    """Rate several players on one scale, with `games` at each table.

    `system` is "round-robin", "swiss", "knockout" or "gauntlet". `anchor=("random", 0)` fixes one
    player's Elo. A text that names a folder enters all its players. The rest is as in `match`.
    """
    load, entrants = player_loader(game := load_game(game)), list[Player]()
    for given in listed(players, "players must be a list"):
        texts = isinstance(given, str)
        entrants += (
            load_entrants(list_entrants([given], game), game, {}) if texts else [load(given)]
        )
    plan, saver = (
        plan_tournament(game, str(system), len(entrants), games, rounds),
        _saver(save, game),
    )
    with counting_games(plan.total_games, progress) as advance:
        event = Event(
            game, seed, workers, openings, save=saver, progress=advance, scheduler=scheduler
        )
        return TournamentResult(**vars(play_tournament(event, entrants, plan, _anchor(anchor))))


def play_pairs(
    game: AnyGame,
    pairs: Iterable[tuple[AnyPlayer, AnyPlayer]],
    *,
    games: int = 2,
    seed: int = 1,
    workers: int | None = None,
    openings: Location = "balanced",
    progress: Callable[[int], None] | None = None,
    scheduler: str | None = None,
) -> Floats:
    """Play `games` between each pair of players. Returns the first one's win shares, from 0 to 1.

    All the pairs get the same openings, which takes luck out of comparing them. So give each
    generation of an optimiser another `seed`. The rest is as in `match`.
    """
    load, loaded = player_loader(game := load_game(game)), []
    for pair in listed(pairs, "pairs must be a list of pairs of players"):
        if len(both := listed(pair, "Each pair must be two players")) != 2:
            raise InputError(f"Each pair must be two players, not {shown(pair)}.")
        loaded.append((load(both[0]), load(both[1])))
    with counting_games(planned_games(games, False) * len(loaded), progress) as advance:
        event = Event(game, seed, workers, openings, progress=advance, scheduler=scheduler)
        return play_pairings(event, loaded, games)


def balance(
    game: AnyGame,
    *others: AnyGame,
    vary: Mapping[str, Iterable[object]] | None = None,
    players: Iterable[AnyPlayer] = (),
    games: int | None = None,
    seed: int = 1,
    workers: int | None = None,
) -> Report:
    """Measure each seat's share of the wins, a game's length, and how much skill matters.

    `players` are the strengths, weakest first, with `games` at each. With `others`, or with
    `vary={"size": [7, 9]}`, the result has `variants` and their `differences` from the first.
    """
    if not isinstance(vary := vary or {}, Mapping):
        raise InputError(
            f"vary maps options to their values, as in {{'size': [7, 9]}}, not {shown(vary)}."
        )
    values = {
        str(key): listed(it, f"The values of {key} must be a list") for key, it in vary.items()
    }
    variants = list_variants([load_game(it) for it in (game, *others)], values)
    ladder = listed(players, "players must be a list")
    with progress_bar() as show:
        found = measure_variants(
            variants,
            lambda game: (list(map(player_loader(game), ladder)), None),
            games,
            seed,
            workers,
            lambda title, done: show(0, f"{title}: {done:,} games"),
        )
    return report_on(variants, found)


def _saver(path: Location | None, game: Game) -> Save | None:
    return None if path is None else GameSaver(Path(path), game, force=False)


def _anchor(given: object) -> tuple[str, float] | None:
    match given:
        case None:
            return None
        case (str(name), elo):
            return name, finite_number(elo, "The anchor's rating must be a number")
    raise InputError(f"anchor is a name and a rating, such as ('random', 0), not {shown(given)}.")

"""Reading and writing game files, books and data sets, and choosing a match's openings."""

import time
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

import numpy as np

import plybreed
from benchmarks.speed.sweep.rows import BARE, Done, Row, Work, command, program
from plybreed.arena.play.arena import open_arena
from plybreed.arena.play.balanced_openings import judges_for
from plybreed.arena.play.batches import Matchup
from plybreed.games.random_play import random_states
from plybreed.games.rules import MOVER
from tests.helpers import peer

GAMES, PLIES = 40_000, 80
SAVING, CHOOSING = 1 / 1.2, 0.8  # a fifth more than a match, and a fifth of one
MATCHES = [
    ("chess", "classic,depth=1", 200),
    ("checkers", "classic,depth=2", 400),
    ("gomoku", "classic,nodes=1000", 20),
    ("othello", "random", 3000),
    ("othello", "classic,depth=4", 10),
    ("hex", "mcts,nodes=50", 20),
    ("connect-four", "classic,depth=4", 80),
    ("openspiel:connect_four", "mcts,nodes=100", 4),
]


def random_match(game: str, games: int) -> tuple[str, ...]:
    return "match", game, "random", "random", f"--games={games}", f"--max-plies={PLIES}"


@cache
def game_file(game: str, games: int = GAMES) -> Path:
    """Of random games, which have many more distinct moves and positions than people's do."""
    path = Path(f"{game}-{games}{plybreed.load_game(game).file_type}")
    command(*random_match(game, games), "--save", path)()
    return path


def replay(game: str, workers: int = 1) -> Work:
    return command("replay", game_file(game), f"--workers={workers}")


def beside_its_match(text: str, game: str, games: int) -> tuple[Work, Work]:
    words = text.format(game=game, file=game_file(game, games)).split()
    return command(*words, "--workers=1"), command(*random_match(game, games), "--workers=1")


def book(workers: int = 1) -> Work:
    return command("book", "chess", "a.bin", game_file("chess"), "--force", f"--workers={workers}")


def pgn_extract() -> Work:
    return program(peer("pgn-extract"), "-s", "-r", game_file("chess"))


def polyglot() -> Work:
    options = "-bin", "b.bin", "-max-ply", 12, "-min-game", 1
    return program(peer("polyglot"), "make-book", "-pgn", game_file("chess"), *options)


def dataset(name: str, player: str, games: int, workers: int = 1, out: str = "a.npz") -> Work:
    options = {"player": player, "games": games, "workers": workers, "force": True}
    return lambda: plybreed.dataset(name, out, **options).positions


def dataset_of_file(name: str, games: int) -> tuple[Work, Work]:
    ours = partial(plybreed.dataset, name, "a.npz", [game_file(name, games)], workers=1, force=True)
    return lambda: ours().positions, games_and_arrays(name, "random", games // 5)


def games_and_arrays(name: str, player: str, games: int) -> Work:
    """As many games, unrecorded, and then `to_array` for as many positions as they had."""
    game = plybreed.load_game(name)
    strategy = plybreed.load_player(player, game).strategy
    states = random_states(game)
    positions = [plybreed.Position(game, it) for it in states[states[:, MOVER] >= 0][:500]]

    def work() -> int:
        with open_arena(game, 1) as arena:
            results = arena.play([Matchup(strategy, strategy, games, 1, game.opening_plies)])
        turns = int(np.sum(results.plies - results.rolls - game.opening_plies))
        for turn in range(turns):
            positions[turn % len(positions)].to_array()
        return turns

    return work


def saving(game: str, player: str, games: int) -> tuple[Work, Work]:
    match = "match", game, player, player, f"--games={games}", "--workers=1"
    return command(*match, "--save=a.pgn", "--force"), command(*match)


def choosing(name: str, player: str, games: int) -> tuple[Work, Work]:
    """Level openings make longer games, so the judge is timed apart, before random ones."""
    game = plybreed.load_game(name)
    strategy, random = (plybreed.load_player(it, game).strategy for it in (player, "random"))
    judged = Matchup(strategy, strategy, games, 1, game.opening_plies)
    judged, whole = judged._replace(judges=judges_for(game, strategy, strategy)), [0.0]

    def seconds(matchup: Matchup) -> float:
        with open_arena(game, 1) as arena:
            arena.play([matchup.part(0, 1)._replace(max_plies=game.opening_plies + 1)])
            started = time.process_time()
            arena.play([matchup])
            return time.process_time() - started

    def match() -> Done:
        whole[0] = seconds(judged)
        return Done(1, whole[0])

    def its_games() -> Done:
        quick = judged._replace(a=random, b=random)
        return Done(1, whole[0] - seconds(quick) + seconds(quick._replace(judges=())))

    return match, its_games


def rows() -> Iterator[Row]:
    many = f"{GAMES:,} games, command"
    yield Row(f"replay chess, {many}", "pgn-extract", 0.5, lambda: (replay("chess"), pgn_extract()))
    yield Row(f"book chess, {many}", "polyglot", 0.5, lambda: (book(), polyglot()))
    title, beside = f"replay draughts, {many}", "pgn-extract, in chess"
    yield Row(title, beside, 0.5, lambda: (replay("draughts"), pgn_extract()))
    for text, game, games in [
        ("replay {file}", "othello", 10_000),
        ("replay {file}", "no-thanks", 300),
        ("book {game} a.jsonl {file} --force", "othello", 10_000),
    ]:
        title = f"{text.split()[0]} {game}, {games:,} games, command"
        pair = partial(beside_its_match, text, game, games)
        yield Row(title, "the match that played them", BARE, pair)
    for title, work in (("replay", partial(replay, "chess")), ("book", book)):
        pair = partial(lambda it: (it(2), it(1)), work)
        yield Row(f"{title} chess, two workers, {many}", "one", 1.05, pair, on_the_clock=True)
    for case in [
        ("othello", "random", 3000),
        ("chess", "classic,depth=1", 200),
        ("hearts", "random", 500),
        ("no-thanks", "random", 50),
    ]:
        title = "dataset {}, {}, {:,} games, Python".format(*case)
        pair = partial(lambda it: (dataset(*it), games_and_arrays(*it)), case)
        yield Row(title, "its games and arrays", BARE, pair)
    title, pair = "dataset chess, from 500 games, Python", partial(dataset_of_file, "chess", 500)
    yield Row(title, "as many moves and arrays", BARE, pair)
    quick = "othello", "random", 1000
    pair = partial(lambda it: (dataset(*it, out="a.parquet"), games_and_arrays(*it)), quick)
    yield Row("dataset othello, to Parquet, Python", "its games and arrays", BARE, pair)
    for case in ("chess", "classic,depth=2", 200), ("othello", "random", 3000):
        pair = partial(lambda it: (dataset(*it, 2), dataset(*it)), case)
        title = "dataset {}, {}, two workers, Python".format(*case)
        yield Row(title, "one", 1.5, pair, on_the_clock=True)
    for case in [
        ("chess", "random", 4000),
        ("chess", "classic,depth=1", 1000),
        ("othello", "classic,depth=1", 1000),
        ("no-thanks", "random", 300),
    ]:
        title = "match --save {}, {}, {:,} games, command".format(*case)
        yield Row(title, "the match", SAVING, partial(saving, *case))
    for case in MATCHES:
        title = "balanced openings in {}, {}, {:,} games".format(*case)
        yield Row(title, "the games", CHOOSING, partial(choosing, *case))

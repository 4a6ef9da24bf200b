"""Whether a cast plays differently and is of like strength, by measures that did not breed it.

python -m benchmarks.strength.styles connect-four breakthrough pig [--minutes 5] [--out FOLDER]

A run that the folder already holds is measured as it is. The classifier knows nothing of sensors or
traits. It is softmax regression on counts of a style's moves, alone and with the plies just before
them. It learns from some games against a weak tree search, and names each ten of the others.
"""

import argparse
from collections import Counter
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import plybreed
from plybreed.arena.play.arena import open_arena
from plybreed.arena.play.hosting import Conditions
from plybreed.arena.play.loop import opening_seed
from plybreed.games.position import Position
from plybreed.training.folder import RunFolder
from plybreed.training.meetings import meeting

SEED, OPPONENT = 1, "mcts,nodes=10"
LEARNED_FROM, NAMED, AT_A_TIME = 400, 200, 10  # games of each style
LONGEST, PHASE, MOST_TOKENS = 600, 8, 3000
STEPS, RATE, DECAY = 200, 0.5, 0.001


def tokens_of(game, deal, result):
    """Of the first player's moves after the opening."""
    game.rules.start(state := np.zeros(game.state_size, np.int64), deal)
    position, tokens = Position(game, state), Counter()
    made, run, last, before, own = 0, 0, None, None, None
    for move in result.moves.tolist():
        if (side := position.mover) != plybreed.CHANCE:
            made, run = made + 1, run + 1 if side == last else 0
            if result.players[side] == 0 and made > game.opening_plies:
                contexts = None, ("phase", made // PHASE), ("run", run), before, ("own", own)
                tokens.update((side, move, it) for it in contexts)
                own = move
            last = side
        position, before = position.after(move), ("after", move)
    return tokens


def play(game, files, workers):
    """By style and game: its tokens."""
    opponent, played = plybreed.load_player(OPPONENT, game).strategy, []
    with open_arena(game, workers, Conditions(last_states=True, plies_kept=LONGEST)) as arena:
        for seed, file in enumerate(files, 1000):
            player = plybreed.load_player(file, game).strategy
            run = LEARNED_FROM + NAMED, seed, game.opening_plies
            results = arena.play([meeting(game, player, opponent, *run)])
            deals = (opening_seed(seed, it, results.table.rotation) for it in range(len(results)))
            played.append([tokens_of(game, *it) for it in zip(deals, results, strict=True)])
    return played


def accuracy(played):
    """The share of the tens of games, none of them learned from, whose style is named."""
    seen = Counter(token for games in played for it in games[:LEARNED_FROM] for token in it)
    columns = {token: at for at, (token, _) in enumerate(seen.most_common(MOST_TOKENS))}
    counts = np.zeros((len(played), LEARNED_FROM + NAMED, len(columns)), np.float32)
    for style, number in product(*map(range, counts.shape[:2])):
        for token in played[style][number].keys() & columns.keys():
            counts[style, number, columns[token]] = played[style][number][token] ** 0.5
    counts -= counts[:, :LEARNED_FROM].mean(axis=(0, 1))
    counts /= np.linalg.norm(counts[:, :LEARNED_FROM], axis=2).mean() / 3
    known = counts[:, :LEARNED_FROM].reshape(-1, len(columns))
    truth = np.repeat(np.eye(len(played), dtype=np.float32), LEARNED_FROM, axis=0)
    weights = np.zeros((len(columns), len(played)), np.float32)
    speed = np.zeros_like(weights)
    for _ in range(STEPS):
        errors = np.exp(log_softmax(known @ weights)) - truth
        speed = 0.9 * speed + known.T @ errors / len(known) + DECAY * weights
        weights -= RATE * speed
    evidence = log_softmax(counts[:, LEARNED_FROM:] @ weights)
    named = evidence.reshape(len(played), -1, AT_A_TIME, len(played)).sum(axis=2).argmax(axis=2)
    return float((named == np.arange(len(played))[:, None]).mean())


def log_softmax(logits):
    logits = logits - logits.max(axis=-1, keepdims=True)
    return logits - np.log(np.exp(logits).sum(axis=-1, keepdims=True))


def measure(title, folder, minutes, workers):
    game = plybreed.load_game(title)
    if not RunFolder(folder).result():
        plybreed.train("styles", game=game, out=folder, seed=SEED, minutes=minutes, workers=workers)
    files = [it["file"] for it in RunFolder(folder).result()["styles"]]
    each = {"seed": 77, "workers": workers, "openings": "random"}
    scores = [plybreed.match(game, it, "random", games=600, **each).score for it in files]
    line = f"{title}: {len(files)} styles, named {accuracy(play(game, files, workers)):.1%}"
    if game.is_duel:
        elos = [it.elo for it in plybreed.tournament(game, files, games=200, **each).standings]
        line += f" of the time, within {max(elos) - min(elos):.0f} Elo"
    return f"{line}, {min(scores):.1%} to {max(scores):.1%} against random"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="+")
    parser.add_argument("--minutes", type=float, default=5)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--out", type=Path)
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        for title in options.games:
            folder = (options.out or Path(scratch)) / Path(title).stem
            print(measure(title, folder, options.minutes, options.workers), flush=True)


if __name__ == "__main__":
    main()

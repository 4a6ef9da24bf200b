"""What RAVE, MAST and the solver are each worth to `mcts`, in each example.

Each cell is the score of the player with that technique against the one without it. All else is as
`mcts` has it in that game.
"""

import plybreed
from plybreed.games.examples import EXAMPLES

GAMES, NODES = 100, 200

if __name__ == "__main__":
    for name in EXAMPLES:
        game, scores = plybreed.load_game(name), {}
        for switch in ("rave", "mast", "solver"):
            texts = (f"mcts,nodes={NODES},{switch}={it}" for it in ("true", "false"))
            players = [plybreed.load_player(text, game) for text in texts]
            scores[switch] = f"{plybreed.match(game, *players, games=GAMES).score:.0%}"
        print(name, scores, flush=True)

"""A script that loads the game which its argument names, and plays it at random.

Bad parameters can make OpenSpiel end its process, hang or fill the memory. So a game that is given
any is first tried here, in a process that may be lost. It imports nothing of ours.
"""

import random
import sys
import time
from contextlib import suppress

MOST_BYTES = 4 << 30
GAMES, SECONDS = 8, 0.1  # it starts no game, and makes no move, past either


def main(text: str) -> None:
    with suppress(ImportError, ValueError, OSError):  # Windows has no limit to set
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    import pyspiel

    game, choose = pyspiel.load_game(text), random.Random(0).choice
    kind, end = game.get_type(), time.process_time() + SECONDS
    for _ in range(GAMES * (kind.dynamics.name != "MEAN_FIELD")):
        state = game.new_initial_state()
        while not state.is_terminal() and time.process_time() < end:
            if state.is_simultaneous_node():
                sides = range(game.num_players())
                state.apply_actions([choose(state.legal_actions(it) or [-1]) for it in sides])
            else:
                state.action_to_string(action := choose(state.legal_actions()))
                state.apply_action(action)
            if state.is_player_node() and kind.provides_observation_tensor:
                state.observation_tensor(state.current_player())
        state.to_string()
        state.returns()


if __name__ == "__main__":
    try:
        main(sys.argv[1])
    except MemoryError:
        print("it takes too much memory")
        sys.exit(1)
    except Exception as error:
        print(error)
        sys.exit(1)

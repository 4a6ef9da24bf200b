from importlib import import_module
from random import Random

import pytest

import plybreed

easy_ai = pytest.importorskip("easyAI")

GAMES = "Awele AweleTactical Chopsticks ConnectFour Cram GameOfBones Hexapawn Knights Nim Reversi"
OLD = """
class TwoPlayersGame:
    nopponent = property(lambda self: 3 - self.nplayer)
    def switch_player(self): self.nplayer = self.nopponent

class Bones(TwoPlayersGame):
    def __init__(self, players, pile=7):
        self.players, self.pile, self.nplayer = players, pile, 2
    def possible_moves(self): return ["1", "2", "3"]
    def make_move(self, move): self.pile -= int(move)
    def win(self): return self.pile <= 0
    def is_over(self): return self.win()
    def show(self): print(self.pile, "bones")

if __name__ == "__main__":
    raise SystemExit("played")
"""


def both(name):
    module = import_module(f"easyAI.games.{name}")
    players = [easy_ai.Human_Player(), easy_ai.Human_Player()]
    return plybreed.load_game(module.__file__), lambda: getattr(module, name)(players)


@pytest.mark.parametrize("name", [*GAMES.split(), "ThreeMusketeers", "TicTacToe"])
def test_each_shipped_game_plays_as_it_does_there(name):
    (game, new), random = both(name), Random(0)
    position, own = game.position(), new()
    while not own.is_over():
        moves = own.possible_moves()
        assert position.legal_moves() == list(dict.fromkeys(map(str, moves)))
        assert position.mover == own.current_player - 1
        own.play_move(move := random.choice(moves))
        position = position.play(str(move))
    assert position.outcome and game.is_plain_duel
    if hasattr(own, "lose") and own.lose():
        assert position.outcome.winner == own.opponent_index - 1


@pytest.mark.parametrize("line", ["", "1", "1 2", "5 2", "5 1", "1 5 9 3"])
def test_tic_tac_toe_has_negamaxs_values(line):
    game, new = both("TicTacToe")
    own, search = new(), easy_ai.Negamax(9, tt=None if line else easy_ai.TranspositionTable())
    own.ttentry = lambda: tuple(own.board)
    for move in line.split():
        own.play_move(move)
    search(own)
    ours = plybreed.load_player("classic,depth=9", game).analyse(game.position(f"start {line}"))
    assert ((ours.mate or 0) > 0, (ours.mate or 0) < 0) == (search.alpha > 0, search.alpha < 0)


def test_a_file_that_asks_for_a_move_as_it_runs_is_refused(tmp_path):
    (path := tmp_path / "bones.py").write_text(OLD + "input()")
    with pytest.raises(plybreed.InputError, match="__main__"):
        plybreed.load_game(path)


def test_the_old_names_and_a_main_guard(tmp_path):
    (path := tmp_path / "bones.py").write_text(OLD)
    game = plybreed.load_game(f"{path},pile=8")
    assert (game.position().mover, game.position().board().picture) == (1, "8 bones")
    assert plybreed.load_player("classic,depth=9", game).analyse(game.position()).best == "3"

"""Each class has one mistake, on the line that is marked."""

from textwrap import dedent, indent

import pytest

import plybreed
from plybreed.native import guarding

BASE = """
import random
LOG = []

class Base:
    def __init__(self):
        self.piles, self.mover = [4, 5], 0
    def legal_moves(self):
        return [at for at, pile in enumerate(self.piles) if pile]
    def play(self, move):
        self.piles[move] -= 1  # base
        self.mover = 1 - self.mover
    def is_over(self):
        return not any(self.piles)
    def scores(self):
        return (1, -1) if self.mover else (-1, 1)

class Game(Base):
"""
FAULTS = {
    "ZeroDivisionError": """
        def is_over(self):
            return 1 / sum(self.piles) < 0  # here
    """,
    "Does a loop never end": """
        def legal_moves(self):
            while True: sum(self.piles)  # here
    """,
    "legal_moves changes piles": """
        def legal_moves(self):
            self.piles[0] += 1
            self.piles[0] -= 1
            self.piles.reverse()  # here
            return super().legal_moves()
    """,
    "changes piles, which the copies of a position share. Let copy": """
        def copy(self):
            twin = Game()
            twin.piles, twin.mover = self.piles, self.mover
            return twin
        def play(self, move):
            self.piles[move] -= 1  # here
    """,
    "changes seen, which the copies": """
        seen = []
        def play(self, move):
            self.seen.append(move)  # here
            super().play(move)
    """,
    "changes piles, which the copies of a position share. Let __init__": """
        def __init__(self, piles=[4, 5]):
            self.piles, self.mover = piles, 0
        def play(self, move):
            self.piles[move] -= 1  # here
    """,
    "changes LOG, which the copies": """
        def play(self, move):
            LOG.append(move)  # here
            super().play(move)
    """,
    "draw a random number": """
        def roll(self):
            return random.randint(1, 6)  # here
        def play(self, move):
            super().play(move)
            if self.piles == [99, 99]:
                self.mover = self.roll() % 2
    """,
    "the rules draw": """
        def __init__(self):
            self.piles, self.mover, self.dice = [4, 5], 0, random.Random(1)
        def play(self, move):
            self.piles[move] = self.dice.randrange(self.piles[move])  # here
    """,
    "would see the whole deal": """
        def __init__(self):
            self.piles, self.mover = [1, 2, 3, 4], 0
            random.shuffle(self.piles)  # here
    """,
    "cannot be repeated": """
        def __init__(self):
            self.piles, self.mover = [random.Random().randrange(10**9)], 0  # here
    """,
    "every guess is the true position": """
        def __init__(self):
            self.piles, self.mover, self.secret = [4, 5], 0, random.randrange(9)
        def observation(self, side):
            return self.piles
        def guess(self, side, rng):  # here
            return self
    """,
    "features depends on what the side cannot see": """
        def __init__(self):
            self.piles, self.mover, self.secret = [4, 5], 0, random.randrange(9)
        def observation(self, side):
            return self.piles
        def features(self, side):  # here
            return {"secret": self.secret}
    """,
    "a number for each of the 2 sides": """
        def scores(self):  # here
            return 1
    """,
    "no legal move": """
        def legal_moves(self):  # here
            return []
    """,
    "the mover is 2": """
        def play(self, move):  # here
            self.mover += 1
    """,
}
HARMLESS = """
    def legal_moves(self):
        self.last_listed = super().legal_moves()
        return self.last_listed
    def play(self, move):
        super().play(self.last_listed[self.last_listed.index(move)])
    def is_over(self):
        if super().is_over():
            self.result = super().scores()
        return super().is_over()
    def scores(self):
        return self.result
"""


def write(folder, body):
    (path := folder / "rules.py").write_text(BASE + indent(dedent(body), "    "))
    return path


@pytest.mark.parametrize("said", FAULTS)
def test_a_mistake_is_shown_with_its_line(said, tmp_path, monkeypatch):
    monkeypatch.setattr(guarding, "MAX_SECONDS", 1 if "loop" in said else guarding.MAX_SECONDS)
    with pytest.raises(plybreed.InputError, match=rf"rules.py, line \d+: .*{said}.*\n.*# here$"):
        plybreed.load_game(f"{write(tmp_path, FAULTS[said])}:Game")


def test_check_game_looks_at_every_position(cli, tmp_path):
    body = """
        def __str__(self):
            return str(1 / (sum(self.piles) - 3))  # here
    """
    assert cli("check-game", f"{write(tmp_path, HARMLESS)}:Game", "--json").json["mean_plies"] == 9
    done = cli("check-game", f"{write(tmp_path, body)}:Game")
    assert done.code and "# here" in done.err


def test_a_class_may_keep_its_answers(tmp_path):
    game = plybreed.load_game(f"{write(tmp_path, HARMLESS)}:Game")
    assert plybreed.load_player("classic,depth=10", game).analyse(game.position()).mate == 5


@pytest.mark.parametrize(
    ("mistake", "said"),
    [("self.piles.append(0)", "changes piles"), ("while True: len(self.piles)", "never end")],
)
def test_a_mistake_that_only_a_search_meets_has_its_line(mistake, said, tmp_path, monkeypatch):
    body = f"""
        def __init__(self):
            self.piles, self.mover = [12, 12], 0
        def is_over(self):
            if self.piles[:2] == [0, 12]:
                {mistake}  # here
                return True
            return super().is_over()
    """
    game = plybreed.load_game(f"{write(tmp_path, body)}:Game")
    player = plybreed.load_player("classic,depth=13", game)
    monkeypatch.setattr(guarding, "MAX_SECONDS", 1)
    with pytest.raises(plybreed.InputError, match=rf"{said}.*\n.*# here"):
        player.analyse(game.position())


def test_an_error_that_only_a_search_meets_comes_out_of_the_kernels(tmp_path):
    body = """
        def __init__(self):
            self.piles, self.mover = [9, 9], 0
        def is_over(self):
            assert self.piles != [0, 9]  # here
            return super().is_over()
    """
    game = plybreed.load_game(f"{write(tmp_path, body)}:Game")
    with pytest.raises(plybreed.InputError, match=r"AssertionError\n.*# here"):
        plybreed.load_player("classic,depth=10", game).analyse(game.position())
    assert game.position("start 0 1").legal_moves() == ["0", "1"]

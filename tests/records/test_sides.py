"""Game files, openings, books and data sets of games with one side or many."""

from pathlib import Path
from random import Random

import numpy as np
import pytest

import plybreed
from plybreed.games.courses import Course
from plybreed.games.move_lists import play_listed
from plybreed.records.game_files import GameFile, GameSaver
from plybreed.records.openings import read_openings
from plybreed.records.transcript import Heading, PlayedGame
from tests.helpers import ROOT, load_game, random_line

CASES, STORED = ROOT / "tests" / "cases", ROOT / "tests" / "stored" / "format-2"
EVENT = '[Event "?"]\n\n'
NAMES = "knapsack", "three_nim", "three_claims", "team_race", "odd_one_out", "share_or_spoil"


def saved_and_read(game, ends):
    names = [f'"P{side}" [x]' for side in range(game.players)]
    save = GameSaver(Path("games.pgn"), game, force=True)
    played = map(PlayedGame.by_the_rules, map(Course.leading_to, ends))
    save([(it, Heading("Test", "1", names)) for it in played])
    records = list(GameFile(Path("games.pgn"), game))
    assert [(it.error, it.names) for it in records] == [(None, names)] * len(ends)
    return records


@pytest.mark.usefixtures("cli")
@pytest.mark.parametrize("name", NAMES)
def test_players_moves_and_returns_are_read_back(name):
    game, random = load_game(CASES / f"{name}.py"), Random(1)
    lines = [random_line(game, random) for _ in range(20)]
    for record, line in zip(saved_and_read(game, [it[-1] for it in lines]), lines, strict=True):
        assert (record.positions(), record.returns) == (line, line[-1].outcome.returns)


def test_a_files_own_returns_stand_and_bad_ones_are_an_error(cli):
    game = CASES / "three_nim.py"
    Path("a.pgn").write_text('[Returns "-1 0.5 0.5"]\n\n1. 1 *\n\n[Returns "1 2"]\n\n1. 1 *\n')
    said = cli("replay", "a.pgn", "--game", game).out
    assert "1 plies, -1:0.5:0.5" in said and "are not 3 numbers" in said


def test_a_file_cannot_have_openspiel_read_another(cli):
    Path("a.pgn").write_text('[Variant "openspiel:efg_game(filename=mine.efg)"]\n\n*\n')
    assert "reads a file" in cli("replay", "a.pgn").out


def test_a_stored_file_and_data_set_of_three_sides_open():
    game = load_game(CASES / "three_claims.py")
    records = list(GameFile(STORED / "three-sides.pgn", game))
    assert [it.names for it in records] == [["Ann", "Ben", "Cat"]] * 2
    assert [it.returns for it in records] == [it.position.outcome.returns for it in records]
    with np.load(STORED / "three-sides.npz") as data:
        assert data["returns"].tolist() == [[*records[it].returns] for it in data["games"]]


def test_a_data_set_has_each_sides_return_and_the_movers_share(cli):
    game = load_game(CASES / "three_claims.py")
    plybreed.dataset(game, "a.npz", player="mcts,nodes=20", games=12)
    data = dict(np.load("a.npz"))
    for number in range(12):
        rows = np.flatnonzero(data["games"] == number)
        returns = (
            game.position(data["texts"][rows[-1]]).play(data["moves"][rows[-1]]).outcome.returns
        )
        leaders = np.equal(returns, max(returns))
        assert (data["returns"][rows] == returns).all()
        assert np.allclose(data["results"][rows], (leaders / leaders.sum())[data["movers"][rows]])
    assert "is no such game" in cli("train", game, "--data", "a.npz").refusal


def test_a_book_weighs_each_sides_move_by_its_own_result(cli):
    game = CASES / "three_nim.py"
    Path("a.pgn").write_text(
        "".join(f"{EVENT}{it} *\n\n" for it in ("2 2 2 1", "1 2 2 2", "2 1 2 1 1"))
    )
    assert cli("book", game, "a.book", "a.pgn").code == 0
    assert cli("book", game, "a.book", "--json").json["moves"] == {"2": 2, "1": 2}
    assert cli("book", game, "a.book", "--moves=2", "--json").json["moves"] == {"1": 2}


def test_a_review_counts_what_a_move_costs_in_returns(cli):
    Path("a.pgn").write_text(f"{EVENT}1. a 2. d *\n")
    [game] = cli("review", "a.pgn", "--game", CASES / "knapsack.py", "--json").json["games"]
    assert [(it["before"], it["loss"]) for it in game["moves"]] == [(16, 3), (13, 0)]


AWKWARD = [
    *("1-0", "1/2-1/2", "*", "--", "N", "ep+", "e.p.", "3", "x2", "1-2a", "12.", "1...", "a!?"),
    *(
        'say "hi"',
        "back\\slash",
        "{open",
        "(1, 2)",
        "[Event",
        "; # %",
        "$4",
        "24/18 13/11",
        "é ♔ ½",
    ),
    *("two\nlines", "a" * 300, "=SUM(A1)", "</script>", "?", "take", "take all"),
]
AWKWARD_GAME = f"""
class Names:
    players = 3

    def __init__(self):
        self.mover = self.plies = 0

    def legal_moves(self):
        return {AWKWARD!r}

    def play(self, move):
        self.mover, self.plies = (self.mover + 1) % 3, self.plies + 1

    def is_over(self):
        return self.plies == 40

    def scores(self):
        return 0.1, -1e-7, 123456789.5
"""


@pytest.mark.usefixtures("cli")
def test_any_name_of_a_move_is_read_back():
    Path("names.py").write_text(AWKWARD_GAME, "utf-8")
    game, random = plybreed.load_game("names.py"), Random(1)
    lines = [random_line(game, random) for _ in range(60)]
    for record, line in zip(saved_and_read(game, [it[-1] for it in lines]), lines, strict=True):
        assert (record.positions(), record.returns) == (line, (0.1, -1e-7, 123456789.5))
    names = [it for it in game.position().legal_moves() if it != "take"]
    listed = play_listed(game.position(), " ".join(names))
    assert [it.last_move_name for it in listed] == names
    Path("openings.txt").write_text('1. (1, 2) 24/18 13/11 "; # %" take 3 # a comment\n', "utf-8")
    [opening] = read_openings(Path("openings.txt"), game, 1, seed=1)
    moves = [it.last_move_name for it in opening.end(game).past()[1:]]
    assert moves == ["(1, 2)", "24/18 13/11", "; # %", "take", "3"]

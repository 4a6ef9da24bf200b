import pytest

from plybreed import InputError
from plybreed.games.catalogue import GAMES
from tests.helpers import load_game

ENDING = "AC,TC/KS,QS/- trump=H"
CLOSED = "AC,TC/KS,QS/JC,JH closed=1"


@pytest.mark.parametrize(
    ("name", "text", "meant", "said"),
    [
        ("tictactoe", "3/x2/3 x", "3/x2/3 o", "o to move, not x"),
        ("draughts", "W:W3:B10", "W:WK3:B10", "White's man on 3"),
        ("checkers", "W:W20:B31", "W:W20:BK31", "Black's man on 31"),
        ("draughts", "W:W31-50:B1-20:H50", "W:W31-50:B1-20", "H50"),
        ("draughts", "W:W31:BK1:H2", "W:W31:BK1", "H2"),
        ("schnapsen", f"{ENDING} closed=1", ENDING, "closed"),
        ("schnapsen", f"{ENDING} shown=KS,AD", f"{ENDING} shown=KS", "shown=AD"),
        ("schnapsen", f"{ENDING} lacks=AC,AD/-", f"{ENDING} lacks=AD/-", "lacks=AC"),
        ("schnapsen", f"{ENDING} last=AC,AD", ENDING, "last=AC,AD"),
        ("schnapsen", f"{CLOSED} trump=S", CLOSED, "trump=S"),
    ],
)
def test_what_the_board_rules_out_is_dropped_with_a_note(caplog, name, text, meant, said):
    expected = load_game(name).position(meant).state().tolist()
    assert "Note:" not in caplog.text
    assert load_game(name).position(text).state().tolist() == expected
    assert said in caplog.text


def test_a_counter_that_the_board_allows_is_kept(caplog):
    game = load_game("draughts")
    assert game.position("W:W31:BK1:H1").state()[-1] == 1
    assert game.position("W:WK31,32,33:BK1,2:H50").outcome and "Note:" not in caplog.text


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize("lines", [2, 3000])
def test_several_positions_are_not_taken_for_one(name, lines):
    game = load_game(name)
    with pytest.raises(InputError, match="several positions"):
        game.position(f"{game.position()}\r\n" * lines)

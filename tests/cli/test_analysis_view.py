from plybreed.brains.brain import Term
from plybreed.cli.analysis_view import describe
from plybreed.search.analysis import Analysis
from tests.helpers import load_game


def test_wide_figures_keep_their_columns_apart():
    terms = [Term("a", -0.0001234, -1.234e-05, -123456.0), Term("longer", 1, 2, 2)]
    position = load_game("tictactoe").position()
    _, *table = describe(position, "x", Analysis.unscored("a1"), terms)[-1].splitlines()
    assert table[1].split() == ["a", "-0.0001234", "-1.234e-05", "-123456.000"]
    assert len(set(map(len, table))) == 1

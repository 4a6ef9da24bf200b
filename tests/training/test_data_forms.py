"""`train --data` takes scored positions as people have them, and checks data sets."""

import math
import re

import numpy as np
import pandas as pd
import pytest

from plybreed import InputError
from plybreed.training.supervised.lines import read_scored_lines
from plybreed.training.supervised.tables import read_dataset
from tests.helpers import ROOT, load_game

WHITE, BLACK = "4k3/8/8/8/8/8/P7/4K3 w - - 0 1", "4k3/8/8/8/8/8/P7/4K3 b - - 0 1"
NAN, INF = math.nan, math.inf


def read(path, game="chess"):
    """Each position with the mover's score and result."""
    game = load_game(game)
    [it] = (read_dataset if path.suffix in (".npz", ".parquet") else read_scored_lines)(path, game)
    return list(map(game.write_state, it.states)), it.scores.tolist(), it.results.tolist()


def written(tmp_path, text):
    (path := tmp_path / "data.txt").write_bytes(text.format(w=WHITE, b=BLACK).encode())
    return path


def test_stockfishs_plain_format_is_from_the_movers_view_and_in_its_own_unit():
    positions, scores, results = read(ROOT / "tests/cases/data.plain")
    assert [it.split()[1] for it in positions] == ["b", "w", "b"]
    assert (scores, results) == (pytest.approx([-30 / 208, 120 / 208, -500 / 208]), [0.5, 1, 0])


@pytest.mark.parametrize(
    "text",
    [
        "{w},150,1.0\n{b},-25,0.5",
        "{w}\t+150\t1-0\r\n\t\t\r\n{b}\t\u221225\t1/2-1/2\r\n",
        "{w};150;1\n{b};-25;0,5\n;;",
        '"{w}", "150", "1"\n"{b}", "-25", "0.5"',
        "\ufeffFEN,Score,Result\n{w},150,1,\n\ufeffFEN,Score,Result\n{b},-25,0.5\n,,",
        ",Game result,depth,Eval (cp),Position\n0,1,20,150,{w}\n1,0.5,20,-25,{b}",
        "fen\tbest_move\tpawns\twdl\n{w}\ta2a4\t1.5\t1\n{b}\tKd7\t-0.25\t0.5",
        "fen | x | y\n{w} | 150 | 1\n{b} | -25 | 0.5",
        "texts,moves,scores,results\n{w},a2a4,1.5,1\n{b},e8d7,0.25,0.5",
        '{w} ce 150; c9 "1";\n{b} ce 25; c9 "0.5";',
        '{w}; c9 1.0; ce +150;\n{b}\tc0 "0.00"; c0 "a, b"; ce 25; c9 "1/2-1/2"',
        '{w} c1 "0.00"; c2 "1.000"; ce 150;\n{b} c1 "0.31"; c2 "0.500"; ce 25;',
        "fen {w}\r\nscore 312\r\nresult 1\r\ne\r\n\r\nfen {w}\nscore 32002\nresult 0\ne\n"
        "fen {b}\nmove e8d7\nscore 52\nply 9\nresult 0\ne",
    ],
)
def test_every_form_gives_the_same(tmp_path, text):
    assert read(written(tmp_path, text)) == ([WHITE, BLACK], [1.5, 0.25], [1, 0.5])


@pytest.mark.parametrize(
    ("text", "scores", "results"),
    [
        ("FEN,Evaluation\n{w},#-3\n{b},+56", [-INF, -0.56], [NAN, NAN]),
        ("{w},0\n{b},+56", [0, -0.56], [NAN, NAN]),
        ("{w}\t1\n{b}\t0.25", [NAN, NAN], [1, 0.75]),
        ("fen,result\n{w},1\n{b},1", [NAN, NAN], [1, 0]),
        ("fen,cp,mate\n{w},20,\n{b},,2", [0.2, -INF], [NAN, NAN]),
    ],
)
def test_a_score_or_a_result_may_be_alone(tmp_path, text, scores, results):
    np.testing.assert_allclose(read(written(tmp_path, text))[1:], [scores, results])


@pytest.mark.parametrize("text", ['"{0}",35,1', "{0}\t35\t1", "score,fen,result\n35,{0},1"])
def test_a_position_may_hold_commas(tmp_path, text):
    position = str(load_game("checkers").position())
    assert read(written(tmp_path, text.format(position)), "checkers") == ([position], [0.35], [1])


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("{w},1\n{b},0", "line 1: The second field could be a score or a result"),
        ("".join(f"{{w}},{n}.35,1\n" for n in range(-3, 4)), "line 1: The scores look like pawns"),
        ("{w};35;1\n{b};-1.018;0", "line 1: The point in '-1.018' seems to mark thousands"),
        ("My positions\n{w},35,1", "A title or any other text needs a #"),
        ("fen,cp,eval\n{w},1,2", "line 1: Each of 'cp' and 'eval' could be the score"),
        ("fen,score,result\n{w},35,100", "line 2: A result is from 0 to 1"),
        ("fen,score,result\n{w},35,1\n{b},3", "line 3: It has 2 fields, not 3"),
        ("fen,move,score\n{w},a2a5,35", "line 2: a2a5 is not legal"),
        ('{w} ce 35; c9 "-1";', "line 1: A result is from 0 to 1"),
        ("{w} ce 35; ce 40;", "line 1: A score is a number"),
        ('{w} c0 "1-0"; c9 "0.5";', "line 1: Its comments give two results"),
        ("fen {w}\nscore 1\nresult 0.5\ne", "line 3: A result is 1, 0 or -1"),
        ("fen {w}\nscore 1\ne\nfen {b}\nscore 1", "line 4: This position is cut short"),
        ("fen {w}\nscore 1\nfen {b}\nscore 1\ne", "line 3: 'fen' is out of place"),
        ("fen {w}\nmove a2a5\nscore 1\ne", "line 1: a2a5 is not legal"),
        ("# nothing\n", "holds no position"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_named(tmp_path, text, said):
    with pytest.raises(InputError, match=re.escape(said)):
        read(written(tmp_path, text))


def data_set(path, **changes):
    columns = {"texts": [WHITE, BLACK], "moves": ["a2a4", "e8d7"]}
    columns |= {"scores": [1.5, NAN], "results": [1, 0]} | changes
    columns = {name: it for name, it in columns.items() if it is not None}
    if path.suffix == ".npz":
        np.savez(path, **columns)
    else:
        pd.DataFrame(columns).to_parquet(path)
    return path


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("a.npz", {"texts": np.array([WHITE, BLACK], "S"), "scores": np.array([1.5, NAN], ">f2")}),
        ("a.parquet", {"moves": pd.Categorical(["a2a4", None]), "results": [True, False]}),
        ("a.parquet", {"moves": [None, None], "scores": pd.array([1.5, None])}),
    ],
)
def test_a_data_set_may_be_of_ones_own_making(tmp_path, name, changes):
    found = read(data_set(tmp_path / name, **changes))
    np.testing.assert_equal(found, ([WHITE, BLACK], [1.5, NAN], [1, 0]))


@pytest.mark.parametrize("name", ["a.npz", "a.parquet"])
@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"results": [1, -1]}, "row 2: Its result is -1."),
        ({"results": [0, 100]}, "row 2: Its result is 100."),
        ({"results": [INF, 0]}, "row 1: Its result is inf."),
        ({"results": ["1-0", "0-1"]}, "must be numbers, not text"),
        ({"moves": [7, 8]}, "must be text, not numbers"),
        ({"scores": [[1, 2], [3, 4]]}, "must be numbers, not"),
        ({"scores": None}, "has no column scores"),
        ({"texts": [WHITE, "8/8"]}, "row 2: The position '8/8'"),
        ({"moves": ["a2a4", "a2a4"]}, "row 2: a2a4 is not legal"),
    ],
)
def test_a_data_set_is_checked(tmp_path, name, changes, said):
    with pytest.raises(InputError, match=re.escape(said)):
        read(data_set(tmp_path / name, **changes))


def test_a_short_column_and_a_pickle_are_refused_before_training(cli, tmp_path):
    for changes, said in [
        ({"scores": [1.0]}, "it has 2 texts, 2 moves, 1 scores, 2 results"),
        ({"texts": np.array([WHITE, BLACK], object)}, "never unpickled"),
    ]:
        path = data_set(tmp_path / "a.npz", **changes)
        assert said in cli("train", "chess", "--data", path).refusal


def test_rows_with_nothing_to_learn_from_are_counted(tmp_path, caplog):
    read(data_set(tmp_path / "a.npz", results=[NAN, NAN]))
    assert "no score or result: 1." in caplog.text

from plybreed.cli.common import columns


def test_columns_line_up_whatever_their_cells_hold():
    rows = [["Player", "Elo", ""], ["围棋", "+1,200", "x"], ["[bold]" + "a" * 90, "-3", ""]]
    assert columns(rows, left={0}).splitlines() == [
        "Player" + " " * 95 + "Elo",
        "围棋" + " " * 94 + "+1,200  x",
        "[bold]" + "a" * 90 + "      -3",
    ]

"""The shipped examples as OpenSpiel knows them, so that it can referee a match or check the rules.

Our side 0 is whoever moves first there: player 0, except in `einstein`. Pig differs in two ways.
OpenSpiel lets a side hold before it has rolled, and has it hold to win once it has enough.
"""

from itertools import permutations

GAMES = {
    "connect-four": "connect_four",
    "othello": "othello",
    "breakthrough": "breakthrough(rows=8,columns=8)",
    "hex": "hex(board_size=9)",
    "kalah": "mancala",
    "pig": "pig(winscore=100)",
    "einstein": "einstein_wurfelt_nicht",
}
VARIANTS = {
    "connect-four,width=5,height=4": "connect_four(columns=5,rows=4)",
    "breakthrough,width=4,height=5": "breakthrough(rows=5,columns=4)",
    "hex,size=5": "hex(board_size=5)",
    "pig,players=3,goal=30": "pig(players=3,winscore=30)",
}
OTHERS = {  # which are files of the benchmarks and the tests
    "amazons": ("benchmarks/strength/games/amazons.py", "amazons"),
    "lines-of-action": ("benchmarks/strength/games/lines_of_action.py", "lines_of_action"),
    "dots-and-boxes": ("tests/cases/dots.py", "dots_and_boxes(num_rows=3,num_cols=3)"),
    "clobber": ("benchmarks/strength/games/clobber.py", "clobber"),
    "clobber-8": (
        "benchmarks/strength/games/clobber.py,width=8,height=8",
        "clobber(rows=8,columns=8)",
    ),
}
FIRST_PLAYERS = dict.fromkeys(GAMES, 0) | {"einstein": 1}

EINSTEIN_STEPS = {(1, 0): "left", (0, 1): "up", (-1, 0): "right", (0, -1): "down"}
EINSTEIN_HOME = ["a1", "b1", "c1", "a2", "b2", "a3"]


def action_of(name, position, move_name, spiel_state):
    """The action for a move from `position`, which `spiel_state` mirrors. It may be a die's."""
    if name in ("pig", "einstein") and move_name.isdigit():
        return int(move_name) - 1
    if name == "pig":
        return ["roll", "hold"].index(move_name)
    if name == "connect-four":
        return "abcdefg".index(move_name)
    if name == "kalah":
        x, y = _square(move_name)
        return 14 - x if y else x
    if name == "amazons":  # their rows run from the top
        (x, y), size = _square(move_name), position.board().height
        return (size - 1 - y) * size + x
    if name == "lines-of-action":
        (x, y), (to_x, to_y) = _square(move_name[:2]), _square(move_name[2:])
        quiet = 2 * (((y * 8 + x) * 8 + to_y) * 8 + to_x)
        return quiet if quiet in spiel_state.legal_actions() else quiet + 1
    if name == "dots-and-boxes":  # they number the level lines, and then the upright ones
        (x, y), boxes = _square(move_name), position.board().width // 2
        return y // 2 * boxes + x // 2 if x % 2 else (boxes + y // 2) * (boxes + 1) + x // 2
    by_text = {
        spiel_state.action_to_string(action).rstrip("*"): action
        for action in spiel_state.legal_actions()
    }
    if name == "breakthrough":  # their first side starts at the top
        row = position.board().height + 1 - int(move_name[1])
        return by_text[f"{move_name[0]}{row}{move_name[2]}{row + 2 * position.mover - 1}"]
    if name == "einstein":
        return by_text[_einstein_text(position, move_name)]
    return by_text[move_name]


def einstein_deal(position):
    """OpenSpiel's two first actions, which place all the cubes as they stand in `position`."""
    orders = list(permutations("abcdef"))
    first, second = position.pieces(0), position.pieces(1)
    opposite = [f"{'edcba'[x]}{5 - y}" for x, y in map(_square, EINSTEIN_HOME)]
    return [
        orders.index(tuple(second[square].lower() for square in opposite)),
        orders.index(tuple(first[square] for square in reversed(EINSTEIN_HOME))),
    ]


def _einstein_text(position, move_name):
    """Their board is ours, turned round."""
    (x, y), (to_x, to_y) = _square(move_name[:2]), _square(move_name[2:])
    number = "abcdef".index(position.pieces(position.mover)[move_name[:2]].lower()) + 1
    return f"{'WB'[position.mover]}{number}-{EINSTEIN_STEPS.get((to_x - x, to_y - y), 'diag')}"


def _square(name):
    return ord(name[0]) - ord("a"), int(name[1:]) - 1

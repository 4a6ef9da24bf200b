"""A small recipe for each kind of trainer."""

MEASURE = {"measure.games": 2, "measure.retest_games": 4}
PLAYOFF = MEASURE | {"playoff.games": 2, "playoff.entrants": 3}
SMALL_RUNS = {
    "scripts": ("gomoku-scripts", PLAYOFF | {"population": 12}),
    "islands": ("gomoku-islands", PLAYOFF | {"population": 12, "islands.interval": 2}),
    "network": (
        "checkers-blondie",
        PLAYOFF | {"population": 4, "selection.parents": 2, "search.depth": 1},
    ),
    "self-play": ("checkers", MEASURE | {"games": 8, "search.nodes": 30}),
    "alphazero": ("alphazero", MEASURE | {"games": 6, "network.channels": 16, "network.blocks": 1}),
    "policy": ("chess-policy", MEASURE | {"games": 4, "max_plies": 20, "design.width": 16}),
}

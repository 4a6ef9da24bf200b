"""`plybreed perft`"""

from typing import Annotated

from typer import Argument

from plybreed.cli.common import AsJson, GameName, Moves, PositionText, read_position, report


def perft(
    game: GameName,
    depth: Annotated[int, Argument(metavar="DEPTH", help="The length of the sequences.")],
    position: PositionText = None,
    moves: Moves = "",
    as_json: AsJson = False,
) -> None:
    """Count move sequences, to test a game's rules and their speed."""
    from plybreed.games import perft as counting
    from plybreed.games.catalogue import load_game

    count = counting.perft(read_position(load_game(game), position, moves), depth)
    text = f"{count.nodes:,} nodes at depth {depth}, in {count.seconds:.3f} s"
    if count.seconds > 0.01:
        text += f" ({count.nodes / count.seconds / 1e6:,.1f} M/s)"
    report(as_json, count._asdict(), text)

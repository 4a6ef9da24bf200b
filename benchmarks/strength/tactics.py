"""How many positions of an EPD file `classic` solves.

python -m benchmarks.strength.tactics FILE.epd [PLAYER]
"""

import sys
from pathlib import Path

import chess

import plybreed


def main(file: str, player_text: str = "classic,time=1") -> None:
    game = plybreed.load_game("chess")
    player, lines, missed = (
        plybreed.load_player(player_text, game),
        Path(file).read_text().splitlines(),
        [],
    )
    for line in lines:
        board, operations = chess.Board.from_epd(line)
        found = player.analyse(game.position(board.fen()))
        right_move = chess.Move.from_uci(found.best) in operations["bm"]
        if not right_move or found.mate != operations.get("dm", found.mate):
            missed.append(operations["id"])
    print(
        f"{len(lines) - len(missed)} of {len(lines)} solved. Missed: {', '.join(missed) or 'none'}"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Colin M. L. Burnett's chess pieces, under their BSD licence, from python-chess's copy."""

import chess.svg
from fastapi import APIRouter, Response

from plybreed.support.errors import known_name

routes = APIRouter()


@routes.get("/figures/{shade}-{figure}.svg")
def draw_figure(shade: str, figure: str) -> Response:
    names = [name for name in chess.PIECE_NAMES if name]
    kind = chess.PIECE_NAMES.index(known_name(figure, names, "figure"))
    light = known_name(shade, ("light", "dark"), "shade") == "light"
    return Response(chess.svg.piece(chess.Piece(kind, light)), media_type="image/svg+xml")

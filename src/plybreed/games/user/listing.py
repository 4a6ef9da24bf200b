"""For the compiler: a `legal_moves` that yields, as a function that writes its moves into an array.

That compiles sooner than a generator, and lets the compiler write a move without a branch.
"""

import ast
from copy import deepcopy
from typing import Any

from plybreed.games.user.adapter import BAD_MOVE
from plybreed.games.user.scopes import INNER_SCOPES, own_nodes, parameters


def move_lister(function: ast.FunctionDef) -> ast.FunctionDef | None:
    """`_guard_list_moves(state, moves)`, or None for any other function.

    It returns how many moves there are, even if they do not all fit.
    """
    if function.name != "legal_moves" or function.args.defaults or len(parameters(function)) != 1:
        return None
    [lister] = ast.parse(
        f"def _guard_list_moves({parameters(function)[0]}, _guard_moves):\n"
        " _guard_count = 0\n return _guard_count"
    ).body
    assert isinstance(lister, ast.FunctionDef)
    for node in ast.walk(lister):
        ast.copy_location(node, function)
    lister.body[1:1] = map(_Writer().visit, deepcopy(function.body))
    return ast.fix_missing_locations(lister) if _yields(function) and not _yields(lister) else None


def _yields(function: ast.FunctionDef) -> bool:
    return any(isinstance(it, ast.Yield | ast.YieldFrom) for it in own_nodes(function))


class _Writer(ast.NodeTransformer):
    def visit(self, node: ast.AST) -> Any:
        match node:
            case ast.Expr(ast.Yield(ast.expr() as move)):
                names = "_guard_put_whole", "_guard_moves", "_guard_count"
                put, moves, count = (ast.Name(it, ast.Load()) for it in names)
                call = ast.Call(put, [moves, count, move, ast.Constant(BAD_MOVE)], [])
                return ast.copy_location(ast.Assign([ast.Name(count.id, ast.Store())], call), node)
            case ast.Return():
                return ast.copy_location(ast.Return(ast.Name("_guard_count", ast.Load())), node)
        return node if isinstance(node, INNER_SCOPES) else self.generic_visit(node)

"""Guards against the mistakes in a game's rules that would hang, crash or pass unseen.

Compiled code cannot be interrupted, and knows no line numbers. So the checks are written into the
file's syntax tree before it runs, each with its message.
"""

import ast
import math
from pathlib import Path
from types import ModuleType

from plybreed.games.user.indexes import guard_indexes
from plybreed.games.user.loops import guard_loops
from plybreed.native import guarding
from plybreed.support.errors import RulesError
from plybreed.support.user_code import at_line, faults_reported, run_file

GUARDS = (
    *(guarding.open_tally, guarding.lend, guarding.add_turns, guarding.add_range),
    *(
        guarding.is_long,
        guarding.is_spent,
        guarding.deadline,
        guarding.is_endless,
        guarding.from_zero,
    ),
)


def run_guarded(path: Path, source: str) -> ModuleType:
    """The messages leave out the folder, so that the machine code serves from any other."""

    def fault(line: int, problem: str) -> str:
        return path.name + at_line(path, line, problem).removeprefix(str(path))

    with faults_reported(path):
        tree = ast.parse(source, str(path))
    guard_indexes(tree, fault)
    guard_loops(tree, fault)
    names: dict[str, object] = {f"_guard_{it.__name__}": it for it in GUARDS}
    names |= {"_GuardError": RulesError, "_guard_tally": guarding.Tally(deadline=math.inf)}
    return run_file(path, ast.fix_missing_locations(tree), names)

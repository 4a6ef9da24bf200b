"""Guards against the mistakes in a game's rules that would hang, crash or pass unseen.

Compiled code cannot be interrupted, and knows no line numbers. So the checks are written into the
file's syntax tree before it runs, each with its message.
"""

import ast
import marshal
import math
from collections.abc import Mapping
from functools import cache as memoized
from functools import partial
from pathlib import Path
from types import CodeType, ModuleType

from plybreed.native import cache, guarding
from plybreed.support.errors import RulesError
from plybreed.support.neighbours import Neighbourhood
from plybreed.support.user_code import at_line, faults_reported

GUARDS = (
    *(guarding.open_tally, guarding.lend, guarding.add_turns, guarding.add_range, guarding.is_long),
    *(guarding.is_spent, guarding.deadline, guarding.is_endless, guarding.from_zero),
    *(guarding.present, guarding.put_whole),
)
GLOBALS: dict[str, object] = {f"_guard_{it.__name__}": it for it in GUARDS}
GLOBALS["_GuardError"] = RulesError


def run_guarded(path: Path, sources: Mapping[str, str]) -> list[ModuleType]:
    """The file's module, and then its neighbours'. `sources` has all, by their paths from it."""
    entry = "guarded-" + cache.digest(ascii((kit_version(), str(path), sources)).encode())
    if not (codes := cache.read_bytes(entry)):
        cache.write_bytes(entry, codes := marshal.dumps(_guard(path, sources)))
    names = GLOBALS | {"_guard_tally": guarding.Tally(deadline=math.inf)}
    (neighbourhood := Neighbourhood(path, marshal.loads(codes), names)).run()
    return neighbourhood.modules


@memoized
def kit_version() -> str:
    """A hash of the code that turns a file into a game."""
    return cache.digest(b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py")))))


def _guard(path: Path, sources: Mapping[str, str]) -> dict[str, CodeType]:
    from plybreed.games.user.generators import write_out_generators
    from plybreed.games.user.indexes import guard_indexes
    from plybreed.games.user.loops import guard_loops

    trees, codes = {}, {}
    for name, source in sources.items():
        with faults_reported(file := path.parent / name):
            trees[name] = ast.parse(source, str(file))
    for name, tree in trees.items():
        others = [it for it in trees.values() if it is not tree]
        guard_indexes(tree, partial(_fault, path, name), others)
    for name, tree in trees.items():
        guard_loops(tree, partial(_fault, path, name))
        write_out_generators(ast.fix_missing_locations(tree), partial(_fault, path, name))
        with faults_reported(file := path.parent / name):
            codes[name] = compile(ast.fix_missing_locations(tree), str(file), "exec")
    return codes


def _fault(path: Path, name: str, line: int, problem: str) -> str:
    """It leaves out the folder, so that the machine code serves from any other."""
    return name + at_line(path.parent / name, line, problem).removeprefix(str(path.parent / name))

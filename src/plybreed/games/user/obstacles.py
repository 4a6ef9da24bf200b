"""Finding all that stops a game from compiling, though Numba stops at the first obstacle.

Each function is tried alone, with the types that it met as plain Python, and with stand-ins for
those that it calls. A statement that fails is replaced by stand-ins for its results, and the
function is tried again.
"""

import ast
import builtins
import inspect
import re
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from functools import cached_property
from itertools import count
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, NamedTuple, cast

from plybreed.games.conformance import playthroughs
from plybreed.games.user import cures, specimens
from plybreed.games.user.checking import compiles
from plybreed.games.user.game import UserGame
from plybreed.games.user.generators import LoopWriter
from plybreed.games.user.mistakes import changes_of_globals, check_plain
from plybreed.games.user.reach import Reached
from plybreed.games.user.scopes import bound_names, parameters
from plybreed.native.compiler import trials
from plybreed.native.kernels import JIT_DISABLED
from plybreed.native.tables import frozen
from plybreed.support.user_code import at_line, faults_reported

GAMES_WATCHED = 3
STAND_IN = "_guard_stand_in_"


class Obstacle(NamedTuple):
    file: Path
    line: int
    problem: str
    cure: str

    def __str__(self) -> str:
        return f"{at_line(self.file, self.line, self.problem + '.')}\n    Cure: {self.cure}"


class Survey:
    """Making one plays the game briefly as plain Python, and so may raise InputError."""

    def __init__(self, game: UserGame) -> None:
        self._game, plain = game, game.builder(compiled=False)
        check_plain(plain.binder.rules)
        self._rules = [it for it in plain.binder.rules if isinstance(it.value, FunctionType)]
        codes = {it.value.__code__ for it in self._rules}
        with faults_reported(game.path_given):
            self.seen = specimens.collect(codes, lambda: list(playthroughs(plain, GAMES_WATCHED)))
        self.texts, self._modules = game.texts, set(plain.modules)
        self._functions = {id(it.value) for it in self._rules}
        self._frozen = {id(it): frozen(it) for each in plain.modules for it in vars(each).values()}

    def obstacles(self) -> list[Obstacle]:
        """In the order of their lines. Compiling is slow, and is tried only if none shows."""
        tried = [_Trial(self, it) for it in self._rules]
        if JIT_DISABLED or (not any(it.evident for it in tried) and compiles(self._game)):
            return []
        found = {obstacle for it in tried for obstacle in it.obstacles()}
        for complaint in map(_text, self._game.binder.failures.values()):
            found |= self._missed(complaint, found)
        return sorted(found)

    def _missed(self, complaint: str, found: set[Obstacle]) -> set[Obstacle]:
        """One may show only when the functions are put together."""
        advice = cures.about_complaint(complaint)
        for it in self._rules:
            lines = range(it.tree.lineno, (it.tree.end_lineno or 0) + 1)
            if (line := _line_in(complaint, it.file)) in lines:
                is_listed = any(old.file == it.file and old.line in lines for old in found)
                return set() if is_listed else {Obstacle(it.file, line, *advice)}
        return set() if found else {Obstacle(self._game.path_given, 0, *advice)}

    def as_compiled(self, value: Any) -> Any:
        """What stands for a value in a trial."""
        if isinstance(value, ModuleType) and value in self._modules:
            copy = ModuleType(value.__name__)
            own = {key: it for key, it in vars(value).items() if not isinstance(it, ModuleType)}
            vars(copy).update(vars(value) | {key: self.as_compiled(it) for key, it in own.items()})
            return copy
        if self._is_function(value):
            return trials.StandIn(self._result(value))
        return self._frozen.get(id(value), value)

    def is_readable(self, value: Any) -> bool:
        if self._is_function(value):
            return id(value) in self._functions or hasattr(value, "py_func")
        return trials.is_readable(self.as_compiled(value))

    def is_known(self, value: Any) -> bool:
        """Whether a trial can go on from it."""
        if self._is_function(value):
            return trials.has_type(self._result(value))
        return self.is_readable(value)

    def _is_function(self, value: Any) -> bool:
        """Of the game's, with or without decorators."""
        return callable(value) and id(inspect.unwrap(value)) in self._functions

    def _result(self, function: Any) -> object:
        result = self.seen[inspect.unwrap(function).__code__].results.get("return", NotImplemented)
        return self._frozen.get(id(result), result)


class _Trial:
    def __init__(self, survey: Survey, function: Reached) -> None:
        self.survey, self.function = survey, function
        self.tree = cast(ast.FunctionDef, deepcopy(function.tree))
        self._drop_dead_branches()
        self.seen = survey.seen[function.value.__code__]
        self.writer = LoopWriter(ast.parse(survey.texts[str(function.file)]), lambda *_: "")
        self.names = {key: survey.as_compiled(it) for key, it in function.names.items()}
        self.names |= {"__builtins__": vars(builtins)}
        self.changes = [name for _, name in changes_of_globals(function)]
        self.unknown = {it.id for it in self.changes}
        """Variables whose types cannot be known, since an obstacle stood in the way."""
        self.disturbed = set[str]()
        """Variables that a replaced statement used."""
        self._numbers = count()

    def obstacles(self) -> Iterator[Obstacle]:
        function, lines = self.function, set[int]()
        for node, advice in self.evident:
            lines.add(node.lineno)
            yield Obstacle(function.file, node.lineno, *advice)
        arguments = self._take_arguments()
        for line in lines:
            self._replace_at(line)
        while True:
            self._replace_unknown()
            if (complaint := self._complaint(arguments)) is None:
                return
            line = _line_in(complaint, function.file)
            untyped = re.search(r"Cannot infer the type of variable '(\w+)", complaint)
            if not (untyped and untyped[1] in self.disturbed):
                advice = cures.about_complaint(complaint)
                yield Obstacle(function.file, line or function.tree.lineno, *advice)
            if not self._replace_at(line):
                return

    @cached_property
    def evident(self) -> list[tuple[Any, cures.Advice]]:
        return list(self._evident())

    def _evident(self) -> Iterator[tuple[Any, cures.Advice]]:
        """Those that need no types."""
        rewritten = self.writer.rewritten(self.tree)
        whole = ast.Module([*rewritten], [])
        for node in (it for each in rewritten for part in each.body for it in ast.walk(part)):
            if advice := cures.about_syntax(node):
                yield node, advice
        yield from ((it, cures.about_change(it.id)) for it in self.changes)
        for node, value in self.function.globals_in(whole):
            name = ast.unparse(node)
            if not (_is_ours(name) or name in self.unknown or self.survey.is_readable(value)):
                yield node, cures.about_global(name, value)

    def _drop_dead_branches(self) -> None:
        """As Numba does under a switch, as in `if DEBUG:`. It reads every statement even so."""
        own = bound_names(self.tree)
        for _, statement in list(_places(self.tree)):
            match statement:
                case ast.If(ast.Name(name), body) if self.function.names.get(name) is False:
                    nodes = (it for each in body for it in ast.walk(each))
                    if name not in own and not any(map(cures.about_syntax, nodes)):
                        statement.body = [ast.copy_location(ast.Pass(), statement)]

    def _take_arguments(self) -> list[object]:
        """A specimen for each parameter, which becomes a plain one."""
        names = parameters(self.tree)
        given = [self.seen.arguments.get(it, NotImplemented) for it in names]
        given = list(map(self.survey.as_compiled, given))
        self.unknown |= {name for name, it in zip(names, given, strict=True) if not _is_typed(it)}
        self.tree.args = ast.arguments([], list(map(ast.arg, names)), None, [], [], None, [])
        self.tree.decorator_list, self.tree.returns = [], None
        return [it if _is_typed(it) else 0 for it in given]

    def _complaint(self, arguments: Sequence[object]) -> str | None:
        module = ast.Module([*self.writer.rewritten(self.tree)], [])
        names = dict(self.names)
        exec(compile(ast.fix_missing_locations(module), self.function.file, "exec"), names)
        tried, names[self.tree.name] = names[self.tree.name], self.names[self.tree.name]
        for name in [it for it in names if it.startswith("_guard_loop")]:
            names[name] = trials.compilable(names[name])
        complaint = trials.complaint_about(tried, arguments)
        return None if complaint is None else _text(complaint)

    def _replace_unknown(self) -> None:
        while place := next((it for it in _places(self.tree) if self._is_unknown(it[1])), None):
            self._replace(*place)

    def _is_unknown(self, statement: ast.stmt) -> bool:
        for part in _heading(statement):
            uses = ast.Load | ast.Store if isinstance(part, ast.AugAssign) else ast.Load
            if isinstance(part, ast.Global) or _names(part, uses) & self.unknown:
                return True
            for node, value in self.function.globals_in(self._written(part)):
                if not (_is_ours(ast.unparse(node)) or self.survey.is_known(value)):
                    return True
        return False

    def _written(self, part: ast.AST) -> ast.AST:
        """Without the built-in functions that are written out as loops."""
        holder = ast.FunctionDef("_", self.tree.args, [part], [], None, lineno=0)  # type: ignore[list-item]
        return ast.Module([*self.writer.rewritten(holder)], [])

    def _replace_at(self, line: int) -> bool:
        """The innermost statement there. Returns False if there is none left to replace."""
        places = [
            (block, it)
            for block, it in _places(self.tree)
            if it.lineno <= line <= (it.end_lineno or 0) and not hasattr(it, "is_replaced")
        ]
        on_line = [it for it in places if it[1].lineno == line]
        for place in on_line[:1] or places[-1:]:
            self._replace(*place)
        return bool(places)

    def _replace(self, block: list[ast.stmt], statement: ast.stmt) -> None:
        """The statements inside it stay, as if under a condition."""
        heading, lines = _heading(statement), []
        self.disturbed |= {name for it in heading for name in _names(it, ast.Load)}
        is_definition = isinstance(statement, ast.FunctionDef | ast.ClassDef)
        results = {statement.name} if is_definition else set()  # type: ignore[attr-defined]
        for name in results or {name for it in heading for name in _results(it)}:
            value = self.survey.as_compiled(self.seen.variables.get(name, NotImplemented))
            if _is_typed(value):
                lines.append(f"{name} = {self._stand_in(value)}")
            else:
                self.unknown.add(name)
        if isinstance(statement, ast.Return):
            lines.append(f"if {self._stand_in(True)}: raise Exception")
        opening = "while" if isinstance(statement, ast.For | ast.While) else "if"
        inner = [] if is_definition else list(_blocks(statement))
        lines += [f"{opening} {self._stand_in(True)}: pass" for _ in inner]
        made = ast.parse("\n".join(["pass", *lines])).body
        for node in (it for each in made for it in ast.walk(each)):
            ast.copy_location(node, statement).is_replaced = True  # type: ignore[attr-defined]
        for holder, body in zip(made[len(made) - len(inner) :], inner, strict=True):
            holder.body = body  # type: ignore[attr-defined]
        place = block.index(statement)
        block[place : place + 1] = made

    def _stand_in(self, value: object) -> str:
        self.names[name := f"{STAND_IN}{next(self._numbers)}"] = trials.StandIn(value)
        return f"{name}()"


def _is_ours(name: str) -> bool:
    return name.lower().startswith("_guard")


def _is_typed(value: object) -> bool:
    return not isinstance(value, trials.StandIn) and trials.has_type(value)


def _places(holder: ast.AST) -> Iterator[tuple[list[ast.stmt], ast.stmt]]:
    """Each statement and its block, with the outer ones first. An inner function counts as one."""
    for block in _blocks(holder):
        for statement in block:
            yield block, statement
            if not isinstance(statement, ast.FunctionDef | ast.ClassDef):
                yield from _places(statement)


def _blocks(node: ast.AST) -> Iterator[list[ast.stmt]]:
    yield from filter(None, (getattr(node, it, None) for it in ("body", "orelse", "finalbody")))
    yield from (it.body for name in ("handlers", "cases") for it in getattr(node, name, ()))


def _heading(statement: ast.stmt) -> Sequence[ast.AST]:
    """All of it but the statements inside it."""
    if isinstance(statement, ast.FunctionDef | ast.ClassDef) or not any(_blocks(statement)):
        return [statement]
    parts = [*ast.iter_child_nodes(statement)]
    patterns = [it.pattern for it in parts if isinstance(it, ast.match_case)]
    return [*(it for it in parts if isinstance(it, ast.expr | ast.withitem)), *patterns]


def _results(part: ast.AST) -> Iterable[str]:
    """The variables that it sets."""
    clauses = (it for it in ast.walk(part) if isinstance(it, ast.comprehension))
    own = {name for it in clauses for name in _names(it.target, ast.Store)}
    lambdas = (it.args for it in ast.walk(part) if isinstance(it, ast.Lambda))
    return bound_names(ast.Module([part], [])) - own.union(*map(bound_names, lambdas))  # type: ignore[list-item]


def _names(node: ast.AST, use: Any) -> set[str]:
    return {it.id for it in ast.walk(node) if isinstance(it, ast.Name) and isinstance(it.ctx, use)}


def _text(complaint: Exception) -> str:
    return re.sub(r"\x1b\[[0-9;]*m", "", str(complaint))


def _line_in(complaint: str, file: Path) -> int:
    """The innermost that it names, or 0."""
    place = re.search(rf'(?<![\w-]){re.escape(file.name)}(?:", line | \(|:)(\d+)', complaint)
    return int(place[1]) if place else 0

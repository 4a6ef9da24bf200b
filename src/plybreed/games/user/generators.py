"""Writing out as loops the generator expressions that Numba lacks, as in `any(... for x in ...)`.

Each becomes a function of the variables that it reads. The function that held it stays as it was
written, for plain Python, and is given the rewritten code as its `twin_code`.
"""

import ast
from collections.abc import Callable
from copy import deepcopy
from itertools import count
from textwrap import indent
from typing import Any, NamedTuple

from plybreed.games.user.listing import move_lister
from plybreed.games.user.loops import guard_loops
from plybreed.games.user.scopes import bindings, bound_names, called

Comprehension = ast.GeneratorExp | ast.ListComp | ast.SetComp


class Reduction(NamedTuple):
    """What a built-in function does. `ITEM` is an item, and `_guard_default` its option."""

    before: str
    each: str
    after: str


def _extreme(beats: str, otherwise: str, key: str = "", answer: str = "") -> Reduction:
    """With a key, an item is a pair: its key and itself."""
    is_best = f"_guard_is_first or _guard_item{key} {beats} _guard_present(_guard_best){key}"
    return Reduction(
        "_guard_best, _guard_is_first = None, True",
        f"_guard_item = ITEM\nif {is_best}: _guard_best, _guard_is_first = _guard_item, False",
        f"if _guard_is_first: {otherwise}\nreturn _guard_present(_guard_best){answer}",
    )


NOTHING = "the generator gave nothing, and there is no default."
EMPTY = "raise _GuardError(NOTHING)"
SUM = Reduction(
    "_guard_sum = _guard_default", "_guard_sum = _guard_sum + ITEM", "return _guard_sum"
)
LISTED = Reduction("_guard_list = []", "_guard_list.append(ITEM)", "return _guard_list")
# By the function, and the name or the place of its option.
LOOPS = {
    ("any", None): Reduction("", "if ITEM: return True", "return False"),
    ("all", None): Reduction("", "if not ITEM: return False", "return True"),
    ("next", None): Reduction("", "return ITEM", EMPTY),
    ("next", 1): Reduction("", "return ITEM", "return _guard_default"),
    ("sum", None): SUM._replace(before="_guard_sum = 0"),
    ("sum", 1): SUM,
    ("sum", "start"): SUM,
    ("min", None): _extreme("<", EMPTY),
    ("max", None): _extreme(">", EMPTY),
    ("min", "default"): _extreme("<", "return _guard_default"),
    ("max", "default"): _extreme(">", "return _guard_default"),
}
KEYED_LOOPS = {
    (name, option): _extreme(beats, "return _guard_default" if option else EMPTY, "[0]", "[1]")
    for name, beats in (("min", "<"), ("max", ">"))
    for option in (None, "default")
}
# A list is worked out to its end, even once the answer is known.
EAGER_LOOPS = {
    "any": Reduction("_guard_is = False", "if ITEM: _guard_is = True", "return _guard_is"),
    "all": Reduction("_guard_is = True", "if not ITEM: _guard_is = False", "return _guard_is"),
}
TAKING_LISTS = ("list", "set", "sorted")
BUILTINS = {*(name for name, _ in LOOPS), *TAKING_LISTS}
HARMLESS_MODULES = {"plybreed.kit", "math", "itertools", "collections"}  # which hide none of them
UNMOVABLE = (ast.NamedExpr, ast.Lambda, ast.Yield, ast.YieldFrom, ast.Await)


def write_out_generators(tree: ast.Module, fault: Callable[[int, str], str]) -> None:
    """In a file whose own loops have their guards."""
    body, writer = list[ast.stmt](), LoopWriter(tree, fault)
    for statement in tree.body:
        body.append(statement)
        if not isinstance(statement, ast.FunctionDef) or statement.decorator_list:
            continue
        twin, *loops = writer.rewritten(statement)
        guard_loops(ast.Module([*loops], []), fault)
        if lister := move_lister(twin):
            body += [lister, *_parse(f"{statement.name}.lister = {lister.name}", statement)]
        if ast.dump(twin) != ast.dump(statement):
            twin.name, twin.args.defaults, twin.returns = "_guard_twin", [], None
            giving = f"{statement.name}.twin_code = _guard_twin.__code__; del _guard_twin"
            body += [*loops, twin, *_parse(giving, statement)]
    tree.body = body


class LoopWriter(ast.NodeTransformer):
    def __init__(self, tree: ast.Module, fault: Callable[[int, str], str]) -> None:
        imports = (it for it in tree.body if isinstance(it, ast.ImportFrom))
        starred = {it.module for it in imports if it.names[0].name == "*"} - HARMLESS_MODULES
        self.builtins = set() if starred else BUILTINS - bindings(tree).keys()
        self.fault, self._numbers = fault, count()
        self._variables, self._loops = set[str](), list[ast.FunctionDef]()

    def rewritten(self, function: ast.FunctionDef) -> list[ast.FunctionDef]:
        """A copy of it, and then the new functions that it calls."""
        self._loops, twin = [], deepcopy(function)
        self._variables = bound_names(function) - {"_guard_tally"}  # each loop opens its own
        if not any(isinstance(it, ast.Global | ast.Nonlocal) for it in ast.walk(function)):
            twin.body = list(map(self.visit, twin.body))
        return [twin, *self._loops]

    def visit_Expr(self, statement: ast.Expr) -> ast.AST:
        self.generic_visit(statement)
        if not isinstance(statement.value, ast.YieldFrom):
            return statement
        each = f"_guard_item_{next(self._numbers)}"
        return _parse(f"for {each} in ITEMS: yield {each}", statement, ITEMS=statement.value.value)[
            0
        ]

    def visit_Compare(self, test: ast.Compare) -> ast.AST:
        """Python would make a frozen set of `{1, 2}`, and Numba has none."""
        self.generic_visit(test)
        match test:
            case ast.Compare(_, [ast.In() | ast.NotIn()], [ast.Set(items)]):
                test.comparators = [ast.copy_location(ast.Tuple(items, ast.Load()), test)]
        return test

    def visit_SetComp(self, items: ast.SetComp) -> ast.AST:
        self.generic_visit(items)
        if "set" not in self.builtins - self._variables or not _is_movable(items):
            return items
        return _parse("set(LIST)", items, LIST=self._call_of(LISTED, items))[0].value

    def visit_Call(self, call: ast.Call) -> ast.AST:
        self.generic_visit(call)
        name, arguments = called(call), call.args
        if name not in self.builtins - self._variables or not arguments:
            return call
        if not _is_movable(arguments[0]) or any(isinstance(it, ast.Starred) for it in arguments):
            return call
        items, options = arguments[0], dict[Any, ast.expr](enumerate(arguments[1:], 1))
        options |= {it.arg or "**": it.value for it in call.keywords}
        key = options.pop("key", None) if name in ("min", "max") else None
        option = next(iter(options), None) if len(options) < 2 else "several"
        loop = (KEYED_LOOPS if key else LOOPS).get((name, option))
        if isinstance(items, ast.GeneratorExp) and (key or name in TAKING_LISTS):
            items = arguments[0] = self._call_of(LISTED, items)
        if not loop:
            return call
        if key:
            pairs = _with_keys(items, key, self._variables)
            return self._call_of(loop, pairs, *options.values()) if pairs else call
        if isinstance(items, ast.GeneratorExp):
            return self._call_of(loop, items, *options.values())
        if isinstance(items, ast.ListComp) and name in EAGER_LOOPS:
            return self._call_of(EAGER_LOOPS[name], items)
        if name in EAGER_LOOPS or option == "default":  # Numba has the rest
            [each] = _parse("(_guard_each for _guard_each in ITEMS)", call, ITEMS=items)
            return self._call_of(loop, each.value, *options.values())
        return call

    def _call_of(self, loop: Reduction, items: Comprehension, *default: ast.expr) -> ast.expr:
        """Of a new function that is the loop."""
        nothing = ast.Constant(self.fault(items.lineno, NOTHING))
        lines, parts = [loop.before], {"ITEM": items.elt, "NOTHING": nothing}
        for depth, clause in enumerate(items.generators):
            parts |= {f"TARGET{depth}": clause.target, f"ITEMS{depth}": clause.iter}
            lines.append(" " * depth + f"for TARGET{depth} in ITEMS{depth}:")
            for number, condition in enumerate(clause.ifs):
                parts[f"IF{depth}_{number}"] = condition
                lines.append(" " * depth + f" if not IF{depth}_{number}: continue")
        lines += [indent(loop.each, " " * len(items.generators)), loop.after]
        name, read = f"_guard_loop_{next(self._numbers)}", _free_names(items) & self._variables
        parameters = ", ".join([*sorted(read), *["_guard_default"] * len(default)])
        body = indent("\n".join(lines), " ")
        self._loops += _parse(f"def {name}({parameters}):\n{body}", items, **parts)
        [call] = _parse(f"{name}({', '.join(sorted(read))})", items)
        call.value.args += default
        return call.value


def _is_movable(node: ast.AST) -> bool:
    """Whether it would mean the same in another function."""
    return not any(isinstance(it, UNMOVABLE) for it in ast.walk(node))


def _with_keys(items: ast.expr, key: ast.expr, variables: set[str]) -> ast.GeneratorExp | None:
    """A generator of each item after its key, if the key is plain enough."""
    match key:
        case ast.Lambda(ast.arguments([], [ast.arg(name)], None, [], [], None, []), body):
            source = f"((KEY, {name}) for {name} in ITEMS)" if _is_movable(body) else ""
        case ast.Name(name) as body if name not in variables:  # which might be None
            source = "((KEY(_guard_each), _guard_each) for _guard_each in ITEMS)"
        case _:
            source = ""
    return _parse(source, items, KEY=body, ITEMS=items)[0].value if source else None


def _free_names(node: ast.AST) -> set[str]:
    """A comprehension's variables are its own, but its first iterable is outside it."""
    if isinstance(node, ast.Name):
        return {node.id}
    names = set[str]().union(*map(_free_names, ast.iter_child_nodes(node)))
    if clauses := getattr(node, "generators", None):
        names -= {name for clause in clauses for name in _free_names(clause.target)}
        names |= _free_names(clauses[0].iter)
    return names


def _parse(source: str, place: ast.AST, **parts: ast.expr) -> list[Any]:
    """Its statements, as if they stood at that place, with the parts for their names."""

    class Filling(ast.NodeTransformer):
        def visit_Name(self, name: ast.Name) -> ast.AST:
            return parts.get(name.id, name)

    tree = ast.parse(source)
    for node in ast.walk(tree):
        ast.copy_location(node, place)
    return ast.fix_missing_locations(Filling().visit(tree)).body

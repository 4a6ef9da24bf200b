"""What compiled code lacks, in words for someone who has never met Numba, each with its cure."""

import ast
import dataclasses
import re
from enum import Enum
from typing import Any, NamedTuple

from plybreed.games.user.scopes import called


class Advice(NamedTuple):
    problem: str
    cure: str


WRITE_LOOP = "Write it as a loop."
USE_NUMBERS = "Use numbers, tuples, lists, NumPy arrays and plain functions."
USE_ARRAY = "Use a NumPy array, with an index for each key."

STATEMENTS: dict[type | tuple[type, ...], Advice] = {
    ast.GeneratorExp: Advice(
        "a generator expression compiles only in any, all, sum, min, max, next, list, set or "
        "sorted",
        "Put it in square brackets, or write it as a loop.",
    ),
    ast.YieldFrom: Advice("compiled code has no value for `yield from`", WRITE_LOOP),
    (ast.Import, ast.ImportFrom): Advice(
        "compiled code cannot import", "Move the import to the top of the file."
    ),
    ast.With: Advice("compiled code has no `with`", "Do that work as the file loads."),
    ast.ClassDef: Advice("compiled code has no classes", "Use a tuple, and plain functions."),
    (ast.MatchSequence, ast.MatchMapping, ast.MatchClass): Advice(
        "compiled code matches only plain values", "Unpack it, and use `if`."
    ),
}
EXCEPTION = Advice(
    "compiled code cannot tell one exception from another",
    "Test the condition first, as with a bound.",
)

INNER_FUNCTION = Advice(
    "an inner function cannot yield, or call itself",
    "Move it to the top level, and pass what it needs as arguments.",
)

# By the name of a function, a class or its module.
LIBRARY_CURES = {
    "deque": "Use a list, and keep the index of its front.",
    "Counter": "Count in a NumPy array, such as np.zeros(n, np.int64).",
    "defaultdict": USE_ARRAY,
    "itertools": "Write the loops out, or make a list of the items as the file loads.",
    "copy": "Use .copy() on each array or list.",
    "reduce": WRITE_LOOP,
    "reversed": "Use [::-1], or a range that counts down.",
    "frozenset": "Use a set, or the bits of a number.",
    "tuple": "A compiled tuple has a fixed length. Write its items out, or use a list or array.",
    "Fraction": "Use whole numbers over one denominator.",
    "re": "Work on numbers, and keep text for move_name and describe.",
}

# What Numba says.
COMPLAINTS = {
    r"Cannot unify (.+?) and (.+?) for '(\w+)": Advice(
        "{2} is {0} in one place and {1} in another", "Keep one type, or use two variables."
    ),
    r"Cannot unify (.+?) and (.+?) for '\$": Advice(
        "this may be {0} or {1}", "Give both cases one type."
    ),
    r"Can't unify return type": Advice(
        "the function returns values of different types", "Return one type, such as -1 for none."
    ),
    r"Can't unify yield type": Advice(
        "the function yields values of different types", "Yield one type."
    ),
    r"Cannot infer the type of variable '([\w$]+)": Advice(
        "{0} starts empty, and the type of its items cannot be worked out",
        "Add to it with .append or .extend in place of +=, or start it with an item.",
    ),
    r"Unknown attribute '(\w+)' of type (\w+)": Advice(
        "compiled code has no .{0} on this {1}", "Check its spelling, or write it as a loop."
    ),
    r"runaway recursion": Advice(
        "the type of a recursive function's result cannot be worked out",
        "Begin it with a return that does not recurse, or use a loop with a list as its stack.",
    ),
    r"(?i)closure|make_function": Advice(
        "compiled code cannot use an inner function or a lambda in this way",
        "Move it to the top level, and pass what it needs as arguments.",
    ),
    r"format spec|FORMAT_VALUE|FORMAT_WITH_SPEC": Advice(
        "compiled code cannot format text", "Keep text for move_name and describe."
    ),
    r"op_LIST_EXTEND|LIST_TO_TUPLE|UNPACK_EX|CALL_FUNCTION_EX|DICT_MERGE|SET_UPDATE": Advice(
        "compiled code cannot unpack this with *", "Write the items out, or use a slice."
    ),
    r">>> (?:static_)?setitem\((?:readonly|constant|\w*Tuple)": Advice(
        "compiled code cannot change a global, or a tuple", "Work it out each time, or use a copy."
    ),
    r">>> (?:static_)?getitem\(Tuple|getiter with parameters \(Tuple": Advice(
        "a tuple of mixed types can be indexed only by a constant", "Give its items one type."
    ),
    r">>> tuple\(": Advice("compiled code cannot call tuple on this", LIBRARY_CURES["tuple"]),
    r"No implementation of function [\s\S]*?>>> (.+)": Advice(
        "compiled code cannot do {0}", "Write it as a loop over numbers."
    ),
    r"Invalid use of (?:\w+\()*(?:<\w+ )?(?:function )?([\w.]+).* with parameters (.+)": Advice(
        "compiled code cannot do {0}{1}", "Write it as a loop over numbers."
    ),
}
# Numba's names for types, and Python's.
TYPE_NAMES = {
    r"<iv=.*?>|reflected |readonly |\$[\w.]+ ?": "",
    r"Literal\[(\w+)\]\(.*?\)": r"\1",
    r"\bu?int\d+": "int",
    r"\bfloat\d+": "float",
    r"unicode_type": "str",
    r"\bnone\b": "None",
    r"array\(.*?\)": "array",
    r"constant_(\w+?)_\d+": r"\1",
    r"\b(?:Uni)?Tuple": "tuple",
    r"BoundFunction\(.*?\) for .*?\]\)|Function\(<.*?>\)": "function",
    r"\bimpl_": "",
    r"DictType": "dict",
    r"type\(CPUDispatcher\(.*?\)\)": "function",
}


def about_syntax(node: ast.AST) -> Advice | None:
    if isinstance(node, ast.ExceptHandler) and node.type:
        return EXCEPTION if node.name or ast.unparse(node.type) != "Exception" else None
    if isinstance(node, ast.FunctionDef):
        inside = list(ast.walk(node))
        yields = any(isinstance(it, ast.Yield | ast.YieldFrom) for it in inside)
        return INNER_FUNCTION if yields or node.name in map(called, inside) else None
    return next((it for kinds, it in STATEMENTS.items() if isinstance(node, kinds)), None)


def about_change(name: str) -> Advice:
    return Advice(
        f"compiled code cannot change the global {name}",
        "Drop it, or fill it as the file loads. Compiled code seldom needs a memo.",
    )


def about_global(name: str, value: Any) -> Advice:
    """For one that compiled code cannot read."""
    kind = value if callable(value) else type(value)
    keys = getattr(kind, "__name__", ""), getattr(kind, "__module__", "")
    if cure := next(filter(None, map(LIBRARY_CURES.get, keys)), None):
        shown = name if callable(value) else f"{name}, which is a {keys[0]}"
        return Advice(f"compiled code has no {shown}", cure)
    if hasattr(value, "cache_info"):
        return Advice(f"compiled code cannot call {name} through its cache", "Drop the decorator.")
    if type(value) in (dict, list, tuple, set, frozenset):
        return Advice(
            f"the items of {name} are not all numbers, texts or collections of one kind",
            "Give them one type. In place of a table of functions, use `if`.",
        )
    if isinstance(kind, type) and issubclass(kind, Enum):
        return Advice(f"compiled code cannot use {name} in this way", "Use plain numbers.")
    if dataclasses.is_dataclass(kind) or str(keys[1]).startswith("plybreed_user"):
        what = "a class or an object" if isinstance(kind, type) else "a decorated function"
        return Advice(
            f"compiled code cannot use {name}, which is {what}",
            "Use a NamedTuple or a tuple for the data, and plain functions.",
        )
    return Advice(f"compiled code cannot use {name}", USE_NUMBERS)


def about_complaint(complaint: str) -> Advice:
    for pattern, advice in COMPLAINTS.items():
        if found := re.search(pattern, complaint):
            return advice._replace(problem=advice.problem.format(*map(_plain, found.groups())))
    said = (it.strip() for it in complaint.splitlines())
    first = next((it for it in said if it and not it.startswith("Failed in")), "")
    return Advice(f"the compiler says: {_plain(first).rstrip('.')[:200]}", USE_NUMBERS)


def _plain(text: str) -> str:
    for pattern, name in TYPE_NAMES.items():
        text = re.sub(pattern, name, text)
    return text or "this"

"""Programs of a few small kernels, as WebAssembly and as a library, against the kernels here."""

import threading
import time
from collections.abc import Callable
from typing import NamedTuple

import numba
import numpy as np
import pytest

from plybreed.native import (
    Ints,
    Nothing,
    Words,
    bind,
    bind_all,
    folded_product,
    kernel,
    nanoseconds,
)
from plybreed.native.kernels import JIT_DISABLED, Kernel
from plybreed.native.shipping import (
    WEBASSEMBLY,
    Program,
    UnshippableError,
    bridged_library,
    library_target,
    licences,
    webassembly,
)
from plybreed.native.shipping.errors import ILLEGAL_MOVE, OUT_OF_MEMORY, RULES_FAILED, CallError
from plybreed.native.shipping.machines import LibraryMachine, MachineError, WasmMachine
from plybreed.native.twins import OPTIONS

pytestmark = pytest.mark.skipif(JIT_DISABLED, reason="only compiled code is shipped")

LARGE_TABLE = np.zeros(130_000, np.int64)  # Numba does not copy one of over a megabyte
LARGE_TABLE[-5:] = 3, 1, 4, 1, 5
CONTAINERS, TEXTS, TABLES, LEAK, HOARD, RECURSE, OVERRUN, DYNAMIC = range(8)


def as_rules(function):
    """With the options of users' rules."""
    return Kernel(function, **OPTIONS)


@numba.njit
def users_own(number):
    return np.arange(number).sum() + len([number] * 3)


@as_rules
def depth_of(number):
    return 0 if number == 0 else 1 + 3 * depth_of(number - 1) % 1000


@as_rules
def counting(number):
    for each in np.arange(number):  # noqa: UP028 - Numba has no `yield from`
        yield each


@as_rules
def rules(_: Nothing, task: int, number: int) -> int:
    if task == CONTAINERS:
        rows = [[number], [2, 3]]
        rows.insert(0, [7, 8, 9])
        by_length = {len(row): np.array(row) for row in rows}
        grid = np.arange(6).reshape(2, 3)
        return rows.pop(1)[0] + by_length[3][2] + rows[1][1] + len({1, 4, number}) + grid[1, 1]
    if task == TEXTS:
        print("unheard", number)
        return ord("abcdef"[number].upper()) + int(number**1.5 * 100)
    if task == TABLES:
        return LARGE_TABLE[-number] + users_own(number)
    if task == LEAK:
        return next(counting(number))
    if task == HOARD:
        return len([np.ones(1000) for _ in range(number)])
    if task == RECURSE:
        return depth_of(number)
    if task == OVERRUN:
        return np.zeros(3, np.int64)[number]
    raise ValueError("no such task", task)


class Inner(NamedTuple):
    tail: Words
    offset: int


class Outer(NamedTuple):
    whole: Words
    inner: Inner
    rules: Callable[[int, int], int]
    sparse: Ints
    twin: Ints
    zeros: Words


@kernel
def add(outer: Outer, amount: int) -> int:
    outer.whole[-1] += amount
    return outer.inner.tail[-1] + outer.inner.offset


@kernel
def checksum(outer: Outer, salt: int) -> int:
    for place in range(len(outer.sparse)):
        salt = folded_product(salt ^ outer.sparse[place], -0x61C8864680B583EB) + outer.twin[place]
    return salt + outer.zeros[-1]


@kernel
def ask(outer: Outer, task: int, number: int, times: int) -> int:
    if times < 1:
        raise CallError(ILLEGAL_MOVE, 'Ask "once" \\ à least.')
    return sum_of(outer, task, number, times)


@kernel
def sum_of(outer: Outer, task: int, number: int, times: int) -> int:
    total = 0
    for _ in range(times):
        total += outer.rules(task, number)
    return total


@kernel
def now(outer: Outer) -> int:
    return nanoseconds()


def new_program(rules_of=None) -> Program:
    whole, sparse = np.arange(10), np.zeros(1_000_000, np.int32)
    sparse[np.random.default_rng(1).integers(len(sparse), size=500)] = np.arange(-250, 250)
    bound = rules_of or bind(rules, Nothing())
    outer = Outer(whole, Inner(whole[7:], -5), bound, sparse, sparse.copy(), np.zeros(10**7, int))
    entries = bind_all(outer, add, checksum, ask, now)
    return Program(dict(zip(("add", "checksum", "ask", "now"), entries, strict=True)), {"w": whole})


@pytest.fixture(scope="module")
def program() -> Program:
    users_own(1)  # so that Numba keeps it only as this processor's code
    return new_program()


@pytest.fixture(scope="module")
def module(program) -> bytes:
    return webassembly(program)


@pytest.fixture(scope="module")
def library_path(program, tmp_path_factory):
    target = library_target()
    target = target._replace(builds=(target.builds[0],) * len(target.builds))  # which is quicker
    path = tmp_path_factory.mktemp("shipped") / f"program{target.suffix}"
    path.write_bytes(bridged_library(program, target))
    return path


@pytest.fixture(params=["wasm", "library"])
def start(request):
    if request.param == "wasm":
        return lambda: WasmMachine(request.getfixturevalue("module")).call
    return lambda: LibraryMachine(request.getfixturevalue("library_path")).call


def test_views_of_one_array_still_share_it_and_two_machines_share_nothing(start):
    first, second = start(), start()
    assert [first("add", 100), first("add", 1), second("add", 0)] == [104, 105, 4]


def test_sparse_and_repeated_arrays_are_unpacked_whole(start, program):
    assert start()("checksum", 7) == program.entries["checksum"](7)


def test_zeros_take_no_room(module):
    assert len(module) < LARGE_TABLE.nbytes + 150_000  # of 88 MB of arrays


@pytest.mark.parametrize("task", [CONTAINERS, TEXTS, TABLES, RECURSE])
def test_rules_that_allocate_give_what_they_give_here(start, program, task):
    shipped = start()
    for number in (1, 4, 5):
        assert shipped("ask", task, number, 2) == program.entries["ask"](task, number, 2)


def test_what_rules_leak_is_never_missed(start):
    assert start()("ask", LEAK, 10_000, 2000) == 0  # 160 MB, in a heap of 64


@pytest.mark.parametrize(
    ("arguments", "code", "text"),
    [
        ((0, 0, 0), ILLEGAL_MOVE, 'Ask "once" \\ à least.'),
        ((HOARD, 10**6, 1), OUT_OF_MEMORY, "more memory"),
        ((RECURSE, -1, 1), RULES_FAILED, "recursed too deeply"),
        ((OVERRUN, 3, 1), RULES_FAILED, "IndexError: index is out of bounds"),
        ((DYNAMIC, 0, 1), RULES_FAILED, "ValueError: no such task"),
    ],
)
def test_a_failure_is_a_code_and_the_machine_goes_on(start, arguments, code, text):
    shipped = start()
    with pytest.raises(MachineError) as failure:
        shipped("ask", *arguments)
    assert (failure.value.code, text in str(failure.value)) == (code, True)
    assert shipped("ask", HOARD, 1000, 1) == 1000


def test_recursion_stops_within_a_small_threads_stack(library_path):
    shipped, codes = LibraryMachine(library_path).call, []

    def recurse():
        with pytest.raises(MachineError) as failure:
            shipped("ask", RECURSE, 2400, 1)
        codes.append(failure.value.code)

    usual = threading.stack_size(96 << 10)
    try:
        (thread := threading.Thread(target=recurse)).start()
    finally:
        threading.stack_size(usual)
    thread.join()
    assert codes == [RULES_FAILED]
    assert shipped("ask", RECURSE, 2400, 1) == bind(rules, Nothing())(RECURSE, 2400)


def test_the_clock_is_the_hosts(start):
    shipped = start()
    assert time.perf_counter_ns() - 1000 <= shipped("now") <= time.perf_counter_ns() + 1000


def test_python_in_a_record_is_refused_by_name():
    with pytest.raises(UnshippableError, match=r"Outer\.rules runs as Python"):
        webassembly(new_program(lambda task, number: 0))


def test_products_of_matrices_need_no_blas():
    pytest.importorskip("scipy")  # which Numba's own take

    @as_rules
    def multiplying(_: Nothing, task: int, number: int) -> int:
        matrix = np.arange(6.0).reshape(2, 3) + number
        return int((matrix @ matrix.T)[0] @ (matrix @ (np.ones(2) @ matrix)))

    shipped = WasmMachine(webassembly(new_program(bind(multiplying, Nothing()))))
    assert shipped.call("ask", 0, 3, 1) == multiplying(Nothing(), 0, 3)


def test_a_function_that_the_runtime_lacks_is_refused_by_name():
    @as_rules
    def drawing(_: Nothing, task: int, number: int) -> int:
        return np.random.randint(number)

    with pytest.raises(UnshippableError, match=r"drawing cannot be exported.*random numbers"):
        webassembly(new_program(bind(drawing, Nothing())))


def test_a_module_carries_its_licences_and_no_path_of_this_machine(module):
    notices = licences(WEBASSEMBLY)
    assert notices.encode() in module
    assert "Anaconda" in notices
    assert "GENERAL PUBLIC" not in notices.upper()
    assert __file__.encode() not in module

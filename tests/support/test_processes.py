import math
import sys
from contextlib import suppress

import psutil
import pytest

from plybreed.support.cancellation import LONGEST_WAIT
from plybreed.support.processes import EngineError, EngineProcess
from tests.engines.processes import has_ended

PARENT = """
import subprocess, sys, time
sleeper = [sys.executable, "-c", "import time; time.sleep(600)"]
quiet = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL)
print(subprocess.Popen(sleeper, start_new_session={detached}, **quiet).pid, flush=True)
{then}
"""


def python(source):
    return EngineProcess([sys.executable, "-c", source])


@pytest.mark.parametrize(
    ("detached", "then", "grace"),
    [(True, "time.sleep(600)", 0), (True, "input()", 60), (False, "sys.exit()", 0)],
    ids=["hung", "obedient", "already gone"],
)
def test_a_child_ends_with_its_parent(detached, then, grace):
    process = python(PARENT.format(detached=detached, then=then))
    child = psutil.Process(int(process.receive(60)))
    try:
        if then == "sys.exit()":
            with pytest.raises(EngineError, match="exited with code 0"):
                process.receive(60)
        process.end(grace, "quit\n")
        assert not process.running and has_ended(child.pid)
    finally:
        with suppress(psutil.NoSuchProcess):
            child.kill()


def test_a_wait_may_be_empty_or_endless():
    process = python(f"import time; input(); time.sleep({2 * LONGEST_WAIT}); print('late')")
    assert process.receive(-1) is None
    process.send("go")
    assert process.receive(math.inf) == "late"
    process.end()

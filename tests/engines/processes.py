import time

import psutil


def has_ended(pid, seconds=30):
    """Whether it does so soon. An orphan that nobody has reaped counts as ended."""
    deadline = time.monotonic() + seconds
    try:
        while psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
            if time.monotonic() > deadline:
                return False
            time.sleep(0.01)
    except psutil.NoSuchProcess:
        pass
    return True

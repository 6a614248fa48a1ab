"""How many threads are worth starting."""

import os
from contextlib import suppress
from math import ceil
from pathlib import Path

QUOTA = Path("/sys/fs/cgroup/cpu.max")  # a container sees all cores, but gets the time of a few
_share: int | None = None


def cores() -> int:
    """Those that this process may use, which on a cluster are fewer than the machine's."""
    allowed = getattr(os, "sched_getaffinity", None)
    present = len(allowed(0)) if allowed else os.cpu_count() or 1
    with suppress(OSError, ValueError):  # there is no such file, or it says `max`
        time, period = map(int, QUOTA.read_bytes().split())
        present = min(present, ceil(time / period))
    return min(present, _share or present)


def use_only(count: int | None) -> None:
    """Leave the other cores to other processes. Threads that have started already go on."""
    global _share
    _share = count

"""How many threads are worth starting."""

import os
import threading
from contextlib import ExitStack, suppress
from functools import cache
from math import ceil
from pathlib import Path
from typing import Any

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


def threads() -> int:
    """Return how many threads to start: two for each core, or one after `limit_cores`."""
    return cores() if _share else 2 * cores()


def limit_cores(count: int | None) -> None:
    """Leave the other cores to other processes. Threads that have started already go on."""
    global _share
    _share = count


class _OneBlasThread:
    """BLAS keeps to one thread while any thread is inside.

    Our products are small, and its other threads would then spin on the cores that encoders need.
    """

    def __init__(self) -> None:
        self._lock, self._limit, self._inside = threading.Lock(), ExitStack(), 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._inside:
                self._limit.enter_context(_blas().limit(limits=1))
            self._inside += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._inside -= 1
            if not self._inside:
                self._limit.close()


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


one_blas_thread = _OneBlasThread()

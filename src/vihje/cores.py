"""The number of usable CPU cores, and limits on threads."""

import os
import threading
from contextlib import ExitStack, suppress
from functools import cache
from math import ceil
from pathlib import Path
from typing import Any

QUOTA = Path("/sys/fs/cgroup/cpu.max")  # a container sees every core, but may have a CPU quota
_share: int | None = None


def cores() -> int:
    """Return the number of cores that CPU affinity, a container's quota and `limit_cores` allow."""
    allowed = getattr(os, "sched_getaffinity", None)
    available = len(allowed(0)) if allowed else os.cpu_count() or 1
    with suppress(OSError, ValueError):  # there is no such file, or it says `max`
        time, period = map(int, QUOTA.read_bytes().split())
        available = min(available, ceil(time / period))
    return min(available, _share or available)


def threads() -> int:
    """Return how many threads to start: two a core, or one a core after `limit_cores`."""
    return cores() if _share else 2 * cores()


def limit_cores(count: int | None) -> None:
    """Limit this process to `count` cores. Threads that are already running are not stopped."""
    global _share
    _share = count


class _OneBlasThread:
    """A context manager that limits BLAS to one thread while any thread is inside it.

    Our matrix products are small, so extra BLAS threads would only busy-wait on the cores that the
    encoder needs.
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

"""How many threads are worth starting."""

import os

_share: int | None = None


def cores() -> int:
    """Those that this process may use, which on a cluster are fewer than the machine's."""
    allowed = getattr(os, "sched_getaffinity", None)
    present = len(allowed(0)) if allowed else os.cpu_count() or 1
    return min(present, _share or present)


def use_only(count: int | None) -> None:
    """Leave the other cores to other processes. Threads that have started already go on."""
    global _share
    _share = count

"""How many threads are worth starting."""

import os


def cores() -> int:
    """Those that this process may use, which on a cluster are fewer than the machine's."""
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1

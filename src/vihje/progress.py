"""Progress bars on standard error, shown only on a terminal and only for slow work."""

import sys
from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


def track(items: Iterable[T], description: str, total: int | None = None) -> Iterable[T]:
    if not (sys.stderr and sys.stderr.isatty()):
        return items
    from tqdm import tqdm

    bar: Iterable[T] = tqdm(items, description, total, leave=False, delay=0.5, unit="")
    return bar

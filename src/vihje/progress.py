"""Progress on standard error, only for slow work: a bar on a terminal, and elsewhere a log line."""

import logging
import sys
from collections.abc import Callable, Iterable
from threading import Event, Thread
from time import monotonic
from typing import Any, Self, TypeVar

T = TypeVar("T")
log = logging.getLogger(__name__)

DELAY = 0.5  # seconds
FIRST_LINE, LINE_INTERVAL = 10, 60


def track(items: Iterable[T], description: str, total: int | None = None) -> Iterable[T]:
    bar: Iterable[T] = _bar(items, description, total) if _on_terminal() else items
    return bar


class Progress:
    """Shows the documents done and the time left. A background thread estimates the total."""

    def __init__(self, count: Callable[[Event], int | None], hidden: bool) -> None:
        self._total: int | None = None
        self._done = self._computed = 0
        self._start = monotonic()
        self._next_line = float("inf") if hidden else self._start + FIRST_LINE
        self._bar = None
        if _on_terminal() and not hidden:
            self._bar = _bar(None, "", None, bar_format="{desc}", miniters=0)
        self._ended = Event()
        self._counter = Thread(target=self._count, args=(count, hidden))

    def __enter__(self) -> Self:
        self._counter.start()
        for handler in logging.getLogger("vihje").handlers:
            handler.addFilter(self._clear_bar)
        return self

    def __exit__(self, *_: object) -> None:
        self._ended.set()
        self._counter.join()
        for handler in logging.getLogger("vihje").handlers:
            handler.removeFilter(self._clear_bar)
        if self._bar is not None:
            self._bar.close()

    def advance(self, count: int, is_work: bool) -> None:
        """Count finished documents. Resumed ones (not `is_work`) are left out of the speed."""
        self._done += count
        if is_work:
            self._computed += count
        else:
            self._start = monotonic()
        if self._bar is not None:
            self._bar.set_description_str(str(self), refresh=False)
            self._bar.update(count)
        elif monotonic() >= self._next_line:
            self._next_line = monotonic() + LINE_INTERVAL
            log.info("%s", self)

    def _count(self, count: Callable[[Event], int | None], hidden: bool) -> None:
        if not (hidden or self._ended.wait(FIRST_LINE / 2 if self._bar is None else DELAY)):
            self._total = count(self._ended)

    def _clear_bar(self, _message: logging.LogRecord) -> bool:
        if self._bar is not None:
            self._bar.clear()
        return True

    def __str__(self) -> str:
        done, total = self._done, self._total or 0
        speed = self._computed / max(monotonic() - self._start, 1e-3)
        parts = [f"{done:,} documents"]
        if total >= done:
            parts = [f"{100 * done // total}%", f"{done:,} of about {total:,} documents"]
        if speed:
            parts.append(f"{speed:,.{0 if speed >= 10 else 1}f} a second")
            if total >= done:
                minutes, seconds = divmod(round((total - done) / speed), 60)
                parts.append(f"{minutes // 60}:{minutes % 60:02}:{seconds:02} left")
        return ", ".join(parts)


def _on_terminal() -> bool:
    return bool(sys.stderr and sys.stderr.isatty())


def _bar(items: Iterable[T] | None, description: str, total: int | None, **more: Any) -> Any:
    from tqdm import tqdm

    return tqdm(items, description, total, leave=False, delay=DELAY, unit="", **more)

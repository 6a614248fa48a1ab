"""Work that several layers need of the same text is done once in a batch."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, TypeVar, TypeVarTuple

Result = TypeVar("Result")
Given = TypeVarTuple("Given")
_done: ContextVar[dict[Any, Any] | None] = ContextVar("done", default=None)


@contextmanager
def sharing() -> Iterator[None]:
    token = _done.set({})
    try:
        yield
    finally:
        _done.reset(token)


def shared(work: Callable[[*Given], Result]) -> Callable[[*Given], Result]:
    """Within `sharing` its results are remembered, so callers must not change them."""

    @wraps(work)
    def once(*given: *Given) -> Result:
        done = _done.get()
        if done is None:
            return work(*given)
        if (work, given) not in done:
            done[work, given] = work(*given)
        result: Result = done[work, given]
        return result

    return once

"""A cache that lasts for one batch, so that layers do not repeat work on the same text."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, TypeVar, TypeVarTuple

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")
_results: ContextVar[dict[Any, Any] | None] = ContextVar("done", default=None)


@contextmanager
def batch_cache() -> Iterator[None]:
    token = _results.set({})
    try:
        yield
    finally:
        _results.reset(token)


def batch_cached(function: Callable[[*Arguments], Result]) -> Callable[[*Arguments], Result]:
    """Memoise a function inside `batch_cache`. Callers must not modify its results."""

    @wraps(function)
    def wrapper(*arguments: *Arguments) -> Result:
        results = _results.get()
        if results is None:
            return function(*arguments)
        if (function, arguments) not in results:
            results[function, arguments] = function(*arguments)
        result: Result = results[function, arguments]
        return result

    return wrapper

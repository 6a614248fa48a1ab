"""User errors. Each message is one line with the file, the place, the cause and the remedy."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from difflib import get_close_matches
from typing import TypeVar

T = TypeVar("T")


class VihjeError(Exception):
    """A fault in the input or the settings. The command line prints it with no traceback.

    `code` identifies the kind of fault, so that the web app can show a translated message.
    """

    def __init__(self, message: str, code: str | None = None) -> None:
        super().__init__(message)
        self.code = code


def problem(
    file: object, cause: str, remedy: str, place: str = "", *, code: str | None = None
) -> VihjeError:
    """Return an error like `yso.ttl, line 7: a dot is missing. Mend the Turtle there.`"""
    where = f"{file}, {place}" if place else file
    return VihjeError(f"{where}: {' '.join(cause.split()).rstrip('.')}. {remedy}", code)


def choose(kind: str, name: str, known: Mapping[str, T]) -> T:
    """Return `known[name]`, or raise an error that lists the choices."""
    if name in known:
        return known[name]
    near = get_close_matches(name.lower(), known, n=1)
    hint = f" Did you mean {near[0]!r}?" if near else ""
    raise VihjeError(f"Unknown {kind} {name!r}.{hint} Choose from: {', '.join(known) or 'none'}.")


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Turn a failed optional import into an error that says which extra to install."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise VihjeError(
            f'This needs {error.name}. In Vihje\'s folder, run: pip install ".[{extra}]"'
        ) from error

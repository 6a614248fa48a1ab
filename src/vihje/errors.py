"""Errors that the user can mend, each one line: the file, the place, the cause and the remedy."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from difflib import get_close_matches
from typing import TypeVar

T = TypeVar("T")


class VihjeError(Exception):
    """A fault in the input or the settings. The command line prints it with no traceback.

    `code` names the kind of fault, where the web app can say that in the user's language.
    """

    def __init__(self, message: str, code: str | None = None) -> None:
        super().__init__(message)
        self.code = code


def problem(
    file: object, cause: str, remedy: str, place: str = "", *, code: str | None = None
) -> VihjeError:
    """As in `yso.ttl, line 7: a dot is missing. Mend the Turtle there.`"""
    where = f"{file}, {place}" if place else file
    return VihjeError(f"{where}: {' '.join(cause.split()).rstrip('.')}. {remedy}", code)


def choose(kind: str, name: str, known: Mapping[str, T]) -> T:
    """The entry called `name`, or an error that lists the choices."""
    if name in known:
        return known[name]
    near = get_close_matches(name.lower(), known, n=1)
    hint = f" Did you mean {near[0]!r}?" if near else ""
    raise VihjeError(f"Unknown {kind} {name!r}.{hint} Choose from: {', '.join(known) or 'none'}.")


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Around an optional import: say how to install what is missing."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise VihjeError(
            f'This needs {error.name}. In Vihje\'s folder, run: pip install ".[{extra}]"'
        ) from error

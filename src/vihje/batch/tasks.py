"""A batch as a task that can be done in any thread, process or machine."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, TypeVar

from vihje.document import Document
from vihje.errors import VihjeError
from vihje.formats.reading import Part, opened
from vihje.formats.writing import jsonl

log = logging.getLogger(__name__)

P = TypeVar("P", bound=Part)
Batches = Iterable[Sequence[Part]]
Analyze = Callable[[Sequence[Part]], list[Document]]
# No document causes these, so the next would fare no better: settings, models, libraries, the disk.
FATAL = VihjeError, ImportError, OSError
FAILED = "failed on this document"


class Wanted(NamedTuple):
    """The forms of the results. Workers make them, since one process has to take them all."""

    lines: bool = False
    documents: bool = True


@dataclass(frozen=True)
class Done:
    count: int
    lines: bytes  # JSONL, if it was wanted
    documents: list[Document]  # all if they were wanted, or else those that have an error
    is_resumed: bool = False

    @classmethod
    def of(cls, documents: list[Document], wanted: Wanted) -> "Done":
        lines = b"".join(map(jsonl, documents)) if wanted.lines else b""
        return cls(len(documents), lines, [d for d in documents if wanted.documents or d.error])


class Task:  # not a dataclass, which Dask would take apart to look for other tasks in it
    def __init__(self, parts: Sequence[Part], wanted: Wanted) -> None:
        self.parts, self.wanted = parts, wanted

    def __call__(self, analyze: Analyze) -> Done:
        return Done.of(analyze(self.parts), self.wanted)

    def one_by_one(self) -> Iterator["Task"]:
        return (Task([part], self.wanted) for part in self.parts)


def size_of(part: Part) -> int:
    """In characters. A file's bytes stand for them, and for the work of reading it."""
    if isinstance(part, Document):
        return len(part.text)
    with suppress(OSError):  # which the reader will report
        return Path(part.path).stat().st_size
    return 0


def read_all(parts: Sequence[Part]) -> list[Document]:
    return guarded("Reading", lambda some: [*map(opened, some)], parts)


def guarded(
    name: str,
    work: Callable[[Sequence[P]], list[Document]],
    parts: Sequence[P],
    instead: Callable[[Document], Document] = lambda document: document,
) -> list[Document]:
    """What `work` makes of a batch. A document that it fails on says so, and spoils no other."""
    try:
        return work(parts)
    except FATAL:
        raise
    except Exception as error:
        if len(parts) > 1:
            return [guarded(name, work, [part], instead)[0] for part in parts]
        log.debug("%s %s.", name, FAILED, exc_info=True)
        return [instead(failed(parts[0], name, f"{type(error).__name__}: {error!s:.200}"))]


def failed(part: Part, name: str, cause: str) -> Document:
    document = part if isinstance(part, Document) else Document("", part.name)
    message = f"{name} {FAILED} ({' '.join(cause.split())})."
    return with_error(document, message if document is part else f"{document.id}: {message}")


def with_error(document: Document, message: str) -> Document:
    return replace(document, error=f"{document.error} {message}" if document.error else message)


def has_failed(document: Document) -> bool:
    """It could not be read or analyzed. A language that a layer does not know is no failure."""
    return bool(document.error and (not document.text or FAILED in document.error))

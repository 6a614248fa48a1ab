"""A document that cannot be analyzed says so in its `error`, and spoils no other in its batch."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from vihje.document import Document
from vihje.errors import VihjeError
from vihje.formats.reading import Part, read_part

log = logging.getLogger(__name__)

P = TypeVar("P", bound=Part)
# No document causes these, so the next would fare no better: settings, models, libraries, the disk.
FATAL = VihjeError, ImportError, OSError
FAILED = "failed on this document"


def read_all(parts: Sequence[Part]) -> list[Document]:
    return guarded("Reading", lambda some: [*map(read_part, some)], parts)


def guarded(
    name: str,
    work: Callable[[Sequence[P]], list[Document]],
    parts: Sequence[P],
    fallback: Callable[[Document], Document] = lambda document: document,
) -> list[Document]:
    """The result of `work` on a batch. If that fails, each document is tried by itself."""
    try:
        return work(parts)
    except FATAL:
        raise
    except Exception as error:
        if len(parts) > 1:
            return [guarded(name, work, [part], fallback)[0] for part in parts]
        log.debug("%s %s.", name, FAILED, exc_info=True)
        return [fallback(failed(parts[0], name, f"{type(error).__name__}: {error!s:.200}"))]


def failed(part: Part, name: str, cause: str) -> Document:
    document = part if isinstance(part, Document) else Document("", part.name)
    message = f"{name} {FAILED} ({' '.join(cause.split())})."
    message = message if document is part else f"{document.id}: {message}"
    return with_error(document, message, "failed")


def with_error(document: Document, message: str, code: str) -> Document:
    error = f"{document.error} {message}" if document.error else message
    return replace(document, error=error, error_code=document.error_code or code)


def has_failed(document: Document) -> bool:
    """Whether it could not be read or analyzed. An unknown language is no failure."""
    error = document.error
    return bool(error and (FAILED in error or not document.titled_text))

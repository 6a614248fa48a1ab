"""Error isolation: a document that fails gets an `error`, and the rest of its batch goes on."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from vihje.document import Document
from vihje.errors import VihjeError
from vihje.formats.reading import Part, read_part

log = logging.getLogger(__name__)

P = TypeVar("P", bound=Part)
# These stop the job, because they come from settings, models, libraries or the disk.
FATAL = VihjeError, ImportError, OSError
FAILED = "failed on this document"


def read_all(parts: Sequence[Part]) -> list[Document]:
    return run_isolated("Reading", lambda some: [*map(read_part, some)], parts)


def run_isolated(
    name: str,
    work: Callable[[Sequence[P]], list[Document]],
    parts: Sequence[P],
    fallback: Callable[[Document], Document] = lambda document: document,
) -> list[Document]:
    """Run `work` on a batch. If it raises, retry each document alone and mark those that fail."""
    try:
        return work(parts)
    except FATAL:
        raise
    except Exception as error:
        if len(parts) > 1:
            return [run_isolated(name, work, [part], fallback)[0] for part in parts]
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
    """Return whether reading or analysis failed. An unsupported language is not a failure."""
    error = document.error
    return bool(error and (FAILED in error or not document.titled_text))

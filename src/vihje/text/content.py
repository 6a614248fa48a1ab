"""Keys that identify duplicate documents, whichever file they come from."""

import re

from xxhash import xxh3_128_digest

from vihje.document import Document
from vihje.text.normalise import normalise

# The id that a reader gives to a document with none of its own: a file's name, or a row in it.
GENERATED_ID = re.compile(r".*(?:\.[a-zA-Z]\w{1,4}|:\d{1,7})", re.DOTALL)


def text_key(text: str) -> bytes:
    """Equal for texts that differ only in spacing or Unicode form."""
    return xxh3_128_digest(normalise(text).encode(errors="replace"))


def is_title_only(document: Document) -> bool:
    return bool(document.title) and normalise(document.text) in ("", normalise(document.title))


def content_key(document: Document) -> bytes:
    """Hash the title and the text. For a bare title, which books may share, add id or metadata."""
    if not is_title_only(document):
        return text_key(document.titled_text)
    if document.id is not None and not GENERATED_ID.fullmatch(str(document.id)):
        return text_key(f"{document.titled_text} {document.id}")
    rest = (value for key, value in document.metadata.items() if key != "title")
    details = sorted(str(value) for value in rest if isinstance(value, str | int))
    return text_key(" ".join([document.titled_text, *details]))

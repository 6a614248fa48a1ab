"""Findings as the rows of a table."""

from collections.abc import Iterable
from dataclasses import fields
from typing import TYPE_CHECKING, Any

from vihje.document import FINDINGS, Document, Event, Evidence, Link, Sentiment, Span
from vihje.errors import choose, needs_extra

if TYPE_CHECKING:
    from pandas import DataFrame

CONTEXT = ("title", "date", "url")
PLAIN = str, int, float, type(None)


def table(documents: Document | Iterable[Document], layer: str) -> "DataFrame":
    """Return a DataFrame with a row for each finding of a layer, led by its document's columns."""
    with needs_extra("pandas"):
        from pandas import DataFrame

    documents = [documents] if isinstance(documents, Document) else documents
    layer = "organisations" if layer == "sentiment" else layer
    finding_columns = columns(choose("layer", layer, FINDINGS))
    rows = [context(d, n) | cells(f) for n, d in enumerate(documents) for f in findings(d, layer)]
    present = [key for key in CONTEXT if any(key in row for row in rows)]
    return DataFrame(rows, columns=["id", "language", *present, *finding_columns])


def context(document: Document, number: int) -> dict[str, Any]:
    """The cells that all rows of a document share."""
    shared = {"id": number if document.id is None else document.id, "language": document.language}
    return shared | {key: document.metadata[key] for key in CONTEXT if key in document.metadata}


def findings(document: Document, layer: str) -> list[Any]:
    """Return a layer's findings. Names in the title come before those in the text."""
    in_title = document.title_names if layer == "names" else None
    return [*(in_title or ()), *(getattr(document, layer) or ())]


def columns(kind: type) -> list[str]:
    names = [field.name for field in fields(kind)]
    return [*names, "sentiment_score"] if "sentiment" in names else names


def cells(finding: Any) -> dict[str, Any]:
    """Return a finding's fields as cells. Nested values are summarised as short texts."""
    row = {name: v if isinstance(v, PLAIN) else brief(v) for name, v in vars(finding).items()}
    if sentiment := getattr(finding, "sentiment", None):
        row["sentiment_score"] = sentiment.score
    return row


def brief(value: object) -> str:
    match value:
        case list():
            return "; ".join(dict.fromkeys(filter(None, map(brief, value))))
        case Evidence():
            return brief([*value.spans, *value.words, *value.documents])
        case Span():
            return value.text
        case Link():
            return f"{value.name} ({value.code})"
        case Event():
            return value.kind
        case Sentiment():
            return value.label
    return str(value)

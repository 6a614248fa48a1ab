"""Documents from what a Python program holds: strings, dicts and pandas objects."""

import sys
from collections.abc import Iterator, Mapping
from math import isnan
from os import PathLike
from typing import Any

from vihje.document import Document
from vihje.errors import VihjeError
from vihje.formats.records import Columns, InputFile


def as_documents(items: Any, columns: Columns | None = None) -> Iterator[Document]:
    """One document for each item, lazily. A missing value is an empty text; an index gives ids."""
    if isinstance(items, str | Mapping | Document | bytes | PathLike):
        items = [items]
    records, texts = InputFile("The input", "", columns or Columns()), InputFile("The input", "")
    pandas = sys.modules.get("pandas")  # if it has not been imported, nothing here is from it
    labelled: Iterator[tuple[Any, Any]] = ((None, item) for item in items)
    if pandas and isinstance(items, pandas.DataFrame):
        rows = (dict(zip(items, row, strict=True)) for row in items.itertuples(False, None))
        labelled = zip(items.index, rows, strict=True)
    elif pandas and isinstance(items, pandas.Series):
        labelled = items.items()
    for number, (label, item) in enumerate(labelled, 1):
        if isinstance(item, Document):
            yield item
            continue
        own_id = label if isinstance(label, int | None) else str(label)
        if isinstance(item, Mapping):
            record = {key: to_python(value) for key, value in item.items()}
            yield records.document(record, f"item {number}", own_id)
        elif isinstance(text := to_python(item), str | int | float | None):
            yield texts.document({"text": text}, f"item {number}", own_id)
        else:
            cause = f"Item {number} is a {type(item).__name__}, not a string, a dict or a Document."
            raise VihjeError(f"{cause} Read files with vihje.read(path).")


def to_python(value: Any) -> Any:
    """NumPy's values as Python's, and each way to say missing as None."""
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    value = value.tolist() if hasattr(value, "tolist") else value
    return None if isinstance(value, float) and isnan(value) else value

"""A batch as a task that can be done in any thread, process or machine."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from vihje.document import Document
from vihje.formats.reading import Part
from vihje.formats.writing import jsonl

Batches = Iterable[Sequence[Part]]
Analyze = Callable[[Sequence[Part]], list[Document]]


class ResultForms(NamedTuple):
    """Which forms of the results to return. Workers encode JSONL to spare the main process."""

    lines: bool = False
    documents: bool = True


@dataclass(frozen=True)
class BatchResult:
    count: int
    lines: bytes  # JSONL, if it was asked for
    documents: list[Document]  # all if they were asked for, or else those that have an error
    is_resumed: bool = False

    @classmethod
    def of(cls, documents: list[Document], forms: ResultForms) -> "BatchResult":
        lines = b"".join(map(jsonl, documents)) if forms.lines else b""
        return cls(len(documents), lines, [d for d in documents if forms.documents or d.error])


class Task:  # not a dataclass, which Dask would take apart to look for other tasks in it
    def __init__(self, parts: Sequence[Part], forms: ResultForms) -> None:
        self.parts, self.forms = parts, forms

    def __call__(self, analyze: Analyze) -> BatchResult:
        return BatchResult.of(analyze(self.parts), self.forms)

    def one_by_one(self) -> Iterator["Task"]:
        return (Task([part], self.forms) for part in self.parts)


def size_of(part: Part) -> int:
    """Return a document's length in characters, or an unread file's size in bytes."""
    if isinstance(part, Document):
        return len(part.title) + len(part.text)
    with suppress(OSError):  # the reader reports the error later
        return Path(part.path).stat().st_size
    return 0

"""From sentences of tagged tokens to a document with offsets."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from vihje.document import Document, Name

UNMARKED_DOCUMENT = 20  # sentences that are read together, where a file marks no documents
# Estonian corpora have finer types than ours, and some that are not names.
ESTONIAN_TYPES = {"GPE": "LOC", "GEP": "LOC", "PROD": "PRO", "EVE": "EVENT"}
NOT_NAMES = {"TITLE", "TIME", "MONEY", "PERCENT", "MUU", "UNK"}


class Token(NamedTuple):
    word: str
    tag: str
    space: str = " "


Sentence = Sequence[Token]


def documents(path: Path, groups: Sequence[list[Sentence]], tokenized: bool) -> Iterator[Document]:
    """A document for each group of sentences, with a sentence on each line."""
    if len(groups) == 1:
        rest = iter(groups[0])
        groups = list(iter(lambda: list(islice(rest, UNMARKED_DOCUMENT)), []))
    for number, sentences in enumerate(filter(None, groups), 1):
        lines, found, start = [], [], 0
        for sentence in sentences:
            found += _spans(sentence, start)
            lines.append("".join(token.word + token.space for token in sentence).rstrip(" "))
            start += len(lines[-1]) + 1
        text = "\n".join(lines)
        names = [Name(start, end, text[start:end], type=kind) for start, end, kind in found]
        metadata = {"tokenized": True} if tokenized else {}
        yield Document(text, f"{path.name}:{number}", metadata=metadata, names=names)


def our_tag(estonian: str) -> str:
    prefix, _, kind = estonian.upper().partition("-")
    return f"{prefix}-{ESTONIAN_TYPES.get(kind, kind)}" if kind not in {"", *NOT_NAMES} else "O"


def _spans(tokens: Iterable[Token], start: int) -> list[tuple[int, int, str]]:
    """As conlleval reads tags: a stray I begins a name. IOB1, IOBES and BILOU work too."""
    spans: list[tuple[int, int, str]] = []
    going_on = None
    for word, tag, space in tokens:
        prefix, _, kind = tag.upper().partition("-")
        if kind:
            first = spans.pop()[0] if prefix in "IEL" and kind == going_on else start
            spans.append((first, start + len(word), kind))
        going_on = kind if prefix in "BI" else None
        start += len(word + space)
    return spans

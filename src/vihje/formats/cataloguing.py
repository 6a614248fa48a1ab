"""Which subjects a catalogue's record is given, and by what terms. MARC and DSpace share this."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from vihje.document import Document, Subject
from vihje.errors import problem
from vihje.formats.schemes import MARC_LANGUAGES, Scheme, scheme_of
from vihje.text.normalise import label_key


class Heading(NamedTuple):
    uri: str
    term: str  # the label, or the notation of a class
    language: str
    scheme: Scheme
    source: str  # for $2
    tag: str
    score: float | None  # a person's choice has none


@dataclass(frozen=True)
class Cataloguing:
    """How subjects become headings. One with a score is a suggestion; any other is a person's."""

    vocabularies: Sequence[Any] = ()  # of `Vocabulary`: they give labels, and tell places
    threshold: float = 0.5  # the lowest score to write: more likely right than wrong
    source: str | None = None  # for $2, where the URI does not tell
    label_language: str | None = None

    def headings(
        self, document: Document, present: Sequence[Subject] = (), language: str | None = None
    ) -> Iterator[Heading]:
        """The new ones for a record that has some `present`, and is catalogued in `language`."""
        known = self.keys([*present, *(document.rejected_subjects or ())])
        classified = {subject.source for subject in present if subject.notation}
        for subject in document.subjects or ():
            if not subject.uri or (subject.score is not None and subject.score < self.threshold):
                continue
            heading = self._heading(subject.uri, subject, document, language)
            terms = (s.label or "" for s in present if heading.scheme.accepts(s.source or ""))
            if uri_key(heading.uri) in known or label_key(heading.term) in map(label_key, terms):
                continue
            # A class is a place on the shelf, so only a person gives a record a second one.
            code = heading.source.partition("/")[0]
            if heading.tag != "084" or heading.score is None or code not in classified:
                classified.add(code)
                yield heading

    def keys(self, subjects: Iterable[Subject]) -> set[str]:
        """The `uri_key` of each subject, and of each concept that it stands for today."""
        found = set()
        for subject in subjects:
            uris = (v.uris[row] for v in self.vocabularies for row in v.resolve(subject))
            found |= {uri_key(uri) for uri in (subject.uri, *uris) if uri}
        return found

    def _heading(
        self, uri: str, subject: Subject, document: Document, language: str | None
    ) -> Heading:
        scheme, labels, tag = scheme_of(uri), dict[str, str](), None
        for vocabulary in self.vocabularies:
            for row in vocabulary.resolve(Subject(uri)):
                labels, tag = vocabulary[row].preferred | labels, tag or vocabulary[row].marc_tag
        wanted = (
            code for code in (self.label_language, language, scheme.language) if code in labels
        )
        language = next(filter(None, wanted), self.label_language or document.language or "")
        source = self.source or scheme.source
        source = source.replace("{language}", MARC_LANGUAGES.get(language, language))
        tag = "084" if source == "ykl" else tag or scheme.tag
        term = (tag == "084" and subject.notation) or labels.get(language) or subject.label or uri
        return Heading(uri, term, language, scheme, source, tag, subject.score)


def record_format(start: bytes) -> str:
    """The format of a file, or of a `Document.original`, that begins so."""
    marc = "aleph" if re.match(rb"\d{9} ", start) else "marc"
    return {b"<": "marcxml", b"{": "dspace"}.get(start[:1], marc)


def originals(
    documents: Iterable[Document], formats: Container[str]
) -> Iterator[tuple[Document, bytes]]:
    """The documents with the records that they were read from. Files that failed have none."""
    for document in documents:
        if document.original and record_format(document.original) in formats:
            yield document, document.original
        elif document.text or not document.error:
            cause = f"this is not a {'row of DSpace' if 'dspace' in formats else 'MARC record'}"
            remedy = "Give such input, or write the results as JSONL or CSV."
            raise problem(document.id or "The input", cause, remedy)


def uri_key(uri: str) -> str:
    return uri.replace("https:", "http:", 1)

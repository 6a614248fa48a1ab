"""MARC source codes of known vocabularies, and the rules for turning subjects into headings."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from vihje.document import Document, Subject
from vihje.errors import problem
from vihje.text.normalise import label_key

UNSPECIFIED = "unspecified"  # the source of a heading that names none
MARC_LANGUAGES = {"fi": "fin", "sv": "swe", "en": "eng", "et": "est", "se": "sme"}


class Scheme(NamedTuple):
    source: str  # the code in $2, which may include the heading's language
    prefix: str  # how its URIs begin, without the protocol
    tag: str = "650"
    language: str = ""  # the default language of cataloguing
    aliases: tuple[str, ...] = ()  # the codes of its predecessors, whose terms it includes

    @property
    def code(self) -> str:
        return self.source.partition("/")[0]

    def accepts(self, source: str) -> bool:
        """Whether a heading with this source code may be a term of this vocabulary."""
        if source == UNSPECIFIED:
            return self.tag == "650"
        return source not in CODES if self is LOCAL else source in (self.code, *self.aliases)


YSA = "ysa", "allars", "yso-paikat", "yso-aika"
LOCAL = Scheme("local", "")
YKL = Scheme("ykl", "urn.fi/URN:NBN:fi:au:ykl:", "084", "fi")
EMS = Scheme("ems", "ems.elnet.ee/", "650", "et")
SCHEMES = (
    Scheme("yso/{language}", "www.yso.fi/onto/yso/", "650", "fi", YSA),
    Scheme("kauno/{language}", "www.yso.fi/onto/kauno/", "650", "fi", ("kaunokki", "bella")),
    Scheme("slm/{language}", "urn.fi/URN:NBN:fi:au:slm:", "655", "fi"),
    Scheme("koko", "www.yso.fi/onto/koko/", "650", "fi", ("yso", *YSA)),
    Scheme("stw", "zbw.eu/stw/"),
    YKL,
    EMS,
)
CODES = {code for scheme in SCHEMES for code in (scheme.code, *scheme.aliases)}


def scheme_of(uri: str) -> Scheme:
    address = uri.partition("//")[2]
    return next((scheme for scheme in SCHEMES if address.startswith(scheme.prefix)), LOCAL)


class Heading(NamedTuple):
    uri: str
    term: str  # the label, or the notation of a class
    language: str
    source: str  # for $2
    tag: str
    score: float | None  # None if a person chose it


@dataclass(frozen=True)
class Cataloguing:
    """How subjects become headings. A subject with no score is a person's choice."""

    vocabularies: Sequence[Any] = ()  # `Vocabulary` objects, for labels and MARC tags
    threshold: float = 0.5  # the lowest score to write: more likely right than wrong
    source: str | None = None  # overrides the code in $2
    label_language: str | None = None

    def headings(
        self, document: Document, present: Sequence[Subject] = (), language: str | None = None
    ) -> Iterator[Heading]:
        """The headings to add to those `present` in a record that is catalogued in `language`."""
        known = self.keys([*present, *(document.rejected_subjects or ())])
        classified = {subject.source for subject in present if subject.notation}
        for subject in document.subjects or ():
            if not subject.uri or (subject.score is not None and subject.score < self.threshold):
                continue
            scheme = scheme_of(subject.uri)
            heading = self._heading(subject.uri, subject, language, document.language)
            terms = (s.label or "" for s in present if scheme.accepts(s.source or ""))
            if known & self.keys([subject]) or label_key(heading.term) in map(label_key, terms):
                continue
            # A class is a shelf location, so only a person may add a second one.
            code = heading.source.partition("/")[0]
            if heading.tag != "084" or heading.score is None or code not in classified:
                classified.add(code)
                yield heading

    def keys(self, subjects: Iterable[Subject]) -> set[str]:
        """Return the subjects' URIs and those of their replacements, with https as http."""
        found: list[str | None] = []
        for subject in subjects:
            found += [v.uris[row] for v in self.vocabularies for row in v.resolve(subject)]
            found.append(subject.uri)
        return {uri.replace("https:", "http:", 1) for uri in found if uri}

    def _heading(
        self, uri: str, subject: Subject, preferred: str | None, fallback: str | None
    ) -> Heading:
        """Build a heading in the `preferred` language if it has a label, or else a fallback."""
        scheme, wanted = scheme_of(uri), self.label_language
        concepts = [v[row] for v in self.vocabularies for row in v.resolve(Subject(uri))]
        labels = {code: label for c in reversed(concepts) for code, label in c.preferred.items()}
        fitting = (code for code in (wanted, preferred, scheme.language) if code and code in labels)
        language = next(fitting, wanted or fallback or "")
        source = self.source or scheme.source
        source = source.replace("{language}", MARC_LANGUAGES.get(language, language))
        term = labels.get(language) or subject.label or labels.get("") or uri
        if YKL.source in (source, scheme.source):
            notation = subject.notation or next((c.notation for c in concepts), None)
            return Heading(uri, notation or term, language, source, YKL.tag, subject.score)
        tag = next((c.marc_tag for c in concepts), None) or scheme.tag
        return Heading(uri, term, language, source, tag, subject.score)


def record_format(start: bytes) -> str:
    """The format of a file, or of a `Document.original`, from its first bytes."""
    marc = "aleph" if re.match(rb"\d{9} ", start) else "marc"
    return {b"<": "marcxml", b"{": "dspace"}.get(start[:1], marc)


def originals(documents: Iterable[Document], formats: Container[str]) -> Iterator[Document]:
    """Yield the documents that have a record to write back, and skip unreadable files."""
    for document in documents:
        if document.original and record_format(document.original) in formats:
            yield document
        elif document.text or not document.error:
            cause = f"this is not a {'row of DSpace' if 'dspace' in formats else 'MARC record'}"
            remedy = "Give such input, or write the results as JSONL or CSV."
            raise problem(document.id or "The input", cause, remedy)

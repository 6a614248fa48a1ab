"""Subject headings: those that a record has, and the fields for those that it is given."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import count
from typing import TYPE_CHECKING, Protocol

from vihje.document import Document, Subject

if TYPE_CHECKING:
    from pymarc import Field, Record

THRESHOLD = 0.5  # more likely right than wrong
URI = re.compile(r"(?:https?://|urn:)\S*[^\s.]", re.IGNORECASE)
OTHER_THESAURI = set("012356")  # second indicators, such as those of LCSH and MeSH
# Source codes for $2, by how a vocabulary's URIs begin. Some name the language of the heading.
SOURCES = {
    "www.yso.fi/onto/yso/": "yso/{language}",
    "www.yso.fi/onto/kauno/": "kauno/{language}",
    "www.yso.fi/onto/koko/": "koko",
    "urn.fi/URN:NBN:fi:au:ykl:": "ykl",
    "ems.elnet.ee/": "ems",
    "zbw.eu/stw/": "stw",
}
CLASSIFICATIONS = ("ykl",)
LANGUAGES = {"fi": "fin", "sv": "swe", "en": "eng", "et": "est", "se": "sme"}


class Vocabulary(Protocol):
    @property
    def uris(self) -> Sequence[str]: ...

    def resolve(self, subject: Subject) -> list[int]: ...

    def is_place(self, uri: str) -> bool: ...


@dataclass(frozen=True)
class Cataloguing:
    """How suggestions become fields."""

    vocabularies: Sequence[Vocabulary] = ()  # tell places, and headings by other labels
    threshold: float = THRESHOLD
    source: str | None = None  # for $2, where the URI does not tell
    label_language: str | None = None

    def fields(self, record: "Record", document: Document) -> list["Field"]:
        """A heading and its provenance for each sure suggestion that the record lacks."""
        taken = {link for field in record.fields for link in _links(field)}
        links = (f"{number}\\p" for number in count(1) if str(number) not in taken)
        present = set(self._present(record))
        added = []
        for subject in document.subjects or ():
            if subject.uri and subject.score is not None and subject.score >= self.threshold:
                tag, indicators, term, source = self._heading(subject, document)
                if present.isdisjoint([_same(subject.uri), _same(term)]):
                    link = next(links)
                    heading = {"8": link, "a": term, "2": source, "0": subject.uri}
                    made = {"8": link, "a": "Vihje", "c": f"{subject.score:.2f}"}
                    made["d"] = f"{date.today():%Y%m%d}"
                    added += [_field(tag, indicators, heading), _field("883", "0 ", made)]
        return added

    def _present(self, record: "Record") -> Iterator[str]:
        """The URIs and terms of all headings and classes, and the concepts that they stand for."""
        for field in record.fields:
            if field.tag == "084" or (field.is_subject_field() and field.tag != "653"):
                known = [Subject(uri) for uri in _uris(field)] + [Subject(label=_term(field))]
                for subject in known:
                    yield _same(subject.uri or subject.label or "")
                    for vocabulary in self.vocabularies:
                        yield from (_same(vocabulary.uris[r]) for r in vocabulary.resolve(subject))

    def _heading(self, subject: Subject, document: Document) -> tuple[str, str, str, str]:
        uri, language = subject.uri or "", self.label_language or document.language or ""
        derived = (code for start, code in SOURCES.items() if f"//{start}" in uri)
        source = self.source or next(derived, "local")
        source = source.replace("{language}", LANGUAGES.get(language, language))
        if subject.notation and source.partition("/")[0] in CLASSIFICATIONS:
            return "084", "  ", subject.notation, source
        is_place = any(vocabulary.is_place(uri) for vocabulary in self.vocabularies)
        return "651" if is_place else "650", " 7", subject.label or uri, source


def gold(record: "Record") -> list[Subject]:
    """The topics and places that a person chose."""
    provenances = (field for field in record.get_fields("883") if field.indicator1 == "0")
    by_machine = {link for field in provenances for link in _links(field)}
    subjects: dict[str, Subject] = {}
    for field in record.get_fields("650", "651"):
        if by_machine.isdisjoint(_links(field)):
            term, uris = _term(field), _uris(field)
            for uri in uris:
                subjects.setdefault(uri, Subject(uri, term or None))
            if term and not uris and field.indicator2 not in OTHER_THESAURI:
                subjects.setdefault(term, Subject(label=term))
    return list(subjects.values())


def text_of(field: "Field", codes: str) -> str:
    """Without the marks that surround an article which is not to be sorted by."""
    text = re.sub("[\x88\x89\x98\x9c]", "", " ".join(field.get_subfields(*codes)))
    return unicodedata.normalize("NFC", " ".join(text.split()))


def _term(field: "Field") -> str:
    """A heading with subdivisions means something else than its first part, and has no term."""
    return "" if field.get_subfields(*"vxyz") else text_of(field, "a").removesuffix(".")


def _uris(field: "Field") -> list[str]:
    return [uri for value in field.get_subfields("0") for uri in URI.findall(value)]


def _links(field: "Field") -> list[str]:
    """The link numbers in $8, as the 1 of `1.2\\p`."""
    return [re.split(r"[.\\]", link.strip())[0] for link in field.get_subfields("8")]


def _same(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold().replace("https:", "http:").rstrip(".")


def _field(tag: str, indicators: str, values: dict[str, str]) -> "Field":
    from pymarc import Field, Indicators, Subfield

    subfields = [Subfield(code, " ".join(value.split())) for code, value in values.items()]
    return Field(tag, Indicators(*indicators), subfields)

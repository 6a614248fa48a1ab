"""Subject headings: those that a record has, and the fields for those that it is given."""

import re
from collections.abc import Iterator
from datetime import date
from itertools import count

from pymarc import Field, Record

from vihje.document import Document, Subject
from vihje.formats.cataloguing import EMS, UNSPECIFIED, YKL, Cataloguing, Heading
from vihje.formats.marc.fields import make_field, text_of, texts, uris
from vihje.text.languages import language_code
from vihje.text.normalise import normalise

TAGS = "084", "648", "650", "651", "655"
OTHER_THESAURI = set("012356")  # second indicators, such as those of LCSH and MeSH
MACHINE_MADE = "(dpenmw)AI"  # the mark in $7 by which Melinda tells what no person has checked


def headings(record: Record) -> Iterator[tuple[int, Subject, bool]]:
    """Each heading's position among the fields, its subject, and whether a machine made it."""
    provenances = (field for field in record.get_fields("883") if field.indicator1 == "0")
    generated = {link for field in provenances for link in _links(field)}
    for at, field in enumerate(record.fields):
        if field.tag in TAGS:
            is_marked = MACHINE_MADE in text_of(field, "7").replace(" ", "")
            by_machine = is_marked or bool(generated and generated & {*_links(field)})
            yield from ((at, subject, by_machine) for subject in _subjects(field))


def _subjects(field: Field) -> list[Subject]:
    source = text_of(field, "2").partition("/")[0].lower() or UNSPECIFIED
    # With subdivisions, a heading means something else than its first part.
    term = None if field.get_subfields(*"vxyz") else text_of(field, "a").removesuffix(".") or None
    if field.tag == "084":
        classes = re.findall(r"(?<!\S)\+?\d\S*(?<!\.)", text_of(field, "a")) if "2" in field else []
        prefix = f"http://{YKL.prefix}" if source == YKL.code else None
        return [Subject(prefix and prefix + n, n, notation=n, source=source) for n in classes]
    if links := uris(field):
        return [Subject(uri, term, source=source) for uri in links]
    is_foreign = field.indicator2 in OTHER_THESAURI or (field.tag, source) == ("655", UNSPECIFIED)
    return [Subject(label=term, source=source)] if term and not is_foreign else []


def cataloguing_language(record: Record) -> str | None:
    return next(map(language_code, texts(record, "040", "b")), None)


def changes(
    record: Record, document: Document, cataloguing: Cataloguing
) -> tuple[set[int], list[Field]]:
    """The positions of the fields to remove, and the fields to add.

    A machine-made heading that a person has judged is removed, and if accepted is added unmarked.
    """
    accepted = (subject for subject in document.subjects or () if subject.score is None)
    judged = cataloguing.keys([*accepted, *(document.rejected_subjects or ())])
    own = list(headings(record))
    removed = {at for at, s, by_machine in own if by_machine and judged & cataloguing.keys([s])}
    present = [subject for at, subject, _ in own if at not in removed]
    links = {at: {*_links(field)} for at, field in enumerate(record.fields) if "8" in field}
    used = {n for at in links.keys() - removed if record.fields[at].tag != "883" for n in links[at]}
    unused = {link for at in removed for link in links.get(at, ())} - used
    removed |= {at for at in links if links[at] <= unused}
    numbers = (n for n in count(1) if not any(str(n) in taken for taken in links.values()))
    new = cataloguing.headings(document, present, cataloguing_language(record))
    return removed, [field for heading in new for field in fields_for(heading, numbers)]


def fields_for(heading: Heading, link_numbers: Iterator[int]) -> list[Field]:
    """A suggestion has the mark of a machine, and a linked field with its score and date."""
    indicators = "  " if heading.tag == "084" else " 4" if heading.source == EMS.code else " 7"
    source = [] if indicators == " 4" else [f"2{heading.source}"]
    subfields = [f"a{normalise(heading.term)}", *source, f"0{heading.uri}"]
    if heading.score is None:
        return [make_field(heading.tag, indicators, subfields)]
    link = f"8{next(link_numbers)}\\p"
    marked = make_field(heading.tag, indicators, [link, *subfields, f"7{MACHINE_MADE}"])
    provenance = [link, "aVihje", f"c{heading.score:.2f}", f"d{date.today():%Y%m%d}"]
    return [marked, make_field("883", "0 ", provenance)]


def _links(field: Field) -> list[str]:
    """The link numbers in $8, as the 1 of `1.2\\p`."""
    return [re.split(r"[.\\]", link.strip())[0] for link in field.get_subfields("8")]

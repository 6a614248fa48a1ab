import pytest

from vihje.document import Document, Name, Organisation, Span
from vihje.text.titles import joined, parted


def test_places_come_back_as_they_were():
    name = Name(0, 5, "Velko", type="ORG")
    found = {"names": [name], "organisations": [Organisation("Velko", mentions=[name])]}
    document = Document("Velko kasvab.", language="et", metadata={"title": "Uudis"}, **found)
    whole = joined(document)
    assert whole.text[whole.names[0].start : whole.names[0].end] == "Velko"
    assert parted(whole, document.text) == document


@pytest.mark.parametrize(
    ("word", "code", "stays"), [("Velko", None, True), ("Pank", None, False), ("Pank", "1", True)]
)
def test_a_titles_first_word_is_an_organisation_unless_it_is_a_common_noun(word, code, stays):
    found = [Organisation(word, code, mentions=[Span(0, len(word), word)])]
    whole = Document(f"{word} koondab\nMüük langes.", language="et", organisations=found)
    assert parted(whole, "Müük langes.").organisations == [Organisation(word, code)] * stays

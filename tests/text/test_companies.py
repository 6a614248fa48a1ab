import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vihje.text.companies import NameFinder, code_spellings, company_key, is_called, split_name


@pytest.mark.parametrize(
    ("typed", "codes"),
    [
        ("0112038-9", ("0112038-9",)),
        ("112038–9", ("0112038-9",)),
        ("fi 01120389", ("0112038-9",)),
        ("10 421 629", ("10421629", "1042162-9")),
        ("K1", ()),
        ("1234", ()),
    ],
)
def test_a_code_is_read_as_people_type_it(typed, codes):
    assert code_spellings(typed) == codes


@pytest.mark.parametrize(
    ("name", "words", "form"),
    [
        ("Aktsiaselts Veldora", "veldora", "AS"),
        ("Oy Bergvik Ab", "bergvik", "Oy"),
        ("AS Ehitus OÜ", "as ehitus", "OÜ"),
        ("Nordvik Bank A/S Eesti filiaal", "nordvik bank", "AS"),
        ("Bauvik AS (end Aerovik AS)", "bauvik", "AS"),
        ("Asunto Oy Kuusitie 4", "kuusitie 4", "AsOy"),
        ("Siipiseura r.y.", "siipiseura", "ry"),
        ("Oy", "oy", None),
    ],
)
def test_a_name_is_split_from_its_legal_form(name, words, form):
    found, legal_form = split_name(name)
    assert (" ".join(found), legal_form and legal_form.abbreviation) == (words, form)


def test_inflected_forms_of_a_company_share_a_key_and_other_companies_do_not():
    companies = [
        ["Apple", "Applea", "APPLE Inc"],
        ["Finnair", "Finnairi", "Finnairia", "Finnair Oyj"],
        ["Verizon", "Verizo", "Verizonin"],
        ["Nordea", "Nordeat"],
        ["Nord"],
        ["Meta", "Metaa"],
        ["Metal"],
        ["SAK"],
        ["SA"],
    ]
    keys = [{*map(company_key, names)} for names in companies]
    assert [len(own) for own in keys] == [1] * len(keys)
    assert len(set().union(*keys)) == len(keys)


@pytest.mark.parametrize(
    ("text", "language", "found"),
    [
        (
            "Puhurinnalle ja Saimaan Laivoille",
            "fi",
            [(0, "Puhurinnalle"), (2, "Saimaan Laivoille")],
        ),
        ("Saimaan puhurinta", "fi", [(1, "Saimaan")]),
        ("Компания Puhurinta обанкротилась", "ru", [(0, "Puhurinta")]),
    ],
)
def test_the_longest_capitalised_name_is_found(text, language, found):
    finder = NameFinder(["Puhurinta Oy", "Saimaa", "Oy Saimaan Laivat Ab"])
    assert [(number, span.text) for number, span in finder.find(text, language)] == found


def test_a_mention_is_called_by_its_whole_name_only():
    assert is_called("Omnivale", "omniva", "et") and is_called("UPM:n", "UPM", "fi")
    assert not is_called("Omniva Logistikale", "Omniva", "et") and not is_called("?", "?", None)


@settings(derandomize=True, deadline=None)
@given(st.text("Aab İ-:\n."), st.lists(st.text("Aab -")))
def test_places_are_exact_and_in_order(text, names):
    spans = [span for _, span in NameFinder(names).find(text, "fi", any_case=True)]
    assert all(text[span.start : span.end] == span.text != "" for span in spans)
    assert spans == sorted(spans, key=lambda span: span.start)

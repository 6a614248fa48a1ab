"""Dropped files, and a cataloguer's way through their records."""

import csv

import pymarc
import pytest
from playwright.sync_api import expect

BIRDS = "http://example.org/birds"
BOOKS = {
    "Linnut": "Linnut muuttavat keväällä, ja kirjastot kertovat linnuista.",
    "Saha": "Köliranta Oy hakeutui konkurssiin, kun vienti väheni.",
    "Runoja": "Hiljaisia säkeitä siitä ja tästä, sekä kaikesta muusta.",
}
TABLE = "title;text\n" + "".join(f"{title};{text}\n" for title, text in BOOKS.items())


def marcxml():
    def record(title, summary):
        book = pymarc.Record()
        for tag, value in ("245", title), ("520", summary):
            book.add_field(pymarc.Field(tag, [" ", " "], [pymarc.Subfield("a", value)]))
        terms = [pymarc.Subfield("a", "kevät"), pymarc.Subfield("2", "local")]
        book.add_field(pymarc.Field("650", [" ", "7"], terms))
        return pymarc.record_to_xml(book).decode()

    return f"<collection>{''.join(map(record, BOOKS, BOOKS.values()))}</collection>"


def decide(tab):
    tab.press("Accept: linnut")
    tab.press("Reject: kirjastot")
    expect(tab.locator("[data-verdict]")).to_have_count(2)


def test_good_files_open_and_each_bad_one_is_named(serve, visit):
    tab = visit(serve(), refused=True)
    bad = {
        "kuva.xyz": "?",
        "tyhjä.txt": "",
        "rikki.pdf": "%PDF-",
        "rivit.csv": "nro,juttu\n1,a b\n",
    }
    tab.drop({"linnut.txt": BOOKS["Linnut"], **bad, "otsikot.csv": "title,text\nAava sai sakot,\n"})
    tab.shows(".stepper", "1 of 2")
    tab.shows("#alert strong", [*bad])
    causes = ["kind of file cannot be read", "is empty", "is damaged", "Rename the column"]
    expect(tab.locator("#alert li > p")).to_contain_text(causes)
    assert "--text-column" not in tab.inner_text("#alert")
    tab.keyboard.type("n")
    tab.says("only a headline", "article")


def test_a_queue_keeps_its_place_and_counts_what_is_left(serve, visit):
    tab = visit(client := serve())
    tab.drop({"kirjat.csv": TABLE})
    tab.shows("h1", "Linnut")
    tab.keyboard.type("rn")
    tab.shows("h1", "Saha")
    tab.reload()
    tab.shows(".stepper, .progress", ["2 of 3", "2 left"])
    tab.keyboard.type("p")
    expect(tab.verdicts("reject")).to_have_count(1)
    tab.keyboard.type("n")
    tab.shows("h1", "Saha")

    tomorrow = visit(client, beside=tab)
    tomorrow.follow("kirjat.csv")
    tomorrow.shows(".progress", "1 of 3 reviewed")
    tomorrow.follow("Continue")
    for title in "Saha", "Runoja":
        tomorrow.shows("h1", title)
        tomorrow.keyboard.type("d")
    tomorrow.shows(".progress", "3 of 3 reviewed")
    tomorrow.press("Close the queue")
    tomorrow.press("Close")
    tomorrow.shows("h1", "Review a document")
    expect(tomorrow.get_by_role("link", name="kirjat.csv")).to_have_count(0)


def test_the_unreviewed_or_the_least_sure_come_first(serve, visit):
    tab = visit(serve())
    tab.drop({"kirjat.csv": TABLE})
    decide(tab)
    tab.follow("2 left")
    orders = {"Unreviewed first": ["Saha", "Runoja"], "Least sure first": ["Runoja", "Saha"]}
    for order, titles in orders.items():
        tab.get_by_label("Order").select_option(order)
        tab.shows(".story-link > span", [*titles, "Linnut"])
    tab.follow("Continue")
    tab.shows("h1", "Runoja")
    tab.keyboard.type("n")
    tab.shows("h1", "Saha")


def test_accepted_subjects_are_copied(serve, visit):
    tab = visit(serve(), permissions=["clipboard-read", "clipboard-write"])
    tab.paste(BOOKS["Linnut"])
    decide(tab)
    aleph = f"650 7 L $$alinnut$$2local$$0{BIRDS}"
    for button, text in {"Labels": "linnut", "URIs": BIRDS, "Aleph": aleph}.items():
        tab.press(button)
        expect(tab.locator("#busy p")).to_have_count(0)
        assert tab.evaluate("navigator.clipboard.readText()") == text


def test_a_marc_file_comes_back_with_a_persons_headings(serve, visit):
    tab = visit(serve())
    tab.drop({"uutuudet.xml": marcxml()})
    tab.shows("article + section li", ["kevät"])
    decide(tab)
    tab.reload()
    tab.follow("2 left")
    first, *others = pymarc.parse_xml_to_array(str(tab.download("uutuudet.xml")))
    assert [field.subfields for field in first.get_fields("650", "883")] == [
        [("a", "kevät"), ("2", "local")],
        [("a", "linnut"), ("2", "local"), ("0", BIRDS)],
    ]
    assert [len(record.fields) for record in others] == [3, 3]


@pytest.mark.parametrize("rows", [1, 2])
def test_a_dspace_file_comes_back_with_the_decisions(serve, visit, rows):
    lines = [f'{title},"{text}",kirjastot\n' for title, text in BOOKS.items()][:rows]
    tab = visit(serve())
    tab.drop({"items.csv": "dc.title,dc.description.abstract,dc.subject\n" + "".join(lines)})
    decide(tab)
    tab.follow("left")
    with tab.download("items.csv").open(encoding="utf-8") as file:
        assert [row["dc.subject"] for row in csv.DictReader(file)] == ["linnut", "kirjastot"][:rows]

"""The Archive and Organisation pages."""

import csv
import json

import pytest
from playwright.sync_api import expect

from vihje.archive import Archive

PHONE = {"width": 360, "height": 700}
TITLES = ".story h2"


@pytest.fixture
def many(serve, story, tmp_path):
    """Twenty-one stories on fifteen companies. The oldest has Puhurinta too."""
    usual = dict.fromkeys(["Aava", *(f"Firma{letter}" for letter in "abcdefghijklmn")], "neutral")
    records = [
        story(f"Aava {n * 'ja '}kasvoi.", f"2025-{n % 12 + 1:02}-{n + 1:02}", f"Juttu {n}", **named)
        for n in range(21)
        for named in [usual if n else usual | {"Puhurinta": "positive"}]
    ]
    Archive(tmp_path / "archive.sqlite", create=True).add(records)
    return serve()


def test_searches_have_addresses_and_lead_to_review(news, visit):
    tab = visit(news, "/#/archive")
    expect(tab.locator(TITLES)).to_have_count(4)
    tab.keyboard.type("/sakko\n")
    tab.shows("mark", ["sakolla", "sakot"])
    tab.follow("Fines and sanctions", ".facets")
    tab.shows(TITLES, ["Sakot"])
    tab.reload()
    assert json.loads(tab.download("JSONL").read_bytes())["metadata"]["title"] == "Sakot"
    tab.go_back()
    tab.shows(TITLES, ["Kiista", "Sakot"])

    tab.locator(".story-link").first.focus()
    tab.keyboard.type("jk\n")
    tab.shows("h1", "Kiista")
    tab.press("Delete")
    tab.get_by_role("dialog").get_by_role("button", name="Delete").click()
    tab.shows("h1", "Sakot")
    tab.go_back()
    tab.shows(TITLES, ["Sakot"])


def test_every_count_is_what_its_click_opens(news, visit):
    tab = visit(news, "/#/archive?sentiment=negative")
    tab.wait()
    read = "(links) => links.map((a) => [a.hash, a.querySelector('small').textContent])"
    offered = tab.locator(".facets a[aria-current=false]").evaluate_all(read)
    assert len(offered) > 4
    for address, count in offered:
        tab.go(address.removeprefix("#/"))
        assert tab.locator(TITLES).count() == int(count) <= 2


def test_a_slow_reply_never_replaces_a_newer_one(news, visit):
    tab = visit(news, "/#/archive")
    request = tab.hold("**/search?q=sakko*")
    tab.get_by_role("searchbox").press_sequentially("sakko\n")
    slow = request()
    tab.get_by_role("searchbox").fill("laiva")
    with tab.expect_event("requestfailed"):
        tab.keyboard.press("Enter")
        tab.shows(TITLES, ["Laiva"])
        slow.continue_()
    tab.shows(TITLES, ["Laiva"])


def test_an_export_shows_its_work_and_has_a_whole_story_in_a_row(news, visit, store_stories):
    store_stories(news, {"text": (text := "Pääkaupungissa sataa. " * 20).strip(), "title": "Sää"})
    tab = visit(news, "/#/archive")
    request = tab.hold("**/export?*")
    with tab.expect_download() as saving:
        tab.press("CSV")
        tab.says("Working…", "#busy")
        request().continue_()
    assert saving.value.path().read_bytes().startswith(b"\xef\xbb\xbf")
    with saving.value.path().open(encoding="utf-8-sig") as file:
        rows = {row["title"]: row["text"] for row in csv.DictReader(file)}
    assert (len(rows), rows["Sää"]) == (5, text.strip())


def test_a_facet_keeps_what_was_typed_and_not_sent(news, visit):
    tab = visit(news, "/#/archive")
    tab.get_by_role("searchbox").fill("sakko")
    tab.get_by_label("From").fill("2025-06-01")
    tab.follow("Kaisla", ".facets")
    tab.shows(TITLES, ["Kiista"])
    expect(tab.get_by_role("searchbox")).to_have_value("sakko")
    expect(tab.get_by_label("From")).to_have_value("2025-06-01")


def test_back_returns_to_the_place_and_a_page_is_never_blank(many, visit):
    tab = visit(many, "/#/archive")
    link = tab.locator(".story").nth(15).get_by_role("link", name="Aava")
    link.click()
    tab.shows("h1", "Aava")
    tab.go_back()
    expect(link).to_be_in_viewport()
    expect(link).to_be_focused()

    tab.follow("Next page")
    tab.follow("Juttu 0")
    tab.press("Delete")
    tab.get_by_role("dialog").get_by_role("button", name="Delete").click()
    tab.shows("#status", "Deleted.")
    tab.go("archive?offset=20")
    expect(tab.locator(TITLES)).to_have_count(20)


def test_a_rare_organisation_is_found_in_any_form_and_shown_first(many, visit):
    tab = visit(many, "/#/organisation?q=Puhurinnan")
    tab.shows(".counts a > span", ["Puhurinta"])
    tab.follow("Archive")
    tab.press("Another organisation")
    tab.keyboard.type("puhur\n")
    tab.shows(TITLES, ["Juttu 0"])
    expect(tab.locator(".named li").first).to_contain_text("Puhurinta")


def test_a_wrong_year_or_filter_leaves_the_page_working(news, visit, story, store_stories):
    store_stories(news, story("Aava lensi kuuhun.", "2205-01-10", "Kuu", Aava="positive"))
    tab = visit(news, "/#/archive?sentiment=Negative", refused=True)
    tab.shows(TITLES, ["Kiista", "Sakot"])
    tab.go("archive?from=20255-01-01")
    tab.says("A filter is not valid", ".results")
    tab.locator(".chip").click()
    expect(tab.locator(TITLES)).to_have_count(5)
    tab.go("organisation?value=AAVA")
    expect(tab.locator(".chart a")).to_have_count(3)
    tab.says("Not charted, for lack of an exact date: 1", ".legend")


def test_an_organisation_is_followed_over_time(news, visit):
    tab = visit(news, "/#/organisation")
    tab.follow("Aava")
    tab.shows(".totals strong", ["3", "1", "1", "1"])
    tab.shows("blockquote", "😀 Aava sai sakot.")
    tab.shows(".counts a", ["Fines and sanctions1", "Kaisla1"])
    tab.follow("April 2025: Positive 1")
    tab.shows(TITLES, ["Laiva"])
    tab.go_back()
    tab.follow("Fines and sanctions")
    tab.shows(TITLES, ["Sakot"])


def test_a_hit_leads_to_a_later_version(serve, visit, store_stories):
    versions = ({"text": f"Sakko on {n} euroa.", "url": "https://a.example/1"} for n in (400, 40))
    store_stories(client := serve(), *versions)
    tab = visit(client, "/#/archive")
    tab.follow("A later version")
    tab.says("40 euroa", "article")


def test_a_phone_can_use_every_page(many, visit):
    many.post("/api/archive/watch-list?name=asiakkaat.txt", content="Aava")
    tab = visit(many, viewport=PHONE, locale="fi-FI", has_touch=True)
    for address in "digest", "review", "review?number=1", "organisation", "archive":
        tab.go(address)
        assert tab.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
        expect(tab.get_by_label("Kieli")).to_be_in_viewport(ratio=1)
    expect(tab.locator(".facets summary")).to_be_in_viewport()
    tab.locator(".facets summary").tap()
    tab.follow("Aava", ".facets")
    tab.go("organisation?value=AAVA")
    assert tab.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    assert tab.locator(".chart .slot").last.bounding_box()["width"] >= 24

import re

import pytest
from click.testing import CliRunner

from vihje.cli import main

WATCHED = "nimi\nKorvike AS\nKöliranta Oy\n"
BAD, OTHER = "section.bad .item blockquote", "section.other .item blockquote"
FINE, MEETING = "Korvike sai sakot.", "Köliranta piti kokouksen."


@pytest.fixture
def tab(serve, visit, story, store_stories):
    records = story(FINE, Korvike="negative"), story(MEETING, Köliranta="neutral")
    links = ("Korvike AS", "19900028"), ("Köliranta Oy", "9900004-4")
    for record, (name, code) in zip(records, links, strict=True):
        record["organisations"][0] |= {"name": name, "code": code, "score": 0.99}
    store_stories(client := serve(), *records, story("Aava kaatui.", Aava="negative"))
    tab = visit(client, "/#/digest", refused=True)
    tab.shows("h1", "Follow your companies")
    tab.drop({"asiakkaat.csv": WATCHED})
    tab.shows(BAD, [FINE])
    return tab


def correct(tab, sentence):
    tab.locator(".item", has_text=sentence).get_by_role("button", name="Correct").click()
    tab.wait_for_selector("dialog .row")


def test_the_page_is_the_commands_digest(tab, examples, tmp_path):
    (watched := tmp_path / "asiakkaat.csv").write_text(WATCHED, "utf-8")
    command = ["digest", tmp_path / "archive.sqlite", "--watch", watched, "--format", "html"]
    command += ["--config", examples / "vihje.toml"]
    printed = CliRunner().invoke(main, [*map(str, command)], catch_exceptions=False).stdout
    saved = tab.download("HTML").read_text("utf-8")
    assert re.sub(r"\d\d:[\d:.]+", "", saved) == re.sub(r"\d\d:[\d:.]+", "", printed)
    tab.shows(OTHER, [MEETING])


def test_the_list_and_what_was_seen_are_there_the_next_morning(tab):
    tab.locator("section.bad").get_by_role("button", name="Seen").click()
    tab.shows(".seen blockquote", [FINE])
    tab.evaluate("localStorage.clear()")
    tab.reload()
    tab.shows(".seen blockquote", [FINE])
    tab.says("asiakkaat.csv", ".digest-page")
    tab.locator("section.bad").get_by_role("button", name="Seen").click()
    tab.shows(".seen", [])


def test_a_sentiment_an_event_and_a_link_are_corrected(tab):
    correct(tab, MEETING)
    tab.press("Negative: Köliranta Oy")
    tab.get_by_title("Change the events").click()
    tab.get_by_label("Insolvency").check()
    tab.press("Save")
    tab.press("Close")
    tab.shows(BAD, [MEETING, FINE])
    tab.says("Insolvency", "section.bad")

    correct(tab, FINE)
    tab.get_by_title("Change the link").click()
    tab.keyboard.type("puhur\n")
    tab.shows("dialog h3", "Puhurinta Oy")
    tab.press("Close")
    tab.shows(BAD, [MEETING])


def test_it_is_translated_and_a_wrong_file_leaves_the_list(tab):
    tab.get_by_label("Language").select_option("Svenska")
    tab.says("Rätta", "section.bad")
    assert not re.search("news|watched|None", tab.inner_text(".digest"))
    with tab.expect_file_chooser() as choosing:
        tab.press("Byt lista")
    choosing.value.set_files({"name": "tom.csv", "mimeType": "text/csv", "buffer": b""})
    tab.says("Filen är tom")
    tab.reload()
    tab.shows(BAD, [FINE])

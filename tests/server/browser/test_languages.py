import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

import vihje
from vihje.document import EVENT_KINDS

PACKAGE = Path(vihje.__file__).parent
STATIC = PACKAGE / "server" / "static"
GERMAN = "Die Bibliothek verleiht den Kindern jeden Tag viele schöne Bücher und auch Zeitungen."


def messages(language):
    return json.loads((STATIC / "locales" / f"{language}.json").read_bytes())


def found_in(pattern, suffix):
    sources = (path.read_text("utf-8") for path in PACKAGE.rglob(f"*.{suffix}"))
    return {match for source in sources for match in re.findall(pattern, source)}


@pytest.mark.parametrize("language", ["fi", "sv", "et"])
def test_a_translation_has_every_message_and_its_placeholders(language):
    def placeholders(texts):
        return {key: set(re.findall(r"\{\w+\}", str(text))) for key, text in texts.items()}

    assert placeholders(messages(language)) == placeholders(messages("en"))


def test_every_key_and_every_code_of_an_error_has_a_message():
    used = found_in(r'\b(?:t|note)\("([^"]+)"', "js")
    codes = found_in(r'(?:\bcode=|Notice\()"([a-z-]{3,})"', "py")
    assert len(used) > 50 and len(codes) > 8
    used |= {f"problem.{code}" for code in codes} | {f"event.{kind}" for kind in EVENT_KINDS}
    assert used - messages("en").keys() == set()


@pytest.mark.parametrize("language", ["fi", "sv", "et"])
def test_a_cause_is_given_in_the_browsers_language(serve, visit, language):
    tab, own = visit(serve(), locale=language, refused=True), messages(language)
    tab.shows("h1", own["open.title"])
    tab.drop({"rikki.docx": "PK?", "saksaa.txt": GERMAN})
    for place, cause in ("#alert", "problem.broken"), (".warning", "problem.language"):
        tab.says(own[cause], place)
        expect(tab.locator(f"{place} [lang=en]")).to_be_hidden()


def test_choosing_a_language_keeps_the_typed_text(serve, visit):
    tab = visit(serve(), locale="et-EE")
    tab.get_by_role("textbox").fill(GERMAN)
    tab.get_by_label("Keel").select_option("Suomi")
    tab.shows("h1", "Tarkista dokumentti")
    expect(tab.get_by_role("textbox")).to_have_value(GERMAN)
    tab.reload()
    expect(tab.locator("html")).to_have_attribute("lang", "fi")

import json
import re
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from vihje.subjects import learned

LIBRARY = "Kirjasto lainaa lapsille kirjoja, ja linnut pesivät sen katolla."
SCRIPT = "<script>alert(1)</script><img src=x onerror=alert(2)>"
TOKEN = "avain" * 8


def test_subjects_are_decided_by_keyboard_and_exported(serve, visit):
    tab = visit(client := serve())
    tab.paste()
    tab.shows(".name", ["Köliranta Oy"])  # after two emoji
    first, second, third = tab.locator(".row h3").all_inner_texts()[:3]
    tab.locator(".row", has_text="konkurssit").focus()
    tab.shows(".highlight", ["konkurssiin"])
    assert client.get("/api/archive/search").json()["total"] == 0

    tab.locator(".row").first.focus()
    tab.keyboard.type("arau")
    tab.shows("#status", "Undone.")
    tab.shows(".row:focus h3", third)
    tab.keyboard.type("skirjast\n")  # the k, r, j, a and s of the word are no shortcuts
    expect(tab.verdicts("accept")).to_have_text([first, "kirjastot"])
    tab.reload()
    expect(tab.verdicts("reject")).to_have_text([second])

    tab.follow("Review")
    record = json.loads(tab.download("Subjects").read_bytes())
    assert [subject["label"] for subject in record["subjects"]] == [first, "kirjastot"]
    assert [subject["label"] for subject in record["rejected_subjects"]] == [second]


def test_the_box_is_empty_for_the_next_text_and_a_known_one_brings_its_decisions(serve, visit):
    tab = visit(serve())
    tab.paste(LIBRARY)
    tab.keyboard.type("a")
    expect(tab.verdicts("accept")).to_have_count(1)
    tab.follow("Review")
    expect(tab.get_by_role("textbox")).to_have_value("")
    tab.drop({"toinen nimi.txt": LIBRARY})
    expect(tab.verdicts("accept")).to_have_count(1)


def test_a_decision_can_be_withdrawn_after_any_other_visit(news, visit):
    tab = visit(news, "/#/review?number=1")
    tab.wait()
    tab.keyboard.type("3l")
    tab.get_by_role("option", name="No one in the register").click()
    expect(tab.locator(".checked")).to_have_count(2)
    tab.go("review?number=2")
    tab.go("review?number=1")
    tab.keyboard.type("u")
    expect(tab.locator(".checked")).to_have_count(1)
    tab.reload()
    tab.get_by_title("Withdraw the decision on the link").click()
    expect(tab.locator(".checked")).to_have_count(0)
    assert not news.get("/api/archive/documents/1").json()["reviewed"]


def test_organisations_are_linked_unlinked_and_removed(serve, visit, story, store_stories):
    record = story("Aavan sakko jäi voimaan.", None, "Kaisla ja Ruoko", Aavan="negative")
    record["organisations"][0] |= {"name": "Aava Oy", "code": "1"}
    record["organisations"] += story(".", Kaisla="neutral", Ruoko="positive")["organisations"]
    store_stories(client := serve(), record)

    def stored():
        found = client.get("/api/archive/documents/1").json()["document"]["organisations"]
        return [(one["code"], one["sentiment"]["label"]) for one in found]

    tab = visit(client, "/#/review?number=1")
    tab.wait()
    tab.keyboard.type("l")
    tab.get_by_role("option", name="No one in the register").click()
    tab.shows(".row h3", ["Aava", "Kaisla", "Ruoko"])
    for names in ["Aava", "Puhurinta Oy", "Ruoko"], ["Aava", "Puhurinta Oy", "Puhurinta Oy"]:
        tab.keyboard.type("jlpuhur\n")
        tab.shows(".row h3", names)
    tab.keyboard.type("1kkx")
    expect(tab.verdicts("reject")).to_have_text(["Aava"])
    assert stored() == [("9900007-7", "neutral"), ("9900007-7", "negative")]

    tab.keyboard.type("uuuuuu")
    tab.shows("#status", "Nothing to undo.")
    assert stored() == [("1", "negative"), ("KAISLA", "neutral"), ("RUOKO", "positive")]


def test_every_decision_that_was_not_stored_is_named(serve, visit):
    tab = visit(serve(), refused=True)
    request = tab.hold("**/subjects*")
    tab.paste()
    labels = tab.locator(".row h3").all_inner_texts()[:3]
    tab.keyboard.type("aaa")
    expect(tab.locator(".row[aria-busy=true]")).to_have_count(3)
    tab.says("Saving…", "#busy")
    request().abort()
    request().abort()
    request().continue_()
    expect(tab.verdicts("accept")).to_have_text(labels[2:])
    tab.shows("#alert strong", [f"Not saved (Accepted: {label})" for label in labels[:2]])
    tab.says("The server does not answer")


def test_a_decision_is_saved_while_the_model_is_away_and_learned_later(serve, visit, model):
    tab = visit(serve(subjects=model, allow_learn=True))
    tab.paste()
    away = model.rename(model.with_name("away"))
    tab.keyboard.type("a")
    tab.says("the model could not be reached")
    expect(tab.verdicts("accept")).to_have_count(1)
    assert "Not saved" not in tab.inner_text("#alert")
    away.rename(model)
    tab.keyboard.type("a")
    expect(tab.verdicts("accept")).to_have_count(2)
    assert [len(document.subjects) for document in learned(model)] == [2]


def test_a_deletion_does_not_wait_for_another_reader(news, visit, tmp_path):
    tab = visit(news, "/#/review?number=1")
    with closing(sqlite3.connect(tmp_path / "archive.sqlite", isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT count(*) FROM sqlite_master").fetchall()
        tab.press("Delete")
        tab.get_by_role("dialog").get_by_role("button", name="Delete").click()
        tab.says("The document is deleted. Its traces stay")
    tab.shows(".story h2", ["Muutto", "Kiista", "Laiva"])


def test_an_added_subject_comes_into_view(serve, visit, store_stories):
    subjects = [{"uri": f"urn:{n}", "label": f"aihe {n}", "score": 0.9 - n / 20} for n in range(10)]
    store_stories(client := serve(), {"text": LIBRARY, "language": "fi", "subjects": subjects})
    tab = visit(client, "/#/review?number=1", viewport={"width": 1280, "height": 600})
    tab.wait()
    tab.keyboard.type("skirjast\n")
    expect(tab.verdicts("accept")).to_be_in_viewport()


@pytest.fixture
def projects(serve, examples, tmp_path):
    vocabulary = f"subjects = '{examples / 'vocabulary.ttl'}'"
    (config := tmp_path / "vihje.toml").write_text(
        f"[projects.books]\n{vocabulary}\n[projects.theses]\n{vocabulary}"
    )
    return serve(config, only=None, names="rules")


def test_each_tab_has_its_own_project_and_begins_in_a_real_one(projects, visit):
    first = visit(projects)
    expect(first.get_by_label("Project")).to_have_value("books")
    first.paste(LIBRARY)
    second = visit(projects, beside=first)
    second.get_by_label("Project").select_option("theses")
    expect(second.page).to_have_url(re.compile("project=theses"))
    first.keyboard.type("a")
    expect(first.verdicts("accept")).to_have_count(1)
    first.reload()
    expect(first.get_by_label("Project")).to_have_value("books")
    assert projects.get("/api/archive/decisions?project=books").text
    assert not projects.get("/api/archive/decisions?project=theses").text


def test_a_mistyped_token_can_be_cancelled_and_given_again(serve, visit):
    tab = visit(serve(token=TOKEN), "/#/archive", refused=True)
    tab.says("Ask whoever runs", "dialog")
    tab.keyboard.type("wrong\n")
    tab.says("refused that token", "dialog")
    tab.keyboard.press("Escape")
    tab.says("needs the server’s token", "main")
    tab.follow("Review")
    tab.paste()
    tab.keyboard.type("a")
    tab.get_by_label("Token", exact=True).fill(TOKEN)
    tab.press("Continue")
    expect(tab.verdicts("accept")).to_have_count(1)


def test_failures_and_gaps_say_what_to_do(serve, visit):
    tab = visit(serve(None, only="keywords"), "/#/archive", refused=True)
    tab.shows("h1", "The archive is empty")
    advice = {413: "Split it", 429: "is busy", 503: "may still be loading"}
    statuses = iter(advice)

    def refuse(route):
        route.fulfill(status=(status := next(statuses)), json={"status": status})

    tab.route("**/analyze?*", refuse, times=3)
    tab.follow("Review a document")
    tab.get_by_role("textbox").fill(LIBRARY)
    tab.press("Analyze")
    for said in advice.values():
        tab.says(said, "main")
        tab.press("Try again")
    tab.says("Start the server with --subjects", ".findings")


def test_a_long_numeric_id_keeps_its_digits(serve, visit):
    tab = visit(client := serve())
    tab.drop({"viestit.jsonl": json.dumps({"id": 2**62 + 1, "text": LIBRARY})})
    tab.press("Save to the archive")
    expect(tab.page).to_have_url(re.compile("number=1"))
    assert client.get("/api/archive/documents/1").json()["document"]["id"] == 2**62 + 1


def test_what_a_document_says_stays_text(serve, visit, story, store_stories):
    record = story(f"Aava {SCRIPT}.", "2025-01-10", SCRIPT, Aava="negative")
    record["organisations"][0] |= {"name": SCRIPT, "code": "19900011"}
    record |= {"url": "javascript:alert(3)", "topics": [{"label": SCRIPT, "score": 1}]}
    store_stories(client := serve(), record | {"subjects": [{"uri": SCRIPT, "label": SCRIPT}]})
    client.post("/api/archive/watch-list?name=list.txt", content="19900011")
    tab = visit(client)
    for address, places in [
        ("review?number=1", ["article h1", ".prose", ".topics", ".row h3", ".row a"]),
        ("archive", [".story h2", ".snippet", ".named", ".facets"]),
        ("organisation?value=19900011", [".profile h1", "blockquote"]),
        ("digest", [".digest blockquote"]),
    ]:
        tab.go(address)
        for place in places:
            expect(tab.locator(place).first).to_contain_text(SCRIPT)
        expect(tab.locator("main script, main img, main a:not([href^='#'])")).to_have_count(0)

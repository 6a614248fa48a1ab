"""The web app, in a real Chromium against a real server."""

import json
import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

import vihje.server

STATIC = Path(vihje.server.__file__).with_name("static")
CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]
TEXT = "😀🎉 Eilen Köliranta Oy hakeutui konkurssiin. Yhtiön vienti väheni ja velat kasvoivat."
SCRIPT = "<script>alert(1)</script><img src=x onerror=alert(2)>"
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("There is no Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture
def visit(browser):
    """Opens a page, which may call no other host, and log no error but a `refused` request."""
    faults, contexts = [], []

    def open_page(client, path="/", refused=False, **options):
        base = str(client.base_url).rstrip("/")

        def logged(message):
            if message.type == "error" and not (refused and "Failed to load" in message.text):
                faults.append(message.text)

        contexts.append(browser.new_context(**{"locale": "en-GB"} | options))
        page = contexts[-1].new_page()
        page.on("console", logged)
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda sent: sent.url.startswith(f"{base}/") or faults.append(sent.url))
        page.goto(base + path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


def story(text, date, title, **sentiments):
    """A record in which each keyword is a company of the text, or else of the title."""

    def organisation(name, label):
        start, sentence = text.find(name), {"start": 0, "end": text.index(".") + 1}
        mentions = [{"start": start, "end": start + len(name)}] if start >= 0 else []
        sentiment = {"label": label, "score": 0.9, "sentence": sentence if mentions else None}
        return {"name": name, "code": name.upper(), "mentions": mentions, "sentiment": sentiment}

    organisations = [organisation(*pair) for pair in sentiments.items()]
    return {
        "text": text,
        "language": "fi",
        "date": date,
        "title": title,
        "organisations": organisations,
    }


def add(client, *records):
    return [client.post("/api/archive/documents", json=one).json()["number"] for one in records]


@pytest.fixture
def news(serve):
    client = serve()
    add(
        client,
        story(
            "😀 Aava sai sakot. Kaisla valitti.",
            "2025-01-10",
            "Sakot",
            Aava="negative",
            Kaisla="neutral",
        ),
        story("Aava osti uuden laivan.", "2025-04-02", "Laiva", Aava="positive"),
        story("Kaisla selvisi sakolla.", "2025-11-20", "Kiista", Kaisla="negative"),
        story("Aava muuttaa keskustaan.", "2025-12-05", "Muutto", Aava="neutral"),
    )
    return client


def paste(page, text=TEXT):
    page.get_by_role("textbox").fill(text)
    page.keyboard.press("Control+Enter")


def drop(page, name, content):
    make = """([name, content]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([content], name));
        return transfer;
    }"""
    transfer = page.evaluate_handle(make, [name, content])
    page.dispatch_event("main h1", "drop", {"dataTransfer": transfer})


def exported(page, button):
    with page.expect_download() as saving:
        page.get_by_role("button", name=button).click()
    return [json.loads(line) for line in saving.value.path().read_text("utf-8").splitlines()]


def verdicts(page, verdict):
    return page.locator(f"[data-verdict={verdict}] h3")


def test_subjects_are_decided_by_keyboard_and_exported(serve, visit):
    client = serve()
    page = visit(client)
    paste(page)
    expect(page.locator(".name")).to_have_text(["Köliranta Oy"])  # after two emoji
    first, second, third = page.locator(".row h3").all_inner_texts()[:3]
    page.locator(".row", has_text="konkurssit").focus()
    expect(page.locator(".lit")).to_have_text(["konkurssiin"])
    assert client.get("/api/archive/search").json()["total"] == 0

    page.locator(".row").first.focus()
    page.keyboard.type("arau")
    expect(page.locator("#status")).to_have_text("Undone.")
    expect(page.locator(".row:focus h3")).to_have_text(third)
    page.keyboard.type("skirjast\n")  # the k, r, j, a and s of the word are no shortcuts
    expect(verdicts(page, "accept")).to_have_text([first, "kirjastot"])
    page.reload()
    expect(verdicts(page, "reject")).to_have_text([second])

    page.get_by_role("link", name="Review").click()
    (record,) = exported(page, "Subjects")
    assert [subject["label"] for subject in record["subjects"]] == [first, "kirjastot"]
    assert [subject["label"] for subject in record["rejected_subjects"]] == [second]


def test_a_decision_shows_only_once_it_is_stored(serve, visit):
    page, held = visit(serve(), refused=True), []
    page.route("**/subjects?*", lambda route: held.append(route))
    paste(page)
    page.wait_for_selector(".row:focus")
    with page.expect_request("**/subjects?*"):
        page.keyboard.type("aa")
    expect(page.locator(".row[aria-busy=true]")).to_have_count(2)
    expect(verdicts(page, "accept")).to_have_count(0)

    with page.expect_request("**/subjects?*"):
        held[0].abort()
    expect(page.get_by_role("alert")).to_contain_text("The server does not answer")
    held[1].continue_()
    expect(verdicts(page, "accept")).to_have_text([page.locator(".row h3").nth(1).inner_text()])
    expect(page.get_by_role("alert")).to_contain_text("Not saved")


def test_links_and_sentiments_are_corrected_and_undone(serve, visit):
    client = serve()
    record = story(
        "Aava sai sakot.", "2025-01-10", "Kaisla kertoo", Aava="negative", Kaisla="neutral"
    )
    record["organisations"][0]["alternatives"] = [{"name": "Aava Oy", "code": "2"}]
    (number,) = add(client, record)

    def stored():
        found = client.get(f"/api/archive/documents/{number}").json()["document"]["organisations"]
        return [(one["code"], one["sentiment"]["label"]) for one in found]

    page = visit(client, f"/#/review?number={number}")
    names = page.locator(".row h3")
    expect(page.locator(".lit")).to_have_text(["Aava", " sai sakot."])
    page.keyboard.type("3l")
    page.get_by_role("option", name="Aava Oy").click()
    expect(names).to_have_text(["Aava Oy", "Kaisla"])
    page.keyboard.type("j1lpuhur\n")  # Kaisla is named only in the title
    expect(names).to_have_text(["Aava Oy", "Puhurinta Oy"])
    page.keyboard.type("kl")
    page.get_by_role("option", name="No one in the register").click()
    expect(names).to_have_text(["Aava", "Puhurinta Oy"])
    assert stored() == [(None, "positive"), ("9900007-7", "negative")]

    page.keyboard.type("u")
    expect(names).to_have_text(["Aava Oy", "Puhurinta Oy"])
    page.keyboard.type("uuuuu")
    expect(page.locator("#status")).to_have_text("Nothing to undo.")
    assert stored() == [("AAVA", "negative"), ("KAISLA", "neutral")]


def test_a_dropped_table_is_reviewed_row_by_row(serve, visit):
    page = visit(serve(), refused=True)
    drop(page, "kuva.xyz", "?")
    expect(page.get_by_role("alert")).to_contain_text("this kind of file is not read")
    table = f"title;text\nSaha;{TEXT}\nKirjat;Kirjasto lainaa lapsille e-kirjoja."
    drop(page, "uutiset.csv", table)
    expect(page.locator("h1")).to_have_text("Saha")
    page.keyboard.type("rn")
    expect(page.locator("h1")).to_have_text("Kirjat")
    expect(page.locator(".stepper")).to_have_text("2 of 2")
    page.keyboard.type("p")
    expect(verdicts(page, "reject")).to_have_count(1)

    page.get_by_role("link", name="Review").click()
    page.get_by_role("textbox").wait_for()
    drop(page, "uutiset.csv", table)  # on another day
    expect(verdicts(page, "reject")).to_have_count(1)


def test_an_offset_is_never_applied_to_another_text(serve, visit):
    client = serve()
    text = "Puhurinta Oy rakentaa tuulipuiston. " + " ".join(
        f"Voimala {n} valmistuu." for n in range(40)
    )
    add(client, client.post("/api/analyze", json={"text": text}).json())
    page = visit(client)
    paste(page, f"Päivitetty. {text}")
    page.get_by_role("button", name="Negative: Puhurinta Oy").click()
    expect(page.get_by_role("alert")).to_contain_text("Make the decision again")
    expect(page.locator(".prose")).to_have_text(text)
    expect(page.locator(".checked")).to_have_count(0)


def test_a_long_numeric_id_keeps_its_digits(serve, visit):
    client = serve()
    page = visit(client)
    drop(page, "viestit.jsonl", json.dumps({"id": 2**62 + 1, "text": TEXT}))
    page.get_by_role("button", name="Save to the archive").click()
    expect(page).to_have_url(re.compile("number=1"))
    assert client.get("/api/archive/documents/1").json()["document"]["id"] == 2**62 + 1


def test_searches_have_addresses_and_lead_to_review(news, visit):
    page = visit(news, "/#/archive")
    titles = page.locator(".story h2")
    expect(titles).to_have_count(4)
    page.keyboard.type("/sakko\n")
    expect(page.locator("mark")).to_have_text(["sakolla", "sakot"])
    page.locator(".facets").get_by_role("link", name="Aava").click()
    expect(titles).to_have_text(["Sakot"])
    page.reload()
    assert [record["metadata"]["title"] for record in exported(page, "JSONL")] == ["Sakot"]
    page.go_back()
    expect(titles).to_have_text(["Kiista", "Sakot"])

    page.keyboard.type("j\n")
    expect(page.locator("h1")).to_have_text("Kiista")
    page.get_by_role("button", name="Delete").click()
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(page.locator("h1")).to_have_text("Sakot")
    page.go_back()
    expect(titles).to_have_text(["Sakot"])


def test_a_slow_reply_never_replaces_a_newer_one(news, visit):
    page, held = visit(news, "/#/archive"), []
    page.route("**/search?q=sakko*", lambda route: held.append(route))
    with page.expect_request("**/search?q=sakko*"):
        page.get_by_role("searchbox").press_sequentially("sakko\n")
    page.get_by_role("searchbox").fill("laiva")
    with page.expect_event("requestfailed"):
        page.keyboard.press("Enter")
        expect(page.locator(".story h2")).to_have_text(["Laiva"])
        held[0].continue_()
    expect(page.locator(".story h2")).to_have_text(["Laiva"])


def test_an_organisation_is_followed_over_time(news, visit):
    page = visit(news, "/#/organisation", viewport={"width": 360, "height": 700})
    page.get_by_role("link", name="Aava").click()
    expect(page.locator(".totals strong")).to_have_text(["3", "1", "1", "1"])
    expect(page.locator("blockquote")).to_have_text("😀 Aava sai sakot.")
    expect(page.locator(".tally a")).to_have_text(["Kaisla1"])
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.get_by_role("link", name="April 2025: Positive 1").click()
    expect(page.locator(".story h2")).to_have_text(["Laiva"])


def test_what_a_document_says_stays_text(serve, visit):
    client = serve()
    record = story(f"Aava {SCRIPT}.", "2025-01-10", SCRIPT, Aava="negative")
    record["organisations"][0]["name"] = SCRIPT
    record |= {"url": "javascript:alert(3)", "topics": [{"label": SCRIPT, "score": 1}]}
    (number,) = add(client, record | {"subjects": [{"uri": SCRIPT, "label": SCRIPT}]})
    page = visit(client)
    for address, places in [
        (f"review?number={number}", ["article h1", ".prose", ".kicker", ".row h3", ".row a"]),
        ("archive", [".story h2", ".snippet", ".named", ".facets"]),
        ("organisation?value=AAVA", [".profile h1", "blockquote"]),
    ]:
        page.goto(f"{page.url.partition('#')[0]}#/{address}")
        for place in places:
            expect(page.locator(place).first).to_contain_text(SCRIPT)
        expect(page.locator("main script, main img, main a:not([href^='#'])")).to_have_count(0)


def test_failures_and_gaps_say_what_to_do(serve, visit):
    page = visit(serve(config=None, only="keywords", token="avain" * 8), "/#/archive", refused=True)
    for token, said in ("wrong", "Ask whoever runs"), ("avain" * 8, "refused that token"):
        expect(page.get_by_role("dialog")).to_contain_text(said)
        page.keyboard.type(f"{token}\n")
    expect(page.locator("h1")).to_have_text("The archive is empty")

    advice = {413: "Split it", 429: "is busy", 503: "may still be loading"}
    statuses = iter(advice)
    page.route("**/analyze?*", lambda route: route.fulfill(status=next(statuses)), times=3)
    page.get_by_role("link", name="Review a document").click()
    paste(page)
    for said in advice.values():
        expect(page.locator("main")).to_contain_text(said)
        page.keyboard.press("Enter")
    expect(page.locator(".findings")).to_contain_text("Start the server with --subjects")


def test_it_speaks_the_browsers_language_behind_a_prefix(client, visit):
    page, asked = visit(client, "/health", locale="et-EE", refused=True), []

    def proxy(route):
        asked.append(route.request.url)
        route.fulfill(response=route.fetch(url=route.request.url.replace("/vihje/", "/", 1)))

    page.route(re.compile("/(vihje|static|api)/"), proxy)
    page.goto(page.url.replace("health", "vihje/"))
    expect(page.locator("h1")).to_have_text("Vaata dokument üle")
    page.get_by_role("textbox").fill(TEXT)
    page.get_by_role("combobox", name="Keel").select_option("Suomi")
    expect(page.locator("h1")).to_have_text("Tarkista dokumentti")
    expect(page.get_by_role("textbox")).to_have_value(TEXT)
    expect(page.locator("html")).to_have_attribute("lang", "fi")
    page.unroute_all(behavior="wait")
    assert all("/vihje/" in url for url in asked)


def test_every_translation_has_every_message_and_its_blanks():
    def blanks(language):
        source = (STATIC / f"locales/{language}.js").read_text("utf-8")
        messages = re.findall(r'^  "([^"]+)":(.*?)(?=^  "|^})', source, re.MULTILINE | re.DOTALL)
        return {key: set(re.findall(r"\{\w+\}", message)) for key, message in messages}

    code = "".join(path.read_text("utf-8") for path in STATIC.rglob("*.js"))
    used = set(re.findall(r'\b(?:t|note|Problem)\("([^"]+)"', code))
    assert len(used) > 50
    assert used <= blanks("en").keys()
    assert blanks("en") == blanks("fi") == blanks("et")


def test_a_table_gets_advice_that_a_browser_can_follow(serve, visit):
    def drop(rows):
        file = {"name": "rivit.csv", "mimeType": "text/csv", "buffer": rows.encode()}
        page.set_input_files("input[type=file]", file)

    page = visit(serve(), "/#/review", refused=True)
    drop("nro,juttu\n1,Aava sai sakot.\n")
    expect(page.locator("#alert")).to_contain_text("Rename the column")
    assert "--text-column" not in page.locator("#alert").inner_text()
    drop("title,text\nAava sai sakot,\n")
    expect(page.locator("article")).to_contain_text("only a headline")


def test_a_hit_leads_to_a_later_version(serve, visit):
    client, url = serve(), "https://a.example/1"
    add(client, *({"text": f"Sakko on {n} euroa.", "url": url} for n in (400, 40)))
    page = visit(client, "/#/archive")
    page.get_by_role("link", name="A later version").click()
    expect(page.locator("article")).to_contain_text("40 euroa")

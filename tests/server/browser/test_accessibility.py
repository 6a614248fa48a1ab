"""axe-core on every page and dialog, in both themes; and the pages beside the app."""

from types import SimpleNamespace

from axe_playwright_python.sync_playwright import Axe
from click.testing import CliRunner

from vihje.cli import main

TOKEN = "avain" * 8
AXE = Axe().axe_script
RUN = """async (options) => (await axe.run(options)).violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id}: ${target}`))"""


def check(tab):
    if not tab.evaluate("'axe' in window"):
        tab.evaluate(AXE)
    options = {"resultTypes": ["violations"]}
    tab.emulate_media(color_scheme="light")
    assert tab.evaluate(RUN, options) == []
    tab.emulate_media(color_scheme="dark")
    assert tab.evaluate(RUN, options | {"runOnly": ["color-contrast", "link-in-text-block"]}) == []


def test_the_pages(news, visit):
    tab = visit(news, "/#/digest")
    tab.wait()
    check(tab)
    news.post("/api/archive/watch-list?name=list.txt", content="Aava\nKaisla\nTuntematon Oy")
    news.post("/api/archive/marks", json={"numbers": [2], "mark": "seen"})
    for address in "archive?q=sakko&from=2025", "organisation", "organisation?value=AAVA", "digest":
        tab.go(address)
        check(tab)
    tab.get_by_role("button", name="Correct").first.click()
    tab.wait_for_selector("dialog")
    check(tab)


def test_reviewing(serve, visit, examples):
    tab = visit(serve(only=None, names=None), refused=True)
    tab.drop({"kuva.xyz": "?", "uutiset.jsonl": (examples / "news.jsonl").read_text("utf-8")})
    tab.wait_for_selector(".row:focus")
    tab.keyboard.type("ar")
    tab.locator("[data-verdict]").nth(1).wait_for()
    check(tab)
    tab.locator(".row").last.focus()
    for key in "le?":
        tab.keyboard.type(key)
        tab.wait_for_selector("dialog")
        check(tab)
        tab.keyboard.press("Escape")
    for link in "left", "Review":
        tab.follow(link, "#header, footer")
        tab.wait_for_selector(".counts")
        check(tab)


def test_the_console_sends_an_example_with_the_token(serve, visit):
    tab = visit(serve(token=TOKEN), "/docs")
    tab.press("Authorize")
    tab.locator(".modal-ux input").fill(TOKEN)
    assert tab.get_by_role("button", name="Close the dialog").count() == 1
    tab.press("Apply credentials")
    tab.press("Close")
    route = tab.locator(".opblock", has=tab.locator("[data-path='/api/archive/documents']"))
    route.locator(".opblock-summary-control").click()
    tab.press("Execute")
    tab.says('"outcome": "new"', ".live-responses-table")
    tab.says(f"Authorization: Bearer {TOKEN}", ".curl-command")
    check(tab)


def test_a_report_names_its_model_and_has_the_commands_warnings(visit, model, examples, tmp_path):
    foreign = "Die Bibliothek verleiht den Kindern jeden Tag viele schöne Bücher und Zeitungen"
    (german := tmp_path / "saksa.tsv").write_text(f"{foreign}\t<http://example.org/birds>", "utf-8")
    command = ["eval", "subjects", examples / "indexed.tsv", german, "--subjects", model]
    result = CliRunner().invoke(main, [*map(str, command), "--report", str(tmp_path / "r.html")])
    assert result.exit_code == 0, result.output
    tab = visit(SimpleNamespace(base_url=tmp_path.as_uri()), "/r.html")
    tab.says(model.name, "body")
    assert tab.get_by_role("note").count() == 2
    check(tab)

"""Remake the pictures of the web app in docs/: python recipes/screenshots.py

They show real output of examples/vihje.toml. This needs Playwright, and Chromium on the PATH. The
lettering is in Inter if that font is installed.
"""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright

import vihje
from vihje import config
from vihje.server.access import Access
from vihje.server.app import make_app
from vihje.server.running import running

ROOT = Path(__file__).parents[1]
EXAMPLES, DOCS = ROOT / "examples", ROOT / "docs"
CONFIG = EXAMPLES / "vihje.toml"
OFFLINE = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


def photograph(page: Page, url: str) -> None:
    def upload(address: str, name: str) -> None:
        page.goto(f"{url}/#/{address}")
        page.set_input_files("input[type=file]", EXAMPLES / name)

    def shoot(name: str, ready: str, height: int) -> None:
        page.set_viewport_size({"width": 1400, "height": height})
        page.wait_for_selector(ready)
        page.wait_for_selector("#status p", state="detached")
        page.screenshot(path=DOCS / name)

    page.goto(f"{url}/#/organisation?value=19900011")
    shoot("organisation.png", ".chart", 900)

    upload("digest", "clients.csv")
    shoot("digest-page.png", ".digest", 900)

    upload("review", "articles/et-trahv.txt")
    page.wait_for_selector(".row")
    page.keyboard.type("aa")
    page.locator("[data-verdict]").nth(1).wait_for()
    page.locator(".row").nth(1).focus()
    shoot("review.png", ".highlight", 806)

    upload("review", "news.jsonl")
    for place in range(1, 5):
        page.get_by_text(f"{place} of").wait_for()
        page.keyboard.type("d")
    page.get_by_text("5 of").wait_for()
    page.click("a.progress")
    shoot("queue.png", ".queue", 600)


def main() -> None:
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        archive = Path(folder, "archive.sqlite")
        vihje.Analyzer(CONFIG, archive=archive).batch(vihje.read(EXAMPLES / "news.jsonl"))
        settings = config.projects(CONFIG, archive=archive, limit=6, label_language="en")
        with running(make_app(settings, Access()), "127.0.0.1", 0) as url:
            chromium = shutil.which("chromium")
            browser = playwright.chromium.launch(executable_path=chromium, args=[OFFLINE])
            photograph(browser.new_page(locale="en-GB"), url)


if __name__ == "__main__":
    main()

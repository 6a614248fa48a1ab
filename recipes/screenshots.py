"""Remake the pictures of the web app in docs/: python recipes/screenshots.py

They show real output of examples/all-layers.toml. This needs Playwright, and Chromium on the PATH.
"""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright

import vihje
from vihje import config
from vihje.archive import Archive
from vihje.server.access import Access
from vihje.server.app import make_app
from vihje.server.running import running

ROOT = Path(__file__).parents[1]
EXAMPLES, DOCS = ROOT / "examples", ROOT / "docs"
CONFIG = EXAMPLES / "all-layers.toml"
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]


def photograph(page: Page, url: str) -> None:
    def shoot(name: str, ready: str, height: int) -> None:
        page.set_viewport_size({"width": 1400, "height": height})
        page.wait_for_selector(ready)
        page.wait_for_selector("#status p", state="detached")
        page.screenshot(path=DOCS / name)

    page.goto(f"{url}/#/organisation?value=19900011")
    shoot("organisation.png", ".chart", 858)

    page.goto(f"{url}/#/review")
    page.set_input_files("input[type=file]", EXAMPLES / "articles/et-trahv.txt")
    page.wait_for_selector(".row")
    page.keyboard.type("aa")
    page.locator("[data-verdict]").nth(1).wait_for()
    page.locator(".row").nth(1).focus()
    shoot("review.png", ".lit", 806)


def main() -> None:
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        archive = Path(folder, "archive.sqlite")
        news = vihje.Analyzer(CONFIG).stream(vihje.read(EXAMPLES / "news.jsonl"))
        Archive(archive, create=True).add([*news])
        app = make_app(
            config.projects(CONFIG, archive=archive, limit=6, label_language="en"), Access()
        )
        with running(app, "127.0.0.1", 0) as url:
            chromium = shutil.which("chromium")
            browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
            photograph(browser.new_page(), url)


if __name__ == "__main__":
    main()

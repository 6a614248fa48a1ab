"""How soon the web app shows a page or a decision: prints a table of docs/measurements/server.md.

    python benchmarks/pages.py ARCHIVE [more options of vihje serve]

ARCHIVE is the one of 100,000 documents that benchmarks/archive.py builds. It gains a watch list,
and every decision is withdrawn again. Times are taken in Chromium, from the click or the key to the
first frame that has the result. Each page is opened on different content each time.
"""

import os
import shutil
import sys
from collections import defaultdict
from datetime import datetime
from tempfile import TemporaryDirectory
from urllib.parse import quote

import httpx
import numpy as np
from load import HOST, SERVE, server
from playwright.sync_api import Page, sync_playwright

from vihje.archive import Archive

TIMES, WATCHED = 12, 1000
OFFLINE = f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {HOST}"
# Acts, and resolves to the milliseconds until something is no longer busy and has been drawn.
TIMED = """([hash, key]) => new Promise((done, fail) => {
    setTimeout(fail, 20000, `Nothing came of ${hash || key}`);
    const start = performance.now();
    const watcher = new MutationObserver(() => {
        if (document.querySelector("[aria-busy=true], #busy p")) return;
        watcher.disconnect();
        requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
    });
    watcher.observe(document.body, { subtree: true, childList: true, attributes: true });
    if (hash) location.hash = hash;
    else document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
})"""

# Runs before the app. `drawn` resolves to the milliseconds from the navigation to the first page.
DRAWN = """window.drawn = new Promise((done) => new MutationObserver(() => {
    if (!document.querySelector("main[aria-busy=false]")) return;
    requestAnimationFrame(() => setTimeout(() => done(performance.now())));
}).observe(document, { subtree: true, attributeFilter: ["aria-busy"] }))"""


def measure(page: Page, archive: Archive) -> dict[str, list[float]]:
    times = defaultdict(list)

    def timed(name: str, address: str = "", key: str = "") -> None:
        times[name].append(page.evaluate(TIMED, [address and f"#/{address}", key]))
        assert not page.locator("[role=alert] p").count(), page.inner_text("body")

    hits, companies = archive.search("", limit=TIMES).hits, archive.organisations("", TIMES)
    for turn, (hit, company) in enumerate(zip(hits, companies, strict=True)):
        word = max(hit.snippet.text.split(), key=lambda word: word.isalpha() * len(word))
        timed("Archive, all stories", f"archive?offset={20 * turn}")
        timed("Archive, a word", f"archive?q={quote(word)}")
        timed("Archive, two facets", f"archive?organisation={company.value}&sentiment=negative")
        page.reload()
        times["The same, with the whole app reloaded"].append(page.evaluate("drawn"))
        timed("Organisations", f"organisation?q={quote(company.label[:3])}")
        timed("An organisation", f"organisation?value={company.value}")
        timed("Digest of a day", "digest")
        timed("Review", f"review?number={hit.number}")
        timed("Accepting a subject", key="a")
        timed("Undoing a decision", key="u")
        page.locator(".row").last.focus()
        timed("Correcting a sentiment", key="1")
        timed("Undoing a decision", key="u")
    return times


def main(path: str, *options: str) -> None:
    archive = Archive(path)
    today = datetime.fromisoformat(archive.search("", limit=1).hits[0].arrived).timestamp() + 3600
    watched = [f"{one.label}\t{one.value}" for one in archive.organisations("", WATCHED)]
    table = "\n".join(["name\tcode", *watched])
    command = [*SERVE, "--archive", path, *options]
    with (
        TemporaryDirectory() as feedback,  # in place of the user's own, for a model that may learn
        server(command, "/ready", env=os.environ | {"VIHJE_DATA": feedback}) as (port, _),
        sync_playwright() as playwright,
    ):
        url = f"http://{HOST}:{port}"
        httpx.post(f"{url}/api/archive/watch-list?name=list.tsv", content=table, trust_env=False)
        chromium = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=[OFFLINE]
        )
        page = chromium.new_page()
        page.add_init_script(f"Date.now = () => {1000 * today}")  # the archive's last morning
        page.add_init_script(DRAWN)
        page.goto(url)
        page.wait_for_selector("textarea")
        times = measure(page, archive)
    print("| | Median | Slowest |\n|---|--:|--:|")
    for name, own in times.items():
        print(f"| {name} | {np.median(own):.0f} ms | {max(own):.0f} ms |")


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)

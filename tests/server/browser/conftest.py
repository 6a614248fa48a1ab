"""The web app in a real Chromium, against a real server."""

import shutil
from functools import partial

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = "chromium", "chromium-browser", "google-chrome"
OFFLINE = "--host-resolver-rules=MAP vihje.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
NEWS = "😀🎉 Köliranta Oy hakeutui eilen konkurssiin. Yhtiön vienti väheni ja velat kasvoivat."
TRANSFER = """(files) => {
    const transfer = new DataTransfer();
    for (const [name, content] of files) transfer.items.add(new File([content], name));
    return transfer;
}"""
expect.set_options(timeout=30_000)


class Tab:
    """A Playwright page, with the things that a user of the app does often."""

    def __init__(self, page):
        self.page = page

    def __getattr__(self, name):
        return getattr(self.page, name)

    def go(self, address):
        """Within the app, with no reload."""
        self.evaluate(
            "(hash) => new Promise((done) => { onhashchange = done; location.hash = hash; })",
            f"#/{address}",
        )
        self.wait()

    def wait(self):
        self.wait_for_selector("main[aria-busy=false]")

    def press(self, name):
        self.get_by_role("button", name=name, exact=True).click()

    def follow(self, name, within="body"):
        self.locator(within).get_by_role("link", name=name).click()

    def paste(self, text=NEWS):
        self.get_by_role("textbox").fill(text)
        self.keyboard.press("Control+Enter")
        self.wait_for_selector(".editor")

    def drop(self, files):
        transfer = self.evaluate_handle(TRANSFER, [*map(list, files.items())])
        self.dispatch_event("main h1", "drop", {"dataTransfer": transfer})

    def download(self, button):
        with self.expect_download() as saving:
            self.press(button)
        return saving.value.path()

    def hold(self, pattern):
        """Holds back the requests that match. Gives a function that waits for the next of them."""
        held = []
        self.route(pattern, lambda route: held.append(route))

        def take():
            for _ in range(1500):
                if held:
                    return held.pop(0)
                self.wait_for_timeout(20)
            return pytest.fail(f"Nothing asked for {pattern}")

        return take

    def verdicts(self, verdict):
        return self.locator(f"[data-verdict={verdict}] h3")

    def shows(self, selector, texts):
        expect(self.locator(selector)).to_have_text(texts)

    def says(self, text, within="#alert"):
        expect(self.locator(within)).to_contain_text(text)


@pytest.fixture(scope="package")
def browser():
    if not (program := next(filter(None, map(shutil.which, CHROMIUM)), None)):
        pytest.skip("There is no Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=[OFFLINE])


@pytest.fixture
def visit(browser):
    """Opens a tab, which may call no other host, and log no error but a `refused` request."""
    faults, contexts = [], []

    def open_tab(client, path="/", refused=False, beside=None, **options):
        base = str(client.base_url).rstrip("/")

        def logged(message):
            if message.type == "error" and not (refused and "Failed to load" in message.text):
                faults.append(message.text)

        if not beside:
            contexts.append(browser.new_context(**{"locale": "en-GB"} | options))
        page = (beside.context if beside else contexts[-1]).new_page()
        page.on("console", logged)
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda sent: sent.url.startswith(f"{base}/") or faults.append(sent.url))
        page.goto(base + path)
        return Tab(page)

    yield open_tab
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def serve(serve):
    """With no neural network, unless a test asks."""
    return partial(serve, only="subjects,keywords,names,organisations", names="rules")


@pytest.fixture
def news(serve, store_stories, story):
    client = serve()
    fined = story("😀 Aava sai sakot. Kaisla valitti.", "2025-01-10", "Sakot", Aava="negative")
    fined["organisations"][0]["events"] = [{"kind": "fines and sanctions", "score": 0.9}]
    fined["organisations"] += story(fined["text"], Kaisla="neutral")["organisations"]
    store_stories(
        client,
        fined,
        story("Aava osti uuden laivan.", "2025-04-02", "Laiva", Aava="positive"),
        story("Kaisla selvisi sakolla.", "2025-11-20", "Kiista", Kaisla="negative"),
        story("Aava muuttaa keskustaan.", "2025-12-05", "Muutto", Aava="neutral"),
    )
    return client

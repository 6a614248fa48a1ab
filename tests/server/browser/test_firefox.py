"""The main paths in Firefox, through its own driver, since Playwright needs a patched Firefox."""

import shutil

import pytest

marionette = pytest.importorskip("marionette_driver")
FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
ENTER = marionette.keys.Keys.ENTER
pytestmark = pytest.mark.skipif(not FIREFOX, reason="There is no Firefox on the PATH")


@pytest.fixture
def firefox(tmp_path, free_port):
    preferences = {
        "network.dns.disabled": True,
        "intl.accept_languages": "en",
        "fission.autostart": False,
    }
    driver = marionette.marionette.Marionette(
        *("127.0.0.1", free_port()),
        app="fxdesktop",
        bin=FIREFOX,
        headless=True,
        prefs=preferences,
        workspace=str(tmp_path),
        gecko_log=str(tmp_path / "gecko.log"),
    )
    try:
        driver.start_session({"strictFileInteractability": False})
        driver.timeout.implicit = 30
        yield driver
    finally:
        driver.cleanup()


def test_the_main_paths_in_firefox(news, firefox, tmp_path):
    def find(selector):
        return firefox.find_element("css selector", selector)

    def see(selector, text):
        wait = marionette.Wait(
            firefox, 30, ignored_exceptions=marionette.errors.StaleElementException
        )
        wait.until(lambda _: text in find(selector).text, message=f"{selector}: {text}")

    def upload(name, content):
        (tmp_path / name).write_text(content, "utf-8")
        find("input[type=file]").send_keys(str(tmp_path / name))

    def type_in(keys):
        firefox.actions.sequence("key", "keyboard").send_keys(keys).perform()

    firefox.navigate(str(news.base_url))
    upload("kirjat.csv", "title;text\nLinnut;Linnut muuttavat keväällä.\nKirjat;Kirjasto lainaa.")
    see(".row:focus h3", "linnut")
    type_in("a")
    see("[data-verdict=accept] h3", "linnut")
    type_in("skirjast" + ENTER)
    see("[data-verdict=accept]:focus h3", "kirjastot")
    type_in("n")
    see("h1", "Kirjat")
    firefox.refresh()
    see(".toolbar", "1 left")

    find("#to-archive").click()
    find("#q").send_keys("sakko" + ENTER)
    see(".total", "2 stories")
    find(".story:last-child .named a").click()
    see("h1", "Aava")
    assert find(".chart rect.negative").rect["height"] > 20

    find("#to-digest").click()
    see("h1", "Follow your companies")
    upload("asiakkaat.txt", "Aava")
    see("section.bad blockquote", "Aava sai sakot.")
    find("section.bad [aria-pressed=false]").click()
    see(".seen blockquote", "Aava sai sakot.")
    assert find("#alert").text == ""

"""The app behind nginx on loopback, and its exports in LibreOffice."""

import re
import shutil
import socket
import subprocess
from pathlib import Path
from types import SimpleNamespace

import lxml.etree
import pytest
from playwright.sync_api import expect

from vihje.server.access import Access

TOKEN = "avain" * 8
LETTERS = "Åke Jõgi söi šokolaadia Pärnussa, ja žürii kiitti."
MANUAL = Path(__file__).parents[3] / "docs" / "server.md"
NGINX = """daemon off; master_process off; pid nginx.pid; events {}
http { access_log off; %s %s }"""


def program(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"No {names[0]}")


def test_libreoffice_reads_the_exports_letters(serve, story, store_stories, tmp_path):
    office = program("soffice", "libreoffice")
    store_stories(client := serve(), story(LETTERS, title="=1+1", Jõgi="negative"))
    client.post("/api/archive/watch-list?name=list.txt", content="Jõgi")
    routes = {"a.csv": "export?format=csv", "b.xlsx": "export?format=xlsx"}
    routes["c.xlsx"] = "digest/export?format=xlsx"
    for name, route in routes.items():
        (tmp_path / name).write_bytes(client.get(f"/api/archive/{route}").content)
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    # As in the import dialog: commas, double quotes, and an encoding that is left to be detected.
    for files in ["--infilter=CSV:44,34,0", "a.csv"], ["b.xlsx", "c.xlsx"]:
        command = [office, profile, "--headless", "--convert-to", "fods", *files]
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    for name in routes:
        book = lxml.etree.parse((tmp_path / name).with_suffix(".fods"))
        assert LETTERS in ["".join(cell.itertext()) for cell in book.iter("{*}p")]
        assert not book.xpath("//@*[local-name() = 'formula']")


@pytest.fixture
def proxied(serve, tmp_path, free_port, until):
    """The address of a server behind the nginx configuration of the manual."""
    nginx, openssl = program("nginx", "/usr/sbin/nginx"), program("openssl")
    client, port = serve(access=Access(token=TOKEN, hosts=("vihje.test",))), free_port()
    certify = (
        "req -x509 -newkey rsa:2048 -nodes -subj /CN=vihje.test -keyout vihje.key -out vihje.crt"
    )
    subprocess.run([openssl, *certify.split()], cwd=tmp_path, check=True, capture_output=True)
    (server,) = re.findall(r"(?s)```nginx\n(.*?)```", MANUAL.read_text("utf-8"))
    assert server.count("listen") == server.count("listen 443 ") == server.count(":5000/") == 1
    server = server.replace("listen 443", f"listen 127.0.0.1:{port}")
    server = server.replace(":5000/", f":{client.base_url.port}/")
    kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
    folders = " ".join(f"{kind}_temp_path {kind};" for kind in kinds)
    (tmp_path / "nginx.conf").write_text(NGINX % (folders, server))

    def is_listening():
        assert process.poll() is None
        with socket.socket() as probe:
            return not probe.connect_ex(("127.0.0.1", port))

    with subprocess.Popen([nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            until(is_listening)
            yield SimpleNamespace(base_url=f"https://vihje.test:{port}/vihje")
        finally:
            process.terminate()


def test_behind_an_https_proxy_under_a_prefix_with_a_token(proxied, visit):
    tab = visit(proxied, refused=True, ignore_https_errors=True)
    tab.drop({"pitkä.jsonl": '{"text": "Linnut muuttavat keväällä."}' + " " * 2_000_000})
    tab.press("Accept: linnut")
    tab.get_by_label("Token", exact=True).fill(TOKEN)
    tab.press("Continue")
    expect(tab.verdicts("accept")).to_have_text(["linnut"])
    tab.follow("Archive")
    assert "keväällä" in tab.download("CSV").read_text("utf-8")

    assert tab.evaluate("fetch('api/archive/search').then(({ status }) => status)") == 401
    manifest = tab.evaluate("fetch('reconcile/default/register').then((reply) => reply.json())")
    service = f"{proxied.base_url}/reconcile/default/register"
    assert manifest["suggest"]["entity"]["service_url"] == service

    tab.goto(f"{proxied.base_url}/docs")
    tab.locator("[data-path='/health']").click()
    tab.press("Execute")
    tab.says(f"{proxied.base_url}/health", ".request-url")
    tab.says('"ok"', ".live-responses-table")

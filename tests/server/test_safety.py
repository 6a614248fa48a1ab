import logging
from concurrent.futures import ThreadPoolExecutor

import pytest

from vihje.document import Document
from vihje.errors import VihjeError
from vihje.server import batching, bodies, middleware
from vihje.server.access import Access

TOKEN = "a-token-of-some-length"
BEARER = {"Authorization": f"Bearer {TOKEN}"}
RECORD = {"text": "Kissat kehräävät."}
FOREIGN = {"Origin": "https://example.com", "Sec-Fetch-Site": "cross-site"}


@pytest.fixture
def keywords(serve):
    return lambda **access: serve(None, access=Access(**access), only="keywords")


@pytest.mark.parametrize(
    ("access", "named"),
    [
        *(({"host": host}, "needs a token") for host in ("0.0.0.0", "::", "", "192.0.2.1")),
        ({"host": "localhost.example.org"}, "needs a token"),
        ({"hosts": ("vihje.example.org",)}, "needs a token"),
        ({"host": "0.0.0.0", "token": "short"}, "16 ASCII characters"),
        ({"origins": ("example.org",)}, "not an origin"),
    ],
)
def test_unsafe_settings_are_refused(access, named):
    with pytest.raises(VihjeError, match=named):
        Access(**access)


def test_the_archive_and_every_write_need_the_token(keywords):
    client = keywords(host="0.0.0.0", token=TOKEN)
    paths = client.get("/openapi.json").json()["paths"]
    private = [(m, p) for p in paths for m in paths[p] if "archive" in p or p.endswith("/learn")]
    assert len(private) > 5
    for method, path in private:
        address = path.format(number=1, project_id="default")
        for headers in {}, {"Authorization": "Bearer wrong"}, {"Authorization": TOKEN}:
            assert client.request(method, address, json=[], headers=headers).status_code == 401
        assert client.request(method, address, json=[], headers=BEARER).status_code != 401
    assert client.post("/api/analyze", json=RECORD).status_code == 200
    assert client.get("/api/projects").json()["token"]


def test_evidence_names_archived_documents_only_to_those_with_the_token(serve, model):
    client = serve(None, token=TOKEN, subjects=model, allow_learn=True, only="subjects")
    record = {"id": "salainen.pdf", "language": "fi", "text": "Sepelsieppo pesii pöntössä"}
    client.post("/api/archive/documents", json=record, headers=BEARER)
    decision = {"uri": "http://example.org/birds", "verdict": "add"}
    client.post("/api/archive/documents/1/subjects", json=decision, headers=BEARER)
    asked = {"url": "/api/analyze?explain=true", "json": [record["text"]]}
    assert "salainen" in client.post(**asked, headers=BEARER).text
    assert "salainen" not in client.post(**asked).text


def test_a_proxy_does_not_open_an_archive_that_has_no_token(client):
    assert client.get("/api/archive/search").status_code == 200
    proxied = {"X-Forwarded-For": "192.0.2.1"}
    assert client.get("/api/archive/search", headers=proxied).status_code == 403


def test_foreign_hosts_are_refused(client, keywords):
    def answered(server):
        hosts = "localhost:1", "[::1]:1", "192.0.2.1", "vihje.example.org:1", "example.com", "[", ""
        return [h for h in hosts if server.get("/health", headers={"Host": h}).status_code != 403]

    assert answered(client) == ["localhost:1", "[::1]:1"]
    assert answered(keywords(host="0.0.0.0", token=TOKEN))[2:] == ["192.0.2.1"]
    named = keywords(hosts=("Vihje.example.org",), token=TOKEN)
    assert answered(named)[2:] == ["vihje.example.org:1"]


@pytest.mark.parametrize(
    "headers",
    [
        FOREIGN,
        {"Origin": "https://example.com"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1", "Sec-Fetch-Site": "same-site"},
    ],
)
def test_other_sites_cannot_write_or_read(client, headers):
    for path in "/api/archive/documents", "/v1/projects/default/learn", "/api/analyze":
        assert client.post(path, json=RECORD, headers=headers).status_code == 403
    assert client.get("/api/archive/search", headers=headers).status_code == 403
    page = client.get("/", headers=headers)  # a link from elsewhere
    assert page.status_code == 200
    assert "access-control-allow-origin" not in page.headers


def test_the_servers_own_page_may_ask(client):
    own = {"Origin": str(client.base_url).rstrip("/")}
    assert client.post("/api/analyze", json=RECORD, headers=own).status_code == 200


def test_an_allowed_site_gets_suggestions_but_not_the_archive(keywords):
    client = keywords(origins=("https://example.com/",))
    for response in (
        client.options("/api/analyze", headers=FOREIGN),
        client.post("/api/analyze", json=RECORD, headers=FOREIGN),
    ):
        assert response.is_success
        assert response.headers["access-control-allow-origin"] == "https://example.com"
    for path in "/api/archive/documents", "/v1/projects/default/learn":
        assert "site" in client.post(path, json=RECORD, headers=FOREIGN).json()["detail"]


@pytest.mark.parametrize("path", ["/api/analyze", "/v1/detect-language", "/api/archive/documents"])
def test_a_body_past_the_limit_is_refused(client, path):
    parts = [b" " * (bodies.MAX_BODY // 20)] * 21
    assert client.post(path, content=b"".join(parts)).status_code == 413
    assert client.post(path, content=iter(parts)).status_code == 413  # of no declared length


def test_a_full_queue_refuses_and_those_in_it_share_a_batch(keywords, held, until, monkeypatch):
    monkeypatch.setattr(batching, "MAX_WAITING", 3)
    client = keywords()

    def ask(text):
        return client.post("/api/analyze", json={"text": text, "language": "fi"})

    with ThreadPoolExecutor(4) as pool:
        first = pool.submit(ask, "seis")
        assert held.reached.wait(120)
        waiting = pool.map(ask, ["kissa", "koira", "hevonen"])
        until(lambda: 'vihje_waiting_requests{lane="quick"} 3' in client.get("/metrics").text)
        refused = ask("lehmä")
        held.release.set()
    assert (refused.status_code, refused.headers["retry-after"]) == (429, "1")
    assert [r.json()["text"] for r in [first.result(), *waiting]] == [
        *("seis", "kissa", "koira", "hevonen")
    ]
    assert held.batches[-2:] == [1, 3]


def test_a_long_document_holds_up_no_short_one(serve, held, monkeypatch):
    monkeypatch.setattr(middleware, "MAX_BUFFERED", 500_000)
    client = serve(jobs=1)
    with ThreadPoolExecutor() as pool:
        long = pool.submit(client.post, "/api/analyze?only=keywords", json=["seis" + " " * 400_000])
        assert held.reached.wait(120)
        assert client.get("/health").status_code == 200
        assert client.post("/api/analyze", json=RECORD).status_code == 200
        assert client.post("/v1/projects/default/suggest", data=RECORD).status_code == 200
        assert client.post("/api/analyze", json=[" " * 400_000]).status_code == 429
        monkeypatch.setattr(middleware, "MAX_OPEN", 1)
        assert [client.get(path).status_code for path in ("/v1/", "/health")] == [429, 200]
        held.release.set()
    assert long.result().status_code == 200


def test_text_stays_out_of_the_log_even_when_a_request_fails(client, caplog, capfd, monkeypatch):
    def broken(document):
        raise KeyError(document.text)

    secret = "salaisuus"
    with caplog.at_level(logging.INFO, "vihje"):
        client.post("/api/analyze", json={"text": {secret: 1}})
        client.get("/api/vocabulary", params={"q": secret})
        monkeypatch.setattr(Document, "to_record", broken)
        failed = client.post("/api/analyze", json={"text": secret})
    assert failed.status_code == 500
    assert "KeyError" in caplog.text
    assert secret not in caplog.text + "".join(capfd.readouterr())


@pytest.mark.parametrize(
    "markup",
    [
        "<rss version='2.0'><channel><item><title>Kissa &own;</title></item></channel></rss>",
        "<record xmlns='http://www.loc.gov/MARC21/slim'><datafield tag='245' ind1='0' ind2='0'>"
        "<subfield code='a'>Kissa &own;</subfield></datafield></record>",
    ],
    ids=["feed", "marc"],
)
def test_an_uploaded_file_cannot_name_another(client, tmp_path, markup):
    (own := tmp_path / "own.txt").write_text("salaisuus")
    content = f"<?xml version='1.0'?><!DOCTYPE x [<!ENTITY own SYSTEM '{own.as_uri()}'>]>{markup}"
    response = client.post("/api/read?name=a.xml", content=content)
    assert response.status_code in (200, 400)
    assert "salaisuus" not in response.text


def test_static_files_stay_in_their_folder(client):
    assert client.get("/static/%2e%2e/app.py").status_code == 404

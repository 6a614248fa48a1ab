import json

import pytest

from vihje.server import search

AT = "/api/archive"
RECORD = {
    "text": "😀 Korvike sai trahvi.",
    "language": "et",
    "title": "=1+1",
    "date": "2026-05-04",
    "subjects": [{"uri": "urn:trahvid", "label": "trahvid", "score": 0.5}],
    "organisations": [
        {
            "name": "Korvike AS",
            "code": "19900028",
            "mentions": [{"start": 2, "end": 9}],
            "sentiment": {"label": "neutral"},
        }
    ],
}


@pytest.fixture
def client(serve):
    client = serve(None, only="keywords")
    client.base_url = client.base_url.join(AT)
    return client


def test_nothing_is_stored_by_looking(client, tmp_path):
    assert client.get("/search?q=trahv").json()["total"] == 0
    assert client.post("/documents?only_known=true", json=RECORD).json() is None
    assert client.get("/documents/1").status_code == 404
    assert list(tmp_path.iterdir()) == []


def test_a_review_from_adding_to_deleting(client):
    assert client.post("/documents", json=RECORD).json()["outcome"] == "new"
    client.post("/documents/1/subjects", json={"uri": "urn:trahvid", "verdict": "reject"})
    added = {"uri": "urn:poed", "label": "poed", "verdict": "add"}
    client.post("/documents/1/subjects", json=added)
    client.post("/documents/1/link", json={"start": 2, "code": "1", "name": "Korvike OÜ"})
    client.post("/documents/1/sentiment", json={"of": "Korvike OÜ", "label": "negative"})
    story = client.post("/documents?only_known=true", json=RECORD).json()
    verdicts = {"urn:trahvid": "reject", "urn:poed": "accept"}
    assert story["decisions"] == {"subjects": verdicts, "links": [0], "sentiments": [0]}
    assert json.loads(client.get("/decisions").text)["rejected_subjects"][0]["label"] == "trahvid"

    (hit,) = client.get("/search?q=trahv&organisation=1&sentiment=negative&to=2026").json()["hits"]
    assert hit["snippet"] == {"text": RECORD["text"], "matches": [[14, 20]]}
    assert client.get("/organisations?q=korv").json()[0]["code"] == "1"
    assert client.get("/organisation?value=1").json()["negative"][0]["sentence"] == RECORD["text"]

    assert client.delete("/documents/1").status_code == 204
    assert client.get("/organisation?value=1").status_code == 404


@pytest.mark.parametrize("body", [{"start": 2}, {"code": None}])
def test_half_a_decision_changes_nothing(client, body):
    client.post("/documents", json=RECORD)
    assert client.post("/documents/1/link", json=body).status_code == 422
    assert client.get("/documents/1").json()["decisions"]["links"] == []


@pytest.mark.parametrize("route", ["search", "export"])
def test_a_misspelt_filter_is_refused(client, route):
    client.post("/documents", json=RECORD)
    assert client.get(f"/{route}?organization=1").status_code == 400
    assert "Korvike" not in client.get(f"/{route}?from=2027&to=2028").text


def test_a_body_that_is_not_called_json_is_told_so(client):
    headers = {"content-type": "application/x-www-form-urlencoded"}
    reply = client.post("/documents", content=json.dumps(RECORD), headers=headers)
    assert (reply.status_code, "Content-Type" in reply.text) == (415, True)


def test_what_was_found_is_exported(client, monkeypatch):
    client.post("/documents", json=RECORD)
    client.post("/documents", json={"text": "Kissa kehrää."})
    reply = client.get("/export?q=trahv")
    assert ",'=1+1," in reply.text and "Kissa" not in reply.text
    assert "vihje-search.csv" in reply.headers["content-disposition"]
    assert client.get("/export?format=xlsx").content.startswith(b"PK")
    monkeypatch.setattr(search, "MAX_EXPORTED", 1)
    assert "vihje search" in client.get("/export?format=jsonl").json()["detail"]


def test_only_a_catalogue_file_is_written_back(client):
    reply = client.post("/reviewed?name=uutiset.csv", content="text\nKissa kehrää.")
    assert (reply.status_code, reply.json()["detail"][:12]) == (400, "uutiset.csv:")


def test_a_watch_list_belongs_to_its_project(serve, tmp_path):
    (config := tmp_path / "vihje.toml").write_text("only = 'keywords'\n[projects.other]")
    client = serve(config)
    client.post(f"{AT}/documents", json=RECORD)
    assert client.post(f"{AT}/watch-list?name=a.txt", content="19900028").json() == []
    assert RECORD["text"] in client.get(f"{AT}/digest").json()["html"]
    assert RECORD["text"] not in client.get(f"{AT}/digest?since=2999-01-01").json()["html"]
    assert client.get(f"{AT}/digest?since=0001-01-01").status_code == 400
    assert client.get(f"{AT}/digest?project=other").json() == {"watch_list": None, "html": None}
    assert client.get(f"{AT}/digest/export?project=other").status_code == 404

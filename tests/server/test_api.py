import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

import vihje
from vihje.document import Document, Organisation, Sentiment
from vihje.errors import VihjeError
from vihje.layer import Layer

NEWS = "Kastemaa Piim AS sai trahvi. Ettevõtte võlad kasvavad ja pankrot ähvardab."
WIND = "Puhurinta Oy rakentaa tuulivoimaa, ja sähkön vienti kasvaa."


def analyze(client, given, **options):
    response = client.post("/api/analyze", json=given, params=options)
    assert response.status_code == 200, response.text
    return response.json()


def test_a_record_gives_what_the_analyzer_gives(client, examples):
    record = {"id": "a1", "text": NEWS, "url": "http://example.org/1"}
    found = analyze(client, record)
    assert found == vihje.Analyzer(examples / "vihje.toml")(record).to_record()
    assert found["metadata"] == {"url": "http://example.org/1"}
    assert found["organisations"][0]["code"] == "19900011"


def test_a_batch_is_answered_in_its_own_shape_and_order(client):
    records = [{"text": "Bolt kasvab"}, {"text": ""}, {"text": " \n"}]
    found = analyze(client, records)
    assert [one["text"] for one in found] == ["Bolt kasvab", "", " \n"]
    assert found[1]["names"] == found[2]["subjects"] == []
    assert analyze(client, {"documents": records}) == {"documents": found}
    assert analyze(client, []) == []


def test_options_hold_for_one_request(client):
    usual = analyze(client, {"text": WIND})
    options = {"only": "subjects,keywords", "limit": 1, "label_language": "EN", "explain": True}
    found = analyze(client, {"text": WIND}, **options)
    assert found.keys() & {"names", "organisations"} == set()
    assert len(found["keywords"]) == len(found["subjects"]) == 1
    assert found["subjects"][0]["label"] != usual["subjects"][0]["label"]
    assert found["subjects"][0]["evidence"]["spans"]
    assert analyze(client, {"documents": [{"text": WIND}], **options}) == {"documents": [found]}
    assert analyze(client, {"text": WIND}, threshold=1)["subjects"] == []
    assert analyze(client, {"text": WIND}, language="et")["language"] == "et"
    assert analyze(client, {"text": WIND}) == usual


def test_eight_clients_get_what_they_would_alone(client):
    asked = [({"text": f"{WIND} {NEWS * (n % 5)}"}, {"limit": n % 2 + 1}) for n in range(24)]
    alone = [analyze(client, record, **options) for record, options in asked]
    with ThreadPoolExecutor(8) as pool:
        together = list(pool.map(lambda pair: analyze(client, pair[0], **pair[1]), asked))
    for one, other in zip(together, alone, strict=True):
        assert [s["uri"] for s in one["subjects"]] == [s["uri"] for s in other["subjects"]]
        assert (one["text"], one["keywords"]) == (other["text"], other["keywords"])


def test_sentiment_is_judged_for_the_organisations_supplied(serve, tmp_path):
    verbs = {"negative": "läks pankrotti", "neutral": "pidas koosoleku", "positive": "sai kasumit"}
    corpus = [
        Document(
            f"{name} {verb}.",
            None,
            "et",
            organisations=[Organisation(name, sentiment=Sentiment(label))],
        )
        for name in ("Velko", "Brimex", "Tarvex", "Lumix", "Orbek", "Nordel")
        for label, verb in verbs.items()
    ]
    vihje.train("sentiment", corpus, tmp_path / "judge", method="bayes")
    client = serve(None, sentiment=tmp_path / "judge")
    listed = [{"name": "Sorvik", "code": "7"}, {"name": "Halmar"}]
    record = {"text": "Halmar sai kasumit. Sorvik läks pankrotti.", "organisations": listed}
    found = analyze(client, record, only="sentiment", language="et")
    judged = [(o["name"], o["code"], o["sentiment"]["label"]) for o in found["organisations"]]
    assert judged == [("Sorvik", "7", "negative"), ("Halmar", None, "positive")]
    assert "names" not in found


def test_topic_labels_are_never_a_path(client, tmp_path):
    (labels := tmp_path / "labels.txt").write_text("salaisuus\nurheilu\n")
    record = {"text": "Hyökkääjä teki voittomaalin ottelun jatkoajalla."}
    found = analyze(client, record, only="topics", topics=str(labels))
    assert [topic["label"] for topic in found["topics"]] == [str(labels)]
    found = analyze(client, record, topics="talous, urheilu")
    assert [topic["label"] for topic in found["topics"]] == ["urheilu", "talous"]
    assert found["keywords"]


@pytest.mark.parametrize("setting", ["subjects", "register", "config", "cluster", "archive"])
def test_no_option_names_a_path(client, examples, setting):
    path = str(examples / "register.csv")
    asked = client.post("/api/analyze", json={"text": NEWS}, params={setting: path})
    wrapped = client.post("/api/analyze", json={"documents": [], setting: path})
    assert asked.status_code == wrapped.status_code == 400


@pytest.mark.parametrize(
    ("query", "body", "status", "named"),
    [
        ("", b'{"text": ', 400, "not JSON"),
        ("", b"[" * 100_000, 400, "not JSON"),
        ("", b'[{"text": "a"}, {"teksts": "b"}]', 400, "item 2"),
        ("", b"7", 400, "array of records"),
        ("", b'{"text": "a", "names": [{"start": "x"}]}', 400, "names.start"),
        ("only=name", b'{"text": "a"}', 400, "Did you mean 'names'"),
        ("topics=a,_", b'{"text": "a"}', 400, "a letter or a digit"),
        ("limit=0", b'{"text": "a"}', 400, "limit"),
        ("threshold=nan", b'{"text": "a"}', 400, "threshold"),
        ("language=de", b'{"text": "a"}', 400, "'de'"),
        ("label_language=de", b'{"text": "a"}', 400, "'de'"),
        ("project=none", b'{"text": "a"}', 404, "default"),
        ("", json.dumps([{"text": ""}] * 1001).encode(), 413, "1,000 documents"),
    ],
    ids=range(13),
)
def test_bad_input_is_named(client, query, body, status, named):
    response = client.post(f"/api/analyze?{query}", content=body)
    assert response.headers["content-type"] == "application/problem+json"
    assert response.status_code == response.json()["status"] == status
    assert named in response.json()["detail"]


def test_json_as_programs_write_it(client):
    body = b'\xef\xbb\xbf{"text": "Kissa \\ud83d", "note": "\\ud83d", "size": [NaN, 1e999]}'
    found = client.post("/api/analyze", content=body).json()
    assert found["text"] == "Kissa \ufffd"
    assert found["metadata"] == {"note": "\ud83d", "size": [None, None]}


def test_a_file_becomes_records(client, examples):
    def read(name, data):
        return client.post("/api/read", params={"name": name}, content=data)

    page = examples / "articles" / "fi-konkurssi.html"
    assert read(page.name, page.read_bytes()).json() == [next(vihje.read(page)).to_record()]
    rows = read("C:\\data\\Uutiset.CSV", "otsikko;teksti\nÄ;Yksi\nÖ;Kaksi\n".encode("cp1252"))
    assert [(r["text"], r["metadata"]["title"]) for r in rows.json()] == [
        ("Yksi", "Ä"),
        ("Kaksi", "Ö"),
    ]
    assert rows.json()[0]["id"].startswith("Uutiset.CSV:")
    assert (
        read(str(page.with_name("et-trahv.txt")), b"Oma teksti").json()[0]["text"] == "Oma teksti"
    )
    for name in "broken.pdf", "program.exe":
        assert read(name, b"%PDF-").status_code == 400
        assert read(name, b"%PDF-").json()["detail"].startswith(name)
    assert read("many.jsonl", b'{"text": "a"}\n' * 1001).status_code == 413


def test_named_projects_add_to_the_top_level(serve, examples, model, tmp_path):
    (config := tmp_path / "vihje.toml").write_text(
        f"""only = ["keywords"]
        [projects.library]
        title = "Kirjasto"
        subjects = "model"
        only = ["subjects"]
        allow_learn = true
        [projects.news]
        register = '{examples / "register.csv"}'
        limit = 1"""
    )
    client = serve(config)
    default, library, news = client.get("/api/projects").json()["projects"]
    assert (default["layers"], default["vocabulary"], default["learn"]) == (["keywords"], 0, 0)
    assert (library["title"], library["vocabulary"], library["learn"]) == ("Kirjasto", 1, 1)
    assert (library["languages"], news["register"]) == (["en", "et", "fi", "sv"], True)
    assert analyze(client, {"text": WIND}, project="library")["subjects"]
    assert len(analyze(client, {"text": WIND}, project="news")["keywords"]) == 1
    assert client.post("/api/analyze?only=subjects", json={"text": WIND}).status_code == 400


def test_subjects_are_served_where_no_encoder_can_be_had(serve, model, monkeypatch):
    tried = []

    def offline(layer, settings, load=Layer.load):
        if not layer.is_neural(settings):
            return load(layer, settings)
        tried.append(layer)
        raise VihjeError("The encoder cannot be downloaded.")

    monkeypatch.setattr(Layer, "load", offline)
    client = serve(None, subjects=model)
    assert client.get("/ready").status_code == 200
    assert client.post("/v1/projects/default/suggest", data={"text": WIND}).json()["results"]
    assert not tried
    refused = client.post("/api/analyze", json={"text": WIND})
    assert (refused.status_code, "downloaded" in refused.text) == (503, True)


def test_metrics_count_by_route(serve):
    client = serve(None, only="keywords")
    analyze(client, [{"text": WIND}] * 3)
    client.get("/v1/projects/salaisuus")
    metrics = client.get("/metrics").text
    assert 'vihje_requests_total{route="/api/analyze",status="200"} 1.0' in metrics
    assert 'vihje_documents_total{lane="quick"} 3.0' in metrics
    assert "salaisuus" not in metrics


@pytest.mark.parametrize("path", ["/", "/docs"])
def test_pages_load_nothing_from_another_host(client, path):
    page = client.get(path)
    assert "default-src 'self'" in page.headers["content-security-policy"]
    links = re.findall(r'(?:src|href)="(?!#|data:)([^"]+)', page.text)
    assert links
    assert "no-cache" in page.headers["cache-control"]  # which names the files that may be kept
    assert all("//" not in link and client.get(link).status_code == 200 for link in links)

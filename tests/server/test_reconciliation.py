import json

import pytest

REGISTER, VOCABULARY = "/reconcile/default/register", "/reconcile/default/vocabulary"
BIRDS = "http://example.org/birds"


def form(*names):
    return {"queries": json.dumps({f"q{n}": {"query": name} for n, name in enumerate(names)})}


def test_type_ahead(client):
    birds = client.get("/api/vocabulary", params={"q": "linn", "language": "en"}).json()[0]
    assert (birds["uri"], birds["label"]) == (BIRDS, "birds")
    (dairy,) = client.get("/api/register", params={"q": "kastem"}).json()
    assert (dairy["name"], dairy["code"]) == ("Kastemaa Piim AS", "19900011")


@pytest.mark.parametrize(
    ("service", "prefix", "found"), [(REGISTER, "Korv", "19900028"), (VOCABULARY, "linn", BIRDS)]
)
def test_the_manifest_leads_to_suggestions(client, service, prefix, found):
    manifest = client.get(service).json()
    assert "0.2" in manifest["versions"]
    assert all(manifest[key] for key in ("name", "identifierSpace", "schemaSpace", "defaultTypes"))
    url = "{service_url}{service_path}".format(**manifest["suggest"]["entity"])
    assert client.get(url, params={"prefix": prefix}).json()["result"][0]["id"] == found
    assert client.get(url, params={"prefix": prefix, "cursor": 50}).json() == {"result": []}


def test_a_column_of_names(client):
    queries = form("AS KASTEMAA PIIM", "Kastemaa", "Tundmatu OÜ", "")
    answer = client.post(REGISTER, data=queries).json()
    assert [[(c["id"], c["match"]) for c in one["result"]] for one in answer.values()] == [
        *([("19900011", True)], [("19900011", False)], [], [])
    ]
    assert answer["q0"]["result"][0]["score"] == 100
    assert client.get(REGISTER, params=queries).json() == answer


def test_a_concept_is_matched_and_can_be_viewed(client):
    queries = {"queries": '{"a": {"query": "Birds", "limit": 1, "type": "x", "properties": []}}'}
    (found,) = client.post(VOCABULARY, data=queries).json()["a"]["result"]
    assert (found["id"], found["match"]) == (BIRDS, True)
    view = client.get(VOCABULARY).json()["view"]["url"]
    assert client.get(view.replace("{{id}}", BIRDS)).headers["location"] == BIRDS
    assert client.get(view.replace("{{id}}", "http://example.com/")).status_code == 404


def test_openrefine_may_read_but_other_sites_may_not(client):
    refine, other = {"Origin": "http://127.0.0.1:3333"}, {"Origin": "https://example.com"}
    answer = client.post(REGISTER, data=form("Korvike"), headers=refine)
    assert answer.headers["access-control-allow-origin"] == refine["Origin"]
    assert client.options(REGISTER, headers=refine).status_code == 204
    assert "access-control-allow-origin" not in client.get(REGISTER, headers=other).headers
    assert client.get("/api/register?q=Korvike", headers=refine).status_code == 403


def test_refusals(client, serve):
    assert client.post(REGISTER, data={"queries": "[1]"}).status_code == 400
    assert client.post(REGISTER, data=form(*"a" * 101)).status_code == 413
    assert serve(None, only="keywords").get(REGISTER).status_code == 404


def test_a_uri_with_a_fragment_is_viewed_whether_or_not_it_is_escaped(serve, tmp_path):
    (vocabulary := tmp_path / "v.tsv").write_text("<http://example.org/voc#c1>\tsahti\n")
    client = serve(None, subjects=vocabulary, language="fi")
    view = client.get(VOCABULARY).json()["view"]["url"].replace("{{id}}", "http://example.org/voc")
    assert client.get(f"{view}%23c1").headers["location"] == "http://example.org/voc#c1"
    assert client.get(f"{view}#c1").headers["location"] == "http://example.org/voc"
    assert client.get(f"{view}/other").status_code == 404


def test_every_vocabulary_is_searched_but_for_excluded_concepts(serve, examples, tmp_path):
    (other := tmp_path / "v.tsv").write_text("<urn:x:castles>\tlinnat\n")
    client = serve(None, subjects=[examples / "vocabulary.ttl", other], exclude=BIRDS)
    found = [one["uri"] for one in client.get("/api/vocabulary?q=linn&language=fi").json()]
    assert "urn:x:castles" in found
    assert BIRDS not in found

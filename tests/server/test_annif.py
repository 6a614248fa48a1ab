"""Annif's protocol, as its own client and a real Annif speak it."""

import os
import subprocess

import pytest
from annif_client import AnnifClient

import vihje
from vihje.subjects import learned

WIND = "Tuulipuisto tuottaa sähköä rannikon kodeille"
BIRDS = "http://example.org/birds"
SUGGEST = "/v1/projects/default/suggest"


@pytest.fixture
def library(serve, model):
    return serve(None, subjects=model)


def theirs(client):
    return AnnifClient(str(client.base_url.join("/v1/")))


def test_the_client_sees_the_project(library):
    client = theirs(library)
    assert client.api_info.keys() == {"title", "version"}
    (project,) = client.projects
    assert project == client.get_project("default")
    assert (project["language"], project["vocab_language"], project["is_trained"]) == (
        "fi",
        "fi",
        1,
    )
    assert library.get("/v1/vocabs").json() == {"vocabs": [project["vocab"]]}
    with pytest.raises(ValueError, match="Unknown project"):
        client.suggest("other", WIND)


def test_the_client_gets_the_analyzers_suggestions(library, model):
    client = theirs(library)
    results = client.suggest("default", WIND)
    subjects = vihje.Analyzer(only="subjects", subjects=model)(WIND).subjects
    assert results == [
        {"uri": s.uri, "label": s.label, "notation": s.notation, "score": s.score} for s in subjects
    ]
    assert client.suggest("default", WIND, limit=0) == []
    assert client.suggest("default", WIND, limit=2**31 - 1)[:2] == results[:2]
    assert client.suggest("default", WIND, threshold=results[1]["score"]) == results[:2]
    documents = [{"text": WIND, "document_id": "a"}, {"text": ""}]
    assert client.suggest_batch("default", documents, limit=2) == [
        {"results": results[:2], "document_id": "a"},
        {"results": [], "document_id": None},
    ]


def test_the_client_detects_a_language(client):
    results = theirs(client).detect_language(WIND, ["et", "fi"])["results"]
    assert results[0]["language"] == "fi"
    assert {one["language"] for one in results} == {"et", "fi", None}
    assert sum(one["score"] for one in results) == pytest.approx(1, abs=0.001)


def test_labels_metadata_and_foreign_text(library):
    def first(**form):
        return library.post(SUGGEST, data=form).json()["results"][0]

    assert first(text="linnut", language="en")["label"] == "birds"
    assert first(text="", metadata_title="linnut")["uri"] == BIRDS
    assert first(text="This is a book in English that is about linnut")["uri"] == BIRDS
    assert first(text="linnut" + " " * 2_000_000)["uri"] == BIRDS


def test_a_vocabulary_reads_each_text_in_its_own_language(client):
    form = {"text": "Linnud lendavad kevadel põhja poole", "language": "et"}
    assert client.post(SUGGEST, data=form).json()["results"][0]["label"] == "linnud"


@pytest.mark.parametrize(
    "form", [{}, *({"text": "a", k: "-1"} for k in ("limit", "threshold", "language"))]
)
def test_a_bad_option_is_400(client, form):
    response = client.post(SUGGEST, data=form)
    assert response.headers["content-type"] == "application/problem+json"
    assert (response.status_code, response.json()["title"]) == (400, "Bad Request")


@pytest.mark.parametrize("text", ["linnut 100%", "linnut ovat 20%edullisempia", "5 % linnut ä"])
def test_a_form_that_is_not_escaped_is_read(library, text):
    response = library.post(SUGGEST, content=f"text={text}&limit=1".encode())
    assert [one["uri"] for one in response.json()["results"]] == [BIRDS]


def test_json_in_place_of_a_form_is_415(client):
    assert client.post(SUGGEST, json={"text": WIND}).status_code == 415


def test_learning_must_be_allowed(library, serve, model):
    text = "Taigarilli ja sepelsieppo pesivät pöntössä"
    indexed = [{"text": text, "subjects": [{"uri": BIRDS, "label": "linnut"}]}]
    assert library.post("/v1/projects/default/learn", json=indexed).status_code == 403
    client = theirs(serve(None, subjects=model, allow_learn=True))
    assert not client.suggest("default", text, threshold=0.5)
    assert client.learn("default", indexed).status_code == 204
    assert client.suggest("default", text, threshold=0.5)[0]["uri"] == BIRDS


def test_a_real_annif_uses_vihje_as_its_backend(annif, library, examples, tmp_path):
    def run(*arguments):
        environment = os.environ | {"no_proxy": "127.0.0.1"}
        options = {"cwd": tmp_path, "env": environment, "encoding": "utf-8", "input": WIND}
        return subprocess.run(
            [annif, *arguments], capture_output=True, check=True, **options
        ).stdout

    (tmp_path / "projects.cfg").write_text(
        "[remote]\nlanguage=fi\nbackend=http\nvocab=example\n"
        f"endpoint={library.base_url.join(SUGGEST)}\n"
    )
    run("load-vocab", "example", examples / "vocabulary.ttl")
    rows = [line.split("\t") for line in run("suggest", "remote", "--limit", "2").splitlines()]
    assert [(row[0], row[1], float(row[-1])) for row in rows] == [
        (f"<{one['uri']}>", one["label"], one["score"])
        for one in theirs(library).suggest("default", WIND, limit=2)
    ]


def test_decisions_teach_the_model_until_the_document_is_deleted(serve, model):
    client = serve(None, subjects=model, allow_learn=True)
    for language, text in ("fi", WIND), ("et", "Tuulepark toodab elektrit"):
        story = client.post("/api/archive/documents", json={"text": text, "language": language})
        path = f"/api/archive/documents/{story.json()['number']}"
        assert client.post(f"{path}/subjects", json={"uri": BIRDS, "verdict": "add"}).is_success
        assert [document.text for document in learned(model)] == [text] * (language == "fi")
        assert client.delete(path).is_success
        assert learned(model) == []


def test_the_packaged_model_answers_as_finto_ai(serve):
    client = theirs(serve(None, subjects="yso"))
    texts = {"fi": ("Kissat kehräävät", "kissa"), "sv": ("Katter spinner", "katt")}
    for code, (text, label) in (texts | {"en": ("Cats purr", "cat")}).items():
        assert client.get_project(f"yso-{code}")["language"] == code
        assert label in [one["label"] for one in client.suggest(f"yso-{code}", text)]

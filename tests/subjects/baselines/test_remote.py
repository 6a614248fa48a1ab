import json
import os
import subprocess
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import httpx
import pytest
from click.testing import CliRunner

import vihje
from vihje.cli import main
from vihje.errors import VihjeError

BIRDS = {"uri": "http://example.org/birds", "score": 0.5}


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture(scope="module")
def project(annif, examples, free_port, tmp_path_factory):
    """The address of a real Annif's TF-IDF project."""
    folder, port = tmp_path_factory.mktemp("annif"), free_port()
    # Empty tables of NLTK's sentence splitter serve, and keep Annif from downloading real ones.
    (punkt := folder / "tokenizers/punkt_tab/english").mkdir(parents=True)
    for name in "abbrev_types.txt", "collocations.tab", "ortho_context.tab", "sent_starters.txt":
        (punkt / name).touch()
    (folder / "projects.cfg").write_text(
        "[news]\nlanguage=fi\nbackend=tfidf\nanalyzer=snowball(finnish)\nvocab=example\n"
    )
    place = {"cwd": folder, "env": os.environ | {"NLTK_DATA": str(folder)}}
    place |= {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    subprocess.check_call([annif, "load-vocab", "example", examples / "vocabulary.ttl"], **place)
    subprocess.check_call([annif, "train", "news", examples / "indexed.tsv"], **place)
    address = f"http://127.0.0.1:{port}/v1/projects/news"
    with subprocess.Popen(
        [annif, "run", "--host", "127.0.0.1", "--port", str(port)], **place
    ) as up:
        try:
            while up.poll() is None:
                with suppress(httpx.ConnectError):
                    httpx.get(address, trust_env=False, timeout=120)
                    break
                time.sleep(0.2)
            yield address
        finally:
            up.terminate()


@pytest.fixture
def mock():
    """A server that answers as Annif does, until a test gives it another `answer`."""

    def answer(handler, count):
        handler.reply(json.dumps([{"results": [BIRDS]}] * count))

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.reply('{"language": "fi"}')

        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            state.calls.append([document["text"] for document in body["documents"]])
            with suppress(ConnectionError):
                state.answer(self, len(body["documents"]))

        def reply(self, content, status=200):
            self.send_response(status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            self.wfile.write(content.encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        address = f"http://127.0.0.1:{server.server_port}/v1/projects/news"
        state = SimpleNamespace(address=address, answer=answer, calls=[])
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield state
        server.shutdown()


def test_a_real_annif_is_a_source(project, train, documents):
    texts = [document.text for document in documents]  # more than fit in one call
    analyzer = vihje.Analyzer(
        only="subjects",
        language="fi",
        limit=100,
        subjects=train("ensemble", source=[project + "/"]),
    )
    results = analyzer.batch(texts)
    for at in 0, 40, len(texts) - 1:
        theirs = httpx.post(f"{project}/suggest", data={"text": texts[at], "limit": 100}).json()
        assert {subject.uri: subject.score for subject in results[at].subjects} == pytest.approx(
            {one["uri"]: one["score"] for one in theirs["results"]}, abs=1e-4
        )


def test_a_real_annif_joins_local_sources(project, train, scores):
    model = train("nn-ensemble", source=[project, "maui"])
    assert scores(model, "Turbiinien lavat ja firmat").keys() >= {"wind-power", "companies"}


def test_a_real_annifs_project_must_fit(project, train):
    with pytest.raises(VihjeError, match="olds: this source answered with HTTP status 404"):
        train("ensemble", source=[project.replace("news", "olds")])
    with pytest.raises(VihjeError, match="this source is for 'fi'"):
        train("ensemble", source=[project], language="sv")


def test_opening_says_where_text_goes_even_from_a_nested_ensemble(mock, train, documents, write):
    inner = train("ensemble", source=[mock.address])
    outer = train("ensemble", documents, source=[inner, "vsm"])
    arguments = [str(write("a.txt", "Kurjet muuttavat")), "--only=subjects", f"--subjects={outer}"]
    result = CliRunner().invoke(main, ["analyze", "--language=fi", *arguments])
    assert result.stderr.count(f"sends the text of each document to {mock.address}") == 1
    assert BIRDS["uri"] in result.stdout


def test_texts_go_as_they_are_but_blank_ones_stay(mock, train, documents):
    analyzer = vihje.Analyzer(
        only="subjects", language="fi", subjects=train("ensemble", source=[mock.address])
    )
    assert {text for call in mock.calls for text in call} == {d.text for d in documents}
    mock.calls.clear()
    results = analyzer.batch(["Kurki, sääksi.", "", " \n"])
    assert [len(result.subjects) for result in results] == [1, 0, 0]
    assert mock.calls == [["Kurki, sääksi."]]


def drip(handler, _count):
    handler.reply("[")
    for _ in range(100):
        time.sleep(0.05)
        handler.wfile.write(b" ")


def answers(*results):
    return lambda handler, count: handler.reply(json.dumps([{"results": results}] * count))


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lambda handler, _: handler.reply("", 503), "HTTP status 503"),
        (lambda handler, _: handler.reply("", 307), "HTTP status 307"),
        (lambda handler, _: None, "this source failed"),
        (lambda handler, _: time.sleep(1.5), "no answer in 1 s"),
        (drip, "no answer in 1 s"),
        (lambda handler, _: handler.reply("<html>Log in</html>"), "not one of Annif's"),
        (lambda handler, _: handler.reply("[]"), "not one of Annif's"),
        (lambda handler, _: handler.reply("[" * 100_000), "not one of Annif's"),
        (answers(BIRDS | {"score": float("nan")}), "not one of Annif's"),
        (answers({"label": "linnut"}), "not one of Annif's"),
    ],
)
def test_a_failing_source_is_an_error_and_no_result(answer, message, mock, train, scores):
    model = train("ensemble", source=[mock.address, "vsm"], options={"timeout": 1, "trials": 0})
    mock.answer = answer
    with pytest.raises(VihjeError, match=f"^{mock.address}: .*{message}"):
        scores(model, "Kurjet muuttavat")


def test_a_project_of_another_vocabulary_is_refused(mock, train):
    mock.answer = answers({"uri": "http://other.example/1", "score": 0.9})
    with pytest.raises(VihjeError, match="suggests no concept of the vocabulary"):
        train("ensemble", source=[mock.address, "vsm"])


def test_a_service_that_is_down(train, free_port):
    with pytest.raises(VihjeError, match=r"this source failed.*Check the address"):
        train("ensemble", source=[f"http://127.0.0.1:{free_port()}/v1/projects/news"])


@pytest.mark.parametrize(
    "edit", [("/news", ""), ("//", "//me:secret@"), ("news", "news?key=secret")]
)
def test_only_a_projects_plain_address_is_kept_in_a_model(edit, mock, train):
    with pytest.raises(VihjeError, match="is not the address of a project") as caught:
        train("ensemble", source=[mock.address.replace(*edit)])
    assert "secret" not in str(caught.value)

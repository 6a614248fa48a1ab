import shutil
import time
from contextlib import ExitStack, contextmanager
from threading import Event
from types import SimpleNamespace

import httpx
import pytest

import vihje
from vihje import config as configuration
from vihje import store
from vihje.keywords.ranking import Keywords
from vihje.server.access import Access
from vihje.server.app import make_app
from vihje.server.running import running


@contextmanager
def served(config, access, **settings):
    """A real server on loopback, whatever address its access rules are for."""
    app = make_app(configuration.projects(config, **settings), access)
    with (
        running(app, "127.0.0.1", 0) as url,
        httpx.Client(base_url=url, timeout=120, trust_env=False) as client,
    ):
        yield client


@pytest.fixture
def serve(examples, tmp_path, monkeypatch):
    """Starts a server with the given settings, and gives a client of it, which has no token."""
    monkeypatch.setattr(store, "mapped", False)
    with ExitStack() as stack:

        def start(config=examples / "vihje.toml", token=None, access=None, **settings):
            settings.setdefault("archive", tmp_path / "archive.sqlite")
            return stack.enter_context(served(config, access or Access(token=token), **settings))

        yield start


@pytest.fixture(scope="session")
def client(examples, tmp_path_factory):
    """Of one server on the example project, for tests that leave it as it is."""
    archive = tmp_path_factory.mktemp("server") / "archive.sqlite"
    with served(examples / "vihje.toml", Access(), archive=archive) as shared:
        yield shared


@pytest.fixture(scope="session")
def trained(examples, tmp_path_factory):
    out = tmp_path_factory.mktemp("trained") / "model"
    vihje.train("subjects", examples / "indexed.tsv", out, vocab=examples / "vocabulary.ttl")
    return out


@pytest.fixture
def model(trained, tmp_path):
    """A Finnish subject model that a test may change."""
    return shutil.copytree(trained, tmp_path / "model")


@pytest.fixture(scope="session")
def until():
    """Waits for something that the server does in its own time."""

    def wait(condition):
        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.02)

    return wait


@pytest.fixture
def held(monkeypatch):
    """Keywords stop at the word `seis` until `release` is set, and note their batches' sizes."""
    state = SimpleNamespace(reached=Event(), release=Event(), batches=[])
    usual = Keywords.__call__

    def call(step, documents):
        state.batches.append(len(documents))
        if any("seis" in document.text for document in documents):
            state.reached.set()
            state.release.wait(120)
        return usual(step, documents)

    monkeypatch.setattr(Keywords, "__call__", call)
    yield state
    state.release.set()


@pytest.fixture(scope="session")
def story():
    """Makes a record in which each keyword is a company of the text, or else of the title."""

    def make(text, date=None, title=None, **sentiments):
        def organisation(name, label):
            start, sentence = text.find(name), {"start": 0, "end": text.index(".") + 1}
            mentions = [{"start": start, "end": start + len(name)}] if start >= 0 else []
            sentiment = {"label": label, "score": 0.9, "sentence": sentence if mentions else None}
            link = {"name": name, "code": name.upper()}
            return link | {"mentions": mentions, "sentiment": sentiment}

        named = [organisation(*pair) for pair in sentiments.items()]
        about = {"language": "fi", "date": date, "title": title}
        return {"text": text, "organisations": named} | about

    return make


@pytest.fixture(scope="session")
def store_stories():
    def add(client, *records):
        return [client.post("/api/archive/documents", json=one).json()["number"] for one in records]

    return add

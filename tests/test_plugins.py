"""Another package adds a layer and a method by entry points, and every interface can use them."""

import json

import pytest
from click.testing import CliRunner
from fastapi.testclient import TestClient

import vihje
from vihje.cli import main
from vihje.config import projects
from vihje.layer import plugins
from vihje.layers import layers
from vihje.server.access import Access
from vihje.server.app import make_app

ENTRY_POINTS = """
[vihje.layers]
initials = toys:INITIALS

[vihje.methods.topics]
longest = toys:Longest
"""
TOYS = '''
from dataclasses import dataclass

import numpy as np

from vihje import Layer

INITIALS = Layer("initials", "toys:Initials", options=("limit",), requires=("keywords",))


@dataclass(frozen=True)
class Initials:
    limit: int
    languages = ("fi", "et")

    def __call__(self, documents):
        return [[k.text[0] for k in document.keywords][: self.limit] for document in documents]


@dataclass(frozen=True)
class Longest:
    """Every document is in the topic with the longest name."""

    names: list[str]

    @dataclass(frozen=True)
    class Options:
        pass

    @classmethod
    def train(cls, corpus, options, *, topics):
        return cls(topics.split(","))

    def predictor(self, *_):
        row = [name == max(self.names, key=len) for name in self.names]
        return lambda documents: np.array([row] * len(documents), np.float32)
'''
TEXT = "Kissat kehräävät."


@pytest.fixture(autouse=True)
def installed(tmp_path, monkeypatch):
    (info := tmp_path / "toys-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: toys\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(ENTRY_POINTS)
    (tmp_path / "toys.py").write_text(TOYS)
    (tmp_path / "kissa.txt").write_text(TEXT, "utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.chdir(tmp_path)
    plugins.cache_clear(), layers.cache_clear()
    yield
    plugins.cache_clear(), layers.cache_clear()


def check(record):
    assert record["metadata"]["initials"] == ["k"]
    assert [topic["label"] for topic in record["topics"]] == ["urheilu"]


def test_from_python():
    vihje.train("topics", [TEXT], "model", method="longest", topics="talous,urheilu")
    check(vihje.Analyzer(topics="model", limit=1)(TEXT).to_record())


def test_from_the_command_line():
    def run(command):
        result = CliRunner().invoke(main, command.split(), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    run("train topics kissa.txt --method longest --topics talous,urheilu --out model")
    check(json.loads(run("analyze kissa.txt --only initials,topics --topics model --limit 1")))


def test_over_http():
    vihje.train("topics", [TEXT], "model", method="longest", topics="talous,urheilu")
    app = make_app(projects(topics="model"), Access())
    with TestClient(app, base_url="http://127.0.0.1") as client:
        reply = client.post("/api/analyze?only=initials,topics&limit=1", json={"text": TEXT})
    check(reply.json())

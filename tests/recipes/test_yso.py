import gzip
import json
import runpy
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from vihje import Analyzer
from vihje.errors import VihjeError


@pytest.fixture
def build(examples):
    return runpy.run_path(str(examples.parent / "recipes" / "yso.py"))["build"]


@pytest.fixture
def corpora(tmp_path, examples):
    """The layout of Annif-corpora, with the link as a server or Windows gives it."""
    lines = (examples / "indexed.tsv").read_bytes().splitlines(keepends=True)
    files = {
        "vocab/yso-skos.ttl": b"yso-release.ttl",
        "vocab/yso-release.ttl": (examples / "vocabulary.ttl").read_bytes(),
        "training/yso-finna-fi-01.tsv.gz": gzip.compress(b"".join(lines[::2])),
        "training/yso-finna-fi-02.tsv.gz": gzip.compress(b"".join(lines[1::2])),
    }
    for name, data in files.items():
        (tmp_path / "corpora" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "corpora" / name).write_bytes(data)
    return tmp_path / "corpora"


@pytest.fixture
def address(corpora):
    handler = partial(SimpleHTTPRequestHandler, directory=corpora)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.mark.parametrize("source", ["corpora", "address"])
def test_a_model_is_built_from_every_part(build, source, request, tmp_path):
    build(str(request.getfixturevalue(source)), tmp_path / "yso")
    card = json.loads((tmp_path / "yso" / "model.json").read_text(encoding="utf-8"))
    assert card["trained_on"] == ["yso-finna-fi-01.tsv.gz", "yso-finna-fi-02.tsv.gz"]
    analyzer = Analyzer(subjects=tmp_path / "yso", only="subjects", language="fi")
    assert analyzer("Tuulivoimaloita rakennetaan").subjects[0].label == "tuulivoima"


def test_missing_files_are_named(build, corpora, address, tmp_path):
    with pytest.raises(VihjeError, match="there is no vocab/"):
        build(address + "elsewhere", tmp_path / "yso")
    (corpora / "training/yso-finna-fi-01.tsv.gz").write_text("version https://git-lfs.example/v1")
    with pytest.raises(VihjeError, match="git lfs pull"):
        build(str(corpora), tmp_path / "yso")
    (corpora / "training/yso-finna-fi-01.tsv.gz").unlink()
    with pytest.raises(VihjeError, match="there is no training/"):
        build(address, tmp_path / "yso")

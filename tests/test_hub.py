import json
import os
import subprocess
import sys
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

import vihje
from vihje.hub import locate

COMMIT = "c" * 40


@pytest.fixture
def hub(examples, tmp_path):
    """A stand-in for the Hugging Face hub, which has the subject model `library/ours`."""
    model = tmp_path / "model"
    vihje.train("subjects", examples / "indexed.tsv", model, vocab=examples / "vocabulary.ttl")
    paths = (path for path in model.rglob("[!.]*") if path.is_file())
    files = {path.relative_to(model).as_posix(): path.read_bytes() for path in paths}
    listing = [
        {"type": "file", "path": name, "rfilename": name, "size": len(data), "oid": COMMIT}
        for name, data in files.items()
    ]

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = files.get(self.path.partition(f"/resolve/{COMMIT}/")[2])
            if self.path.startswith("/api/models/library/ours"):
                info = {"id": "library/ours", "sha": COMMIT, "siblings": listing}
                body = json.dumps(listing if "/tree/" in self.path else info).encode()
            self.send_response(404 if body is None else 200)
            self.send_header("Content-Length", len(body := body or b""))
            self.send_header("ETag", sha256(body).hexdigest())
            self.send_header("X-Repo-Commit", COMMIT)
            self.end_headers()
            self.wfile.write(body if self.command == "GET" else b"")

        do_HEAD = do_GET  # noqa: N815

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()


def test_a_model_is_fetched_by_its_repository_once(hub, tmp_path):
    def analyze(name):
        own = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "NO_PROXY": "127.0.0.1"}
        own |= {"HF_HUB_CACHE": str(tmp_path / "hub"), "HF_HUB_OFFLINE": "0"}
        command = [sys.executable, "-m", "vihje", "analyze", "--only=subjects", "--subjects", name]
        given = {"input": b"Kirjasto on auki.", "cwd": tmp_path, "env": os.environ | own}
        return subprocess.run(command, capture_output=True, timeout=100, **given)

    assert b"no such model could be fetched" in analyze("library/other").stderr
    first = analyze("library/ours").stdout
    assert json.loads(first)["subjects"][0]["label"] == "kirjastot"
    hub.shutdown()
    assert analyze("library/ours").stdout == first


@pytest.mark.parametrize("name", ["yso", "models/typo", "data/yso.ttl", "./a/b", "a/b/c", "/a/b"])
def test_a_path_never_reaches_the_network(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "models").mkdir()
    assert locate(name) == name

"""`vihje serve` as a process."""

import os
import socket
import subprocess
import sys
from contextlib import contextmanager

import httpx
import pytest
from click.testing import CliRunner

from vihje.cli import main

TOKEN = "a-token-of-some-length"


@contextmanager
def process(folder, *options):
    command = [sys.executable, "-m", "vihje", "serve", "--host", "127.0.0.1", "--port", "0"]
    environment = os.environ | {"VIHJE_TOKEN": TOKEN}
    with subprocess.Popen(
        [*command, *options], cwd=folder, env=environment, stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            yield server
        finally:
            server.kill()


def connect(server):
    url = next(line for line in server.stderr if "is ready at" in line).split()[-1]
    return httpx.Client(base_url=url, headers={"Authorization": f"Bearer {TOKEN}"}, trust_env=False)


def test_an_acknowledged_decision_survives_a_kill(tmp_path):
    archive, decision = tmp_path / "vihje-archive.sqlite", {"uri": "x:cats", "verdict": "add"}
    with process(tmp_path) as server, connect(server) as client:
        assert client.get("/api/archive/search", params={"q": "salaisuus"}).json()["total"] == 0
        assert not archive.exists()
        story = client.post("/api/archive/documents", json={"text": "Kissan salaisuus"}).json()
        path = f"/api/archive/documents/{story['number']}"
        assert client.post(f"{path}/subjects", json=decision).status_code == 200
        server.kill()
        assert server.stderr.read() == ""
    with process(tmp_path) as server, connect(server) as client:
        assert client.get(path).json()["decisions"]["subjects"] == {"x:cats": "accept"}
        assert client.get(path, headers={"Authorization": ""}).status_code == 401
        server.terminate()
        assert server.wait() == 0 or sys.platform == "win32"


def test_a_missing_model_stops_it(tmp_path):
    with process(tmp_path, "--subjects", "nothing") as server:
        (line,) = server.stderr
        assert (server.wait(), "nothing" in line) == (1, True)


def test_a_port_in_use_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        with process(tmp_path, "--port", port) as server:
            (line,) = server.stderr
    assert f"port {port}" in line


@pytest.mark.parametrize(
    ("options", "named"),
    [
        (["--host", "0.0.0.0"], "needs a token"),
        (["--allow-host", "vihje.example.org"], "needs a token"),
        (["--token-file", "empty.txt"], "no token in it"),
    ],
)
def test_it_refuses_before_it_listens(options, named, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("VIHJE_TOKEN", raising=False)
    monkeypatch.setattr(socket, "create_server", lambda *_, **__: pytest.fail("It listened."))
    (tmp_path / "empty.txt").write_text("\n")
    result = CliRunner().invoke(main, ["serve", *options])
    assert (result.exit_code, named in result.output) == (1, True)

"""Files that are replaced while the server runs."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields
from threading import Event

import httpx
import pytest

import vihje
from vihje.config import FILE, Settings, projects
from vihje.layers import layers
from vihje.server import reloading
from vihje.server.access import Access
from vihje.server.app import make_app
from vihje.server.running import running
from vihje.subjects import learned

TEXT = {"text": "Tuulivoima tuottaa sähköä"}
OLD, NEW = "http://example.org/wind-power", "http://example.org/new"


@pytest.fixture(autouse=True)
def watchful(monkeypatch):
    monkeypatch.setattr(reloading, "INTERVAL", 0.02)


@pytest.fixture(scope="module")
def newer(examples, tmp_path_factory):
    folder = tmp_path_factory.mktemp("newer")
    for name in "indexed.tsv", "vocabulary.ttl":
        text = (examples / name).read_text("utf-8")
        (folder / name).write_text(text.replace("wind-power", "new"), "utf-8")
    vihje.train("subjects", folder / "indexed.tsv", folder / "m", vocab=folder / "vocabulary.ttl")
    return folder / "m"


def best(client):
    response = client.post("/v1/projects/default/suggest", data=TEXT)
    assert response.status_code == 200
    return {result["uri"] for result in response.json()["results"]} & {OLD, NEW}


def failures(client):
    return 'layer="subjects",outcome="failed"} 0' not in client.get("/metrics").text


def moved(model, newer):
    shutil.copytree(newer, model.with_name("next"))
    model.rename(model.with_name("earlier"))
    model.with_name("next").rename(model)


def copied_over(model, newer):
    shutil.copytree(newer, model, dirs_exist_ok=True)


def removed_and_copied(model, newer):
    shutil.rmtree(model)
    shutil.copytree(newer, model)


@pytest.mark.parametrize("swap", [moved, copied_over, removed_and_copied])
def test_a_model_is_swapped_with_no_failed_request(serve, model, newer, until, swap):
    client, stop = serve(None, subjects=model), Event()

    def keep_asking():
        while not stop.wait(0.01):
            assert best(client) in ({OLD}, {NEW})

    assert best(client) == {OLD}
    with ThreadPoolExecutor() as pool:
        asking = pool.submit(keep_asking)
        try:
            swap(model, newer)
            until(lambda: best(client) == {NEW})
        finally:
            stop.set()
    asking.result()
    assert client.get("/api/vocabulary?q=tuulivoima").json()[0]["uri"] == NEW


def test_a_half_copied_model_waits_for_its_other_half(serve, model, newer, until, caplog):
    client = serve(None, subjects=model)
    for array in model.rglob("*.npy"):  # as `cp` leaves a file that it is writing over
        array.write_bytes(array.read_bytes()[:100])
    until(lambda: failures(client))
    assert best(client) == {OLD}
    assert client.get("/ready").status_code == 200
    assert "stay in use" in caplog.text
    copied_over(model, newer)
    until(lambda: best(client) == {NEW})


def test_learning_waits_for_a_model_that_is_being_replaced(serve, model, newer, until):
    client = serve(None, subjects=model, allow_learn=True)
    shutil.rmtree(model)
    with ThreadPoolExecutor() as pool:
        indexed = [{"text": "Myllyt jauhavat", "subjects": [{"uri": NEW}]}]
        learning = pool.submit(client.post, "/v1/projects/default/learn", json=indexed)
        until(lambda: failures(client))
        shutil.copytree(newer, model.with_name("next")).rename(model)
    assert learning.result().status_code == 204
    assert [document.text for document in learned(model)] == ["Myllyt jauhavat"]


def test_a_vocabulary_and_a_register_are_followed(serve, tmp_path, until):
    def write(uri, code):
        (tmp_path / "v.tsv").write_text(f"<{uri}>\ttuulivoima\n")
        (tmp_path / "r.csv").write_text(f"name,code\nPuhurinta Oy,{code}\n")

    def code():
        return client.get("/api/register?q=Puhu").json()[0]["code"]

    write(OLD, "9900007-7")
    client = serve(None, subjects=tmp_path / "v.tsv", register=tmp_path / "r.csv", language="fi")
    assert (best(client), code()) == ({OLD}, "9900007-7")
    write(NEW, "9900008-8")
    until(lambda: (best(client), code()) == ({NEW}, "9900008-8"))
    (tmp_path / "v.tsv").write_text("")
    until(lambda: failures(client))
    assert best(client) == {NEW}


def test_every_file_that_a_setting_names_is_followed():
    files = {setting.name for setting in fields(Settings) if setting.metadata == FILE}
    assert files <= {name for layer in layers().values() for name in layer.sources}


def test_projects_share_what_they_load(serve, model, tmp_path):
    (config := tmp_path / "vihje.toml").write_text('subjects = "model"\n[projects.few]\nlimit = 1')
    client = serve(config)
    assert len(client.post("/v1/projects/few/suggest", data=TEXT).json()["results"]) == 1
    assert 'layer="subjects",outcome="loaded"} 1.0' in client.get("/metrics").text


def test_it_is_healthy_but_not_ready_while_it_loads(held, monkeypatch, tmp_path, free_port):
    monkeypatch.setattr(reloading, "WARM_UP", "seis")
    app = make_app(projects(only="keywords", archive=tmp_path / "a"), Access())
    port = free_port()

    def status(path):
        return httpx.get(f"http://127.0.0.1:{port}/{path}", trust_env=False).status_code

    def meanwhile():
        held.reached.wait(120)
        try:
            return status("health"), status("ready")
        finally:
            held.release.set()

    with ThreadPoolExecutor() as pool:
        loading = pool.submit(meanwhile)
        with running(app, "127.0.0.1", port):
            assert (*loading.result(), status("ready")) == (200, 503, 200)

import shutil
import subprocess
import sys
from unittest.mock import patch

import pytest
from click.testing import CliRunner

from vihje import Analyzer, VihjeError, read
from vihje.cli import main

distributed = pytest.importorskip("distributed")
LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


@pytest.fixture(scope="module")
def cluster(free_port, tmp_path_factory):
    """A scheduler's address, and its two workers, each a process of its own."""
    port, folder = free_port(), tmp_path_factory.mktemp("dask")

    def start(*words):
        command = [sys.executable, "-m", "dask", *map(str, words), *LOOPBACK]
        return subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL)

    address = f"tcp://127.0.0.1:{port}"
    scheduler = start("scheduler", "--port", port)
    one_core = "--nthreads", 1, "--no-nanny", "--local-directory", folder
    workers = [start("worker", address, *one_core) for _ in range(2)]
    try:
        with distributed.Client(address, timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, workers
    finally:
        for process in *workers, scheduler:
            process.kill()
            process.wait()


def test_a_model_that_the_workers_cannot_see_is_named(cluster, examples, tmp_path):
    vocabulary = shutil.copy(examples / "vocabulary.ttl", tmp_path)
    analyzer = Analyzer(only="subjects", subjects=vocabulary, cluster=cluster[0])
    (tmp_path / "vocabulary.ttl").unlink()
    with pytest.raises(
        VihjeError, match=r"worker .*vocabulary\.ttl: the worker cannot find this.*shared"
    ):
        list(analyzer.stream(["Kirjasto on auki."]))


def test_the_command_gives_what_one_process_gives(cluster, examples, monkeypatch):
    monkeypatch.chdir(examples)  # which is not where the workers are
    alone, spread = (
        CliRunner().invoke(main, ["analyze", "articles", *more])
        for more in ([], ["--cluster", cluster[0]])
    )
    assert (spread.exit_code, spread.stdout.count("\n"), spread.stdout) == (0, 6, alone.stdout)


def test_a_worker_is_killed_half_way(cluster, corpus, tmp_path, small_batches):
    address, workers = cluster

    def killing(documents):
        for number, document in enumerate(documents):
            if number == 100:
                workers[0].kill()
            yield document

    source, alone, spread = corpus(200), tmp_path / "alone.jsonl", tmp_path / "spread.jsonl"
    Analyzer(only="keywords", jobs=1).run(read(source), alone)
    analyzer = Analyzer(only="keywords", cluster=address)
    with patch.object(analyzer, "_callback", killing):
        analyzer.run(read(source), spread)
    assert spread.read_bytes() == alone.read_bytes()
    assert (workers[0].poll() is None, analyzer.pipeline.steps) == (False, {})


def test_an_address_with_no_scheduler_is_named(free_port, monkeypatch):
    monkeypatch.setattr("vihje.batch.cluster.CONNECT_TIMEOUT", 0.2)
    analyzer = Analyzer(only="keywords", cluster=f"tcp://127.0.0.1:{free_port()}")
    with pytest.raises(VihjeError, match=r"127\.0\.0\.1.*Check that the Dask scheduler runs"):
        list(analyzer.stream(["Kissa"]))

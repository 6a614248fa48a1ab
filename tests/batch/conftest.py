import json
import sys
import time

import psutil
import pytest

from vihje import Analyzer
from vihje.batch import job

WORDS = "Kissa koira kirjasto sauna metsä järvi kaupunki koulu laiva kirkko silta".split()  # noqa: SIM905


@pytest.fixture(scope="session")
def records():
    def make(count):
        texts = (f"{WORDS[n % 11]} ja {WORDS[n % 7]} {n}." for n in range(count))
        return [{"id": f"d{n}", "language": "fi", "text": text} for n, text in enumerate(texts)]

    return make


@pytest.fixture
def corpus(tmp_path, records):
    def save(count):
        path = tmp_path / "in.jsonl"
        path.write_text("".join(json.dumps(record) + "\n" for record in records(count)))
        return path

    return save


@pytest.fixture
def analyzer():
    return Analyzer(only="keywords", jobs=2)


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(job, "BATCH", (4, 1000))


@pytest.fixture(scope="session")
def wait_for():
    def wait(condition):
        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.05)

    return wait


@pytest.fixture
def python(tmp_path):
    """Starts a Python process, which is ended after the test if need be."""
    started = []

    def start(*words, **more):
        started.append(psutil.Popen([sys.executable, *map(str, words)], **{"cwd": tmp_path} | more))
        return started[-1]

    yield start
    for process in started:
        if process.poll() is None:
            process.kill()
        with process:
            pass

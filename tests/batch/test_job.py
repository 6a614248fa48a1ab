import gzip
import json
import logging
from threading import Event

import pytest
from click.testing import CliRunner

from vihje import Analyzer, VihjeError, cores, progress, read
from vihje.batch import counting
from vihje.cli import main
from vihje.formats import write
from vihje.keywords.ranking import Keywords


@pytest.fixture
def failing(monkeypatch):
    """Makes the keywords step raise an error for a batch that has the word `Paha`."""

    def install(error):
        sound = Keywords.__call__

        def step(self, documents):
            if any("Paha" in document.text for document in documents):
                raise error
            return sound(self, documents)

        monkeypatch.setattr(Keywords, "__call__", step)

    return install


def test_a_document_that_fails_spoils_no_other_document_or_layer(failing):
    failing(IndexError("out of\nrange"))
    analyzer = Analyzer(only="keywords,names", names="rules", language="fi")
    stale = {"text": "Paha Oy kasvaa.", "keywords": [{"text": "vanha"}]}
    before, bad, after = analyzer.stream(["Kissa nukkuu.", stale, "Koira nukkuu."])
    assert bad.error == "The keywords layer failed on this document (IndexError: out of range)."
    assert (bad.keywords, bad.names[0].text) == ([], "Paha Oy")
    assert [before, after] == analyzer.batch(["Kissa nukkuu.", "Koira nukkuu."])


@pytest.mark.parametrize(("text", "status"), [("Paha", 1), ("Das Haus", 0)])
def test_a_failure_sets_the_exit_status_but_another_language_does_not(failing, text, status):
    failing(ValueError())
    language = "fi" if status else "de"
    lines = json.dumps([{"id": "x1", "text": text, "language": language}, {"text": "Kissa"}])
    result = CliRunner().invoke(main, ["analyze", "--only", "keywords"], input=lines)
    assert (result.exit_code, result.stdout.count("\n")) == (status, 2)
    assert result.stderr.startswith("x1: ")


def test_a_fault_of_a_model_stops_the_job(failing, analyzer, small_batches):
    failing(VihjeError("The model is gone."))
    with pytest.raises(VihjeError, match="gone"):
        list(analyzer.stream(["Kissa"] * 9 + ["Paha"]))


def test_an_endless_input_is_read_only_a_little_ahead(analyzer, small_batches):
    texts = iter(range(10**9))
    results = analyzer.stream(f"Kissa {number}" for number in texts)
    assert next(results).text == "Kissa 0"
    assert next(texts) < 30


@pytest.mark.parametrize("name", ["a.jsonl", "a.jsonl.gz", "a.json", "a.csv", "a.parquet"])
def test_documents_are_counted_from_a_sample(tmp_path, records, monkeypatch, name):
    monkeypatch.setattr(counting, "SAMPLE", 20_000)
    monkeypatch.setattr(counting, "SAMPLED_FILES", 2)
    data = "".join(json.dumps(record) + "\n" for record in records(1000)).encode()
    for path in (tmp_path / f"{number}{name}" for number in range(5)):
        if name == "a.parquet":
            write(Analyzer(only="keywords").batch([""] * 1000), path)
        elif name == "a.csv":
            path.write_text("text\n" + '"Kissa\nnukkuu"\n' * 1000)
        else:
            path.write_bytes(gzip.compress(data, 0) if name.endswith("gz") else data)
    (tmp_path / "one.pdf").touch()
    assert counting.count_documents(read(tmp_path), Event()) == pytest.approx(5001, rel=0.2)


def test_progress_tells_the_time_left_from_this_run_alone(monkeypatch, caplog):
    now = [0]
    monkeypatch.setattr(progress, "FIRST_LINE", 0)
    monkeypatch.setattr(progress, "monotonic", lambda: now[0])
    monkeypatch.setattr(progress, "log", logging.getLogger("test"))
    caplog.set_level(logging.INFO)
    with progress.Progress(lambda _: 100_000, hidden=False) as shown:
        shown._counter.join()
        now[0] = 5
        shown.advance(23_000, is_work=False)
        now[0] = 105
        shown.advance(2000, is_work=True)
    assert (
        caplog.messages[-1] == "25%, 25,000 of about 100,000 documents, 20 a second, 1:02:30 left"
    )


@pytest.mark.parametrize(
    ("quota", "is_limited"), [("50000 100000\n", True), ("max 100000\n", False)]
)
def test_a_containers_quota_limits_the_cores(tmp_path, monkeypatch, quota, is_limited):
    monkeypatch.setattr(cores, "QUOTA", tmp_path / "cpu.max")
    unlimited = cores.cores()
    cores.QUOTA.write_text(quota)
    assert cores.cores() == (1 if is_limited else unlimited)

import os
import signal
import subprocess
from contextlib import closing, suppress

import psutil
import pytest

from vihje import Analyzer, VihjeError, read
from vihje.batch import job, local
from vihje.batch.pool import CrashError, ordered_results
from vihje.batch.tasks import ResultForms, Task
from vihje.document import Document
from vihje.failures import has_failed

# With no `if __name__ == "__main__"`, as people write them.
SCRIPT = """
import itertools, multiprocessing, signal, vihje, vihje.batch.local
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
vihje.batch.local.LONG_JOB = 0
texts = itertools.repeat({"text": "Kissa nukkuu.", "language": "fi"})
for number, _ in enumerate(vihje.Analyzer(only="keywords", jobs=2).stream(texts)):
    if number == 3000:
        print(len(multiprocessing.active_children()), flush=True)
"""


@pytest.fixture
def workers(monkeypatch, small_batches):
    """Jobs go to processes at once, and this lists those that were started."""
    started, start = [], local.Worker.__init__

    def noted(worker, spec):
        start(worker, spec)
        worker._pipe.poll(120)
        started.append(psutil.Process(worker._process.pid))

    monkeypatch.setattr(local, "TASKS_PER_WORKER", 1)
    monkeypatch.setattr(local, "LONG_JOB", 0)
    monkeypatch.setattr(local.Worker, "__init__", noted)
    return started


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def test_processes_read_and_analyze_as_one_thread_does(examples, workers, monkeypatch):
    monkeypatch.setattr(job, "NEURAL_THREADS", 1)
    analyzer = Analyzer(
        examples / "vihje.toml", only="subjects,keywords,organisations", names="fast", jobs=2
    )
    sources = examples / "articles", examples / "indexed.tsv"
    assert list(analyzer.stream(read(*sources))) == analyzer.batch(read(*sources))
    assert [*map(is_alive, workers)] == [False, False]


def test_a_worker_that_is_killed_loses_nothing(analyzer, records, workers):
    found = []
    for document in analyzer.stream(records(200)):
        found.append(document)
        if len(found) == 50:
            workers[0].kill()
    assert found == analyzer.batch(records(200))
    assert len(workers) == 3


def test_a_task_that_killed_a_worker_is_never_retried_in_the_main_process(analyzer, wait_for):
    pool = local.LocalPool(lambda _: pytest.fail("it ran here"), 2, analyzer._spec)
    task = Task([Document("Kissa", language="fi")], ResultForms())
    with closing(pool):
        pool._start_worker()
        [worker] = pool._workers
        wait_for(worker.is_ready)
        worker._process.terminate()
        worker._process.join()
        with pytest.raises(CrashError):
            pool.submit(task)()
        assert pool.submit(task)().documents == analyzer.batch(task.parts)


def test_metadata_that_cannot_travel_stays_in_threads(analyzer, workers, monkeypatch):
    own = type("Own", (), {"__module__": "__main__"})
    monkeypatch.setattr("__main__.Own", own, raising=False)
    values = [own(), lambda: None] * 2
    documents = [Document("Kissa", metadata={"own": value}) for value in values for _ in range(4)]
    assert list(analyzer.stream(documents)) == analyzer.batch(documents)


def test_a_short_job_starts_no_process(analyzer, records, workers, monkeypatch):
    monkeypatch.setattr(local, "TASKS_PER_WORKER", 1000)
    assert len(list(analyzer.stream(records(50)))) == 50
    assert workers == []


def test_workers_never_use_a_model_that_has_changed_since(records, workers, tmp_path):
    (names := tmp_path / "names.csv").write_text("name,type\nKissa,PER\n")
    analyzer = Analyzer(only="names", names="rules", name_list=names, jobs=2)
    names.write_text("name,type\nKissa,ORG\n")
    assert {name.type for d in analyzer.stream(records(50)) for name in d.names} == {"PER"}


@pytest.mark.skipif(os.name == "nt", reason="signals are POSIX's")
@pytest.mark.parametrize("name", ["SIGKILL", "SIGINT"])
def test_a_plain_script_works_and_leaves_no_process_behind(python, tmp_path, wait_for, name):
    (tmp_path / "script.py").write_text(SCRIPT)
    script = python("script.py", stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    assert script.stdout.readline() == b"2\n"
    children = script.children(recursive=True)
    script.send_signal(getattr(signal, name))
    wait_for(lambda: not any(map(is_alive, [script, *children])))
    assert script.stdout.read() == b""


class Fragile:
    """A pool whose worker dies of the text `poison`."""

    max_pending = 3

    def submit(self, task):
        def result():
            if any(part.text == "poison" for part in task.parts):
                raise CrashError
            return task(list)

        return result


def test_a_document_that_kills_workers_is_reported_and_the_rest_go_on():
    task = Task([Document("a"), Document("poison"), Document("b")], ResultForms(lines=True))
    first, *rest = ordered_results(Fragile(), [task] * 9)
    assert [has_failed(document) for document in first.documents] == [False, True, False]
    assert (first.lines.count(b"\n"), rest) == (3, [first] * 8)


def test_workers_that_die_of_everything_stop_the_job():
    with pytest.raises(VihjeError, match="Workers die one after another"):
        list(ordered_results(Fragile(), [Task([Document("poison")] * 9, ResultForms())]))

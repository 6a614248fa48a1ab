"""The figures of docs/measurements/speed.md on large jobs.

python benchmarks/scale.py DATA [growth|cores|writers]...
"""

import gzip
import json
import socket
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from itertools import cycle, islice
from pathlib import Path

import psutil

import vihje
from vihje.formats import write

WORDS = 300  # in an article
FEW, WRITTEN = 1_000, 1_000
SHARED = {"subjects,keywords": 2_000, "names": 200}  # articles for one worker or two
PRICE = 0.04  # € a core-hour
LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


class Bench:
    def __init__(self, data: Path, work: Path) -> None:
        self.data, self.work = data, work
        self.model, self.output = "yso", work / "out.jsonl"
        self._analyze(10)  # fills the caches on disk

    def growth(self) -> None:
        row("Subjects and keywords", "Seconds", "MB")
        for count in FEW, 10 * FEW:
            seconds, memory = self._analyze(count)
            row(f"{count:,} articles", f"{seconds:.1f}", round(memory))

    def cores(self) -> None:
        times: defaultdict[str, list[float]] = defaultdict(list)
        for workers in 1, 2:
            times["--jobs"].append(self._analyze(SHARED["subjects,keywords"], "--jobs", workers)[0])
            with ExitStack() as stack:
                cluster = "--cluster", self._start_cluster(workers, stack)
                for only, count in SHARED.items():
                    self._analyze(count // 8, *cluster, "--only", only, skip=count)  # loads models
                    times[only].append(self._analyze(count, *cluster, "--only", only)[0])
        row("Seconds", "One", "Two", "Speed-up")
        for name, (one, two) in times.items():
            row(name, f"{one:.1f}", f"{two:.1f}", f"{one / two:.2f}")
        row("Extrapolated", "Core-hours a million", "€ a million", "100 million on 500 cores, h")
        for only, count in SHARED.items():
            hours = times[only][0] / count * 1e6 / 3600
            row(only, f"{hours:.1f}", f"{hours * PRICE:.2f}", f"{hours * 100 / 500:.1f}")

    def writers(self) -> None:
        """News, with all the layers that need no encoder."""
        lines = (self.data / "text" / "news-fi.txt").read_text("utf-8").splitlines()
        texts = [" ".join(lines[at : at + 20]) for at in range(0, len(lines), 20)]
        only = "subjects,keywords,organisations"
        documents = vihje.Analyzer(only=only, names="fast", subjects=self.model).batch(texts)
        row("Writing 10,000 articles", "CPU seconds")
        for kind in "jsonl", "parquet", "csv", "txt", "xlsx":
            write(documents[:1], path := self.work / f"written.{kind}")  # imports its library
            start = time.process_time()
            write(islice(cycle(documents), WRITTEN), path)
            row(kind, f"{(time.process_time() - start) * 10_000 / WRITTEN:.1f}")

    def _articles(self) -> Iterator[str]:
        """Catalogue titles end to end. None is used twice, so new words keep coming."""
        words: list[str] = []
        for path in sorted(self.data.glob("subjects/finna-train-*.tsv.gz")):
            with gzip.open(path, "rt", encoding="utf-8") as lines:
                for line in lines:
                    words += (line.partition("\t")[0] + ".").split()
                    if len(words) >= WORDS:
                        yield " ".join(words)
                        words = []

    def _analyze(self, count: int, *options: object, skip: int = 0) -> tuple[float, float]:
        """The whole command's seconds and peak megabytes. A page that is shared counts once."""
        source = self.work / f"{skip}-{count}.jsonl"
        if not source.exists():
            texts = islice(self._articles(), skip, skip + count)
            source.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
        usual = "--language", "fi", "--only", "subjects,keywords", "--subjects", self.model
        start, peak = time.perf_counter(), 0
        process = python("vihje", "analyze", source, "-o", self.output, *usual, *options)
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                if "--cluster" not in options:
                    peak = max(peak, sum(member.memory_full_info().pss for member in family))
                process.wait(0.5)
        seconds = time.perf_counter() - start
        assert self.output.read_bytes().count(b"\n") == count
        self.output.unlink()
        return seconds, peak / 1e6

    def _start_cluster(self, workers: int, stack: ExitStack) -> str:
        from distributed import Client

        with socket.create_server(("127.0.0.1", 0)) as listener:
            port = listener.getsockname()[1]
        address = f"tcp://127.0.0.1:{port}"
        worker = "worker", address, "--nthreads", 1, "--no-nanny", "--local-directory", self.work
        for words in [("scheduler", "--port", port), *[worker] * workers]:
            process = python("dask", *words, *LOOPBACK)
            stack.callback(process.wait)
            stack.callback(process.kill)
        with Client(address, timeout=60) as client:
            client.wait_for_workers(workers)
        return address


def python(*words: object) -> psutil.Popen:
    return psutil.Popen([sys.executable, "-m", *map(str, words)], stderr=subprocess.DEVNULL)


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(sys.argv[1]), Path(folder))
        for part in sys.argv[2:] or ["growth", "cores", "writers"]:
            getattr(bench, part)()

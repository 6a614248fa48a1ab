"""Every layer through every interface: prints the tables of docs/measurements/speed.md.

python benchmarks/interfaces.py DATA [article] [LAYER]...
"""

import json
import sys
import time
from collections.abc import Callable, Iterator
from itertools import chain, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import httpx
from load import HOST, server
from process import run

import vihje
from vihje.document import batches
from vihje.formats import write
from vihje.formats.tagged import read_tagged

WORDS, BOOK = 300, 200  # in an article; articles in a book
VIHJE = sys.executable, "-m", "vihje"
# Each row's settings, how many articles it is timed on, and the layers that its input brings.
ROWS = {
    "all": ({}, 150, None),
    "subjects": ({"only": "subjects"}, 1000, None),
    "keywords": ({"only": "keywords"}, 1000, None),
    "topics": ({"only": "topics"}, 150, None),
    "fast": ({"only": "names", "names": "fast"}, 500, None),
    "accurate": ({"only": "names"}, 150, None),
    "organisations": ({"only": "organisations"}, 500, "names"),
    "sentiment": ({"only": "sentiment"}, 150, "organisations"),
}


def articles(data: Path) -> Iterator[str]:
    """News, then librarians' answers, then catalogue titles end to end. No text is used twice."""
    news = read_tagged(next((data / "names").glob("finer-news-train*")))
    others = vihje.read(data / "subjects/library-train.tsv", *sorted(data.glob("*/finna-train-*")))
    words = chain.from_iterable(document.text.split() for document in chain(news, others))
    while article := [*islice(words, WORDS)]:
        yield " ".join(article)


def seconds(work: Callable[..., object], *given: object) -> float:
    start = time.perf_counter()
    work(*given)
    return time.perf_counter() - start


def row(*cells: object) -> None:
    shown = (f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("|", " | ".join(shown), "|", flush=True)


class Bench:
    def __init__(self, data: Path, work: Path) -> None:
        self.work, self.texts = work, [*islice(articles(data), 1000 + BOOK)]
        self.models = {"subjects": "yso", "register": work / "register", "language": "fi"}
        register = data / "register/ee-register.csv"
        run(*VIHJE, "train", "organisations", register, "--out", work / "register")

    def article(self) -> None:
        path, runs = self.work / "article.txt", []
        for text in self.texts[:9]:
            path.write_text(text, encoding="utf-8")
            runs.append(run(*VIHJE, "analyze", path, *self._options({})))
        analyzer = vihje.Analyzer(**self.models)  # only now, or it would count in their memory
        row("All layers, loaded, s", median([seconds(analyzer, t) for t in self.texts[:31]][1:]))
        row("All layers, whole process, s", median(each.seconds for each in runs))
        row("Peak memory, MB", round(max(each.megabytes for each in runs)))
        for command in ("-m", "vihje", "--help"), ("-c", "import vihje"):
            row(command[-1], median(run(sys.executable, *command).seconds for _ in range(9)))

    def layer(self, name: str) -> None:
        """One sentence, many articles and a book, in a new process for each interface."""
        settings, count, brought = ROWS[name]
        sentence = self.texts[0].partition(". ")[0]
        inputs = [[sentence], self.texts[:count], ["\n\n".join(self.texts[-BOOK:])]]
        paths = [self.work / f"{size}.jsonl" for size in ("sentence", "articles", "book")]
        tagger = brought and vihje.Analyzer(**self.models, only=brought, names="fast")
        for texts, path in zip(inputs, paths, strict=True):
            write(tagger.stream(texts) if tagger else map(vihje.Document, texts), path)
        options, output = self._options(settings), self.work / "out.jsonl"
        run(*VIHJE, "analyze", paths[0], *options)  # fills the caches on disk
        commands = [run(*VIHJE, "analyze", path, *options, "-o", output).seconds for path in paths]
        given = json.dumps(self.models | settings, default=str)
        python = json.loads(run(sys.executable, __file__, "--python", given, *paths).output)
        served = self._served(options, paths)
        for way, (one, many, book) in {
            "command": commands,
            "Python": python,
            "HTTP": served,
        }.items():
            hours = many / count * 200_000 / 3600
            row(name, way, one * 1000, f"{count:,}", count / many, hours, book)

    def _served(self, options: list[str], paths: list[Path]) -> list[float]:
        command = *VIHJE, "serve", "--host", HOST, "--port", "PORT", *options
        with (
            server(command, "/ready", cwd=self.work) as (port, _),
            httpx.Client(base_url=f"http://{HOST}:{port}", timeout=None, trust_env=False) as client,
        ):

            def post(documents: list[vihje.Document]) -> None:
                for batch in batches(documents, 1000, 2_000_000):
                    records = [document.to_record() for document in batch]
                    client.post("/api/analyze", json=records).raise_for_status()

            return loaded(post, paths)

    def _options(self, settings: dict[str, str]) -> list[str]:
        return [f"--{name}={value}" for name, value in (self.models | settings).items()]


def loaded(analyze: Callable[[list[vihje.Document]], object], paths: list[Path]) -> list[float]:
    one, *others = ([*vihje.read(path)] for path in paths)
    return [median(seconds(analyze, one) for _ in range(9)), *(seconds(analyze, o) for o in others)]


if __name__ == "__main__" and sys.argv[1] == "--python":
    stream = vihje.Analyzer(**json.loads(sys.argv[2])).stream
    print(loaded(lambda documents: [*stream(documents)], [*map(Path, sys.argv[3:])]))
elif __name__ == "__main__":
    with TemporaryDirectory() as folder:
        bench = Bench(Path(sys.argv[1]).resolve(), Path(folder))
        row("Layer", "By", "A sentence, ms", "Articles", "a second", "200,000, h", "A book, s")
        for part in sys.argv[2:] or ["article", *ROWS]:
            bench.article() if part == "article" else bench.layer(part)

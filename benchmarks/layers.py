"""Compare the speed and memory of whole `vihje analyze` processes with an earlier version's.

    python benchmarks/layers.py ARTICLES CHECKOUT [PART...] [--cache FOLDER] [-- OPTION...]

ARTICLES is any corpus, tagged text too. CHECKOUT is a checkout of the earlier version, which runs
in this environment, and FOLDER is its cache, which saves converting its encoders again. Options
after `--`, such as `--register FILE`, are given to both versions. The parts are:

    first   the example from an empty cache, against compiling the earlier version's dictionaries
    all     all layers on the articles
    one     all layers on an article of median length
    alone   each layer alone, and whether it finds what all layers together do
    book    each layer alone on the articles as one document
"""

import argparse
import json
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from process import Run, run

from vihje.formats.corpus import Corpus

HERE = Path(__file__).parents[1]
TOPICS = "talous,politiikka,tekniikka,urheilu,kulttuuri,terveys,rikokset"
LAYERS = "keywords", "topics", "names", "organisations", "sentiment"
ALONE_ARTICLES, BOOK_CHARACTERS = 30, 100_000
COMPILE = "from vihje.text.dictionary import dictionary; dictionary('fi'); dictionary('et')"


class Comparison:
    def __init__(self, given: argparse.Namespace, options: list[str], folder: Path) -> None:
        self.texts = [d.text for d in Corpus.of([given.articles], "names")][: given.articles_limit]
        self.checkouts = {"earlier": given.checkout.resolve(), "present": HERE}
        self.caches = {"earlier": (given.cache or folder).resolve(), "present": folder / "cache"}
        self.folder, self.options, self.repeats = folder, options, given.repeats

    def python(self, version: str, *arguments: object, **more: object) -> Run:
        variables = {
            "PYTHONPATH": self.checkouts[version] / "src",
            "PYTHONDONTWRITEBYTECODE": "",  # an installed package has its bytecode
            "VIHJE_CACHE": self.caches[version],
        }
        settings = (f"{name}={value}" for name, value in (variables | more).items())
        return run("env", *settings, sys.executable, *arguments)

    def analyze(self, version: str, texts: list[str], *options: str) -> Run:
        file = self.folder / "input.jsonl"
        file.write_text("".join(f"{json.dumps({'text': text})}\n" for text in texts))
        command = "-m", "vihje", "analyze", file, "--topics", TOPICS, *self.options, *options
        return self.python(version, *command)

    def report(self, name: str, texts: list[str], *options: str, repeats: int = 1) -> Run:
        """The versions take turns, so that a change in the machine's load affects both."""
        turns = [[self.analyze(v, texts, *options) for v in self.checkouts] for _ in range(repeats)]
        print(name)
        times = []
        for version, runs in zip(self.checkouts, zip(*turns, strict=True), strict=True):
            wall, cpu = median(r.seconds for r in runs), median(r.cpu_seconds for r in runs)
            memory, rate = max(r.megabytes for r in runs), len(texts) / wall
            print(f"  {version}: {wall:.2f} s, {rate:.1f}/s, {cpu:.2f} CPU s, {memory:.0f} MB")
            times.append((wall, cpu))
        wall, cpu = (earlier / present for earlier, present in zip(*times, strict=True))
        print(f"  {wall:.2f} times as fast; {cpu:.2f} by CPU time", flush=True)
        return turns[-1][-1]

    def first(self) -> None:
        example = HERE / "examples/articles", "--config", HERE / "examples/vihje.toml"
        kernels, empty = self.folder / "numba", self.folder / "empty"
        ours = self.python("present", "-m", "vihje", "analyze", *example, NUMBA_CACHE_DIR=kernels)
        theirs = self.python("earlier", "-c", COMPILE, VIHJE_CACHE=empty)
        for name, one in ("The first run", ours), ("The earlier dictionaries", theirs):
            print(f"{name}: {one.seconds:.1f} s, {one.cpu_seconds:.1f} CPU s", flush=True)

    def all(self) -> None:
        self.report(f"All layers on {len(self.texts)} articles", self.texts, repeats=self.repeats)

    def one(self) -> None:
        text = sorted(self.texts, key=len)[len(self.texts) // 2]
        name = f"All layers on one article of {len(text.split())} words"
        self.report(name, [text], repeats=5 * self.repeats)

    def alone(self) -> None:
        texts = self.texts[:ALONE_ARTICLES]
        together = self.analyze("present", texts, "--jobs", "1")
        for layer in LAYERS:
            alone = self.report(f"Only {layer} on {len(texts)} articles", texts, "--only", layer)
            is_same = findings(alone, layer) == findings(together, layer)
            print(f"  the same findings as all layers on one core: {is_same}")

    def book(self) -> None:
        book = "\n\n".join(self.texts)[:BOOK_CHARACTERS]
        for layer in LAYERS:
            self.report(f"Only {layer} on {len(book.split()):,} words", [book], "--only", layer)


def findings(result: Run, layer: str) -> list[object]:
    records = [*map(json.loads, result.output.split("\n")[:-1])]
    if layer == "organisations":  # without what sentiment adds to them
        return [[o | {"sentiment": 0, "events": 0} for o in r[layer]] for r in records]
    return [record["organisations" if layer == "sentiment" else layer] for record in records]


if __name__ == "__main__":
    end = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("articles", type=Path)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("parts", nargs="*", default=["first", "all", "one", "alone", "book"])
    parser.add_argument("--cache", type=Path)
    parser.add_argument("--repeats", type=int, default=1)
    parser.add_argument("--articles-limit", type=int, default=150)
    given = parser.parse_args(sys.argv[1:end])
    with TemporaryDirectory() as temporary:
        comparison = Comparison(given, sys.argv[end + 1 :], Path(temporary))
        if "first" in given.parts:
            comparison.first()
        for version in comparison.checkouts:  # fills the caches
            comparison.analyze(version, [comparison.texts[0], "Tallinnas avati uus raamatukogu."])
        for part in (part for part in given.parts if part != "first"):
            getattr(comparison, part)()

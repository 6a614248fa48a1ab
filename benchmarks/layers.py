"""Compare the speed and memory of whole `vihje analyze` processes with an earlier version's.

    python benchmarks/layers.py ARTICLES CHECKOUT [PART...] [--repeats 3] [-- OPTION...]

ARTICLES is anything that `vihje.read` or a tagged-text reader opens. CHECKOUT is a checkout of the
earlier version, which runs in this environment. The parts are `all`, `one`, `alone`, `book` and
`first`. Options after `--`, such as `--register FILE`, are given to both versions.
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
BOOK_CHARACTERS = 300_000
COMPILE = "from vihje.text.dictionary import dictionary; dictionary('fi'); dictionary('et')"


class Comparison:
    def __init__(self, checkout: Path, folder: Path, options: list[str], repeats: int) -> None:
        self.checkouts = {"earlier": checkout.resolve(), "present": HERE}
        self.folder, self.options, self.repeats = folder, options, repeats

    def python(self, version: str, *arguments: object, cache: str = "") -> Run:
        source, cache = self.checkouts[version] / "src", self.folder / (cache or version)
        variables = f"PYTHONPATH={source}", f"VIHJE_CACHE={cache}"
        return run("env", *variables, sys.executable, *arguments, cwd=self.folder)

    def analyze(self, version: str, file: Path, *options: str, cache: str = "") -> Run:
        command = "-m", "vihje", "analyze", file, "--topics", TOPICS, *self.options, *options
        return self.python(version, *command, cache=cache)

    def written(self, name: str, texts: list[str]) -> Path:
        file = self.folder / f"{name}.jsonl"
        file.write_text("".join(f"{json.dumps({'text': text})}\n" for text in texts))
        return file

    def report(self, name: str, texts: list[str], *options: str, repeats: int = 0) -> None:
        """The versions take turns, so that a change in the machine's load affects both."""
        file = self.written("input", texts)
        turns = [
            [self.analyze(version, file, *options) for version in self.checkouts]
            for _ in range(repeats or self.repeats)
        ]
        seconds = []
        print(name)
        for version, runs in zip(self.checkouts, zip(*turns, strict=True), strict=True):
            seconds.append(median(one.seconds for one in runs))
            print(
                f"  {version}: {seconds[-1]:.2f} s, {len(texts) / seconds[-1]:.1f} a second,",
                f"{median(one.cpu_seconds for one in runs):.2f} CPU s,",
                f"{max(one.megabytes for one in runs):.0f} MB",
            )
        print(f"  {seconds[0] / seconds[1]:.2f} times as fast", flush=True)


def main(given: argparse.Namespace, options: list[str], folder: Path) -> None:
    texts = [document.text for document in Corpus.of([given.articles], "names")][: given.most]
    comparison = Comparison(given.checkout, folder, options, given.repeats)
    typical = sorted(texts, key=len)[len(texts) // 2]
    examples = HERE / "examples" / "articles"
    first = comparison.analyze("present", examples)
    if "first" in given.parts:
        compiling = comparison.python("earlier", "-c", COMPILE)
        print(f"The first run, on the example: {first.seconds:.1f} s")
        print(f"  compiling the earlier version's dictionaries: {compiling.seconds:.1f} s")
    comparison.analyze("earlier", examples)  # fills its cache
    if "all" in given.parts:
        comparison.report(f"All layers on {len(texts)} articles", texts)
    if "one" in given.parts:
        name = f"All layers on one article of {len(typical.split())} words"
        comparison.report(name, [typical], repeats=3 * given.repeats)
    for layer in LAYERS if "alone" in given.parts else ():
        comparison.report(f"Only {layer}", texts[:100], "--only", layer, repeats=1)
    for layer in (*LAYERS, ",".join(LAYERS)) if "book" in given.parts else ():
        book = "\n\n".join(texts)[:BOOK_CHARACTERS]
        name = f"A book of {len(book.split()):,} words: {layer}"
        comparison.report(name, [book], "--only", layer, repeats=1)


if __name__ == "__main__":
    end = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("articles", type=Path)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("parts", nargs="*", default=["first", "all", "one", "alone", "book"])
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--most", type=int, default=300, help="the number of articles to use")
    with TemporaryDirectory() as temporary:
        main(parser.parse_args(sys.argv[1:end]), sys.argv[end + 1 :], Path(temporary))

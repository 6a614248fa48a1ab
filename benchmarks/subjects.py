"""Vihje beside Annif: prints the tables of docs/subjects.md.

    python benchmarks/subjects.py DATA_FOLDER WORK_FOLDER --annif PATH/TO/bin/annif

Annif lives in an environment of its own (`pip install 'annif[omikuji,voikko,yake]'`, with Voikko's
Finnish dictionary and NLTK's punkt_tab). Its models take an hour to train, and stay in WORK_FOLDER.
"""

import json
import random
import sys
from pathlib import Path
from statistics import median

from peer_annif import BACKENDS, Annif, main, row
from process import megabytes_on_disk, run

import vihje

VIHJE = sys.executable, "-m", "vihje"
ENSEMBLE = "bonsai", "mllm", "tfidf"


class Bench:
    def __init__(self, data: Path, work: Path, annif: Path) -> None:
        self.data, self.work = data / "subjects", work
        self.annif = Annif(annif, work / "annif")
        self.yso = self.data / "yso-fi.tsv"

    def train(self) -> None:
        print("| Training on a million titles | CPU time | Wall time | Memory | On disk |")
        print("|---|---|---|---|---|")
        for corpus in "finna", "library", "links":
            vocabulary = self.data / "ykl.ttl" if corpus == "links" else self.yso
            files = sorted(self.data.glob(f"{corpus}-train*"))
            theirs = [self.annif.train(corpus, backend, vocabulary, files) for backend in ENSEMBLE]
            tuning = self.data / ("finna-dev.tsv" if corpus == "finna" else f"{corpus}-test.tsv")
            self.annif.tune(corpus, vocabulary, [f"{corpus}-{b}" for b in ENSEMBLE], tuning)
            ours = self._train(corpus, *files, "--vocab", vocabulary)
            if corpus == "finna":
                bonsai = self.annif.folder / "data" / "projects" / "finna-bonsai"
                for name, took, folder in [
                    ("Annif, Bonsai alone", theirs[0], bonsai),
                    ("Vihje", ours, self.work / corpus),
                ]:
                    times = f"{took.cpu_seconds:.0f} s", f"{took.seconds:.0f} s"
                    row(
                        name,
                        *times,
                        f"{took.megabytes:.0f} MB",
                        f"{megabytes_on_disk(folder):.0f} MB",
                    )
        sources = [*(f"library-{backend}" for backend in ENSEMBLE), "finna-bonsai"]
        self.annif.tune("background", self.yso, sources, self.data / "library-test.tsv")
        self.annif.define("yake", self.yso, **BACKENDS["yake"])
        general = "--background", self.work / "finna"
        self._train("background", self.data / "library-train.tsv", "--vocab", self.yso, *general)

    def quality(self) -> None:
        print("| Trained on | Tested on | Annif F1@5 | Vihje F1@5 | Annif NDCG | Vihje NDCG |")
        print("|---|---|---|---|---|---|")
        for project, trained_on, corpus in [
            ("library", "library", "library"),
            ("background", "library, Finna as background", "library"),
            ("links", "links", "links"),
            ("finna", "Finna", "finna"),
            ("yake", "nothing (Annif: YAKE)", "library"),
        ]:
            gold = self.data / f"{corpus}-test.tsv"
            theirs = self.annif.scores(project, gold)
            ours = self._scores(self.yso if project == "yake" else self.work / project, gold)
            cells = []
            for metric in "f1_at_5", "ndcg":
                low, high = ours["intervals"][metric]
                cells += [f"{theirs[metric]:.3f}", f"{ours[metric]:.3f} ± {(high - low) / 2:.3f}"]
            row(trained_on, corpus, *cells)

    def length(self) -> None:
        """Library answers among unrelated news, with an English abstract and broken lines."""
        pick = random.Random(0)
        news = {
            language: (self.data.parent / f"text/news-{language}.txt").read_text("utf-8").split()
            for language in ("fi", "en")
        }

        def padding(count: int, language: str = "fi") -> str:
            start = pick.randrange(len(news[language]) - count)
            return " ".join(news[language][start : start + count])

        def thesis(text: str) -> str:
            words = " ".join(f"{text} {padding(1000)}" for _ in range(5)).split()
            lines = (
                f"{w[:4]}-\n{w[4:]}" if len(w) > 8 and n % 9 == 0 else w
                for n, w in enumerate(words)
            )
            return f"{padding(200, 'en')}\n\n{' '.join(lines)}\nLähteet\n{padding(500)}"

        shapes = {
            "as it is": lambda text: text,
            "before 5,000 words": lambda text: f"{text} {padding(5000)}",
            "five times in a thesis": thesis,
            "once amid 5,000 words": lambda text: f"{padding(2500)} {text} {padding(2500)}",
        }
        print("| The answer | Library model | Finna model | No training |\n|---|---|---|---|")
        for name, shape in shapes.items():
            records = [d.to_record() for d in vihje.read(self.data / "library-test.tsv")]
            gold = self._jsonl("long", [r | {"text": shape(r["text"])} for r in records])
            models = self.work / "library", self.work / "finna", self.yso
            row(name, *(f"{self._scores(model, gold)['f1_at_5']:.3f}" for model in models))

    def speed(self) -> None:
        print("| Command line | Annif | Vihje | Ratio |\n|---|---|---|---|")
        for corpus, names in ("library", ["library-train"]), ("finna", ["finna-dev", "finna-test"]):
            # TSV, because Annif spends milliseconds on validating each record of JSONL.
            texts = [
                line
                for name in names
                for line in (self.data / f"{name}.tsv").read_bytes().splitlines(keepends=True)
            ]
            one, all_ = self.work / "one.tsv", self.work / "all.tsv"
            one.write_bytes(texts[0])
            all_.write_bytes(b"".join(texts))
            tools = [self._annif_suggests, self._vihje_suggests]
            starts = [median(tool(corpus, one) for _ in range(3)) for tool in tools]
            rates = [
                len(texts) / (tool(corpus, all_) - s) for tool, s in zip(tools, starts, strict=True)
            ]
            row(
                f"{corpus}, documents a second",
                *(f"{r:.0f}" for r in rates),
                f"{rates[1] / rates[0]:.0f}×",
            )
            row(
                f"{corpus}, one document",
                *(f"{s:.2f} s" for s in starts),
                f"{starts[0] / starts[1]:.0f}×",
            )

    def _annif_suggests(self, model: str, file: Path) -> float:
        return self.annif("index", "--force", model, file).seconds

    def _vihje_suggests(self, model: str, file: Path) -> float:
        options = "--only", "subjects", "--subjects", self.work / model
        return run(*VIHJE, "analyze", file, *options, "-o", self.work / "out.jsonl").seconds

    def _train(self, name: str, *arguments: object):
        return run(*VIHJE, "train", "subjects", *arguments, "--out", self.work / name)

    def _scores(self, model: Path, gold: Path) -> dict:
        return json.loads(run(*VIHJE, "eval", "subjects", gold, "--subjects", model).output)

    def _jsonl(self, name: str, records: list[dict]) -> Path:
        path = self.work / f"{name}.jsonl"
        path.write_text("".join(json.dumps(record) + "\n" for record in records))
        return path


if __name__ == "__main__":
    main(Bench, ["train", "quality", "length", "speed"], __doc__)

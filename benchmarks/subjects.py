"""Vihje beside Annif: prints the tables of docs/measurements/subjects.md.

    python benchmarks/subjects.py DATA_FOLDER WORK_FOLDER --annif PATH/TO/bin/annif

Annif lives in an environment of its own (`pip install 'annif[omikuji,voikko,yake]'`, with Voikko's
Finnish dictionary and NLTK's punkt_tab). Its models stay in WORK_FOLDER. `--only packaged length`
needs none of them, `speed` needs three minutes to train them, and `quality` and `training` an hour.
"""

import json
import random
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from peer_annif import BACKENDS, Annif, main, row
from process import Run, megabytes_on_disk, run

import vihje
from vihje.cores import cores

VIHJE = sys.executable, "-m", "vihje"
ENSEMBLE = "bonsai", "mllm", "tfidf"


class Bench:
    def __init__(self, data: Path, work: Path, annif: Path) -> None:
        self.data, self.work = data / "subjects", work
        self.annif = Annif(annif, work / "annif")
        self.yso = self.data / "yso-fi.tsv"
        work.mkdir(parents=True, exist_ok=True)

    def packaged(self) -> None:
        """The recipe itself cross-validates the sets that the ranker is fitted on."""
        row("Tested on", "F1@5", "NDCG", "First is correct", rule=True)
        names = "library-test", "finna-test", "finna-sv-test", "finna-en-test"
        for gold in *(self.data / f"{name}.tsv" for name in names), self.data.parent / "theses":
            scores = self._scores("yso", gold)
            cells = [_with_interval(scores, metric) for metric in ("f1_at_5", "ndcg")]
            row(gold.stem, *cells, f"{scores['precision_at_1']:.2f}")

    def quality(self) -> None:
        row("Trained on", "Annif F1@5", "Vihje F1@5", "Annif NDCG", "Vihje NDCG", rule=True)
        for corpus in "library", "links", "finna":
            tuning = self.data / ("finna-dev.tsv" if corpus == "finna" else f"{corpus}-test.tsv")
            self.annif.tune(corpus, self._vocabulary(corpus), [*self._annif_trains(corpus)], tuning)
            self._train(corpus)
            self._compare(corpus, corpus, self.work / corpus, corpus)
        sources = [*self._annif_trains("library"), "finna-bonsai"]
        self.annif.tune("background", self.yso, sources, self.data / "library-test.tsv")
        self._train("library", "--background", "yso", out="background")
        self._compare("library, with a background", "background", self.work / "background")
        self.annif.define("yake", self.yso, **BACKENDS["yake"])
        self._compare("nothing (Annif: YAKE)", "yake", self.yso)

    def training(self) -> None:
        row("Training on a million titles", "CPU time", "Memory", "On disk", rule=True)
        bonsai = self.annif.folder / "data" / "projects" / "finna-bonsai"
        for name, took, folder in [
            ("Annif, Bonsai alone", self._annif_trains("finna")["finna-bonsai"], bonsai),
            ("Vihje", self._train("finna"), self.work / "finna"),
        ]:
            sizes = took.megabytes, megabytes_on_disk(folder)
            row(name, f"{took.cpu_seconds:.0f} s", *(f"{size:.0f} MB" for size in sizes))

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
            "as a chapter amid 4,000 words": lambda text: (
                f"{padding(2000)} {f'{text} ' * (1000 // len(text.split()) + 1)} {padding(2000)}"
            ),
            "once amid 5,000 words": lambda text: f"{padding(2500)} {text} {padding(2500)}",
        }
        row("The answer", "`yso`", "Library model", "No training", rule=True)
        records = [document.to_record() for document in vihje.read(self.data / "library-test.tsv")]
        gold, models = self.work / "long.jsonl", ("yso", self._library_model(), self.yso)
        for name, shape in shapes.items():
            gold.write_text(
                "".join(json.dumps(r | {"text": shape(r["text"])}) + "\n" for r in records)
            )
            row(name, *(f"{self._scores(model, gold)['f1_at_5']:.3f}" for model in models))

    def speed(self) -> None:
        """Whole processes, with every core for each. Annif's weights do not change its time."""
        sources = ",".join(self._annif_trains("library"))
        self.annif.define("untuned", self.yso, backend="ensemble", sources=sources)
        corpus, title = self.data / "library-train.tsv", self.work / "title.tsv"
        title.write_bytes((self.data / "finna-dev.tsv").read_bytes().splitlines(keepends=True)[0])
        options = "-j", cores(), "-l", 20, "-m", "F1@5"
        theirs = {
            "library-train": self.annif("eval", *options, "untuned", corpus).seconds,
            "one title": self.annif("index", "--force", "untuned", title).seconds,
        }
        row("Whole process", "Annif", "`yso`", "Library model", rule=True)
        for name, command, file in [
            ("library-train", ("eval", "subjects"), corpus),
            ("library-train", ("analyze", "--only", "subjects"), corpus),
            ("one title", ("analyze", "--only", "subjects"), title),
        ]:
            runs = (
                partial(run, *VIHJE, *command, file, "--subjects", model)
                for model in ("yso", self._library_model())
            )
            cells = (f"{ours:.2f} s, {theirs[name] / ours:.1f}×" for ours in map(_seconds, runs))
            row(f"{name}, `{command[0]}`", f"{theirs[name]:.1f} s", *cells)

    def _compare(self, name: str, project: str, model: Path, corpus: str = "library") -> None:
        gold = self.data / f"{corpus}-test.tsv"
        theirs, ours = self.annif.scores(project, gold), self._scores(model, gold)
        pairs = ((f"{theirs[m]:.3f}", _with_interval(ours, m)) for m in ("f1_at_5", "ndcg"))
        row(name, *(cell for pair in pairs for cell in pair))

    def _vocabulary(self, corpus: str) -> Path:
        return self.data / "ykl.ttl" if corpus == "links" else self.yso

    def _files(self, corpus: str) -> list[Path]:
        return sorted(self.data.glob(f"{corpus}-train*"))

    def _annif_trains(self, corpus: str) -> dict[str, Run]:
        given = self._vocabulary(corpus), self._files(corpus)
        return {f"{corpus}-{one}": self.annif.train(corpus, one, *given) for one in ENSEMBLE}

    def _train(self, corpus: str, *options: object, out: str = "") -> Run:
        options += "--vocab", self._vocabulary(corpus), "--out", self.work / (out or corpus)
        return run(*VIHJE, "train", "subjects", *self._files(corpus), *options)

    def _library_model(self) -> Path:
        if not (self.work / "library").exists():
            self._train("library")
        return self.work / "library"

    def _scores(self, model: Path | str, gold: Path) -> dict:
        return json.loads(run(*VIHJE, "eval", "subjects", gold, "--subjects", model).output)


def _with_interval(scores: dict, metric: str) -> str:
    low, high = scores["intervals"][metric]
    return f"{scores[metric]:.3f} ± {(high - low) / 2:.3f}"


def _seconds(command: Callable[[], Run]) -> float:
    return median(command().seconds for _ in range(3))


if __name__ == "__main__":
    main(Bench, ["packaged", "quality", "training", "length", "speed"], __doc__)

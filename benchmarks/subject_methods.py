"""The study's methods beside Annif's: prints the tables of docs/measurements/subjects.md.

    python benchmarks/subject_methods.py DATA_FOLDER WORK_FOLDER --annif PATH/TO/bin/annif

Annif lives in an environment of its own (`pip install 'annif[omikuji,voikko,nn]'`, with Voikko's
Finnish dictionary and NLTK's punkt_tab). Its runs take half an hour, and the comparisons a quarter.
Both stay in WORK_FOLDER; delete library.json and links.json there to compare anew.
"""

import json
import sys
from pathlib import Path
from statistics import fmean

from peer_annif import Annif, main, row
from process import Run, run

import vihje
from vihje.evaluation.runs import split

VIHJE = sys.executable, "-m", "vihje"
FOLDS = 5
PEERS = {
    "vsm": "tfidf",
    "maui": "mllm",
    "parabel": "parabel",
    "bonsai": "bonsai",
    "attentionxml": "attentionxml",
    "ensemble": "ensemble",
    "nn-ensemble": "nn_ensemble",
}
SOURCES = "attentionxml", "mllm", "tfidf"
SEARCH = "--metric", "F1@5", "--trials", 20  # as many as in the study
STUDY = "vsm", "maui", "attentionxml", "ensemble", "nn-ensemble"
METRICS = "recall_at_20", "ndcg", "f1_at_5", "precision_at_1", "precision_at_3"


class Bench:
    def __init__(self, data: Path, work: Path, annif: Path) -> None:
        self.data, self.work = data / "subjects", work
        self.annif = Annif(annif, work / "annif")
        self.yso = self.data / "yso-fi.tsv"
        work.mkdir(parents=True, exist_ok=True)
        documents = list(vihje.read(self.data / "library-train.tsv"))
        for fold, parts in enumerate(split(documents, FOLDS)):  # as `vihje compare` cuts them
            for name, part in zip(("train", "test"), parts, strict=True):
                lines = (f"{d.text}\t{' '.join(f'<{s.uri}>' for s in d.subjects)}\n" for d in part)
                self._file(name, fold).write_text("".join(lines), encoding="utf-8")

    def study(self) -> None:
        for corpus in "library", "links":
            row(corpus, "Recall@20", "NDCG", "F1@5", "Precision@1", "Precision@3", rule=True)
            for method, scores in self._compared(corpus).items():
                row(f"`{method}`", *(f"{scores[metric]:.3f}" for metric in METRICS))
            print()

    def quality(self) -> None:
        row("Method", "Annif's", "Annif F1@5", "Vihje F1@5", "Annif NDCG", "Vihje NDCG", rule=True)
        ours = self._compared("library")
        for method, backend in PEERS.items():
            folds = [self._annif_scores(backend, fold) for fold in range(FOLDS)]
            pairs = [(fmean(s[m] for s in folds), ours[method][m]) for m in ("f1_at_5", "ndcg")]
            row(f"`{method}`", backend, *(f"{score:.3f}" for pair in pairs for score in pair))

    def speed(self) -> None:
        """The CPU time of whole processes, on the first fold."""
        row("Method", "Annif trains", "Vihje trains", "Annif scores", "Vihje scores", rule=True)
        train, test, model = self._file("train", 0), self._file("test", 0), self.work / "model"
        options = "--vocab", self.yso, "--language", "fi", "--out", model
        for method, backend in PEERS.items():
            runs = [
                self._annif_trains(backend, 0),
                [run(*VIHJE, "train", "subjects", train, "--method", method, *options)],
                [self.annif.evaluate(f"fold-0-{backend}", test)],
                [run(*VIHJE, "eval", "subjects", test, "--subjects", model)],
            ]
            row(f"`{method}`", *(f"{sum(r.cpu_seconds for r in some):.1f} s" for some in runs))

    def _compared(self, corpus: str) -> dict[str, dict[str, float]]:
        kept = self.work / f"{corpus}.json"
        if not kept.exists():
            vocabulary, methods = (
                (self.yso, PEERS) if corpus == "library" else (self.data / "ykl.ttl", STUDY)
            )
            options = [f"--method={method}" for method in methods]
            data = self.data / f"{corpus}-train.tsv"
            printed = run(*VIHJE, "compare", "subjects", data, "--vocab", vocabulary, *options)
            kept.write_text(printed.output)
        return json.loads(kept.read_text())["methods"]

    def _annif_scores(self, backend: str, fold: int) -> dict[str, float]:
        self._annif_trains(backend, fold)
        return self.annif.scores(f"fold-{fold}-{backend}", self._file("test", fold))

    def _annif_trains(self, backend: str, fold: int) -> list[Run]:
        """Annif's ensembles need documents that their sources have not seen.

        So they are fitted on the next fold's, with that fold's sources, and then given their own.
        """
        if not backend.endswith("ensemble"):
            return [
                self.annif.train(f"fold-{fold}", backend, self.yso, [self._file("train", fold)])
            ]
        project, other = f"fold-{fold}-{backend}", (fold + 1) % FOLDS
        runs = [took for source in SOURCES for took in self._annif_trains(source, fold)]
        for source in SOURCES:
            self._annif_trains(source, other)
        search, unseen = f"fold-{other}-search", self._file("test", other)
        sources = [f"fold-{other}-{source}" for source in SOURCES]
        weighted = self.annif.tune(search, self.yso, sources, unseen, *SEARCH)
        runs.append(self.annif.once(search))
        if backend == "nn_ensemble":
            self.annif.define(project, self.yso, backend=backend, sources=weighted)
            runs.append(self.annif.once(project, "train", project, unseen))
        own = weighted.replace(f"fold-{other}", f"fold-{fold}")
        self.annif.define(project, self.yso, backend=backend, sources=own)
        return runs

    def _file(self, name: str, fold: int) -> Path:
        return self.work / f"{name}-{fold}.tsv"


if __name__ == "__main__":
    main(Bench, ["study", "quality", "speed"], __doc__)

"""Annif's methods, and its strongest CPU set-up: a tuned ensemble of Bonsai, MLLM and TF-IDF."""

import argparse
import configparser
import json
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from process import Run, run

BACKENDS = {
    "parabel": {"backend": "omikuji"},
    "attentionxml": {"backend": "omikuji", "collapse_every_n_layers": 8},
    "bonsai": {"backend": "omikuji", "cluster_balanced": False, "cluster_k": 100, "max_depth": 3},
    "mllm": {"backend": "mllm"},
    "tfidf": {"backend": "tfidf"},
    "yake": {"backend": "yake"},
}


@dataclass(frozen=True)
class Annif:
    """An Annif installation and its working folder, which keeps what has been trained."""

    program: Path
    folder: Path

    def __call__(self, *arguments: object) -> Run:
        return run(self.program, *arguments, cwd=self.folder)

    def once(self, name: str, *arguments: object) -> Run:
        """Run a slow command, unless this folder already holds its result."""
        record = self.folder / f"{name}.json"
        if not record.exists():
            record.write_text(json.dumps(asdict(self(*arguments))))
        return Run(**json.loads(record.read_text()))

    def define(self, project: str, vocabulary: Path, **settings: object) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        projects = configparser.ConfigParser()
        projects.read(self.folder / "projects.cfg")
        common = {"language": "fi", "analyzer": "voikko(fi)", "vocab": vocabulary.stem}
        projects[project] = common | settings
        with (self.folder / "projects.cfg").open("w") as file:
            projects.write(file)
        name = vocabulary.stem
        self.once(name, "load-vocab", "--force", "--language", "fi", name, vocabulary)

    def train(self, corpus: str, backend: str, vocabulary: Path, files: Sequence[Path]) -> Run:
        project = f"{corpus}-{backend}"
        self.define(project, vocabulary, **BACKENDS[backend])
        # MLLM fits a few weights only, and would take hours on a million titles.
        limit = ["--docs-limit", 20_000] if backend == "mllm" else []
        return self.once(project, "train", *limit, project, *files)

    def tune(
        self, project: str, vocabulary: Path, sources: Sequence[str], gold: Path, *options: object
    ) -> str:
        """Define an ensemble, and give its sources with the weights that a search found."""
        self.define(project, vocabulary, backend="ensemble", sources=",".join(sources))
        search = self.once(project, "hyperopt", "--trials", 40, *options, project, gold)
        weights = re.findall(r"^sources=(.+)", search.output, re.MULTILINE)[-1]
        self.define(project, vocabulary, backend="ensemble", sources=weights)
        return weights

    def evaluate(self, project: str, gold: Path) -> Run:
        metrics = ["-m", "F1@5", "-m", "NDCG"]
        return self.once(f"{project}-on-{gold.stem}", "eval", "-l", 20, *metrics, project, gold)

    def scores(self, project: str, gold: Path) -> dict[str, float]:
        printed = self.evaluate(project, gold).output
        found = dict(re.findall(r"^(F1@5|NDCG):\s+(\S+)", printed, re.MULTILINE))
        return {"f1_at_5": float(found["F1@5"]), "ndcg": float(found["NDCG"])}


def row(*cells: str, rule: bool = False) -> None:
    print("|", " | ".join(cells), "|", flush=True)
    if rule:
        print("|---" * len(cells) + "|")


def main(kind: type, parts: Sequence[str], description: str) -> None:
    """The command line of a benchmark against Annif, whose parts are methods of its class."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--annif", type=Path, required=True)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    given = parser.parse_args()
    bench = kind(given.data.resolve(), given.work.resolve(), given.annif.absolute())
    for part in given.only:
        getattr(bench, part)()
        print()

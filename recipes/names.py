"""Rebuild the packaged name taggers: `accurate`, `fast` and `rules`.

    python recipes/names.py DATA WORK [STAGE [ARGUMENT]]

Large encoders are tuned on the gold data. They label other text, and then many variations of it,
and the two networks learn from the mean of their labels. That takes a quarter of an hour on
an H100, and days without a GPU. Each stage leaves its results in WORK, and can be run alone.
"""

import json
import logging
import sys
from dataclasses import asdict, replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
from names_data import gold, unlabelled, vocabulary
from names_variation import ESTONIAN, Variation

from vihje import store
from vihje.document import Document
from vihje.encoders.base import Base
from vihje.encoders.fitting import DEVICE
from vihje.encoders.tuning import Lesson
from vihje.formats.corpus import Corpus
from vihje.names import METHODS, PACKAGED, open_model
from vihje.names.accurate import Accurate
from vihje.names.fast import Fast
from vihje.names.gold import TYPES
from vihje.names.rules import Rules
from vihje.names.tagger import UNCALIBRATED
from vihje.names.tags import Tokens
from vihje.names.teaching import calibrated, from_gold, from_teachers

log = logging.getLogger("vihje")
LANGUAGES = ["fi", "et"]
LABSE, XLMR = "sentence-transformers/LaBSE", "FacebookAI/xlm-roberta-large"
FULLY = Accurate.Options(base=XLMR, rank=0, epochs=1, batch_size=20, rate=2.5e-5)
TEACHERS = {f"teacher-{seed}": replace(FULLY, seed=seed) for seed in range(3)}
STUDENTS = {
    "accurate": Accurate.Options(
        base=LABSE, depth=6, rank=128, epochs=4, batch_size=80, rate=1e-3, dropout=0.05
    ),
    "fast": Fast.Options(base=LABSE, epochs=20, batch_size=176, rate=3e-3, seed=1),
}
# How many times a teacher sees each gold passage: as it is, and with other names.
TEACHER_COPIES = {"fi": (5, 2), "et": (6, 5)}
# How many variations of each source the students see. Estonian news is scarce.
VARIATIONS = {"et-train": 22, "et-news": 14, "et-written": 12, "et-law": 1}
VARIATIONS |= {"fi-train": 5, "fi-news": 5, "fi-written": 5, "fi-library": 1}


class Recipe:
    def __init__(self, data: Path, work: Path) -> None:
        self.data, self.work = data, work

    def prepare(self) -> None:
        self.work.mkdir(parents=True, exist_ok=True)
        corpora = gold(self.data)
        self._write("gold", {name: [d.to_record() for d in part] for name, part in corpora.items()})
        texts = [(name, d.text) for name in ("fi-train", "et-train") for d in corpora[name]]
        texts += unlabelled(self.data)
        split = [(source, " ".join(Tokens.of(text).words)) for source, text in texts]
        self._write("found", [(source, words) for source, words in split if words])
        self._write("vocabulary", vocabulary([*Base(LABSE).tokenizer.get_vocab()]))

    def teach(self, name: str) -> None:
        options, known = TEACHERS[name], self._gold_lessons()
        vary, lessons = Variation(known, self._read("vocabulary"), options.seed), []
        for language, lesson in known:
            same, varied = TEACHER_COPIES[language]
            lessons += [part for _ in range(same) for part in _passages(lesson, vary.random)]
            lessons += [vary(lesson, language, 0) for _ in range(varied)]
        adapter = Accurate.learn(lessons, options)
        self._save(name, Accurate(TYPES, LANGUAGES, UNCALIBRATED, adapter), options)
        self._label(name, "found")

    def vary(self) -> None:
        found = self._lessons("found")
        spoken = [(source[:2], lesson) for source, lesson in found]
        vary = Variation(spoken, self._read("vocabulary"), seed=100)
        varied = [
            (source, " ".join(vary(part, source[:2], vary.random.choice([0, 0.1, 0.25])).words))
            for source, lesson in found
            for _ in range(VARIATIONS.get(source, 0))
            for part in _passages(lesson, vary.random)
        ]
        self._write("varied", varied)

    def label(self, name: str) -> None:
        self._label(name, "varied")

    def distil(self, name: str) -> None:
        options = STUDENTS[name]
        taught = self._lessons("found") + self._lessons("varied") + 2 * self._gold_lessons()
        lessons = [lesson for _, lesson in taught]
        more = [self._read("vocabulary")] if name == "fast" else []
        learnt = METHODS[name].learn(lessons, options, *more)
        self._save(name, METHODS[name](TYPES, LANGUAGES, UNCALIBRATED, learnt), options)

    def package(self, name: str) -> None:
        """Calibrate the scores on the dev data, as the int8 network gives them."""
        student = open_model(str(self.work / name))
        student = calibrated(student, self._gold("fi-dev") + self._gold("et-dev"))
        store.save(student, PACKAGED[name], "names", name, settings=asdict(STUDENTS[name]))

    def rules(self) -> None:
        """The names of the gold data, and the Estonian ones that were written for the project."""
        corpus = Corpus.of(self._gold("fi-train") + self._gold("et-train"), "names")
        learnt = Rules.train(corpus, Rules.Options())
        kinds = {"given": "PER", "place": "LOC", "land": "LOC", "body": "ORG"}
        types = {name: kind for part, kind in kinds.items() for name in ESTONIAN[part]}
        types |= zip(learnt.names, learnt.types, strict=True)
        store.save(
            Rules(LANGUAGES, [*types], [*types.values()]), PACKAGED["rules"], "names", "rules"
        )

    def all(self) -> None:
        self.prepare()
        self.rules()
        for name in TEACHERS:
            self.teach(name)
        self.vary()
        for name in [*TEACHERS][1:]:  # two are enough for so much text
            self.label(name)
        for name in STUDENTS:
            self.distil(name)
            self.package(name)

    def _label(self, name: str, texts: str) -> None:
        words = [text.split() for _, text in self._read(texts)]
        teacher = open_model(str(self.work / name)).reader(DEVICE)
        with torch.autocast(DEVICE, torch.bfloat16, enabled=DEVICE == "cuda"):
            lessons = from_teachers(words, [teacher])
        np.save(self.work / f"{texts}-{name}.npy", np.concatenate([t for _, t in lessons]))

    def _lessons(self, texts: str) -> list[tuple[str, Lesson]]:
        """Texts with the mean of the teachers' labels."""
        files = sorted(self.work.glob(f"{texts}-*.npy"))
        targets = sum(np.load(file).astype(np.float32) for file in files) / len(files)
        split = [(source, text.split()) for source, text in self._read(texts)]
        rows = np.split(targets, np.cumsum([len(words) for _, words in split])[:-1])
        return [
            (source, Lesson(words, part)) for (source, words), part in zip(split, rows, strict=True)
        ]

    def _save(self, name: str, model: Accurate | Fast, options: object) -> None:
        method = type(model).__name__.lower()
        store.save(model, self.work / name, "names", method, settings=asdict(options))
        find = model.finder(DEVICE)
        for dev in "fi-dev", "et-dev":
            documents = self._gold(dev)
            right, found = _spans(d.names for d in documents), _spans(find(documents))
            log.info(
                "%s, %s: F1 %.4f", name, dev, 2 * len(right & found) / (len(right) + len(found))
            )

    def _gold(self, name: str) -> list[Document]:
        return [Document.from_record(record) for record in self._read("gold")[name]]

    def _gold_lessons(self) -> list[tuple[str, Lesson]]:
        return [
            (language, from_gold(document, TYPES))
            for language in LANGUAGES
            for document in self._gold(f"{language}-train")
        ]

    def _read(self, name: str):
        return json.loads((self.work / f"{name}.json").read_bytes())

    def _write(self, name: str, value: object) -> None:
        (self.work / f"{name}.json").write_text(json.dumps(value, ensure_ascii=False), "utf-8")


def _passages(lesson: Lesson, random) -> list[Lesson]:
    """Cut after random sentences, so that taggers meet short texts and ever new contexts."""
    chance = random.choice([0.03, 0.08, 0.08, 0.2])
    ends = [at for at, word in enumerate(lesson.words[:-1], 1) if word == "."]
    cuts = [
        at
        for at in ends
        if lesson.words[at].istitle()
        and lesson.targets[at - 1, 0] > 0.5
        and random.random() < chance
    ]
    bounds = pairwise([0, *cuts, len(lesson.words)])
    return [Lesson(lesson.words[start:end], lesson.targets[start:end]) for start, end in bounds]


def _spans(found) -> set:
    return {(at, n.start, n.end, n.type) for at, names in enumerate(found) for n in names}


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    logging.basicConfig(format="%(asctime)s %(message)s")
    log.setLevel(logging.DEBUG)
    stage, *arguments = sys.argv[3:] or ["all"]
    getattr(Recipe(Path(sys.argv[1]), Path(sys.argv[2])), stage)(*arguments)

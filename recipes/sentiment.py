"""Rebuild the packaged sentiment model.

    python recipes/sentiment.py DATA WORK [STAGE [TEACHER]]

Large encoders are tuned on the labelled passages. They then score every word of many variations of
those and of other text, and the packaged adapter learns from the mean of their scores. That takes
minutes on an H100 and days on a laptop. Each stage leaves its results in WORK.
"""

import json
import logging
from collections import Counter, defaultdict
from dataclasses import asdict, replace
from itertools import chain
from pathlib import Path
from random import Random

import click
import numpy as np
import torch
from sentiment_data import gold, unlabelled

from vihje import store
from vihje.document import Document
from vihje.encoders.fitting import DEVICE
from vihje.encoders.tuning import Lesson
from vihje.encoders.weights import Weights, softmax
from vihje.sentiment import METHODS, PACKAGED
from vihje.sentiment.adapted import Adapted
from vihje.sentiment.article import Article
from vihje.sentiment.gold import LABELS, labelled
from vihje.sentiment.tagging import lessons

log = logging.getLogger("vihje")
LANGUAGES = ["fi", "et", "en"]
XLMR = "FacebookAI/xlm-roberta-large"
TEACHER = Adapted.Options(base=XLMR, depth=None, rank=0, epochs=1, batch_size=32, rate=2e-5)
TEACHERS = {f"teacher-{seed}": replace(TEACHER, seed=seed) for seed in range(3)}
STUDENT = Adapted.Options(anew=True, epochs=5, batch_size=96, rate=1e-3, dropout=0.08)
# How many times a teacher sees the passages of each source, and how many times the student does.
TEACHER_COPIES = {"written": 4, "real": 3, "news": 2, "headlines": 1, "finance": 2}
STUDENT_COPIES = {"written": 18, "real": 5, "news": 3, "headlines": 2, "finance": 3}
STUDENT_COPIES |= {"corpus": 5, "parallel": 4, "library": 1, "law": 1}
# Taken off the neutral score. Unclear labels are left out of training, and on dev text that keeps
# them the student calls too much neutral.
LEAN = 1.0
SOFTENING = 2  # the teachers are too sure to show their second choice
# The weight of any word, and what is added for a capital letter and for being in a mention.
ANY, CAPITAL, MENTION = 0.05, 0.25, 1.0


class Recipe:
    def __init__(self, data: Path, work: Path) -> None:
        self.data, self.work = data, work

    def prepare(self) -> None:
        self.work.mkdir(parents=True, exist_ok=True)
        parts = gold(self.data).items()
        self._write("gold", {name: [d.to_record() for d in part] for name, part in parts})
        self._write("unlabelled", [*unlabelled(self.data)])

    def teach(self, name: str) -> None:
        options = TEACHERS[name]
        taught = varied(self._gold_lessons(), TEACHER_COPIES, [0], Random(options.seed))
        self._save(name, Adapted.learn(taught, LANGUAGES, options), options)

    def vary(self) -> None:
        sources, random = defaultdict(list, self._gold_lessons()), Random(100)
        for source, text in self._read("unlabelled"):
            sources[source] += _excerpts(Article.of(Document(text, language=source[:2])), random)
        made = varied(sources, STUDENT_COPIES, [0, 0.08, 0.2], random)
        capitals = np.array([word[0].isupper() for lesson in made for word in lesson.words])
        mentions = np.concatenate([lesson.targets.sum(axis=1) for lesson in made])
        np.save(self.work / "weights.npy", ANY + CAPITAL * capitals + MENTION * mentions)
        self._write("varied", [lesson.words for lesson in made])

    def label(self, name: str) -> None:
        read = store.load(self.work / name, "sentiment", METHODS).reader(DEVICE)
        passages = self._read("varied")
        every_word = [np.ones(len(words), bool) for words in passages]
        with torch.autocast(DEVICE, torch.bfloat16, enabled=DEVICE == "cuda"):
            np.save(self.work / f"scores-{name}.npy", np.concatenate(read(passages, every_word)))

    def distil(self) -> None:
        passages = self._read("varied")
        scores = np.mean([np.load(file) for file in self.work.glob("scores-*.npy")], axis=0)
        targets = softmax(scores / SOFTENING) * np.load(self.work / "weights.npy")[:, None]
        rows = np.split(targets, np.cumsum([*map(len, passages)])[:-1])
        student = Adapted.learn([*map(Lesson, passages, rows)], LANGUAGES, STUDENT)
        self._save("student", student, STUDENT)

    def package(self) -> None:
        """Calibrate on the real Finnish and Estonian dev text, as the int8 network scores it."""
        student = store.load(self.work / "student", "sentiment", METHODS)
        dev = self._gold("dev")
        student = student.calibrated(dev["fi-real"] + dev["et-real"])
        changes = student.adapter.changes.unpack()
        changes["head.bias"][LABELS.index("neutral")] -= LEAN
        student = replace(student, adapter=replace(student.adapter, changes=Weights.pack(changes)))
        facts = {"settings": asdict(STUDENT), "card": "docs/sentiment.md"}
        store.save(student, PACKAGED, "sentiment", "adapter", **facts)

    def all(self) -> None:
        self.prepare()
        self.vary()
        for name in TEACHERS:
            self.teach(name)
            self.label(name)
        self.distil()
        self.package()

    def _save(self, name: str, model: Adapted, options: Adapted.Options) -> None:
        store.save(model, self.work / name, "sentiment", "adapter", settings=asdict(options))
        judge = model.judge(DEVICE)
        for part, dev in self._gold("dev").items():
            right = [LABELS[label] for _, labels in dev for label in labels]
            found = [sentiment.label for sentiment in judge([article for article, _ in dev])]
            hits = Counter(one for one, other in zip(right, found, strict=True) if one == other)
            f1 = [2 * hits[label] / max((right + found).count(label), 1) for label in LABELS]
            log.info("%s, %s: macro-F1 %.3f, negative %.3f", name, part, np.mean(f1), f1[0])

    def _gold(self, split: str) -> dict:
        return {
            name.removesuffix(f"-{split}"): labelled(map(Document.from_record, records))
            for name, records in self._read("gold").items()
            if name.endswith(split)
        }

    def _gold_lessons(self) -> dict[str, list[Lesson]]:
        return {name: [*lessons(part)] for name, part in self._gold("train").items()}

    def _read(self, name: str):
        return json.loads((self.work / f"{name}.json").read_bytes())

    def _write(self, name: str, value: object) -> None:
        (self.work / f"{name}.json").write_text(json.dumps(value, ensure_ascii=False), "utf-8")


def varied(
    sources: dict[str, list[Lesson]], copies: dict[str, int], noises: list[float], random: Random
) -> list[Lesson]:
    """Every passage once as it is, and then with other names, some other words, and neighbours."""
    rhymes = defaultdict(dict)
    for source, found in sources.items():
        for word in chain.from_iterable(lesson.words for lesson in found):
            rhymes[source[:2], _rhyme(word)][word] = None
    rhymes = {key: [*words] for key, words in rhymes.items()}

    def changed(lesson: Lesson, language: str) -> Lesson:
        noise, stems, words = random.choice(noises), {}, []
        for word, named in zip(lesson.words, lesson.targets.any(axis=1).tolist(), strict=True):
            if word.isalpha() and len(word) > 3:
                other = random.choice(rhymes[language, _rhyme(word)])
                if named and word.istitle():  # a name keeps its ending, and is the same all along
                    word = stems.setdefault(word[:3], random.choice([word, other])[:3]) + word[3:]
                elif random.random() < noise:
                    word = other
            words.append(word)
        return Lesson(words, lesson.targets)

    made = []
    for source, found in sources.items():
        rest = [changed(lesson, source[:2]) for lesson in found * (copies[source[3:]] - 1)]
        random.shuffle(rest)
        made += found
        while rest:
            together = [rest.pop() for _ in range(min(random.choice([1] * 6 + [2, 4]), len(rest)))]
            words, targets = zip(*together, strict=True)
            made.append(Lesson([*chain(*words)], np.concatenate(targets)))
    return made


def _rhyme(word: str) -> tuple[str, bool]:
    """Words that end alike are mostly in the same case, so the grammar survives a swap."""
    return word[-2:], word.istitle()


def _excerpts(article: Article, random: Random):
    """Runs of a few sentences."""
    at, last = 0, len(article.sentences)
    while at < last:
        end = min(at + random.choice([1, 2, 2, 3, 3, 5, 9]), last)
        words = article.words[article.bounds[at] : article.bounds[end]]
        yield Lesson(words, np.zeros((len(words), len(LABELS)), np.float32))
        at = end


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.argument("work", type=click.Path(path_type=Path))
@click.argument("stage", default="all")
@click.argument("teacher", nargs=-1, type=click.Choice(TEACHERS))
def main(data: Path, work: Path, stage: str, teacher: tuple[str, ...]) -> None:
    logging.basicConfig(level=logging.INFO)
    getattr(Recipe(data, work), stage)(*teacher)


if __name__ == "__main__":
    main()

"""More text from little: the same passages with other names, and some other words, in them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from random import Random

import numpy as np

from vihje.encoders.tuning import Lesson
from vihje.names.gold import TYPES
from vihje.names.tags import decode

CASE = {
    "fi": re.compile(r"(?:(?:ss|st|ll|lt)[aä]|lle|ksi|(?<!ne)n)?$"),
    "et": re.compile(r"(?:sse|st|lt|le|ga|(?<=[aeiu])(?:ks|s|l))?$"),
}
SWAPPED, FOREIGN, INVENTED, SURE = 0.7, 0.25, 0.55, 0.9
ESTONIAN = {
    kind: entries.split(", ")
    for line in Path(__file__).with_name("names_estonian.txt").read_text("utf-8").splitlines()
    for kind, _, entries in [line.partition(": ")]
}
# How Estonian names are built. `word` is any common word, and `rare` any name that LaBSE knows.
PATTERNS = {
    "PER": [*["given+family"] * 4, "given+word", "given+word", "given+rare", "rare+rare"],
    "LOC": ["place", "place", "land", "land", "rare", "place+place head", "word+place head"],
    "ORG": [
        *["body", "body", "body", "place+body head", "place+body head", "rare", "word+trade"],
        *["form+word", "form+rare+trade", "form+place+trade", "family+trade+form", "rare+form"],
    ],
}


class Variation:
    def __init__(
        self, lessons: Iterable[tuple[str, Lesson]], vocabulary: Sequence[str], seed: int
    ) -> None:
        """Learns the names and the words of lessons, each of which comes with its language."""
        self.random = Random(seed)
        names, words = defaultdict(set), defaultdict(set)
        for language, lesson in lessons:
            for first, last, kind, chance in decode(
                lesson.words, lesson.targets.astype(np.float32)
            ):
                name = " ".join(lesson.words[first:last])
                if chance > SURE and len(name) < 60:
                    names[language, TYPES[kind], _case(name, language, TYPES[kind])].add(name)
            words[language].update(lesson.words)
        self.names = {key: sorted(found) for key, found in names.items()}
        self.rhymes = defaultdict(list)
        for language, found in words.items():
            for word in sorted(filter(_is_common, found)):
                self.rhymes[language, word[-2:]].append(word)
        short = sorted(word.title() for word in words["et"] if _is_common(word) and len(word) < 9)
        self.parts = ESTONIAN | {"word": short, "rare": [*filter(str.istitle, vocabulary)]}

    def __call__(self, lesson: Lesson, language: str, noise: float) -> Lesson:
        """A name that recurs is replaced by the same one. `noise` is the share of other words."""
        words, tags, done, chosen = [], [], 0, {}
        found = list(decode(lesson.words, lesson.targets.astype(np.float32)))
        for first, last, kind, _ in [*found, (len(lesson.words), 0, 0, 0)]:
            words += [self._word(word, language, noise) for word in lesson.words[done:first]]
            tags += [0] * (first - done)
            if last:
                name = self._name(lesson.words[first:last], language, TYPES[kind], chosen)
                words += name
                tags += [2 * kind + 1] + [2 * kind + 2] * (len(name) - 1)
            done = last
        return Lesson(words, np.eye(2 * len(TYPES) + 1, dtype=np.float16)[tags])

    def _word(self, word: str, language: str, noise: float) -> str:
        """Words that end alike are mostly in the same case, so the grammar stays."""
        if self.random.random() >= noise * (1 + word.istitle()) or not _is_common(word.lower()):
            return word
        other = self.random.choice(self.rhymes.get((language, word[-2:])) or [word])
        return other if word.islower() else other.capitalize()

    def _name(self, words: Sequence[str], language: str, kind: str, chosen: dict) -> list[str]:
        random, case = self.random, _case(words[-1], language, kind)
        key = kind, words[-1][:4]
        if key not in chosen:
            chosen[key] = random.random() < SWAPPED and self._draw(language, kind)
        if not chosen[key]:
            return list(words)
        if kind not in PATTERNS or (language == "fi" and kind != "PER" and random.random() < 0.5):
            return random.choice(
                self.names.get((language, kind, case)) or [" ".join(words)]
            ).split()
        *name, last = chosen[key].split()
        # The Estonian genitive has no ending of its own, but a vowel.
        genitive = language == "et" and words[-1][-1] in "aeiu" and random.random() < 0.6
        name = [] if kind == "PER" and len(words) == 1 else name
        name = [*name, _inflected(last, case, language) if case or genitive else last]
        if len(words[-1]) > 4 and words[-1].isupper():
            return [word.upper() for word in name]
        if words[0][0].isupper() and (kind != "ORG" or random.random() < 0.5):
            name[0] = name[0][0].upper() + name[0][1:]
        return name

    def _draw(self, language: str, kind: str) -> str | None:
        random = self.random
        if random.random() < FOREIGN and (kind == "PER" or random.random() < 0.5):
            language = "et" if language == "fi" else "fi"
        if language == "et" and kind in PATTERNS and random.random() < INVENTED:
            parts = random.choice(PATTERNS[kind]).split("+")
            return " ".join(random.choice(self.parts[part]) for part in parts)
        return random.choice(self.names.get((language, kind, "")) or [None])


def _is_common(word: str) -> bool:
    return len(word) > 3 and word.isalpha() and word.islower()


def _case(name: str, language: str, kind: str) -> str:
    ending = CASE[language].search(name[-4:])[0]
    return "" if kind == "PER" and ending in ("s", "l") else ending


def _inflected(word: str, case: str, language: str) -> str:
    if not word[-1].isalpha():
        return word
    if word.isupper():
        return f"{word}:{case}" if language == "fi" else f"{word}-i{case}"
    if language == "fi":
        word = re.sub("nen$", "se", word)
        case = case.replace("ä", "a") if re.search("[aou]", word) else case.replace("a", "ä")
    return word + ("" if word[-1] in "aeiouyäöõü" else "i") + case

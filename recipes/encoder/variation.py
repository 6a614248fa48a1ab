"""More text from little: the same examples with other names, letter cases and neighbours."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from random import Random

import numpy as np
from targets import ORGANISATION, TAGS, Example

from vihje.encoders.tokens import sentence_starts
from vihje.names.gold import TYPES
from vihje.names.tags import decode

# The shares of examples that are changed in each way.
UNCHANGED, JOINED, UNNAMED, UPPER_CASE, LOWER_CASE = 0.25, 0.2, 0.15, 0.02, 0.03
# The shares of names and of other words.
SWAPPED, COMMON_WORD, COINED, NAME_CASE, WORD_NOISE = 0.6, 0.04, 0.35, 0.04, 0.06
NOUNS = {  # what may stand for a company at the beginning of a sentence
    "fi": "Yhtiö Yhtiö Yritys Konserni Kauppaketju Lentoyhtiö Autojätti Rakennusfirma Valmistaja",
    "et": "Ettevõte Ettevõte Firma Kontsern Poekett Lennufirma Tootja Tehas Lihatööstus Ehitaja",
    "sv": "Bolaget Företaget Kedjan",
}
STEM, SURE, ORG = 3, 0.8, TYPES.index("ORG")


class Variation:
    """Words and names that end alike are mostly in the same case, so a swap keeps the grammar."""

    def __init__(self, sources: Mapping[str, Sequence[Example]], seed: int) -> None:
        self.random = Random(seed)
        names, words = defaultdict(dict), defaultdict(dict)
        for source, examples in sources.items():
            for example in examples:
                for first, last, kind, probability in decode(example.words, example.names):
                    if probability > SURE and last - first < 5:
                        name = tuple(example.words[first:last])
                        names[source[:2], kind, name[-1][-2:]][name] = None
                for word in filter(_is_common, example.words):
                    words[source[:2], word[-2:]][word] = None
        self.names = {key: [*found] for key, found in names.items()}
        self.words = {key: [*found] for key, found in words.items()}
        stems = (name[0][:STEM] for found in names.values() for name in found)
        self.stems = [stem for stem in stems if stem.isalpha() and stem.istitle()]

    def sample(self, source: str, examples: Sequence[Example], copies: float) -> Iterator[Example]:
        """So many variations of each example, on average. Some come joined to the next one."""
        random, language = self.random, source[:2]
        chosen = [*examples] * int(copies) + random.sample(
            examples, int(copies % 1 * len(examples))
        )
        if source.endswith("-names"):
            chosen = [part for example in chosen for part in self._passages(example)]
        random.shuffle(chosen)
        while chosen:
            example = chosen.pop()
            if len(example.words) > 2 and (source.endswith("-names") or _is_labelled(example)):
                example = example if random.random() < UNCHANGED else self._vary(example, language)
                while chosen and len(example.words) < 60 and random.random() < JOINED:
                    example = example.with_stop().then(self._vary(chosen.pop(), language))
            yield example

    def _passages(self, example: Example) -> list[Example]:
        """Cut at random sentences, so that the network meets short texts and ever new contexts."""
        share = self.random.choice([0.1, 0.25, 0.6])
        cuts = [at for at in sentence_starts(example.words) if self.random.random() < share]
        bounds = pairwise([0, *cuts, len(example.words)])
        return [example.rows(slice(*at)) for at in bounds] if cuts else [example]

    def _vary(self, example: Example, language: str) -> Example:
        random, chunks = self.random, [*decode(example.words, example.names)]
        counts = Counter(word[:STEM] for word in example.words if word[0].isupper())
        noise, stems = random.choice([0, 0, WORD_NOISE]), {}
        words = [self._word(word, language, noise) for word in example.words]
        result = replace(example, words=words, vector=None)
        for first, last, *_ in chunks:
            result.words[first:last] = example.words[first:last]
        for first, last, kind, _ in reversed(chunks):
            name = example.words[first:last]
            if TYPES[kind] not in ("PER", "ORG", "LOC"):
                continue
            if all(counts[word[:STEM]] < 2 for word in name) and random.random() < SWAPPED:
                name = self._other_name(name, kind, language)
            elif kind == ORG or TYPES[kind] == "PER":
                name = [self._respelt(word, stems) for word in name]
            if kind == ORG and random.random() < NAME_CASE:
                name = [*map(random.choice([str.upper, str.upper, str.lower]), name)]
            result = _with_name(result, first, last, name, kind)
        is_alone = _is_labelled(example) and len(chunks) == 1
        if is_alone and language in NOUNS and random.random() < UNNAMED:
            result = _without_name(result, random.choice(NOUNS[language].split()))
        draw = random.random()
        if draw < UPPER_CASE + LOWER_CASE and len(result.words) < 30:
            case = str.upper if draw < UPPER_CASE else str.lower
            return replace(result, words=[*map(case, result.words)])
        return result

    def _word(self, word: str, language: str, noise: float) -> str:
        if self.random.random() >= noise or not _is_common(word):
            return word
        return self.random.choice(self.words.get((language, word[-2:]), [word]))

    def _other_name(self, name: list[str], kind: int, language: str) -> list[str]:
        """Another real name or, for an organisation, a common word or a newly coined one."""
        random, draw = self.random, self.random.random()
        if kind == ORG and name[0].istitle() and draw < COMMON_WORD:
            return [self._word(name[-1].lower(), language, 1).capitalize()]
        if kind == ORG and name[-1].istitle() and name[-1].isalpha() and draw > 1 - COINED:
            *_, other = random.choice(self.names.get((language, kind, name[-1][-2:]), [name]))
            ending = other[-random.randint(3, 6) :].lower()
            vowel = "" if ending[0] in "aeiouyäö" else random.choice("aeiou")
            return [random.choice(self.stems) + vowel + ending]
        first, *rest = random.choice(self.names.get((language, kind, name[-1][-2:]), [name]))
        return [first[0].upper() + first[1:] if name[0][0].isupper() else first, *rest]

    def _respelt(self, word: str, stems: dict[str, str]) -> str:
        """A name that recurs gets the same new beginning each time."""
        if not (word.istitle() and len(word) > STEM + 1):
            return word
        stem = self.random.choice([word[:STEM], word[:STEM], self.random.choice(self.stems)])
        return stems.setdefault(word[:STEM], stem.title()) + word[STEM:]


def _is_common(word: str) -> bool:
    return len(word) > 3 and word.isalpha() and word.islower()


def _is_labelled(example: Example) -> bool:
    return example.weights.max() > ORGANISATION / 10


def _with_name(example: Example, first: int, last: int, name: list[str], kind: int) -> Example:
    if name == example.words[first:last]:
        return example
    result = example.rows([*range(first), *[first] * len(name), *range(last, len(example.words))])
    own = slice(first, first + len(name))
    result.words[own] = name
    result.names[own] = np.eye(len(TAGS))[[2 * kind + 1] + [2 * kind + 2] * (len(name) - 1)]
    result.weights[own] = example.weights[first:last].sum() / len(name)
    return result


def _without_name(example: Example, noun: str) -> Example:
    """A later window of an article may say only "the company"."""
    for first, last, kind, _ in decode(example.words, example.names):
        if first == 0 and kind == ORG:
            is_genitive = noun.endswith("htiö") and example.words[last - 1].endswith("n")
            example = _with_name(example, 0, last, [noun + "n" * is_genitive], kind)
            example.names[0] = np.eye(len(TAGS))[0]
    return example

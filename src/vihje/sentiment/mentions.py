"""Where a text mentions each of the organisations that its record lists."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from vihje.document import Organisation, Span
from vihje.text.dictionary import dictionary
from vihje.text.languages.legal_forms import LEGAL_FORMS
from vihje.text.phrases import Phrases
from vihje.text.spelling import reading_keys, written_keys
from vihje.text.tokens import WORD, placed_words, plain
from vihje.text.words import Words

Offsets = tuple[int, int]


def locate(text: str, organisations: Sequence[Organisation], language: str) -> list[list[Offsets]]:
    """Each one's own mentions, or the places of its name if it has none that fit the text."""
    given = [
        [(mention.start, mention.end) for mention in organisation.mentions if _fits(mention, text)]
        for organisation in organisations
    ]
    if all(given):
        return given
    named = search(text, organisations, language)
    return [own or found for own, found in zip(given, named, strict=True)]


def search(text: str, organisations: Sequence[Organisation], language: str) -> list[list[Offsets]]:
    """The places of each one's name in any case form. Of names that overlap, the longest counts."""
    names = [*_names(organisations, language)]
    words = placed_words(text)
    matches = Phrases.of([name for _, name in names], language, written_keys).find(
        Words.of([[word[0] for word in words]], language), reading_keys
    )
    found: list[dict[Offsets, None]] = [{} for _ in organisations]
    longest = 0, 0
    for phrase, start, end, _ in np.transpose(matches)[np.lexsort((-matches.end, matches.start))]:
        if end > longest[1]:
            longest = start, end
        if (start, end) == longest:
            found[names[phrase][0]][words[start].start(), words[end - 1].end()] = None
    # Agencies are written in lower case, but where Kone has a capital, a kone is only a machine.
    return [[at for at in own if not text[slice(*at)].islower()] or [*own] for own in found]


def _fits(mention: Span, text: str) -> bool:
    """Offsets that were counted in bytes, or in another version of the text, would mislead."""
    there = text[mention.start : mention.end]
    return mention.start >= 0 and bool(there.strip()) and mention.text in ("", there)


def _names(organisations: Sequence[Organisation], language: str) -> Iterator[tuple[int, str]]:
    """A name without its legal form, and its first word if that could mean nothing else."""
    names = [
        [word for word in words if word not in LEGAL_FORMS] or words
        for words in (WORD.findall(plain(each.name).lower()) for each in organisations)
    ]
    firsts = Counter(words[0] for words in names if words)
    for number, (organisation, words) in enumerate(zip(organisations, names, strict=True)):
        yield from ((number, mention.text) for mention in organisation.mentions)
        yield number, " ".join(words)
        for first in words[:1]:
            if first.isalpha() and firsts[first] == 1 and first not in dictionary(language):
                yield number, first

"""Where a text mentions each of the organisations that its record lists."""

from collections import Counter
from collections.abc import Iterator, Sequence

from vihje.document import Organisation, Span
from vihje.text.companies import NameFinder, split_name
from vihje.text.dictionary import dictionary

Offsets = tuple[int, int]


def locate(text: str, organisations: Sequence[Organisation], language: str) -> list[list[Offsets]]:
    """Each organisation's mentions, or the occurrences of its name if none fits the text."""
    given = [
        sorted((span.start, span.end) for span in organisation.mentions if _fits(span, text))
        for organisation in organisations
    ]
    if all(given):
        return given
    owners, names = zip(*_names(organisations, language), strict=True)
    found: list[dict[Offsets, bool]] = [{} for _ in organisations]
    for number, span in NameFinder(names).find(text, language, any_case=True):
        found[owners[number]][span.start, span.end] = span.text.islower()
    # Agencies are written in lower case, but where Kone has a capital, a kone is only a machine.
    return [
        own or [at for at, is_lower in places.items() if not is_lower] or [*places]
        for own, places in zip(given, found, strict=True)
    ]


def _fits(mention: Span, text: str) -> bool:
    """Offsets that were counted in bytes, or in another version of the text, would mislead."""
    actual = text[mention.start : mention.end]
    return mention.start >= 0 and bool(actual.strip()) and mention.text in ("", actual)


def _names(organisations: Sequence[Organisation], language: str) -> Iterator[tuple[int, str]]:
    """Yield each organisation's name, its mentions, and its first word if that is unambiguous."""
    firsts = ["".join(split_name(each.name)[0][:1]) for each in organisations]
    counts = Counter(firsts)
    for number, (organisation, first) in enumerate(zip(organisations, firsts, strict=True)):
        yield number, organisation.name
        yield from ((number, mention.text) for mention in organisation.mentions)
        if first.isalpha() and counts[first] == 1 and first not in dictionary(language):
            yield number, first

"""Clients whose names a story has, though analysis took them for no organisation."""

from collections.abc import Iterable, Iterator

from vihje.archive.digest.watch import Client
from vihje.archive.terms import known_language
from vihje.document import Document, Span
from vihje.organisations.variants import profile
from vihje.text.phrases import Phrases
from vihje.text.spelling import is_common, reading_keys, written_keys
from vihje.text.tokens import WORD
from vihje.text.words import Words


class Lookout:
    def __init__(self, clients: Iterable[Client]) -> None:
        self._clients = [client for client in clients if client.name]
        names = (" ".join(profile(client.name).words) for client in self._clients)
        self._phrases = Phrases.of(names, "", written_keys)

    def overlooked(self, document: Document, title: str | None) -> Iterator[tuple[Client, Span]]:
        """Each with a place of its name, which is past the end of the text if in the title."""
        text, language = f"{document.text}\n{title or ''}", known_language(document.language)
        words, found = list(WORD.finditer(text)), document.organisations or []
        taken = [name for one in found for name in (one.name, *(m.text for m in one.mentions))]
        batch = Words.of(map(WORD.findall, [text, *taken]), language)
        matches = [*zip(*self._phrases.find(batch, reading_keys), strict=True)]
        # A name within an organisation's has been before the linker, which chose another.
        settled = {phrase for phrase, start, *_ in matches if start >= len(words)}
        for phrase, start, end, _ in matches:
            if phrase not in settled and _is_name(batch.words[start:end], language):
                first, last = words[start].start(), words[end - 1].end()
                around = (n for n in document.names or [] if n.start <= first and last <= n.end)
                if all(len(WORD.findall(name.text)) == end - start for name in around):
                    settled.add(phrase)
                    yield self._clients[phrase], Span(first, last, text[first:last])


def _is_name(words: list[str], language: str) -> bool:
    """One capital on everyday words is no sign: `Tere` and `Uus maja` begin sentences too."""
    first, *rest = words
    return first[0].isupper() and (
        any(word[0].isupper() for word in rest)
        or not all(is_common(word, language) for word in words)
    )

"""The pipeline step: a tagger's names, corrected by the user's lists, with base forms."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from vihje.document import Document, Name
from vihje.names.lists import NOT_A_NAME, NameList, without_overlaps
from vihje.names.tagger import Recognise
from vihje.text.base_form import base_form
from vihje.text.languages import LANGUAGES
from vihje.text.tokens import words_of


class NamesStep:
    def __init__(
        self, recognise: Recognise, languages: Collection[str], listed: Mapping[str, str]
    ) -> None:
        self._recognise, self.languages = recognise, languages
        self._list = NameList(listed) if listed else None

    def __call__(self, documents: Sequence[Document]) -> list[list[Name]]:
        return list(map(self._corrected, documents, self._recognise(documents)))

    def _corrected(self, document: Document, names: list[Name]) -> list[Name]:
        language = str(document.language)
        if language not in LANGUAGES:  # a user's tagger may know more languages than we do
            return names
        if self._list:
            listed = [replace(name, score=1.0) for name in self._list.find(document)]
            names = [name for name in without_overlaps(listed + names) if name.type != NOT_A_NAME]
        seen = set(words_of(document.text)) if names else ()
        return [replace(name, base=name.base or _base(name, language, seen)) for name in names]


def _base(name: Name, language: str, seen: Collection[str]) -> str:
    """A date stays as it is written: `5. toukokuuta` has no better form."""
    words = name.text.split()
    return " ".join(words) if name.type == "DATE" else base_form(words, language, seen)

"""A tagger that uses only gazetteers and patterns."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

from vihje.document import Document, Name
from vihje.formats.corpus import Corpus
from vihje.names.baselines.patterns import by_pattern, with_surname
from vihje.names.gold import gold_documents, languages_of
from vihje.names.lists import NameList, without_overlaps
from vihje.names.tagger import Recognise
from vihje.text.base_form import base_form
from vihje.text.tokens import WORD


@dataclass(frozen=True)
class Rules:
    languages: list[str]
    names: Sequence[str]
    types: Sequence[str]  # of each name

    @dataclass(frozen=True)
    class Options:
        precision: float = 0.5  # a name is listed if this share of its matches were names

    @classmethod
    def train(cls, corpus: Corpus, options: Options) -> Self:
        """List the corpus's names in their base forms, each with its usual type."""
        gold = gold_documents(corpus)
        seen: dict[str, Counter[str]] = defaultdict(Counter)
        for document in gold:
            for name in document.names or []:
                words = document.text[name.start : name.end].split()
                if (
                    name.type != "DATE"
                    and len(base := base_form(words, str(document.language))) > 1
                ):
                    seen[base][name.type] += 1
                if name.type == "PER" and len(words) > 1 and len(words[0]) > 2:
                    seen[words[0]][name.type] += 1
        types = {name: kinds.most_common(1)[0][0] for name, kinds in seen.items()}
        listed, margins = NameList(types), dict.fromkeys(types, 0.0)
        for document in gold:
            inside = {at for name in document.names or [] for at in range(name.start, name.end)}
            for match in listed.find(document):
                margins[str(match.base)] += (match.start in inside) - options.precision
        kept = sorted(name for name, margin in margins.items() if margin > 0)
        return cls(languages_of(gold), kept, [types[name] for name in kept])

    def recogniser(self, device: str) -> Recognise:
        listed = NameList(dict(zip(self.names, self.types, strict=True)))

        def find(document: Document) -> list[Name]:
            text, known = document.text, listed.find(document)
            people = [
                full for name in known if name.type == "PER" and (full := with_surname(text, name))
            ]
            found = [*known, *by_pattern(text, str(document.language)), *people]
            found += _surnames(document, without_overlaps(found))
            return [replace(name, base=None, score=1.0) for name in without_overlaps(found)]

        return lambda documents: [find(document) for document in documents]


def _surnames(document: Document, names: list[Name]) -> Iterator[Name]:
    """People who were named in full are later called by their surnames."""
    people = (WORD.findall(name.text) for name in names if name.type == "PER")
    surnames = {words[-1]: "PER" for words in people if len(words) > 1 and len(words[-1]) > 2}
    yield from NameList(surnames).find(document) if surnames else []

"""Views: the texts whose mean vector represents a document or a label."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vihje.document import Document, Step, Subject
from vihje.encoders.weights import Floats
from vihje.errors import VihjeError
from vihje.text.tokens import sentences
from vihje.topics.labels import TEMPLATES, Label
from vihje.topics.terms import top_lemmas, unit
from vihje.vocabulary import Vocabulary, read_vocabulary

LEAD, LONGEST_SUMMARY = 2, 20  # sentences
KEYWORDS = 10
Embed = Callable[[Sequence[str], str], Floats]  # texts and their language


@dataclass(frozen=True)
class Resources:
    """What some views and spaces draw on. Nothing is opened until it is needed."""

    device: str
    load_subjects: Callable[[], Step] | None
    vocab: str | None = None

    def suggest(self, text: str, language: str) -> list[Subject]:
        step = self._subjects
        known = language in step.languages and text.strip()
        return step([Document(text, language=language)])[0] if known else []

    @cached_property
    def vocabulary(self) -> Vocabulary:
        if not self.vocab:
            raise VihjeError("A label's neighbours come from a SKOS file. Give one with --vocab.")
        return read_vocabulary(self.vocab)

    @cached_property
    def _subjects(self) -> Step:
        if not self.load_subjects:
            raise VihjeError("These settings need a model or vocabulary. Give one with --subjects.")
        return self.load_subjects()


def _sentences(text: str, language: str) -> list[str]:
    return [text[start:end] for start, end in sentences(text, language)]


def _summary(text: str, language: str, embed: Embed) -> list[str]:
    """A fifth of the sentences: those nearest to the centres that k-means finds."""
    from scipy.cluster.vq import kmeans, vq

    found = _sentences(text, language)
    vectors = unit(embed(found, language))
    size = min(-(-len(found) // 5), LONGEST_SUMMARY)
    centres, _ = kmeans(vectors, vectors[:: len(found) // size][:size])
    return [found[at] for at in np.unique(vq(centres, vectors)[0])]


def _subjects(text: str, language: str, resources: Resources) -> list[str]:
    return [subject.label for subject in resources.suggest(text, language) if subject.label]


def _neighbours(label: Label, language: str, resources: Resources) -> list[str]:
    vocabulary = resources.vocabulary
    own = [vocabulary[row] for row in vocabulary.resolve(Subject(label=label.words))]
    uris = [uri for one in own for uri in (*one.broader, *one.narrower, *one.related)]
    rows = [row for uri in uris for row in vocabulary.resolve(Subject(uri))]
    return [label.words, *(vocabulary[row].label(language) for row in rows)]


DOCUMENT_VIEWS: dict[str, Callable[[str, str, Resources, Embed], list[str]]] = {
    "text": lambda text, *_: [text],
    "lead": lambda text, language, *_: [" ".join(_sentences(text, language)[:LEAD])],
    "keywords": lambda text, language, *_: top_lemmas(text, language, KEYWORDS),
    "summary": lambda text, language, _, embed: _summary(text, language, embed),
    "subjects": lambda text, language, resources, _: _subjects(text, language, resources),
}
LABEL_VIEWS: dict[str, Callable[[Label, str, Resources], list[str]]] = {
    "name": lambda label, *_: [label.words],
    "template": lambda label, language, _: [TEMPLATES[language].format(label.words)],
    "description": lambda label, *_: [label.description or label.words],
    "neighbours": _neighbours,
    "subjects": lambda label, *given: [label.words, *_subjects(label.words, *given)],
}

"""The default's vectors: an encoder's view beside a lexicon's, both drawn toward general topics."""

import re
from collections.abc import Sequence

import numpy as np

from vihje.document import Document
from vihje.encoders import PACKAGED, open_encoder
from vihje.encoders.weights import Floats
from vihje.topics.algebra import lengths, unit
from vihje.topics.background import packaged
from vihje.topics.labels import TEMPLATES, Label, language_of
from vihje.topics.terms import weightiest

GIST = 48  # lemmas that the encoder reads, so a book costs it no more than an article
CLEAR = 2.0  # the length of a lexicon sum that counts for most of its full weight
_AND = re.compile(r"(?<!-) (?:ja|ning|och|and) |(?<!-)[,;/&]")


class Space:
    """The product of a document's vector and a label's tells how well they fit."""

    def __init__(self, device: str = "cpu", encoder: str = PACKAGED) -> None:
        self._known = packaged()
        self._encoder = open_encoder(encoder, device)
        self._width = len(self._known.text_centre)

    def of_documents(self, documents: Sequence[Document]) -> Floats:
        meaning = self._embed([*map(_gist, documents)], self._known.text_centre)
        meaning += 0.4 * self._known.glossary.recall(meaning, 20)[0][:, : self._width]
        finnish = [d.titled_text if d.language == "fi" else "" for d in documents]
        words = self._known.lexicon.sums(finnish)
        words /= np.hypot(lengths(words), CLEAR)
        # Two views that mostly agree are not twice the evidence.
        return np.asarray(np.hstack([meaning, words]) / (1 + 0.7 * lengths(words)))

    def of_labels(self, labels: Sequence[Label]) -> Floats:
        language = language_of(labels)
        vectors = self._of_names([label.words for label in labels], TEMPLATES[language])
        if described := [at for at, label in enumerate(labels) if label.description]:
            texts = [Document(labels[at].description, language=language) for at in described]
            # A code such as "B2" says nothing of its own.
            telling = [
                [not re.fullmatch(r"\D{0,3}[\d.]+\w?|\w", labels[at].name)] for at in described
            ]
            vectors[described] *= np.array(telling)
            vectors[described] += self._balanced(self.of_documents(texts))
        return self._balanced(vectors)

    def rival(self, documents: Floats) -> Floats:
        """What a label has to beat: a share of each document's fit to its best general topic."""
        return np.asarray(0.3 * (documents @ self._known.glossary.prototypes.T).max(axis=1))

    def _of_names(self, names: Sequence[str], template: str) -> Floats:
        """Each part of `tiede ja tekniikka` borrows from the general topics that it is near."""
        parts = [[*filter(None, map(str.strip, _AND.split(name)))] or [name] for name in names]
        rows = {text: row for row, text in enumerate({*names}.union(*parts))}
        phrases = self._embed([*rows], self._known.phrase_centre)
        recalled, nearness = self._known.glossary.recall(phrases, 12)
        lent = recalled * nearness**2
        borrowed = np.array([lent[[rows[part] for part in some]].mean(axis=0) for some in parts])
        framed = self._embed([*map(template.format, names)], self._known.phrase_centre)
        meaning = unit(phrases[[rows[name] for name in names]] + framed)
        meaning += 3 * borrowed[:, : self._width]
        words = unit(self._known.lexicon.sums(names)) + 1.3 * borrowed[:, self._width :]
        return self._balanced(np.hstack([meaning, words]))

    def _embed(self, texts: Sequence[str], centre: Floats) -> Floats:
        return unit(unit(self._encoder.embed(texts)) - centre)

    def _balanced(self, vectors: Floats) -> Floats:
        return np.hstack([unit(view) for view in np.hsplit(vectors, [self._width])])


def _gist(document: Document) -> str:
    """Content words in base form: fewer pieces than the text has, and no less of its topic."""
    text = document.titled_text
    return " ".join(weightiest(text, document.language or "fi", GIST)) or text[:200]

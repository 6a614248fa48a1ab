"""Embeds documents and labels: the encoder's sentence vector joined to the lexicon's vector."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from vihje import store
from vihje.document import Document
from vihje.encoders import open_encoder
from vihje.encoders.tokens import tokenize
from vihje.encoders.weights import Floats
from vihje.topics.labels import TEMPLATES, Label, labels_language
from vihje.topics.lexicon import Glossary, Lexicon
from vihje.topics.terms import norms, top_lemmas, unit

FOLDER = Path(__file__).parent / "packaged"
SHORT_TEXT = 600  # characters; of a longer text the encoder reads only the top lemmas
TOP_LEMMAS = 16
SCALE = 13  # turns dot products into calibrated logits
MIN_SYNONYM_COSINE = 0.65  # the cosine at which a label begins to count as a general topic's name
# A label is split at conjunctions and punctuation, and the "news" of "viihdeuutiset" is dropped.
_SEPARATOR = re.compile(
    r"(?<!-) (?:ja|ning|och|and) |(?<!-)[,;/&]|\. |-?(?:uutiset|uudised|nyheter| news)\b"
)
_CODE = re.compile(r"\D{0,3}[\d.]+\w?|\w")  # such as "B2"


@dataclass(frozen=True)
class Embedder:
    """Gives documents their vectors, and labels the weights of a linear classifier."""

    text_centre: Floats  # the encoder's mean vector for sentences
    phrase_centre: Floats  # and for single terms, whose mean differs
    whitening: Floats
    lexicon: Lexicon
    glossary: Glossary

    def documents(self, documents: Sequence[Document], device: str) -> Floats:
        sentences = self.whitened(_sentence_vectors(documents, device), self.text_centre)
        words = self.lexicon.embed([d.titled_text if d.language == "fi" else "" for d in documents])
        words /= np.hypot(norms(words), 3)  # a few vague words count for little
        # The two vectors are correlated, so their concatenation is scaled down.
        return np.asarray(np.hstack([sentences, 1.6 * words]) / (1 + 1.6 * norms(words)))

    def none_logits(self, vectors: Floats) -> Floats:
        """The logit of "none of these": a share of the document's fit to any general topic."""
        return np.asarray(0.25 * SCALE * (vectors @ self.glossary.prototypes.T).max(axis=1))

    def labels(self, labels: Sequence[Label], device: str) -> tuple[Floats, Floats]:
        """Weights and biases. A label that covers many topics is likelier than a narrow one."""
        language = labels_language(labels)
        vectors, sizes = self._names([label.words for label in labels], language, device)
        if described := [at for at, label in enumerate(labels) if label.description]:
            vectors[[at for at in described if _CODE.fullmatch(labels[at].name)]] = 0
            texts = [Document(labels[at].description, language=language) for at in described]
            vectors[described] += self.unit_halves(self.documents(texts, device))
        return SCALE * self.unit_halves(vectors), np.log(sizes**0.6, dtype=np.float32)

    def _names(self, names: Sequence[str], language: str, device: str) -> tuple[Floats, Floats]:
        """Embed label names. Each part of `tiede ja tekniikka` adds its topic's prototype."""
        parts = [[*filter(None, map(str.strip, _SEPARATOR.split(n)))] or [n] for n in names]
        prompts = [*map(TEMPLATES[language].format, names)]
        rows = {text: row for row, text in enumerate({*names, *prompts}.union(*parts))}
        phrases = self.whitened(open_encoder(device=device).embed([*rows]), self.phrase_centre)
        cosines = self.glossary.cosines(phrases)
        matches = ((cosines.max(axis=1) - MIN_SYNONYM_COSINE) / (1 - MIN_SYNONYM_COSINE)).clip(
            0, 1
        ) ** 2
        prototypes = self.glossary.blend(30 * cosines)
        narrower = matches * self.glossary.narrower_counts[cosines.argmax(axis=1)]
        groups = [[rows[part] for part in some] for some in parts]
        matched = np.array([matches[some] @ prototypes[some] / len(some) for some in groups])
        sizes = np.array([len(some) + narrower[some].sum() for some in groups], np.float32)

        own, width = [rows[name] for name in names], len(self.whitening)
        sentences = unit(phrases[own] + 2 * phrases[[rows[text] for text in prompts]])
        # The nearest topics stand in for a name that the Finnish lexicon lacks.
        words = unit(self.lexicon.embed(names)) + 0.1 * prototypes[own, width:]
        vectors = np.hstack([sentences + 6 * matched[:, :width], words + matched[:, width:]])
        return self.unit_halves(vectors), sizes

    def whitened(self, vectors: Floats, centre: Floats) -> Floats:
        return unit((unit(vectors) - centre) @ self.whitening)

    def unit_halves(self, vectors: Floats) -> Floats:
        return np.hstack([*map(unit, np.hsplit(vectors, [len(self.whitening)]))])


@cache
def packaged_embedder() -> Embedder:
    return store.load(FOLDER / "embedder", "topics", {"embedder": Embedder})


def lemma_text(document: Document, count: int) -> str:
    """A short stand-in for a document of any length."""
    text = document.titled_text
    return " ".join(top_lemmas(text, document.language or "fi", count)) or text[:200]


def _sentence_vectors(documents: Sequence[Document], device: str) -> Floats:
    """A short text is tokenised as in the names layer, so that both share one forward pass."""
    texts = (
        d.titled_text if len(d.titled_text) <= SHORT_TEXT else lemma_text(d, TOP_LEMMAS)
        for d in documents
    )
    encodings = open_encoder(device=device).encode([tokenize(text).words for text in texts])
    return np.array([encoding.vectors.mean(axis=0) for encoding in encodings])

"""The document vectors of version 0.1.0, which the models that it trained still need."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from vihje import store
from vihje.document import Document
from vihje.encoders import open_encoder
from vihje.encoders.weights import Floats
from vihje.topics.embedding import lemma_text
from vihje.topics.lexicon import Glossary, Lexicon
from vihje.topics.terms import norms, unit

MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


@dataclass(frozen=True)
class MiniLmEmbedder:
    encoder: str
    text_centre: Floats
    phrase_centre: Floats
    lexicon: Lexicon
    glossary: Glossary

    def documents(self, documents: Sequence[Document], device: str) -> Floats:
        vectors = open_encoder(self.encoder, device).embed([lemma_text(d, 48) for d in documents])
        vectors = unit(unit(vectors) - self.text_centre)
        vectors += 0.4 * self.glossary.blend(20 * self.glossary.cosines(vectors))[:, :384]
        words = self.lexicon.embed([d.titled_text if d.language == "fi" else "" for d in documents])
        words /= np.hypot(norms(words), 2)
        return np.asarray(np.hstack([vectors, words]) / (1 + 0.7 * norms(words)))

    def none_logits(self, vectors: Floats) -> Floats:
        return np.asarray(3 * (vectors @ self.glossary.prototypes.T).max(axis=1))


@cache
def minilm_embedder() -> MiniLmEmbedder:
    return store.load(Path(__file__).parent / "general", "topics", {"background": MiniLmEmbedder})

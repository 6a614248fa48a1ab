"""Vocabularies: SKOS, and the tables that Annif reads."""

from collections import Counter
from pathlib import Path

from vihje.errors import problem
from vihje.formats.decoding import File, suffix
from vihje.formats.tables import TABLES
from vihje.text.identify import identify
from vihje.text.languages import LANGUAGES
from vihje.vocabulary import rdf, skos, tabular
from vihje.vocabulary.concepts import UNTAGGED, Concept, Vocabulary

__all__ = ["Concept", "Vocabulary", "read_vocabulary", "untagged_language"]

READERS = {
    **dict.fromkeys(rdf.SYNTAXES, lambda path: skos.vocabulary_of(rdf.read_statements(path))),
    **dict.fromkeys([*TABLES, ".txt"], tabular.read_table),
}
SAMPLE = 50  # labels that tell their language


def read_vocabulary(path: File) -> Vocabulary:
    if not Path(path).exists():
        raise problem(path, "there is no such file", "Check the path.")
    if suffix(path) not in READERS:
        remedy = f"Give a file that ends in one of {' '.join(READERS)}."
        raise problem(path, "this is not a vocabulary", remedy)
    return checked(READERS[suffix(path)](path), path)


def checked(vocabulary: Vocabulary, path: File) -> Vocabulary:
    if all(concept.deprecated for concept in vocabulary):
        remedy = "Give SKOS with skos:Concept resources, or a table of URIs and labels."
        raise problem(path, "there are no concepts in it", remedy)
    return vocabulary


def untagged_language(vocabulary: Vocabulary) -> str | None:
    """The language of a vocabulary that names none, if it has enough labels to tell."""
    if any(vocabulary.languages) or len(vocabulary) < SAMPLE:
        return None
    # Labels are short and many are names, so several samples vote. An unsure one gives no code.
    step = len(vocabulary) // SAMPLE
    samples = (range(start, len(vocabulary), step) for start in range(min(step, 9)))
    texts = (" ".join(vocabulary[row].label(UNTAGGED) for row in rows) for rows in samples)
    votes = Counter(identify(text, [UNTAGGED]) for text in texts)
    found = max(filter(None, votes), key=votes.__getitem__, default=None)
    return found if found in LANGUAGES else None

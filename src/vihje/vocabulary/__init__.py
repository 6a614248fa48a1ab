"""Vocabularies: SKOS, MARC authority records, and the tables that Annif reads."""

from collections import Counter
from pathlib import Path

from vihje.errors import problem
from vihje.formats.decoding import File, suffix
from vihje.formats.reading import MARC_SUFFIXES
from vihje.formats.tables import TABLES
from vihje.text.identify import identify
from vihje.text.languages import LANGUAGES
from vihje.vocabulary.concepts import UNTAGGED, Concept, Vocabulary
from vihje.vocabulary.rdf import SYNTAXES, is_rdf, read_statements
from vihje.vocabulary.skos import skos_triples, vocabulary_of
from vihje.vocabulary.tabular import table_triples

__all__ = ["Concept", "Vocabulary", "read_vocabulary", "untagged_language"]

SAMPLE = 50  # labels needed to identify their language


def read_vocabulary(path: File) -> Vocabulary:
    if not Path(path).exists():
        raise problem(path, "there is no such file", "Check the path.")
    if is_rdf(path):
        return check_not_empty(vocabulary_of(skos_triples(read_statements(path))), path)
    if suffix(path) in (*TABLES, ".txt"):
        return check_not_empty(vocabulary_of(table_triples(path)), path)
    if suffix(path) in (*MARC_SUFFIXES, ".xml"):
        from vihje.vocabulary.authorities import authority_triples

        return check_not_empty(vocabulary_of(authority_triples(path)), path)
    remedy = f"Give a file that ends in one of {' '.join([*SYNTAXES, *TABLES, *MARC_SUFFIXES])}."
    raise problem(path, "this is not a vocabulary", remedy)


def check_not_empty(vocabulary: Vocabulary, path: File) -> Vocabulary:
    if all(concept.deprecated for concept in vocabulary):
        remedy = "Give SKOS concepts, MARC authority records, or a table of URIs and labels."
        raise problem(path, "there are no concepts in it", remedy)
    return vocabulary


def untagged_language(vocabulary: Vocabulary) -> str | None:
    """Identify the language of a vocabulary with no language tags, if it has enough labels."""
    if any(vocabulary.languages) or len(vocabulary) < SAMPLE:
        return None
    # Labels are short and often names, so several samples vote. Uncertain ones abstain.
    step = len(vocabulary) // SAMPLE
    samples = (range(start, len(vocabulary), step) for start in range(min(step, 9)))
    texts = (" ".join(vocabulary[row].label(UNTAGGED) for row in rows) for rows in samples)
    votes = Counter(identify(text, [UNTAGGED]) for text in texts)
    found = max(filter(None, votes), key=votes.__getitem__, default=None)
    return found if found in LANGUAGES else None

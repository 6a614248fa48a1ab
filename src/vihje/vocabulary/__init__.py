"""Vocabularies: SKOS, and the tables that Annif reads."""

from pathlib import Path

from vihje.errors import problem
from vihje.formats.decoding import File, suffix
from vihje.formats.tables import TABLES
from vihje.vocabulary import skos, tabular
from vihje.vocabulary.concepts import Concept, Vocabulary

__all__ = ["Concept", "Vocabulary", "read_vocabulary"]

READERS = {
    **dict.fromkeys(skos.SYNTAXES, skos.read_concepts),
    **dict.fromkeys([*TABLES, ".txt"], tabular.read_concepts),
}


def read_vocabulary(path: File) -> Vocabulary:
    if not Path(path).exists():
        raise problem(path, "there is no such file", "Check the path.")
    if suffix(path) not in READERS:
        remedy = f"Give a file that ends in one of {' '.join(READERS)}."
        raise problem(path, "this is not a vocabulary", remedy)
    concepts = READERS[suffix(path)](path)
    if all(concept.deprecated for concept in concepts):
        remedy = "Give SKOS with skos:Concept resources, or a table of URIs and labels."
        raise problem(path, "there are no concepts in it", remedy)
    return Vocabulary.of(concepts)

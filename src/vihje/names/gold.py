"""The annotated documents that a tagger is trained on."""

from collections import Counter
from dataclasses import replace

from vihje.document import Document
from vihje.errors import problem
from vihje.formats.corpus import Corpus
from vihje.text.identify import language_of

TYPES = ["PER", "ORG", "LOC", "PRO", "EVENT", "DATE"]
RARE_LANGUAGE = 0.05  # a share of the text below which the language was probably misidentified


def gold_documents(corpus: Corpus) -> list[Document]:
    """The annotated documents, each with its language."""
    source = ", ".join(map(str, corpus.paths)) or "The given data"
    documents = []
    for number, document in enumerate(corpus, 1):
        for name in document.names or []:
            actual = document.text[name.start : name.end]
            if name.start < 0 or not actual.strip() or name.text not in ("", actual):
                cause = (
                    f"the text at {name.start}-{name.end} is {actual!r:.40}, not {name.text!r:.40}"
                )
                remedy = "Count offsets in characters, from 0."
                raise problem(source, cause, remedy, f"document {document.id or number}")
        if document.names is not None and document.text.strip():
            documents.append(replace(document, language=language_of(document)))
    if not any(document.names for document in documents):
        remedy = "Give IOB2, CoNLL-U, brat, EstNER's JSON, or records that have 'names'."
        raise problem(source, "no names are marked", remedy)
    return documents


def types_of(documents: list[Document]) -> list[str]:
    found = {name.type for document in documents for name in document.names or []}
    return [kind for kind in TYPES if kind in found] + sorted(found - {*TYPES})


def languages_of(documents: list[Document]) -> list[str]:
    sizes: Counter[str] = Counter()
    for document in documents:
        sizes[str(document.language)] += len(document.text)
    return sorted(code for code, size in sizes.items() if size >= RARE_LANGUAGE * sizes.total())

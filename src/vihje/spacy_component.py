"""`nlp.add_pipe("vihje")`. spaCy finds this by an entry point, and Vihje never imports it."""

from collections.abc import Iterable, Iterator
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import filter_spans

from vihje.document import batches

DOC_EXTENSIONS = "subjects", "keywords", "topics", "organisations", "error"


@Language.factory("vihje", default_config={"settings": {}}, assigns=["doc.ents"])
class Component:
    """Stores names in `doc.ents`, and other layers in extensions as serializable plain data.

    `settings` are the keywords of `Analyzer`.
    """

    def __init__(self, nlp: Language, name: str, settings: dict[str, Any]) -> None:
        from vihje.analyzer import Analyzer

        keywords: dict[str, Any] = {"language": None if nlp.lang == "xx" else nlp.lang}
        self.analyzer = Analyzer(**keywords | settings)
        for extension in DOC_EXTENSIONS:
            Doc.set_extension(extension, default=None, force=True)
        Span.set_extension("base", default=None, force=True)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 64) -> Iterator[Doc]:
        for batch in batches(docs, batch_size, characters=100_000):
            results = self.analyzer.batch([doc.text for doc in batch])
            for doc, result in zip(batch, results, strict=True):
                _annotate(doc, result.to_record())
                yield doc


def _annotate(doc: Doc, record: dict[str, Any]) -> None:
    for extension in DOC_EXTENSIONS:
        doc._.set(extension, record.get(extension))
    if "names" not in record:
        return
    codes = {
        mention["start"]: organisation["code"]
        for organisation in record.get("organisations", ())
        for mention in organisation["mentions"]
    }
    entities = []
    for name in record["names"]:
        start, code = name["start"], codes.get(name["start"]) or ""
        if span := doc.char_span(start, name["end"], name["type"], code, alignment_mode="expand"):
            span._.base = name.get("base")
            entities.append(span)
    doc.set_ents(filter_spans(entities))

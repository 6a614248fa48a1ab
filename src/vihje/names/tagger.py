"""The base class of the statistical taggers: training, and decoding tags into scored names."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Any, ClassVar, Self

from vihje import store
from vihje.document import Document, Name
from vihje.encoders.examples import Predict
from vihje.encoders.tokens import Tokens, tokenize
from vihje.encoders.weights import Floats
from vihje.errors import VihjeError, choose
from vihje.formats.corpus import Corpus
from vihje.names import training
from vihje.names.calibration import UNCALIBRATED, calibrate, fit_calibration
from vihje.names.gold import gold_documents, languages_of, types_of
from vihje.names.tags import decode, tag_names, with_document_prior

Recognise = Callable[[Sequence[Document]], list[list[Name]]]
PACKAGED = {
    name: Path(__file__).with_name("packaged") / name for name in ("accurate", "fast", "rules")
}
MIN_PROBABILITY = 0.4  # a name less likely than this does more harm than good
PARAGRAPH_BREAK = re.compile(r"\n\s*\n|\u2029")


def model_path(name: str) -> str | Path:
    is_path = store.is_model(name) or Path(name).name != name
    return name if is_path else choose("tagger", name, PACKAGED)


@dataclass(frozen=True)
class Tagger(ABC):
    """A subclass adds one field, for the model that its `fit(examples, tags, options)` returns."""

    types: list[str]
    languages: list[str]
    calibration: list[float]  # the slope and the intercept that correct a name's log-odds

    fit: ClassVar[Any]

    @classmethod
    def train(
        cls,
        corpus: Corpus,
        options: Any,
        *,
        teacher: Sequence[str] | str = (),
        unlabelled: Any = None,
    ) -> Self:
        if bool(teacher) != (unlabelled is not None):
            raise VihjeError("A teacher labels other text. Give both --teacher and --unlabelled.")
        gold = gold_documents(corpus)
        types, examples = types_of(gold), []
        if teacher:
            teachers = _open_teachers([teacher] if isinstance(teacher, str) else teacher, types)
            types, device = teachers[0].types, training.best_device()
            texts = [tokenize(document.text).words for document in Corpus.of(unlabelled, "text")]
            examples = training.from_teachers(texts, [one.predictor(device) for one in teachers])
        train, held_out = training.split(gold)
        examples += [training.from_gold(document, types) for document in train]
        fitted = [cls.fit(examples, tag_names(types), options)]
        tagger = cls(types, languages_of(gold), UNCALIBRATED, *fitted)
        return tagger.calibrated(held_out) if held_out else tagger

    def calibrated(self, gold: Sequence[Document]) -> Self:
        found = replace(self, calibration=UNCALIBRATED).recogniser("cpu")(gold)
        return replace(self, calibration=fit_calibration(gold, found))

    @abstractmethod
    def predictor(self, device: str) -> Predict:
        """Gives for each text a row for each word, with the probability of each tag."""

    def recogniser(self, device: str) -> Recognise:
        predict = self.predictor(device)

        def recognise(documents: Sequence[Document]) -> list[list[Name]]:
            texts = [document.text for document in documents]
            tokens = [*map(tokenize, texts)]
            probabilities = predict([words for words, _ in tokens])
            return [*map(list, map(self._names, texts, tokens, probabilities))]

        return recognise

    def _names(self, text: str, tokens: Tokens, probabilities: Floats) -> Iterator[Name]:
        probabilities = with_document_prior(tokens.words, probabilities)
        for first, last, kind, probability in decode(tokens.words, probabilities):
            if probability > MIN_PROBABILITY:
                score = round(calibrate(probability, *self.calibration), 5)
                for start, end in _within_paragraphs(text, tokens.spans[first:last]):
                    yield Name(start, end, text[start:end], type=self.types[kind], score=score)


def _within_paragraphs(text: str, spans: Sequence[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    """The offsets of a run of tokens, or of its parts if it crosses a paragraph break."""
    spans = [(start, end) for start, end in spans if start < end]
    gaps = enumerate(pairwise(spans), 1)
    cuts = [at for at, ((_, end), (start, _)) in gaps if PARAGRAPH_BREAK.search(text, end, start)]
    for first, last in pairwise([0, *cuts, len(spans)]):
        if any(text[start].isalnum() for start, _ in spans[first:last]):
            yield spans[first][0], spans[last - 1][1]


def _open_teachers(names: Sequence[str], types: Sequence[str]) -> list[Tagger]:
    methods = {kind.__name__.lower(): kind for kind in Tagger.__subclasses__()}
    teachers = [store.load(model_path(name), "names", methods) for name in names]
    if any(teacher.types != teachers[0].types for teacher in teachers):
        raise VihjeError("The teachers know different types. Give ones that agree.")
    if unknown := ", ".join(sorted({*types} - {*teachers[0].types})):
        remedy = "Train a teacher on your own data first."
        raise VihjeError(f"The teacher {names[0]} does not know {unknown}. {remedy}")
    return teachers

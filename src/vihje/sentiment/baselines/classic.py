"""The methods of Uustalu (2019): a context document for each organisation, and a classifier."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from vihje.document import SENTIMENTS, Document, Sentiment
from vihje.encoders import Encoder
from vihje.encoders.vectors import WordVectors
from vihje.errors import VihjeError, choose, needs_extra
from vihje.sentiment.article import Article
from vihje.sentiment.gold import labelled, languages_of
from vihje.sentiment.model import Model, Prediction, Predictor
from vihje.text.morphology import lemma
from vihje.text.tokens import normalise_word

CONTEXTS = dict.fromkeys(["tokens", "sentences", "lemmas"])
FEATURES = dict.fromkeys(["tfidf", "words", "encoder"])
# skops builds no other types than these and those that it knows to be harmless.
TRUSTED = ["sklearn.tree._tree.Tree"]


@dataclass(frozen=True)
class Classic(Model):
    context: str
    vectors: WordVectors | None
    encoder: str | None
    pipeline: NDArray[np.uint8]  # scikit-learn's, in the format of skops

    @dataclass(frozen=True)
    class Options:
        context: str = field(default="tokens", metadata={"search": [*CONTEXTS]})
        features: str = "tfidf"
        vectors: str | None = None  # the file of word vectors
        base: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

        def __post_init__(self) -> None:
            choose("context", self.context, CONTEXTS)
            choose("features", self.features, FEATURES)
            if (self.features == "words") != bool(self.vectors):
                raise VihjeError("Set features=words and vectors=FILE.vec both, or neither.")

    @staticmethod
    @abstractmethod
    def classifier(options: Any) -> Any: ...

    @classmethod
    def train(cls, corpus: Iterable[Document], options: Options) -> Self:
        with needs_extra("classic"):
            from sklearn.feature_extraction.text import TfidfVectorizer
            from sklearn.pipeline import make_pipeline
            from sklearn.preprocessing import Normalizer
            from skops.io import dumps
        gold = labelled(corpus)
        vectors = WordVectors.read(options.vectors) if options.vectors else None
        encoder = options.base if options.features == "encoder" else None
        first = Normalizer() if vectors or encoder else TfidfVectorizer(token_pattern=r"\S+")
        pipeline = make_pipeline(first, cls.classifier(options))
        texts = [*contexts([each.article for each in gold], options.context)]
        labels = [SENTIMENTS.index(label) for each in gold for label in each.sentiments]
        pipeline.fit(_embedder(vectors, encoder, "cpu")(texts), labels)
        saved = np.frombuffer(dumps(pipeline), np.uint8)
        return cls(languages_of(gold), options.context, vectors, encoder, saved)

    def predictor(self, device: str) -> Predictor:
        """These methods give no probability that could be trusted, and so no score."""
        with needs_extra("classic"):
            from skops.io import loads
        pipeline = loads(self.pipeline.tobytes(), trusted=TRUSTED)
        embed = _embedder(self.vectors, self.encoder, device)

        def predict(articles: Sequence[Article]) -> list[Prediction]:
            texts = [*contexts(articles, self.context)]
            labels = pipeline.predict(embed(texts)) if texts else []
            return [Prediction(Sentiment(SENTIMENTS[label])) for label in labels]

        return predict


class Svm(Classic):
    @dataclass(frozen=True)
    class Options(Classic.Options):
        cost: float = field(default=1.0, metadata={"search": (0.03, 30.0)})

    @staticmethod
    def classifier(options: Options) -> Any:
        from sklearn.svm import LinearSVC

        return LinearSVC(C=options.cost, class_weight="balanced", random_state=0)


class Bayes(Classic):
    @staticmethod
    def classifier(options: Classic.Options) -> Any:
        from sklearn.naive_bayes import GaussianNB, MultinomialNB

        return MultinomialNB(alpha=0.1) if options.features == "tfidf" else GaussianNB()


class Tree(Classic):
    @staticmethod
    def classifier(options: Classic.Options) -> Any:
        from sklearn.tree import DecisionTreeClassifier

        return DecisionTreeClassifier(random_state=0)


class Boosted(Classic):
    @staticmethod
    def classifier(options: Classic.Options) -> Any:
        from sklearn.ensemble import GradientBoostingClassifier

        return GradientBoostingClassifier(
            n_estimators=200, max_depth=5, max_features="sqrt", random_state=0
        )


class Dummy(Classic):
    @staticmethod
    def classifier(options: Classic.Options) -> Any:
        """Always the commonest label. A random draw would depend on the rest of the batch."""
        from sklearn.dummy import DummyClassifier

        return DummyClassifier()


def contexts(articles: Sequence[Article], kind: str) -> Iterator[str]:
    """For each mentioned organisation, the words of the sentences that mention it."""
    for article, mentions in ((a, own) for a in articles for own in a.mentions if own):
        words = []
        for number in sorted({article.sentence_of(mention.start) for mention in mentions}):
            sentence = article.words[article.bounds[number] : article.bounds[number + 1]]
            words += [normalise_word(word) for word in sentence if word[0].isalnum()]
            words += ["SENTENCE_SEPARATOR"] if kind == "sentences" else []
        yield " ".join(
            lemma(word, article.language) if kind == "lemmas" else word for word in words
        )


def _embedder(
    vectors: WordVectors | None, encoder: str | None, device: str
) -> Callable[[Sequence[str]], Any]:
    """TF-IDF is a part of the pipeline, so for it the texts stay as they are."""
    if vectors:
        return vectors.mean
    return Encoder(encoder, device).embed if encoder else list

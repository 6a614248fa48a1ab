"""What every method is, and the step that runs one."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from vihje.document import Document, Organisation, Sentiment
from vihje.sentiment.article import Article

UNMENTIONED = Sentiment("neutral")  # with no score, for there was nothing to read
# The sentiment toward each mentioned organisation of each article, one after another.
Judge = Callable[[Sequence[Article]], list[Sentiment]]


@dataclass(frozen=True)
class Model(ABC):
    languages: list[str]

    @abstractmethod
    def judge(self, device: str) -> Judge: ...


class Sentiments:
    def __init__(self, model: Model, device: str) -> None:
        self.languages, self._judge = model.languages, model.judge(device)

    def __call__(self, documents: Sequence[Document]) -> list[list[Organisation]]:
        articles = [Article.of(document) for document in documents if document.organisations]
        judged = iter(self._judge(articles))
        found = (next(judged) if own else UNMENTIONED for each in articles for own in each.mentions)
        return [
            [replace(each, sentiment=next(found)) for each in document.organisations or []]
            for document in documents
        ]

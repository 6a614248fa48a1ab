import re

import pytest

from vihje.archive import Archive
from vihje.document import Document, Event, Organisation, Sentiment, Span, Subject


@pytest.fixture
def path(tmp_path):
    return tmp_path / "news.sqlite"


@pytest.fixture
def archive(path):
    return Archive(path, create=True)


@pytest.fixture(scope="session")
def news():
    """Makes an analysed document. Each company is (mention, name, code, sentiment, link score).

    Kinds of event may follow the sentiment, as in "negative, insolvency".
    """

    def company(text, mention, name=None, code=None, tone=None, score=0.99, alternatives=None):
        spans = [Span(*found.span(), mention) for found in re.finditer(mention, text)]
        label, *kinds = tone.split(", ") if tone else [None]
        judged = label and Sentiment(label, 0.9), [Event(kind, 0.8) for kind in kinds] or None
        return Organisation(name or mention, code, code and score, spans, alternatives, *judged)

    def make(text, *companies, language="fi", name=None, subjects=None, topics=None, **metadata):
        return Document(
            *(text, name, language, metadata, topics),
            subjects=subjects and [Subject(f"urn:{label}", label, 0.5) for label in subjects],
            organisations=[company(text, *one) for one in companies] if companies else None,
        )

    return make

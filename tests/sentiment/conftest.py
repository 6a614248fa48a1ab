from itertools import product

import pytest

from vihje.document import Document, Organisation, Sentiment

NEWS = {"negative": "läks pankrotti", "neutral": "pidas koosoleku", "positive": "teenis kasumit"}


@pytest.fixture(scope="session")
def news():
    """Makes a document of a sentence for each name, whose label is told by the words after it."""

    def make(**labels):
        text = " ".join(f"{name} {NEWS[label]}." for name, label in labels.items())
        listed = [Organisation(name, sentiment=Sentiment(label)) for name, label in labels.items()]
        return Document(text, language="et", organisations=listed)

    return make


@pytest.fixture(scope="session")
def corpus(news):
    names = ["Velko", "Brimex", "Tarvex", "Lumix", "Orbek", "Nordel"]
    return [news(**{name: label}) for name, label in product(names, NEWS)]

from dataclasses import dataclass, replace

import numpy as np
import pytest

from vihje.document import Document, Organisation, Span
from vihje.sentiment.gold import labelled
from vihje.sentiment.judge import Sentiments
from vihje.sentiment.tagging import Tagging, lessons

VERBS = {"läks": [4, 0, 0], "teenis": [0, 0, 4]}


@dataclass(frozen=True)
class NextWord(Tagging):
    """A tagger whose scores can be foreseen: a word is judged by the one after it."""

    @classmethod
    def learn(cls, lessons, languages, options):
        return cls(languages, 1.0)

    def reader(self, device):
        return lambda passages, _: [
            np.array([VERBS.get(word, [0, 4, 0]) for word in [*words[1:], ""]], np.float32)
            for words in passages
        ]


def judge(document):
    return [each.sentiment for each in Sentiments(NextWord(["et"], 1.0), "cpu")([document])[0]]


def test_each_organisation_is_judged_at_its_own_mentions(news):
    loser, winner = judge(news(Velko="negative", Lumix="positive"))
    assert (loser.label, winner.label) == ("negative", "positive")
    assert winner.score == pytest.approx(np.e**4 / (np.e**4 + 2), abs=1e-5)
    assert winner.sentence == Span(22, 43, "Lumix teenis kasumit.")


def test_neutral_mentions_do_not_drown_the_news():
    text = (
        "Velko pidas koosoleku. " * 4
        + "Sajab ja müristab terve päeva. " * 35_000
        + "Velko läks pankrotti."
    )
    [found] = judge(Document(text, language="et", organisations=[Organisation("Velko")]))
    assert found.label == "negative"
    assert found.sentence == Span(len(text) - 21, len(text), "Velko läks pankrotti.")


def test_the_title_counts(news):
    [found] = judge(replace(news(Velko="neutral"), metadata={"title": "Velko läks pankrotti"}))
    assert (found.label, found.sentence.text) == ("negative", "Velko pidas koosoleku.")


def test_every_organisation_teaches_as_much(news):
    document = news(Velko="negative", Lumix="positive")
    [lesson] = lessons(labelled([replace(document, text=f"{document.text} Velko vaikib.")]))
    assert lesson.targets.sum(axis=0).tolist() == [1, 0, 1]
    assert lesson.targets[lesson.words.index("Lumix")].tolist() == [0, 0, 1]


def test_scores_are_calibrated_when_there_are_documents_to_spare(news):
    right = news(Velko="negative")
    wrong = replace(right, organisations=news(Velko="neutral").organisations)
    model = NextWord.train([right, right, wrong] * 100, None)
    [[found]] = Sentiments(model, "cpu")([right])
    assert found.sentiment.score == pytest.approx(2 / 3, abs=0.03)
    assert NextWord.train([right, right, wrong], None).temperature == 1

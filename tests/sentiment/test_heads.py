"""How logits become findings, with logits that can be foreseen."""

from itertools import pairwise

import numpy as np
import pytest

from vihje.document import Document, Organisation
from vihje.sentiment.article import Article
from vihje.sentiment.gold import best_temperature, held_out, labelled
from vihje.sentiment.heads import CLASSES, mention_logits, predictions

VERBS = {
    "pankrotistus": ["negative", "insolvency"],
    "koondas": ["negative", "layoffs and closures"],
    "saneerib": ["neutral", "insolvency"],
    "maksis": ["positive", "fines and sanctions"],
    "võitis": ["positive", "lawsuits"],
    "kasvas": ["positive"],
}
NAMES = "Velko", "Lumix"
FILLER = "Sajab ja müristab terve päeva. " * 40


def logits_of(article):
    """A verb decides for itself and for the word before it."""
    logits = np.zeros((len(article.words), len(CLASSES)), np.float32)
    logits[:, 3:] = -4
    for at, (word, following) in enumerate(pairwise([*article.words, ""])):
        verb = VERBS.get(word) or VERBS.get(following) or ["neutral"]
        logits[at, [*map(CLASSES.index, verb)]] = 4
    return logits


def found(text, *names, language="et"):
    article = Article.of(
        Document(text, language=language, organisations=[*map(Organisation, names)])
    )
    return [*predictions(article, logits_of(article))]


def labels(*arguments, **keywords):
    return [each.sentiment.label for each in found(*arguments, **keywords)]


def test_each_organisation_is_judged_at_its_own_mentions():
    loser, winner = found("Velko koondas. Lumix kasvas.", "Velko", "Lumix")
    assert (loser.sentiment.label, winner.sentiment.label) == ("negative", "positive")
    assert winner.sentiment.score == pytest.approx(np.e**4 / (np.e**4 + 2), abs=1e-5)
    assert winner.sentiment.sentence.text == "Lumix kasvas."
    assert ([event.kind for event in loser.events], winner.events) == (["layoffs and closures"], [])


def test_neutral_mentions_do_not_drown_the_news():
    [velko] = found("Velko pidas koosoleku. " * 4 + FILLER * 500 + "Velko koondas.", "Velko")
    assert (velko.sentiment.label, velko.sentiment.sentence.text) == ("negative", "Velko koondas.")


def test_events_come_gravest_first_and_each_with_its_own_sentence():
    [velko] = found("Velko koondas. Sajab. Velko pankrotistus.", "Velko")
    assert [(event.kind, event.sentence.text) for event in velko.events] == [
        ("insolvency", "Velko pankrotistus."),
        ("layoffs and closures", "Velko koondas."),
    ]


def test_a_neutral_tone_cannot_hide_an_insolvency():
    [velko] = found("Velko saneerib.", "Velko")
    assert (velko.sentiment.label, velko.events[0].kind) == ("negative", "insolvency")


def test_a_fine_is_never_good_news_but_a_lawsuit_can_be():
    assert labels("Velko maksis. Lumix võitis.", *NAMES) == ["negative", "positive"]


@pytest.mark.parametrize(
    ("language", "noun"),
    [("et", "Ettevõte"), ("fi", "Metsäyhtiö"), ("sv", "Bolaget"), ("en", "The company")],
)
def test_a_distant_noun_counts_for_the_main_company_and_not_a_bystander(language, noun):
    text = f"Velko teatab. {FILLER}Seda kirjutab Lumix. {noun} pankrotistus."
    velko, lumix = found(text, "Velko", "Lumix", language=language)
    assert velko.events[0].sentence.text == f"{noun} pankrotistus."
    assert (lumix.sentiment.label, lumix.events) == ("neutral", [])


def test_a_noun_stays_with_a_company_that_is_in_trouble_beside_it():
    text = f"Velko teatab. Velko vaikib. {FILLER}Lumix koondas. Ettevõte pankrotistus."
    assert labels(text, "Velko", "Lumix") == ["neutral", "negative"]


def test_a_noun_stays_with_the_main_company_if_that_has_the_same_news():
    text = "Velko koondas. Müüja on Lumix. Firma pankrotistus."
    article = Article.of(Document(text, language="et", organisations=[*map(Organisation, NAMES)]))
    logits = logits_of(article)
    logits[article.words.index("Lumix"), 0] = 3.6  # a little of the trouble rubs off
    velko, lumix = predictions(article, logits)
    assert (velko.events[0].kind, lumix.sentiment.label) == ("insolvency", "neutral")


def test_a_trade_union_is_no_noun_for_a_company():
    assert labels(f"Velko teatab. {FILLER}Ametiühing koondas.", "Velko") == ["neutral"]


def test_a_noun_means_no_public_body_and_nothing_that_is_named_later():
    text = f"Maksuamet uurib Velkot. {FILLER}Firma koondas. Lumix vaikib."
    assert labels(text, "Maksuamet", "Velko", "Lumix") == ["neutral", "negative", "neutral"]


def test_scores_are_calibrated_when_there_are_documents_to_spare(news):
    text = "Velko koondas."
    right, wrong = (
        Document(text, language="et", organisations=news(Velko=label).organisations)
        for label in ("negative", "neutral")
    )
    assert held_out(labelled([right, wrong]))[1] == []
    train, held = held_out(labelled([right, right, wrong] * 100))
    logits = [mention_logits(logits_of(a), a.mentions[0]) for a, *_ in held]
    sureness = np.exp(4 / best_temperature(held, logits))
    assert (len(train), len(held)) == (270, 30)
    assert sureness / (sureness + 2) == pytest.approx(2 / 3, abs=0.03)

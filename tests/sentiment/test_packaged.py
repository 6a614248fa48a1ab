"""The packaged encoder, on news of the kinds that users bring."""

import pytest

from vihje import sentiment
from vihje.document import Document, Organisation


@pytest.fixture(scope="module")
def step():
    return sentiment.load(None, "cpu")


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("et", "{} võitis kohtuvaidluse, {} peab maksma miljon eurot hüvitist. Seda kirjutab {}."),
        ("fi", "{} voitti oikeusjutun, ja {} joutuu maksamaan korvauksia. Asiasta kertoi {}."),
        ("en", "{} won its case, and {} must pay heavy damages. The story was reported by {}."),
    ],
)
@pytest.mark.parametrize("names", [("Velko", "Brimex", "Lumix"), ("Lumix", "Velko", "Brimex")])
def test_winner_loser_and_bystander_are_told_apart(step, language, text, names):
    document = Document(
        text.format(*names), None, language, organisations=[*map(Organisation, names)]
    )
    [found] = step([document])
    assert [each.sentiment.label for each in found] == ["positive", "negative", "neutral"]


def test_flatly_worded_bad_news_is_found_at_the_end_of_an_article(step):
    news = "Käräjäoikeus asetti Velkon konkurssiin."
    text = "Velko toimii Porissa. " + "Kaupungissa sataa tänään vettä. " * 500 + news
    document = Document(text, language="fi", organisations=[Organisation("Velko Oy")])
    [[found]] = step([document])
    assert (found.sentiment.label, found.sentiment.sentence.text) == ("negative", news)

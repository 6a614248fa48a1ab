"""The packaged encoder, on news of the kinds that users bring."""

import pytest

from vihje import Analyzer, sentiment
from vihje.document import Document, Event, Organisation, Span
from vihje.training import train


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


@pytest.fixture(scope="module")
def analyze():
    """From raw text: each organisation by its first mention."""
    analyzer = Analyzer(only=["names", "organisations", "sentiment"])

    def analyze(text, language, title=""):
        [found] = analyzer.batch([Document(text, language=language, metadata={"title": title})])
        return {each.all_mentions[0].text: each for each in found.organisations}

    return analyze


def kinds(organisation):
    return [event.kind for event in organisation.events]


@pytest.mark.parametrize(
    ("language", "name", "news", "text"),
    [
        ("fi", "VR", "hakeutuu konkurssiin", "Yhtiö kertoi asiasta aamulla."),
        ("fi", "Fazer", "hakeutuu konkurssiin", "Yhtiön pääkonttori on Helsingissä."),
        ("et", "Omniva", "läheb pankrotti", "Ettevõte teatas sellest hommikul."),
        ("sv", "Brimex", "har försatts i konkurs", "Bolaget grundades i Vasa."),
        ("en", "Brimex", "files for bankruptcy", "The company was founded in Leeds."),
    ],
)
def test_news_in_the_title_alone_is_read_and_quoted(analyze, language, name, news, text):
    found = analyze(text, language, title := f"{name} {news}")[name]
    assert (found.sentiment.label, kinds(found)) == ("negative", ["insolvency"])
    assert found.events[0].sentence == Span(0, len(title), title, field="title")


def test_a_name_that_ends_the_title_and_begins_the_text_is_two_mentions(analyze):
    text = "Velko Oy jätti hakemuksen eilen."
    [found] = analyze(text, "fi", "Konkurssiin hakeutuu Velko Oy").values()
    assert [mention.text for mention in found.all_mentions] == ["Velko Oy"] * 2


@pytest.mark.parametrize(
    ("language", "text", "label", "events"),
    [
        ("fi", "Tarvex jäi tappiolle.", "negative", ["losses"]),
        ("fi", "Tarvex sai ennätyssakot.", "negative", ["fines and sanctions"]),
        ("fi", "TARVEX irtisanoo 200 työntekijää", "negative", ["layoffs and closures"]),
        ("fi", "Tarvex sai suurtilauksen.", "positive", []),
        ("et", "Tarvex sai miljonitrahvi.", "negative", ["fines and sanctions"]),
        ("et", "Tarvex koondab 40 töötajat.", "negative", ["layoffs and closures"]),
        ("et", "Tarvex teenis rekordkasumi.", "positive", []),
    ],
)
def test_a_flat_statement_on_an_unknown_company(analyze, language, text, label, events):
    [found] = analyze(text, language).values()
    assert (found.sentiment.label, kinds(found)) == (label, events)


def test_the_creditor_who_asks_for_a_bankruptcy_is_not_insolvent(analyze):
    found = analyze("Lumix Pankki hakee Velko Oy:tä konkurssiin.", "fi")
    assert [*map(kinds, found.values())] == [[], ["insolvency"]]


def test_a_listed_name_is_judged_in_the_title_and_an_absent_one_not_at_all():
    listed = [Organisation("Lumix Oy"), Organisation("Velko Oy")]
    title = {"title": "Velko irtisanoo 50"}
    document = Document("Päätös syntyi eilen.", None, "fi", title, organisations=listed)
    absent, velko = Analyzer(only=["sentiment"]).batch([document])[0].organisations
    assert (absent.sentiment, absent.events) == (None, None)
    assert (velko.sentiment.label, velko.sentiment.sentence.field) == ("negative", "title")


def test_training_learns_a_corrected_event_and_keeps_the_rest(tmp_path):
    def news(name, text="{} vaihtoi tilintarkastajaa.", **labels):
        listed = [Organisation(name, **labels)]
        return Document(text.format(name), language="fi", organisations=listed)

    names = "Velko", "Brimex", "Lumix", "Orbek"
    corrected = [news(name, events=[Event("crime and investigations")]) for name in names]
    others = [news(name, "{} avasi uuden myymälän.", events=[]) for name in names]
    train("sentiment", corrected + others, tmp_path, options={"epochs": 16})
    unseen = [news("Tarvex"), news("Tarvex", "{} meni konkurssiin.")]
    [[learnt], [kept]] = sentiment.load(str(tmp_path))(unseen)
    assert (kinds(learnt), kinds(kept)) == (["crime and investigations"], ["insolvency"])

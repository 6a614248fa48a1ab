import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vihje.document import Document, Organisation, Span
from vihje.errors import VihjeError
from vihje.sentiment.article import LONGEST_SENTENCE, Article
from vihje.sentiment.baselines.passages import passages


def article(text, *organisations, language="et"):
    listed = [Organisation(each) if isinstance(each, str) else each for each in organisations]
    return Article.of(Document(text, "a1", language, organisations=listed))


def mentioned(found):
    return [[" ".join(found.words[words]) for words in own] for own in found.mentions]


@pytest.mark.parametrize(
    ("language", "name", "text", "mentions"),
    [
        ("et", "EESTI ENERGIA AS", "Eesti Energiale määrati Eestis trahv.", ["Eesti Energiale"]),
        ("et", "TAXIFY", "Taxifyle ei meeldi. Taxify kaebas.", ["Taxifyle", "Taxify"]),
        ("et", "AS Tallink Grupp", "Tallinki laev seisab.", ["Tallinki"]),
        ("et", "MONESE LTD EESTI FILIAAL", "Monese kaasas raha.", ["Monese"]),
        ("et", "Konkurentsiamet", "Otsus tuli konkurentsiametist.", ["konkurentsiametist"]),
        ("et", "LHV", "LHV-le läks hästi.", ["LHV-le"]),
        ("fi", "UPM Oyj", "UPM:n tulos heikkeni.", ["UPM:n"]),
        ("fi", "Fiskars", "Ostin Fiskarsin kirveen.", ["Fiskarsin"]),
        ("fi", "Kesko", "Kesko-konserni kasvoi.", ["Kesko-konserni"]),
        ("fi", "Valio", "Valiokunta kuuli Valiota.", ["Valiota"]),
        ("fi", "KONE OYJ", "Koneen hissin kone hajosi.", ["Koneen"]),
        ("en", "Nokia Corp", "Nokia's sales fell.", ["Nokia's"]),
        ("fi", "Finnair", "Fin\u00adnair lentää.", ["Fin\u00adnair"]),
        ("fi", "Wärtsilä", "Wa\u0308rtsila\u0308 kasvoi.", ["Wa\u0308rtsila\u0308"]),
        ("fi", "Suomen Pankki", "Suomen talous kasvoi.", []),
        ("fi", "", "Suomen talous kasvoi.", []),
    ],
)
def test_a_name_alone_is_found_in_its_forms(language, name, text, mentions):
    assert mentioned(article(text, name, language=language)) == [mentions]


def test_the_longer_of_two_names_takes_the_place():
    found = article("Nokian Renkaat kasvoi, Nokia ei.", "Nokia", "Nokian Renkaat", language="fi")
    assert mentioned(found) == [["Nokia"], ["Nokian Renkaat"]]


def test_given_mentions_are_used_and_grow_to_whole_words():
    given = Organisation("Velko", mentions=[Span(14, 19)])
    assert mentioned(article("Velko kaotas. Firmale jäi võlg.", given)) == [["Firmale"]]


@pytest.mark.parametrize("wrong", [Span(1, 6, "Velko"), Span(90, 95, "Velko"), Span(-7, -1)])
def test_offsets_that_do_not_fit_give_way_to_the_name(wrong):
    found = article("Öösel põles Velko tehas.", Organisation("Velko", mentions=[wrong]))
    assert mentioned(found) == [["Velko"]]


def test_only_the_sentences_around_mentions_are_read():
    found = article(
        "Üks. Kaks. Velko. Brimex. Viis. Kuus. Seitse. Kaheksa. Velko.", "Velko", "Brimex"
    )
    read = ["".join(found.words[part]) for part in passages(found)]
    assert read == ["Kaks.Velko.Brimex.Viis.", "Kaheksa.Velko."]


def test_a_heading_is_a_sentence_of_its_own():
    found = article("Velko koondab\n\nNii teatas Velko.", "Velko")
    assert found.words == ["Velko", "koondab", ".", "Nii", "teatas", "Velko", "."]
    assert found.mentions == [[slice(0, 1), slice(5, 6)]]
    assert found.quote(0) == Span(0, 13, "Velko koondab")


def test_text_with_no_full_stop_is_read_only_near_the_name():
    found = article("sõna " * 20_000 + "x" * 5000 + " Velko", "Velko")
    [passage] = passages(found)
    assert "Velko" in found.words[passage]
    assert passage.stop - passage.start <= 3 * LONGEST_SENTENCE


def test_an_unknown_language_is_named():
    with pytest.raises(VihjeError, match="Document a1: its language is 'de'"):
        article("Velko ist pleite.", "Velko", language="de")


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    st.text("Aa .!\n\u00ad\u200b-", max_size=40), st.lists(st.tuples(*[st.integers(-2, 45)] * 2))
)
def test_every_mention_lies_in_a_passage_and_every_sentence_in_the_text(text, offsets):
    found = article(text, Organisation("Aa", mentions=[Span(*pair) for pair in offsets]))
    read = [at for part in passages(found) for at in range(part.start, part.stop)]
    assert read == sorted(set(read))
    assert all({*range(words.start, words.stop)} <= {*read} for words in found.mentions[0])
    quotes = [*map(found.quote, range(len(found.bounds) - 1))]
    assert all(text[each.start : each.end] == each.text for each in quotes)

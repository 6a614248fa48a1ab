from hypothesis import given
from hypothesis import strategies as st

from vihje.text.phrases import PhraseMatcher
from vihje.text.tokens import WORD
from vihje.text.words import MatchType, WordBatch


def find(phrases, *texts):
    words = WordBatch.of(map(WORD.findall, texts), "fi")
    matches = zip(*PhraseMatcher.of(phrases, "fi").find(words), strict=True)
    return [(phrases[at], " ".join(words.words[start:end]), fit) for at, start, end, fit in matches]


def test_inflected_phrases_and_parts_of_compounds():
    phrases = ["Helsingin yliopisto", "kissat", "kirjastot", "kaupungit"]
    assert find(phrases, "HELSINGIN yliopistossa on kissojen kaupunginkirjasto") == [
        ("Helsingin yliopisto", "HELSINGIN yliopistossa", MatchType.LEMMA),
        ("kissat", "kissojen", MatchType.LEMMA),
        ("kirjastot", "kaupunginkirjasto", MatchType.HEAD),
        ("kaupungit", "kaupunginkirjasto", MatchType.MODIFIER),
    ]


def test_no_match_runs_from_one_text_into_the_next():
    assert find(["Helsingin yliopisto"], "Helsingin", "yliopisto") == []


def test_thousands_of_phrases_that_share_a_word():
    phrases = [f"kissa {number}" for number in range(3000)]
    assert find(phrases, "kissa " * 500 + "7") == [("kissa 7", "kissa 7", MatchType.LEMMA)]


WORDS = st.lists(st.sampled_from(["1", "2", "3"]), max_size=4)


@given(st.lists(WORDS, max_size=5), st.lists(WORDS, max_size=3))
def test_agrees_with_a_plain_search(phrases, texts):
    expected = [
        " ".join(phrase)
        for text in texts
        for start in range(len(text))
        for phrase in phrases
        if phrase and text[start : start + len(phrase)] == phrase
    ]
    found = find([*map(" ".join, phrases)], *map(" ".join, texts))
    assert [phrase for phrase, _, _ in found] == expected

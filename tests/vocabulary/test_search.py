import pytest
from hypothesis import given
from hypothesis import strategies as st

from vihje.vocabulary import Concept, Vocabulary
from vihje.vocabulary.search import Search

X = "http://x/"
SEARCH = Search(
    Vocabulary.of([
        Concept(X + "cat", {"fi": "kissat", "sv": "katter"}, {"fi": ["katit"]}, notation="58.1"),
        Concept(X + "bell", {"fi": "kissankello"}, notation="58.2"),
        Concept(X + "hand", {"fi": "kädet", "et": "käed"}),
        Concept(X + "library", {"fi": "yleiset kirjastot"}, hidden={"fi": ["lainastot"]}),
        Concept(X + "spruce", {"fi": "kuusi (puu)"}),
        Concept(X + "moon", {"fi": "Kuu"}),
        Concept(X + "month", {"fi": "kuukaudet", "et": "kuu"}),
        Concept(X + "old", {"fi": "mirrit"}, deprecated=True, replaced_by=[X + "cat"]),
        Concept(X + "sky", {"fi": "taivas"}, deprecated=True, replaced_by=[X + "moon", X + "cat"]),
        Concept(X + "gone", {"fi": "eetteri"}, deprecated=True),
    ])
)  # fmt: skip


@pytest.mark.parametrize(
    ("query", "name", "matched", "certain"),
    [
        ("kissat", "cat", "kissat", True),
        ("  KISSAT ", "cat", "kissat", True),
        ("katter", "cat", "katter", True),
        ("katit", "cat", "katit", True),
        ("lainastot", "library", "lainastot", True),
        ("58.2", "bell", "58.2", True),
        ("<https://x/hand>", "hand", X + "hand", True),
        ("ka\u0308det", "hand", "kädet", True),
        ("Kuu", "moon", "Kuu", True),
        ("mirrit", "cat", "mirrit", True),
        (X + "old", "cat", X + "old", True),
        ("kissoille", "cat", "kissat", False),
        ("käsi", "hand", "kädet", False),
        ("yleinen kirjasto", "library", "yleiset kirjastot", False),
        ("kirjastoissa", "library", "yleiset kirjastot", False),
        ("kirj ylei", "library", "yleiset kirjastot", False),
        ("kadet", "hand", "kädet", False),
        ("kuusi", "spruce", "kuusi (puu)", False),
        ("kissank", "bell", "kissankello", False),
        ("kisasnkello", "bell", "kissankello", False),
    ],
)
def test_the_best_hit(query, name, matched, certain):
    best = SEARCH(query)[0]
    assert (best.concept.uri, best.matched, best.certain) == (X + name, matched, certain)


@pytest.mark.parametrize("query", ["KUU", "taivas"])
def test_a_rival_takes_certainty_away_even_if_it_is_not_shown(query):
    assert [hit.certain for hit in SEARCH(query, limit=1)] == [False]


def test_the_language_breaks_a_tie():
    assert [SEARCH("KUU", 1, language)[0].language for language in ("fi", "et")] == ["fi", "et"]


@pytest.mark.parametrize(
    "query", ["", " ? ", "eetteri", X + "gone", "58.3", "x" * 100_000], ids=len
)
def test_nothing_matches(query):
    assert SEARCH(query) == []


def test_a_caller_may_leave_concepts_out():
    hits = SEARCH("kissat", among=lambda concept: concept.uri != X + "cat")
    assert X + "cat" not in [hit.concept.uri for hit in hits]


@given(st.text("kisatuäe 58.(\u0308", max_size=8) | st.text(), st.integers(1, 4))
def test_hits_are_distinct_concepts_in_force_and_best_first(query, limit):
    hits = SEARCH(query, limit)
    scores = [hit.score for hit in hits]
    assert scores == sorted(scores, reverse=True) and all(0 < score <= 1 for score in scores)
    assert len({hit.concept.uri for hit in hits if not hit.concept.deprecated}) == len(hits)
    assert hits == SEARCH(query, 100)[:limit]

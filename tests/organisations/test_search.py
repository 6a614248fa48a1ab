import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from vihje import organisations
from vihje.organisations import RegisterSearch


@pytest.fixture
def search(register, write):
    aliases = write("aliases.csv", "alias,code\nPiimamees,10000002\n")
    return RegisterSearch(organisations.load(register, [aliases]))


@pytest.mark.parametrize(
    ("query", "code", "certain"),
    [
        ("Kastemaa Piim AS", "10000002", True),
        ("  as KASTEMAA piim", "10000002", True),
        ("Kastemaa Piim", "10000002", True),
        ("Piimamees", "10000002", True),
        ("Veldora AS", "10000001", True),
        ("Wa\u0308rtsa\u0308 Oyj", "9900002-2", True),
        ("10000002", "10000002", True),
        ("FI99000022", "9900002-2", True),
        ("Kastemaa Piim OÜ", "10000002", False),
        ("Kaksik Ehitus OÜ", "10000015", False),
        ("Kastemaa Piimale", "10000002", False),
        ("Aerovik", "10000013", False),
        ("Telmira", "10000006", False),
        ("kastemaa p", "10000002", False),
        ("Kastemaa Pim AS", "10000002", False),
        ("7400", "74000001", False),
        ("Veld", "10000001", False),
        ("kütusek", "10000012", False),
        ("Veldora Tartu tehas", "10000001", False),
    ],
)
def test_the_best_hit(search, query, code, certain):
    best, *others = search(query)
    assert (best.code, best.certain) == (code, certain)
    assert not any(hit.certain for hit in others)


def test_a_name_that_begins_so_comes_before_one_that_only_has_the_word(search):
    names = [hit.name for hit in search("eest")]
    assert {*names[:2]} == {"AS Eesti Post", "Eesti Töötukassa"}
    assert "Telmira Eesti AS" in names


def test_namesakes_are_not_certain_when_one_is_shown(search):
    assert [hit.certain for hit in search("Kaksik Ehitus OÜ", 1)] == [False]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=50)
@given(st.text() | st.text("aEk 1\t\n.*"))
def test_any_query_gives_a_ranking(search, query):
    scores = [hit.score for hit in search(query, 3)]
    assert scores == sorted(scores, reverse=True)[:3]
    assert all(0 < score <= 1 for score in scores)

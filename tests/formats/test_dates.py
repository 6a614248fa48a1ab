import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vihje.formats import read
from vihje.formats.dates import iso_date

FINNISH = "tammi helmi maalis huhti touko kesä heinä elo syys loka marras joulu"
ESTONIAN = (
    "jaanuar veebruar märts aprill mai juuni juuli august september oktoober november detsember"
)


@settings(derandomize=True)
@given(st.dates().filter(lambda day: day.year >= 1000))
def test_every_spelling_of_a_day_gives_that_day(day):
    spellings = [
        day,
        f"{day:%Y/%m/%d}",
        f"{day:%d.%m.%Y}",
        f"{day:%a, %d %b %Y}",
        f"{day:%B %d, %Y}",
        f"{day.day}. {FINNISH.split()[day.month - 1]}kuuta {day.year}",
        f"{day.day}. {ESTONIAN.split()[day.month - 1]} {day.year}",
    ]
    assert {iso_date(spelling) for spelling in spellings} == {day.isoformat()}


@pytest.mark.parametrize(
    ("given", "iso"),
    [
        (2024, "2024"),
        ("2024-03", "2024-03"),
        ("31/01/2024", "2024-01-31"),
        ("1/31/2024 12:05 AM", "2024-01-31T00:05:00"),
        ("ti 5.3.2024 klo 9.30", "2024-03-05T09:30:00"),
        ("2024-03-05 09:30:00Z", "2024-03-05T09:30:00+00:00"),
        ("Tue, 05 Mar 2024 00:30:00 +0200", "2024-03-05T00:30:00+02:00"),
        (45356, "2024-03-05"),
        (1709631000000, "2024-03-05T09:30:00+00:00"),
    ],
)
def test_dates_keep_their_precision(given, iso):
    assert iso_date(given) == iso


@pytest.mark.parametrize("given", ["kevät", "31.2.2024", "5.3.24", "01/02/2024"])
def test_no_date_is_guessed(given):
    with pytest.raises(ValueError, match=r"not a date|day or the month"):
        iso_date(given)


def test_a_damaged_time_loses_no_rows(save):
    date = "5 Mar 2024 10:10:99999999999999 GMT"
    first, second = read(save("a.csv", f"text,date\nKissa,{date}\nKoira,2024\n"))
    assert (first.metadata, second.text) == ({"date_as_given": date}, "Koira")


def test_an_ambiguous_date_is_set_aside_with_one_message(save, caplog):
    documents = list(read(save("a.csv", "text,date\nKissa,01/02/2024\nKoira,03/04/2024\n")))
    assert (documents[0].text, documents[0].metadata) == ("Kissa", {"date_as_given": "01/02/2024"})
    [message] = caplog.messages
    assert "a.csv, line 2: '01/02/2024' may have the day or the month first" in message


@pytest.mark.parametrize("given", ["5. märtsil 2024. a", "05.03.2024a.", "5.3.2024."])
def test_dates_as_estonians_type_them(given):
    assert iso_date(given) == "2024-03-05"

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vihje.errors import VihjeError
from vihje.topics.labels import Label, news_topics, read_labels

DESCRIBED = [Label("talous", "raha, pankit"), Label("urheilu")]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "\ufeffurheilu\r\n\r\ntalous\traha, pankit\r\n"),
        ("a.txt", "# our topics\nlabel\tdescription\ntalous\traha, pankit\nurheilu"),
        ("a.tsv", "talous\traha, pankit\nurheilu\t\n"),
        ("a.txt", "Aiheet:\n- talous\traha, pankit\n• urheilu\n"),
        ("a.tsv", "```tsv\ntalous\traha, pankit\nurheilu\t\n```\n"),
        ("a.tsv", 'talous\t"raha, pankit"\n"urheilu"\t\n'),
        ("a.csv", 'label,description\ntalous,"raha, pankit"\nurheilu,\n'),
        ("a.csv", "Aiheet 2027\n\nKuvaus;Aihe\nraha, pankit;talous\n;urheilu\n"),
    ],
)
def test_files_as_people_save_them(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode())
    assert read_labels(tmp_path / name) == DESCRIBED


def test_a_comma_on_a_line_is_part_of_the_label(tmp_path):
    (tmp_path / "a.txt").write_text("koti, piha\nruoka, juoma\n")
    assert read_labels(tmp_path / "a.txt") == [Label("koti, piha"), Label("ruoka, juoma")]


@pytest.mark.parametrize("content", ['"koti, piha"\nsää\n', "koti, piha;sää", '"koti, piha",sää'])
def test_a_spreadsheets_column_or_row_of_labels(tmp_path, content):
    (tmp_path / "a.csv").write_bytes(content.encode())
    assert read_labels(tmp_path / "a.csv") == [Label("koti, piha"), Label("sää")]


def test_lists():
    assert read_labels(" urheilu, talous,,Urheilu") == [Label("talous"), Label("urheilu")]
    assert read_labels(["a, b", "c"]) == [Label("a, b"), Label("c")]
    assert read_labels("talous,") == [Label("talous")]
    assert len(read_labels(",".join(f"aihe {number}" for number in range(1000)))) == 1000


@settings(derandomize=True, max_examples=30)
@given(st.lists(st.text("abä", min_size=1), min_size=2))
def test_order_and_repeats_do_not_matter(names):
    assert read_labels(names) == read_labels(names[::-1] + names)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("models/topics", "no such model or file"),
        ("ours, new.txt", "no such model or file"),
        (" , ", "no labels"),
        ("a," + "b" * 300, "up to 200 characters"),
    ],
)
def test_mistakes_are_named(source, message):
    with pytest.raises(VihjeError, match=message):
        read_labels(source)


def test_news_topics_have_a_name_in_each_language():
    assert {code: len(set(names)) for code, names in news_topics().items()} == dict.fromkeys(
        ["fi", "et", "sv", "en"], 20
    )

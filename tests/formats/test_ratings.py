import pytest

from vihje.errors import VihjeError
from vihje.formats.corpus import read_ratings

HEADER = "article\tpositive\tnegative\tneutral\n"


@pytest.fixture
def rated(tmp_path):
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts/1.txt").write_text("Velko võitis Brimexi.", encoding="utf-8")

    def read(table, name="ratings.tsv"):
        (tmp_path / name).write_text(table, encoding="utf-8")
        documents = read_ratings(tmp_path / name)
        return documents and [
            (each.id, each.text, [(one.name, one.sentiment.label) for one in each.organisations])
            for each in documents
        ]

    return read


@pytest.mark.parametrize(
    "table",
    [
        HEADER + "texts/1.txt\tVELKO,LUMIX\tBRIMEX\t\n",
        HEADER + "\ntexts/1.txt\t VELKO, LUMIX,\tBRIMEX\r\n",
        "\ufeffLabels of May\n\nNeutral;Article;Positive;Negative;Note\n"
        ";texts/1.txt;VELKO, LUMIX;BRIMEX;checked\n",
    ],
)
def test_each_row_is_an_article_with_its_organisations(rated, table):
    labels = [("VELKO", "positive"), ("LUMIX", "positive"), ("BRIMEX", "negative")]
    assert rated(table) == [("texts/1.txt", "Velko võitis Brimexi.", labels)]


def test_other_files_are_left_to_other_readers(rated):
    assert rated("article\ttext\n1\tVelko võitis.\n") is None
    assert rated('{"text": "article positive negative"}', "gold.jsonl") is None


def test_a_missing_article_is_named_with_its_line(rated):
    with pytest.raises(VihjeError, match=r"ratings.tsv, line 3: '2.txt' is not an article"):
        rated(HEADER + "texts/1.txt\tVELKO\t\t\n2.txt\t\tVELKO\t\n")


def test_a_mistyped_column_does_not_lose_its_labels_in_silence(rated):
    with pytest.raises(VihjeError, match="no column is called 'negative'"):
        rated("article\tpositive\tnegativ\tneutral\ntexts/1.txt\t\tVELKO\t\n")

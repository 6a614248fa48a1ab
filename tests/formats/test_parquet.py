from datetime import date

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from vihje import Analyzer, Document, VihjeError, read
from vihje.formats import Columns, parquet, write


def test_every_layer_comes_back_as_it_went(examples, tmp_path):
    analyzer = Analyzer(examples / "vihje.toml", explain=True)
    documents = analyzer.batch(read(examples / "articles"))
    documents += [Document("", "a", error="Broken."), Document("x", "b", metadata={"n": [1, {}]})]
    write(documents, tmp_path / "out.parquet")
    assert list(read(tmp_path / "out.parquet")) == documents
    frame = pd.read_parquet(tmp_path / "out.parquet")
    assert frame["subjects"][0][0]["score"] == documents[0].subjects[0].score


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(texts=st.lists(st.text(), max_size=9))
def test_any_texts_come_back_from_many_row_groups(tmp_path, monkeypatch, texts):
    monkeypatch.setattr(parquet, "ROW_GROUP", 5)
    documents = [Document(text, f"d{number}") for number, text in enumerate(texts)]
    write(documents, tmp_path / "out.parquet")
    assert list(read(tmp_path / "out.parquet")) == documents


def test_a_table_of_ones_own_is_read_like_csv(tmp_path):
    columns = {"Body": ["Kissa", None], "nr": [7, 8], "Date": [date(2024, 3, 5), None]}
    pq.write_table(pa.table(columns | {"price": [1.5, float("nan")]}), tmp_path / "in.PARQUET")
    assert list(read(tmp_path / "in.PARQUET", columns=Columns("body", "nr"))) == [
        Document("Kissa", 7, metadata={"price": 1.5, "date": "2024-03-05"}),
        Document("", 8),
    ]
    with pytest.raises(VihjeError, match="no column is called 'text'; the columns are 'Body'"):
        list(read(tmp_path / "in.PARQUET"))


@pytest.mark.parametrize("data", [b"P", b"PAR1 cut short", b"text\nKissa\n"])
def test_a_broken_file_is_named(tmp_path, data):
    (tmp_path / "in.parquet").write_bytes(data)
    with pytest.raises(VihjeError, match=r"in\.parquet: the Parquet file cannot be read"):
        list(read(tmp_path / "in.parquet"))


def test_a_name_that_is_not_unicode_is_escaped(tmp_path):
    write([Document("Kissa", "\udce4.txt")], tmp_path / "out.parquet")
    assert next(read(tmp_path / "out.parquet")).id == "\\udce4.txt"
